//! The 2D camera: bounds, exponential smoothing that is the same at any frame rate, and pixel snapping.

use std::f32::consts::{PI, TAU};

use fogline_map::rect::Rect;
use glam::{UVec2, Vec2};

use super::Frame;
use crate::render::View;

/// A [`View`] that moves smoothly and stays inside bounds. Move it in [`Game::draw`](crate::Game::draw), not in a tick.
///
/// Each `lag` is a half-life: the seconds in which it makes up half of the way. With 0 it goes straight there.
///
/// ```no_run
/// # use fogline_engine::{Camera, Frame, Map, View, glam::Vec2};
/// # fn draw(frame: &mut Frame, map: &Map, hero: Vec2) {
/// let mut camera = Camera::new(View::new(hero, 2.0), Some(map.bounds()));
/// // In each frame:
/// camera.screen = frame.size();
/// camera.glide_to(hero, Vec2::splat(0.1), frame.seconds());
/// frame.set_view(camera.view_following(hero));
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// What it shows.
    pub view: View,
    /// The part of the world that an upright view is kept inside. One that is smaller than the screen is centred.
    pub bounds: Option<Rect>,
    /// The size of the screen, in pixels. Set it in each frame.
    pub screen: UVec2,
    /// The centre before the last glide.
    last_centre: Vec2,
}

impl Camera {
    /// A camera that starts with this view.
    pub fn new(view: View, bounds: Option<Rect>) -> Self {
        Self { view, bounds, screen: UVec2::ONE, last_centre: view.centre }
    }

    /// The share of a gap that is left after `seconds`, to smooth other values as the camera does.
    pub fn decay(lag: f32, seconds: f32) -> f32 {
        if lag > 0.0 { (-seconds / lag).exp2() } else { 0.0 }
    }

    /// The point of the world that is at a pixel of the screen.
    pub fn to_world(&self, at: Vec2) -> Vec2 {
        self.view.to_world(at, self.screen)
    }

    /// The nearest centre to `point` that keeps the view inside the bounds.
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        let Some(Rect { min, max }) = self.bounds else { return point };
        let half = self.screen.as_vec2() / self.view.zoom / 2.0;
        point.max((min + half).min(min.midpoint(max))).min((max - half).max(min.midpoint(max)))
    }

    /// Centres on a point of the world at once, as nearly as the bounds allow.
    pub fn look_at(&mut self, point: Vec2) {
        self.view.centre = self.clamp(point);
    }

    /// Moves the centre towards a point of the world, with a lag for each axis.
    pub fn glide_to(&mut self, point: Vec2, lag: Vec2, seconds: f32) {
        let wanted = self.clamp(point);
        self.last_centre = self.view.centre;
        self.look_at(wanted + (self.last_centre - wanted) * lag.map(|lag| Self::decay(lag, seconds)));
    }

    /// Zooms towards `zoom` about the centre. It lands exactly, since a whole zoom is the sharpest and the cheapest.
    pub fn zoom_to(&mut self, zoom: f32, lag: f32, seconds: f32) {
        let gap = (self.view.zoom / zoom).powf(Self::decay(lag, seconds));
        self.view.zoom = if (gap - 1.0).abs() < 1e-3 { zoom } else { zoom * gap };
    }

    /// Rotates towards `rotation` by the shorter way. It lands exactly, since only an upright view needs no filtering.
    pub fn turn_to(&mut self, rotation: f32, lag: f32, seconds: f32) {
        let gap = ((self.view.rotation - rotation + PI).rem_euclid(TAU) - PI) * Self::decay(lag, seconds);
        self.view.rotation = if gap.abs() < 1e-3 { rotation } else { rotation + gap } % TAU;
    }

    /// The view to draw while it glides after `target`. It moves in step with the target's screen pixels, since
    /// rounding each of them alone would make the target jitter.
    pub fn view_following(&self, target: Vec2) -> View {
        let View { centre, zoom, .. } = self.view;
        let is_moving = (centre - self.last_centre).abs().cmpgt(Vec2::splat(0.5 / zoom));
        let rounding = (target * zoom + 0.5).floor() / zoom - target;
        View::new(self.clamp(centre + rounding * Vec2::from(is_moving)), zoom).turned(self.view.rotation)
    }
}

/// The settings of a [`Camera`] that follows a target in pixel art. Each pixel of the art covers a whole number of the
/// screen's, and the picture scrolls by the screen's pixels, which are finer.
///
/// ```no_run
/// # use fogline_engine::{Frame, PixelCamera, glam::{Vec2, vec2}};
/// let mut camera = PixelCamera::new(vec2(320.0, 180.0));
/// # let mut draw = |frame: &mut Frame, hero: Vec2| {
/// // In each frame:
/// frame.set_view(camera.follow(hero, frame));
/// # };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelCamera {
    /// The least of the world that it shows. The zoom is the largest whole one at which that fits, and at least 1.
    pub shows: Vec2,
    /// The part of the world that it keeps inside, such as [`Map::bounds`](crate::Map::bounds). Bounds that are smaller
    /// than the screen are centred.
    pub bounds: Option<Rect>,
    /// The seconds in which it makes up half of the way to its target: an eighth unless it is set. With 0 it is rigid.
    pub lag: f32,
    /// Where it looks. With `None` it goes straight to the next target.
    pub centre: Option<Vec2>,
}

impl PixelCamera {
    /// A camera that shows at least this many pixels of the world.
    pub fn new(shows: Vec2) -> Self {
        Self { shows, bounds: None, lag: 0.125, centre: None }
    }

    /// Moves towards `target` for the time of this frame, and gives the view to draw it with.
    pub fn follow(&mut self, target: Vec2, frame: &Frame) -> View {
        let zoom = (frame.size().as_vec2() / self.shows.max(Vec2::ONE)).min_element().floor().max(1.0);
        let mut camera = Camera { screen: frame.size(), ..Camera::new(View::new(target, zoom), self.bounds) };
        camera.view.centre = self.centre.unwrap_or(camera.clamp(target));
        camera.glide_to(target, Vec2::splat(self.lag), frame.seconds());
        self.centre = Some(camera.view.centre);
        camera.view_following(target)
    }
}
