//! Hitboxes: Tiled's shapes as convex pieces. Concave polygons are triangulated by ear clipping.

use std::rc::Rc;

use fogline_map::map::{PlacedShape, Shape, Value};
use glam::{DVec2, Vec2};

use super::convex::{Aabb, Convex};

/// Corners snap to this many steps in a pixel, so that neighbouring tiles' edges agree whatever their rounding.
const GRID: f64 = 256.0;
/// An outline with more corners than this is decimated.
const MOST_CORNERS: usize = 1024;

/// A named shape of Tiled's collision editor.
#[derive(Debug)]
pub struct Hitbox {
    pub(super) name: Rc<str>,
    outline: Vec<DVec2>,
    pub(super) pieces: Vec<Convex>,
    pub(super) is_default: bool,
    /// It stops only what comes down on it.
    pub(super) is_one_way: bool,
}

impl Hitbox {
    /// The name of a shape that has none.
    pub const DEFAULT: &str = "default";

    /// Measured from `origin`.
    pub(super) fn new(shape: PlacedShape, name: &str, origin: DVec2) -> Self {
        let corners = shape.outline();
        let on_grid = |at: &Vec2| ((at.as_dvec2() - origin) * GRID).round() / GRID;
        let kept = corners.iter().step_by(corners.len() / MOST_CORNERS + 1);
        let mut outline: Vec<DVec2> = kept.map(on_grid).filter(|at| at.is_finite()).collect();
        outline.dedup();
        let is_open = matches!(shape.object.shape, Shape::Polyline(_)) && outline.len() > 1;
        let pieces = match shape.object.shape {
            _ if outline.is_empty() => Vec::new(),
            Shape::Polyline(_) if is_open => outline.windows(2).map(|ends| Convex::new(ends.into())).collect(),
            Shape::Polygon(_) if !is_convex(&outline) => triangles(&outline),
            _ => vec![Convex::new(outline.clone())],
        };
        outline.extend(outline.first().copied().filter(|_| !is_open));
        let name = if name.trim().is_empty() { Self::DEFAULT } else { name.trim() };
        let is_one_way = shape.object.properties.get("one_way").and_then(Value::as_bool) == Some(true);
        Self { name: name.into(), outline, pieces, is_default: name == Self::DEFAULT, is_one_way }
    }

    /// A solid one, from the corners of a convex polygon.
    pub(super) fn convex(corners: Vec<DVec2>) -> Self {
        let pieces = vec![Convex::new(corners)];
        Self { name: Self::DEFAULT.into(), outline: Vec::new(), pieces, is_default: true, is_one_way: false }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its corners in order. Unless it is a polyline, the first comes again at the end.
    pub fn outline(&self) -> &[DVec2] {
        &self.outline
    }

    /// Whether it overlaps `other`, from which it is `offset`.
    #[inline]
    pub(super) fn overlaps(&self, offset: DVec2, other: &Self) -> bool {
        self.pieces.iter().any(|own| other.pieces.iter().any(|its| own.overlaps(offset, its)))
    }
}

fn is_convex(corners: &[DVec2]) -> bool {
    let corner = |index: usize| corners[index % corners.len()];
    let turns = (0..corners.len()).map(|at| (corner(at + 1) - corner(at)).perp_dot(corner(at + 2) - corner(at + 1)));
    turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0)
}

fn triangles(corners: &[DVec2]) -> Vec<Convex> {
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &[], &mut indices);
    indices.chunks(3).map(|three| Convex::new(three.iter().map(|&index| corners[index as usize]).collect())).collect()
}

/// All the hitboxes of a tile, or of an actor in one frame.
pub(crate) struct Hitboxes {
    pub(crate) all: Vec<Hitbox>,
    /// The AABBs of all, of the default ones, and of the named ones.
    pub(super) bounds: Aabb,
    pub(super) solid: Aabb,
    pub(super) named: Aabb,
}

impl Hitboxes {
    pub(super) fn new(all: Vec<Hitbox>) -> Self {
        let [solid, named] = [true, false].map(|is_default| {
            let pieces = all.iter().filter(|own| own.is_default == is_default).flat_map(|own| &own.pieces);
            pieces.fold(Aabb::NONE, |bounds, piece| bounds.union(piece.bounds))
        });
        Self { all, bounds: solid.union(named), solid, named }
    }

    pub(super) fn defaults(&self) -> impl Iterator<Item = &Hitbox> {
        self.all.iter().filter(|hitbox| hitbox.is_default)
    }
}
