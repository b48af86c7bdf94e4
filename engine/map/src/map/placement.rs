//! The transforms that put tiles, objects and their shapes in the world. Drawing and collisions both use them.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Cell, Lattice, Layout, Map, Object, Orientation, Shape, Tile, Tileset};
use crate::rect::Rect;

/// The straight pieces that stand for a whole ellipse.
const CURVE_STEPS: u32 = 32;

/// An object's shape, and where that lies in the world.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct PlacedShape<'a> {
    /// The object, with its name, its shape and its size.
    pub object: &'a Object,
    /// To the world from the shape's own pixels, in which its box starts at the origin.
    pub transform: Affine2,
}

impl<'a> PlacedShape<'a> {
    /// An object's shape under any transform.
    pub fn new(object: &'a Object, transform: Affine2) -> Self {
        Self { object, transform }
    }

    /// The points of its outline in the world, which is closed unless it is a polyline. Curves become many points.
    pub fn outline(&self) -> Vec<Vec2> {
        let size = self.object.size;
        let turn = |share: f32| direction(TAU * share / CURVE_STEPS as f32);
        let points = match &self.object.shape {
            Shape::Point => vec![Vec2::ZERO],
            Shape::Polygon(points) | Shape::Polyline(points) => points.clone(),
            Shape::Ellipse => (0..CURVE_STEPS).map(|step| (turn(step as f32) + 1.0) * size / 2.0).collect(),
            Shape::Capsule => {
                let radius = size.abs().min_element() / 2.0;
                let corners = (0u8..).zip([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]);
                let arc = |(quarter, side): (u8, (f32, f32))| {
                    let centre = size / 2.0 + Vec2::from(side) * (size.abs() / 2.0 - radius);
                    let start = direction(FRAC_PI_2 * f32::from(quarter));
                    (0..=CURVE_STEPS / 4).map(move |step| centre + start.rotate(turn(step as f32)) * radius)
                };
                corners.flat_map(arc).collect()
            }
            _ => vec![Vec2::ZERO, size * Vec2::X, size, size * Vec2::Y],
        };
        points.into_iter().map(|point| self.transform.transform_point2(point)).collect()
    }
}

impl Tileset {
    /// From the unit square of the picture of tile `id` to a box of `size`, whose bottom left is the origin.
    fn quad(&self, id: u32, flips: Tile, size: Vec2, layout: &Layout) -> Affine2 {
        let own_size = self.size_of(id);
        let drawn = if self.keeps_aspect { own_size * (size / own_size).min_element() } else { size };
        let mut centre = vec2(size.x, -size.y) / 2.0 + self.offset.as_vec2() * drawn / own_size;
        let sign = |flip| if flips.has(flip) { -1.0 } else { 1.0 };
        let mirror = Mat2::from_diagonal(vec2(sign(Tile::FLIP_X), sign(Tile::FLIP_Y)));
        let turn = if let Lattice::Hexagonal(_) = layout.lattice() {
            let sixths = usize::from(flips.has(Tile::FLIP_DIAGONAL)) + 2 * usize::from(flips.has(Tile::TURN_120));
            let height = 0.75f32.sqrt();
            let axis = [Vec2::X, vec2(0.5, height), vec2(-0.5, height), -Vec2::X][sixths];
            Mat2::from_cols(axis, axis.perp()) * mirror
        } else if flips.has(Tile::FLIP_DIAGONAL) {
            // On its side, it still hangs from the bottom left.
            centre += (size.y - size.x) / 2.0;
            // Diagonal first: the flips do not commute.
            mirror * Mat2::from_cols(Vec2::Y, Vec2::X)
        } else {
            mirror
        };
        let sides = turn * Mat2::from_diagonal(drawn);
        Affine2::from_mat2_translation(sides, centre - sides * Vec2::splat(0.5))
    }

    /// From the unit square of the picture of `shown` to the world, for `tile` in a cell whose anchor is the origin.
    #[doc(hidden)]
    pub fn quad_in_cell(&self, id: u32, shown: u32, tile: Tile, layout: &Layout) -> Affine2 {
        self.quad(shown, tile, if self.fills_cell { layout.tile_size().as_vec2() } else { self.size_of(id) }, layout)
    }

    /// From the unit square of the picture of `shown` to the world, for `tile` as a tile object.
    #[doc(hidden)]
    pub fn quad_of_object(&self, id: u32, shown: u32, tile: Tile, object: &Object, layout: &Layout) -> Affine2 {
        let size = self.object_size(id, object);
        let corner = self.object_box(id, object, layout) * Affine2::from_translation(size * Vec2::Y);
        corner * self.quad(shown, tile, size, layout)
    }

