//! The three cameras. They move with each frame, and glide from one to another.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fogline_engine::glam::{FloatExt, Vec2};
use fogline_engine::{Frame, Rect, View};

use crate::ui::HELP_HEIGHT;

/// The share of a gap that is left after one second, as a power of two.
const EASING: f32 = -8.0;
const LEAD_EASING: f32 = -2.5;
const TURN_EASING: f32 = -6.5;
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

pub struct Eye {
    pub view: View,
    field: Rect,
    /// In world pixels.
    cell: f32,
    /// The point that it turns about, and how far below the screen's middle that is, as a share of the height.
    pivot: Vec2,
    behind: f32,
    lead: Vec2,
    is_settled: bool,
}

impl Eye {
    pub fn new(field: Rect, cell: f32) -> Self {
        let (view, pivot) = (View::default(), Vec2::ZERO);
        Self { view, field, cell, pivot, behind: 0.0, lead: Vec2::ZERO, is_settled: false }
    }

    pub fn update(&mut self, frame: &Frame, scheme: Scheme, subject: Option<Subject>) {
        let (screen, seconds) = (frame.size().as_vec2(), frame.seconds());
        let share = |easing: f32| if self.is_settled { 1.0 - (easing * seconds).exp2() } else { 1.0 };
        let velocity = subject.as_ref().map_or(Vec2::ZERO, |subject| subject.velocity);
        self.lead = self.lead.lerp(velocity * LOOK_AHEAD, share(LEAD_EASING));
        let (pivot, zoom, rotation, behind) = match (scheme, subject) {
            (Scheme::Follow, Some(subject)) => {
                let zoom = sharpened(screen.y / FOLLOW_CELLS / self.cell);
                let bounds = self.field.grown(3.0 * self.cell);
                let margin = (screen / zoom).min(bounds.size()) / 2.0;
                ((subject.position + self.lead).max(bounds.min + margin).min(bounds.max - margin), zoom, 0.0, 0.0)
            }
            (Scheme::Chase, Some(subject)) => {
                (subject.position, screen.y / CHASE_CELLS / self.cell, -FRAC_PI_2 - subject.facing.to_angle(), BEHIND)
            }
            _ => {
                let (bar, framed) = (HELP_HEIGHT * frame.scale(), self.field.grown(0.8 * self.cell));
                let zoom = ((screen - Vec2::Y * bar).max(Vec2::ONE) / framed.size()).min_element();
                (framed.centre(), zoom, 0.0, -bar / 2.0 / screen.y)
            }
        };
        let turn = (rotation - self.view.rotation + PI).rem_euclid(TAU) - PI;
        let growth = zoom / self.view.zoom;
        // Each lands exactly, since a view that is not turned and has a whole zoom is the sharpest and the cheapest.
        let rotation = if turn.abs() < 1e-3 { rotation } else { self.view.rotation + turn * share(TURN_EASING) };
        let zoom = if (growth - 1.0).abs() < 1e-3 { zoom } else { self.view.zoom * growth.powf(share(EASING)) };
        (self.pivot, self.behind) = (self.pivot.lerp(pivot, share(EASING)), self.behind.lerp(behind, share(EASING)));
        let up = Vec2::from_angle(-rotation).rotate(Vec2::NEG_Y);
        self.view = View::new(self.pivot + up * self.behind * screen.y / zoom, zoom).turned(rotation % TAU);
        self.is_settled = true;
    }
}

/// The nearest whole zoom, if that is near.
fn sharpened(zoom: f32) -> f32 {
    if (zoom.round() / zoom - 1.0).abs() < 0.15 { zoom.round() } else { zoom }
}
