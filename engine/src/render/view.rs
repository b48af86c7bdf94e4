//! The view transform, between the world and the pixels of a target.

use fogline_map::rect::Rect;
use glam::{DVec2, UVec2, Vec2};

use super::viewport::Viewport;

/// Which part of the world a canvas shows.
///
/// The world is laid on whole screen pixels. Scrolling therefore moves the picture without changing it, so nothing
/// shimmers or crawls at any zoom. A view that is [`turned`](Self::turned) is filtered instead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The point of the world, in its pixels, that is at the middle of the screen.
    pub centre: Vec2,
    /// Screen pixels for each world pixel.
    pub zoom: f32,
    /// How far the world is turned about the middle of the screen: clockwise, in radians.
    pub rotation: f32,
}

impl Default for View {
    fn default() -> Self {
        Self::new(Vec2::ZERO, 1.0)
    }
}

impl View {
    /// A view that is not turned.
    pub const fn new(centre: Vec2, zoom: f32) -> Self {
        Self { centre, zoom, rotation: 0.0 }
    }

    /// This view with another rotation. All that is drawn turns with it, sprites and text too. To keep a figure upright,
    /// draw it under a plain view, at the place that [`to_screen`](Self::to_screen) gives.
    #[must_use]
    pub const fn turned(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// The view that puts the point `world` at the point `at` of a screen of this size.
    pub fn pinning(world: Vec2, at: Vec2, zoom: f32, screen: UVec2) -> Self {
        Self::new(world + (screen.as_vec2() / 2.0 - at) / zoom, zoom)
    }

    /// The view with the world's origin at the top left. With the window's scale for `zoom`, it suits an interface.
    pub fn from_corner(zoom: f32, screen: UVec2) -> Self {
        Self::pinning(Vec2::ZERO, Vec2::ZERO, zoom, screen)
    }

    /// Where a point of the world is drawn.
    pub fn to_screen(self, world: Vec2, screen: UVec2) -> Vec2 {
        let projection = Projection::new(self, screen);
        projection.turned(projection.to_target(world))
    }

    /// The point of the world that is drawn at `at`.
    pub fn to_world(self, at: Vec2, screen: UVec2) -> Vec2 {
        let projection = Projection::new(self, screen);
        projection.to_world(projection.unturned(at)).as_vec2()
    }

    /// The part of the world that is on the screen, or for a turned view, the box around that.
    pub fn visible(self, screen: UVec2) -> Rect {
        Projection::new(self, screen).visible()
    }
}

/// A [`View`] on a target of a known size. It works in `f64`, so that large maps do not jitter.
///
/// For a rotated view, its target is an upright one that covers the real target, so layers cull in the same way. The
/// shader's `to_clip` then rotates that onto the real one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub(crate) zoom: f32,
    pub(crate) target_size: Vec2,
    /// Where the world's origin lands. For a view that is not turned, that is on a whole pixel.
    pub(crate) origin: DVec2,
    pub(crate) turn: Option<Turn>,
    /// In a viewport, the target is a part of the real one: the corner of that part, and the size of the whole.
    pub(crate) corner: Vec2,
    pub(crate) real_size: Vec2,
}

/// The rotation from the upright target to the real one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    pub(crate) axis: Vec2,
    pub(crate) shift: Vec2,
}

impl Projection {
    /// The projection of `view` onto a target of this size.
    pub fn new(view: View, screen: UVec2) -> Self {
        let (zoom, real_size) = (view.zoom, screen.as_vec2());
        let origin = |size: Vec2| size.as_dvec2() / 2.0 - view.centre.as_dvec2() * f64::from(zoom);
        if view.rotation == 0.0 {
            return Self { zoom, origin: (origin(real_size) + 0.5).floor(), ..Self::identity(screen) };
        }
        let axis = Vec2::from_angle(view.rotation);
        let target_size = (axis.abs() * real_size.x + axis.perp().abs() * real_size.y).ceil();
        let turn = Turn { axis, shift: (real_size - axis.rotate(target_size)) / 2.0 };
        Self { zoom, target_size, origin: origin(target_size), turn: Some(turn), ..Self::identity(screen) }
    }

    /// For the piece of the screen that a viewport puts on the target.
    pub(crate) fn cropped(self, Viewport { start, extent, corner, target_size, .. }: Viewport) -> Self {
        let placed = Self { corner: corner.as_vec2(), real_size: target_size.as_vec2(), ..self };
        match self.turn {
            None => Self { origin: self.origin - start.as_dvec2(), target_size: extent.as_vec2(), ..placed },
            Some(turn) => Self { turn: Some(Turn { shift: turn.shift - start.as_vec2(), ..turn }), ..placed },
        }
    }

    /// Target pixels for each world pixel.
    pub fn zoom(self) -> f32 {
        self.zoom
    }

    /// Where a point of the world is on the target.
    #[inline]
    pub fn to_target(self, world: impl Into<DVec2>) -> Vec2 {
        (self.origin + world.into() * f64::from(self.zoom)).as_vec2()
    }

    /// The point of the world that is at a pixel of the target.
    pub fn to_world(self, at: Vec2) -> DVec2 {
        (at.as_dvec2() - self.origin) / f64::from(self.zoom)
    }

    /// Whether the box with this centre and half-size, in target pixels, touches the target. False for NaN.
    #[inline]
    pub fn shows(self, centre: Vec2, reach: Vec2) -> bool {
        (centre - self.target_size / 2.0).abs().cmplt(self.target_size / 2.0 + reach).all()
    }

    /// From a pixel of the real target to the upright one.
    pub(crate) fn unturned(self, at: Vec2) -> Vec2 {
        let at = at - self.corner;
        self.turn.map_or(at, |turn| turn.axis.with_y(-turn.axis.y).rotate(at - turn.shift))
    }

    /// From a pixel of the upright target to the real one.
    pub(crate) fn turned(self, at: Vec2) -> Vec2 {
        self.corner + self.turn.map_or(at, |turn| turn.axis.rotate(at) + turn.shift)
    }

    /// The corners of the part of the world that is on the target.
    pub(crate) fn shown(self) -> (DVec2, DVec2) {
        (self.to_world(Vec2::ZERO), self.to_world(self.target_size))
    }

    /// The part of the world that is on the target.
    pub fn visible(self) -> Rect {
        let (min, max) = self.shown();
        Rect { min: min.as_vec2(), max: max.as_vec2() }
    }

    /// With the world moved by `offset`, to the nearest target pixel.
    pub(crate) fn shifted(self, offset: DVec2) -> Self {
        Self { origin: self.origin + (offset * f64::from(self.zoom) + 0.5).floor(), ..self }
    }

    /// With the world moved by `offset`, whose whole world pixels are not rounded. So maps that touch leave no gap.
    pub(crate) fn moved(self, offset: DVec2) -> Self {
        Self { origin: self.origin + offset.round() * f64::from(self.zoom), ..self }.shifted(offset - offset.round())
    }

    /// For a target of this size whose pixels are the world's.
    pub(crate) fn identity(size: UVec2) -> Self {
        Self {
            zoom: 1.0,
            target_size: size.as_vec2(),
            origin: DVec2::ZERO,
            turn: None,
            corner: Vec2::ZERO,
            real_size: size.as_vec2(),
        }
    }

    /// Whether world pixels cover whole target pixels, so that no filtering is needed.
    pub(crate) fn is_exact(self) -> bool {
        self.zoom.fract() == 0.0 && self.turn.is_none()
    }
}
