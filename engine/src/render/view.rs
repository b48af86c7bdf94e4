use glam::{DVec2, UVec2, Vec2};

use super::Rect;

/// Which part of the world a canvas shows.
///
/// The world is laid on whole screen pixels. Scrolling therefore moves the picture without changing it, so nothing
/// shimmers or crawls at any zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The point of the world, in its pixels, that is at the middle of the screen.
    pub centre: Vec2,
    /// Screen pixels for each world pixel.
    pub zoom: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { centre: Vec2::ZERO, zoom: 1.0 }
    }
}

impl View {
    /// The view that puts the point `world` at the point `at` of a screen of this size.
    pub fn pinning(world: Vec2, at: Vec2, zoom: f32, screen: UVec2) -> Self {
        Self { centre: world + (screen.as_vec2() / 2.0 - at) / zoom, zoom }
    }

    /// The view with the world's origin at the top left. With the window's scale for `zoom`, it suits an interface.
    pub fn from_corner(zoom: f32, screen: UVec2) -> Self {
        Self::pinning(Vec2::ZERO, Vec2::ZERO, zoom, screen)
    }

    /// Where a point of the world is drawn.
    pub fn to_screen(self, world: Vec2, screen: UVec2) -> Vec2 {
        Projection::new(self, screen).apply(world)
    }

    /// The point of the world that is drawn at `at`.
    pub fn to_world(self, at: Vec2, screen: UVec2) -> Vec2 {
        Projection::new(self, screen).invert(at).as_vec2()
    }

    /// The part of the world that is on the screen.
    pub fn visible(self, screen: UVec2) -> Rect {
        Rect { min: self.to_world(Vec2::ZERO, screen), max: self.to_world(screen.as_vec2(), screen) }
    }
}

/// World pixels to the pixels of a target. It works in `f64`, so that large maps do not tremble.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) zoom: f32,
    pub(super) target_size: Vec2,
    /// Where the world's origin lands: always on a whole pixel.
    pub(super) origin: DVec2,
}

impl Projection {
    pub(super) fn new(view: View, screen: UVec2) -> Self {
        let origin = (screen.as_dvec2() / 2.0 - view.centre.as_dvec2() * f64::from(view.zoom) + 0.5).floor();
        Self { zoom: view.zoom, target_size: screen.as_vec2(), origin }
    }

    /// For a target that holds only a piece of the screen.
    pub(super) fn cropped(self, start: UVec2, size: UVec2) -> Self {
        Self { origin: self.origin - start.as_dvec2(), target_size: size.as_vec2(), ..self }
    }

    pub(super) fn apply(self, world: impl Into<DVec2>) -> Vec2 {
        (self.origin + world.into() * f64::from(self.zoom)).as_vec2()
    }

    pub(super) fn invert(self, at: Vec2) -> DVec2 {
        (at.as_dvec2() - self.origin) / f64::from(self.zoom)
    }

    /// Whether anything within `reach` of `centre` is on the target. False for what is not a number.
    pub(super) fn shows(self, centre: Vec2, reach: Vec2) -> bool {
        (centre - self.target_size / 2.0).abs().cmplt(self.target_size / 2.0 + reach).all()
    }

    /// The corners of the part of the world that is on the target.
    pub(super) fn shown(self) -> (DVec2, DVec2) {
        (self.invert(Vec2::ZERO), self.invert(self.target_size))
    }

    /// With the world moved by `offset`, to the nearest target pixel.
    pub(super) fn shifted(self, offset: DVec2) -> Self {
        Self { origin: self.origin + (offset * f64::from(self.zoom) + 0.5).floor(), ..self }
    }

    /// Whether world pixels cover whole target pixels, so that no filtering is needed.
    pub(super) fn is_exact(self) -> bool {
        self.zoom.fract() == 0.0
    }
}
