//! Axis-aligned bounding boxes (AABBs).

use glam::Vec2;

/// An axis-aligned rectangle.
#[doc(alias("AABB", "bounding box"))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// The bounding box of some points.
    #[doc(hidden)]
    pub fn holding(points: impl IntoIterator<Item = Vec2>) -> Self {
        let none = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        points.into_iter().fold(none, |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) })
    }

    /// A rectangle from its top left corner and its size.
    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// A rectangle from its centre and its size.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self::new(centre - size / 2.0, size)
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// This rectangle with a margin on each side.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the point is inside. The top and left edges are; the others are not.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }
}