    fn object_size(&self, id: u32, object: &Object) -> Vec2 {
        Vec2::select(object.size.cmpeq(Vec2::ZERO), self.size_of(id), object.size)
    }

    fn object_box(&self, id: u32, object: &Object, layout: &Layout) -> Affine2 {
        let usual = vec2(if layout.orientation() == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        let anchor = self.object_anchor.unwrap_or(usual) * self.object_size(id, object);
        upright(object, layout) * Affine2::from_translation(-anchor)
    }

    /// A tile's collision shapes, where `quad` places its picture.
    fn shapes(&self, id: u32, quad: Affine2) -> impl Iterator<Item = PlacedShape<'_>> {
        let size = self.size_of(id);
        let (grid, lift) = match self.isometric_grid {
            Some(cell) => (Layout::new(Orientation::Isometric, cell, 1), size.y - cell.y as f32),
            None => (self.tile_size.into(), 0.0),
        };
        let pixels = Mat2::from_cols(quad.matrix2.x_axis / size.x, quad.matrix2.y_axis / size.y);
        let to_world = Affine2::from_mat2_translation(pixels, quad.translation + pixels.y_axis * lift);
        let shapes = self.tiles.get(&id).map_or(&[][..], |info| info.shapes());
        shapes.iter().map(move |object| PlacedShape { object, transform: to_world * on_ground(object, &grid) })
    }
}

/// A unit vector. It uses libm to be deterministic: hitboxes come from it, and platforms' sines differ.
fn direction(radians: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(radians);
    vec2(cosine, sine)
}

/// Tiles and text stand upright, whatever the map's orientation.
fn upright(object: &Object, layout: &Layout) -> Affine2 {
    // Quarter turns are made exact, so that they stay on whole pixels.
    let axis = direction(object.rotation.to_radians());
    let axis = if object.rotation % 90.0 == 0.0 { axis.round() } else { axis };
    Affine2::from_cols(axis, axis.perp(), layout.object_to_world(object.position))
}

/// Shapes lie on the ground, and are turned as they are seen.
fn on_ground(object: &Object, layout: &Layout) -> Affine2 {
    upright(object, layout) * Affine2::from_mat2(layout.object_space().matrix2.as_mat2())
}

impl Map {
    /// Where an object's own shape or box lies. It leaves out the layer's offset.
    pub fn object_shape<'a>(&self, object: &'a Object) -> PlacedShape<'a> {
        let transform = match object.shape {
            Shape::Tile(tile) if let Some((tileset, id)) = self.tileset_of(tile) => {
                tileset.object_box(id, object, &self.layout)
            }
            Shape::Text(_) => upright(object, &self.layout),
            _ => on_ground(object, &self.layout),
        };
        PlacedShape { object, transform }
    }

    /// The collision shapes of a tile in a cell, flipped, turned and scaled as it is drawn, without the layer's offset.
    pub fn tile_shapes(&self, cell: Cell, tile: Tile) -> impl Iterator<Item = PlacedShape<'_>> {
        self.tileset_of(tile).into_iter().flat_map(move |(tileset, id)| {
            let anchor = Affine2::from_translation(self.layout.anchor(cell).as_vec2());
            tileset.shapes(id, anchor * tileset.quad_in_cell(id, id, tile, &self.layout))
        })
    }

    /// The collision shapes of a tile object, flipped, turned and scaled as it is drawn, without the layer's offset.
    pub fn object_tile_shapes<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = PlacedShape<'a>> {
        self.frame_shapes(object, object.tile().unwrap_or_default(), None)
    }

    /// The collision shapes of an object if it showed `tile`, or those of one frame of that tile's animation.
    #[doc(hidden)]
    pub fn frame_shapes<'a>(
        &'a self,
        object: &'a Object,
        tile: Tile,
        frame: Option<u32>,
    ) -> impl Iterator<Item = PlacedShape<'a>> {
        self.tileset_of(tile).into_iter().flat_map(move |(tileset, id)| {
            let shown = frame.unwrap_or(id);
            tileset.shapes(shown, tileset.quad_of_object(id, shown, tile, object, &self.layout))
        })
    }

    /// An object's AABB.
    #[doc(hidden)]
    pub fn object_box(&self, object: &Object) -> Rect {
        let corners = match object.shape {
            Shape::Tile(tile) if let Some((tileset, id)) = self.tileset_of(tile) => {
                let quad = tileset.quad_of_object(id, id, tile, object, &self.layout);
                [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| quad.transform_point2(corner)).into()
            }
            _ => self.object_shape(object).outline(),
        };
        Rect::holding(corners)
    }
}
