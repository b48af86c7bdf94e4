//! Axis-aligned bounding boxes (AABBs).

use glam::Vec2;

/// An axis-aligned rectangle.
#[doc(alias("AABB", "bounding box"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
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

    /// This rectangle, moved.
    #[must_use]
    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// This rectangle cut into equal parts from left to right, as for split screen.
    pub fn columns(self, count: usize) -> impl Iterator<Item = Self> {
        self.parts(count, 0)
    }

    /// This rectangle cut into equal parts from top to bottom.
    pub fn rows(self, count: usize) -> impl Iterator<Item = Self> {
        self.parts(count, 1)
    }

    fn parts(self, count: usize, axis: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| {
            let (mut part, edge) =
                (self, |index: usize| self.min[axis] + self.size()[axis] * index as f32 / count as f32);
            (part.min[axis], part.max[axis]) = (edge(index), edge(index + 1));
            part
        })
    }

    /// Whether it shares any area with another. Two that only touch do not.
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    /// Whether the point is inside. The top and left edges are; the others are not.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }
}
