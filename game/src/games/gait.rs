//! A figure's animation state: its facing and its walk cycle.

use fogline_engine::glam::Vec2;
use fogline_engine::map::Layout;

use crate::procgen::art::Pose;

/// How fast a figure turns to face its way, in radians a second.
const TURN_RATE: f32 = 11.0;

/// What a figure remembers from one step to the next.
pub struct Gait {
    /// On the ground.
    pub position: Vec2,
    pub cells_walked: f64,
    /// In the world, clockwise from east.
    pub angle: f32,
    pub faces_left: bool,
    /// Since it last moved. A short stop in a queue does not break its stride.
    seconds_still: f32,
}

impl Gait {
    pub fn new(layout: &Layout, position: Vec2, facing: Vec2, is_walking: bool) -> Self {
        let (facing, seconds_still) = (in_world(layout, facing), if is_walking { 0.0 } else { f32::INFINITY });
        Self { position, cells_walked: 0.0, angle: facing.to_angle(), faces_left: facing.x < 0.0, seconds_still }
    }

    /// `stride` is less than 1 for shorter legs, which take more steps.
    pub fn advance(&mut self, layout: &Layout, position: Vec2, facing: Vec2, stride: f32, seconds: f32) {
        let (walked, facing) =
            (std::mem::replace(&mut self.position, position).distance(position), in_world(layout, facing));
        self.cells_walked += f64::from(walked / stride);
        self.seconds_still = if walked > 0.0 { 0.0 } else { self.seconds_still + seconds };
        self.angle = Vec2::from_angle(self.angle).rotate_towards(facing, TURN_RATE * seconds).to_angle();
        // Straight up or down, it keeps the side that it had.
        self.faces_left = if facing.x.abs() > 0.1 { facing.x < 0.0 } else { self.faces_left };
    }

    pub fn is_walking(&self) -> bool {
        self.seconds_still < 0.1
    }

    pub fn pose(&self, seconds: f64) -> Pose {
        if self.is_walking() { Pose::Walking { cells: self.cells_walked } } else { Pose::Standing { seconds } }
    }
}

fn in_world(layout: &Layout, facing: Vec2) -> Vec2 {
    (layout.to_world(64.0 * facing) - layout.to_world(Vec2::ZERO)).normalize_or(Vec2::X)
}
