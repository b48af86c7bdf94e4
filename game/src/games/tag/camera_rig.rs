//! Tag's three camera schemes. The camera glides from one to another.

use std::f32::consts::FRAC_PI_2;

use fogline_engine::glam::{FloatExt, Vec2};
use fogline_engine::{Camera, Frame, Rect, View};

use crate::ui::KEY_LINE_HEIGHT;

/// Half-lives, in seconds.
const LAG: f32 = 1.0 / 8.0;
const LEAD_LAG: f32 = 1.0 / 2.5;
const TURN_LAG: f32 = 1.0 / 6.5;
/// The follow camera looks at where the player will be in this many seconds.
const LOOK_AHEAD: f32 = 0.75;
/// In the chase view, the player is this share of the screen's height below its middle.
const BEHIND: f32 = 0.2;
/// About how many cells show from top to bottom.
const FOLLOW_CELLS: f32 = 20.0;
const CHASE_CELLS: f32 = 17.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Scheme {
    Field,
    Follow,
    Chase,
}

impl Scheme {
    pub fn next(self) -> Self {
        [Self::Follow, Self::Chase, Self::Field][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["whole field", "follow", "chase"][self as usize]
    }
}

/// Whom a camera follows, in the world.
pub struct Subject {
    pub position: Vec2,
    /// In pixels a second.
    pub velocity: Vec2,
    pub facing: Vec2,
}

pub struct CameraRig {
    pub view: View,
    field: Rect,
    /// In world pixels.
    cell: f32,
    /// Its centre is the point that the view turns about.
    camera: Camera,
    /// How far below the screen's middle that point is, as a share of the height.
    behind: f32,
    lead: Vec2,
    is_settled: bool,
}

impl CameraRig {
    pub fn new(field: Rect, cell: f32) -> Self {
        let (view, camera) = (View::default(), Camera::new(View::default(), None));
        Self { view, field, cell, camera, behind: 0.0, lead: Vec2::ZERO, is_settled: false }
    }

    pub fn update(&mut self, frame: &Frame, scheme: Scheme, subject: Option<Subject>) {
        let screen = frame.size().as_vec2();
        // The first frame goes all the way.
        let seconds = if std::mem::replace(&mut self.is_settled, true) { frame.seconds() } else { f32::INFINITY };
        let velocity = subject.as_ref().map_or(Vec2::ZERO, |subject| subject.velocity);
        self.lead = (velocity * LOOK_AHEAD).lerp(self.lead, Camera::decay(LEAD_LAG, seconds));
        let (pivot, zoom, rotation, behind) = match (scheme, subject) {
            (Scheme::Follow, Some(subject)) => {
                let zoom = sharpened(screen.y / FOLLOW_CELLS / self.cell);
                // Only the goal is bounded, so that a change of scheme glides.
                let mut goal = Camera::new(View::new(Vec2::ZERO, zoom), Some(self.field.grown(3.0 * self.cell)));
                goal.screen = frame.size();
                (goal.clamp(subject.position + self.lead), zoom, 0.0, 0.0)
            }
            (Scheme::Chase, Some(subject)) => {
                (subject.position, screen.y / CHASE_CELLS / self.cell, -FRAC_PI_2 - subject.facing.to_angle(), BEHIND)
            }
            _ => {
                let (bar, framed) = (KEY_LINE_HEIGHT * frame.scale(), self.field.grown(0.8 * self.cell));
                let zoom = ((screen - Vec2::Y * bar).max(Vec2::ONE) / framed.size()).min_element();
                (framed.centre(), zoom, 0.0, -bar / 2.0 / screen.y)
            }
        };
        self.camera.glide_to(pivot, Vec2::splat(LAG), seconds);
        self.camera.zoom_to(zoom, LAG, seconds);
        self.camera.turn_to(rotation, TURN_LAG, seconds);
        self.behind = behind.lerp(self.behind, Camera::decay(LAG, seconds));
        self.view = self.camera.view;
        self.view.centre +=
            Vec2::from_angle(-self.view.rotation).rotate(Vec2::NEG_Y) * self.behind * screen.y / self.view.zoom;
    }
}

/// The nearest whole zoom, if that is near.
fn sharpened(zoom: f32) -> f32 {
    if (zoom.round() / zoom - 1.0).abs() < 0.15 { zoom.round() } else { zoom }
}
