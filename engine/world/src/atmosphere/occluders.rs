//! Turns the tiles and objects that block light into cells of wall and outlines.

use fogline_map::light::Occluders;
use fogline_map::map::{Cell, Layout, Map, Object, PlacedShape, Shape, Tile};
use fogline_map::rect::Rect;
use glam::Vec2;

/// In all of a map's shapes. A long side counts once for each block of the spatial hash.
const MOST_EDGES: f32 = 4e6;
/// A tile whose shapes cover this share of a cell's area is a cell of wall.
const FULL_COVER: f32 = 0.9;
/// Shapes that stay within this many cells of their cell's middle can seal nothing, and are things that stand.
const WELL_INSIDE: f32 = 0.45;
/// In cells. Walls overlap their neighbours by less.
const WIDE: f32 = 1.25;

pub(super) struct Tracer {
    pub(super) occluders: Occluders,
    layout: Layout,
    edges: f32,
}

fn area(outline: &[Vec2]) -> f32 {
    outline.array_windows().map(|[from, to]| (from - outline[0]).perp_dot(to - outline[0])).sum::<f32>().abs() / 2.0
}

/// An oval that is half as wide as a picture.
fn trunk(middle: Vec2, width: f32) -> Vec<Vec2> {
    let corners = [(-1.0, 0.0), (-0.5, -0.6), (0.5, -0.6), (1.0, 0.0), (0.5, 0.6), (-0.5, 0.6)];
    corners.map(|corner| middle + Vec2::from(corner) * width / 4.0).into()
}

/// Each outline with whether it is closed. A shape with a name is a hitbox.
fn outlines<'a>(shapes: impl Iterator<Item = PlacedShape<'a>>, offset: Vec2) -> Vec<(Vec<Vec2>, bool)> {
    let moved = |shape: &PlacedShape| shape.outline().into_iter().map(|corner| corner + offset).collect();
    let solid = shapes.filter(|shape| shape.object.is_default_hitbox() && shape.object.shape != Shape::Point);
    solid.map(|shape| (moved(&shape), !matches!(shape.object.shape, Shape::Polyline(_)))).collect()
}

impl Tracer {
    pub(super) fn new(layout: Layout) -> Self {
        Self { occluders: Occluders::new(layout), layout, edges: 0.0 }
    }

    pub(super) fn fault(&self) -> Option<String> {
        (!self.has_room())
            .then(|| format!("the shapes that block its light have more than the limit of {MOST_EDGES} edges"))
    }

    fn has_room(&self) -> bool {
        self.edges <= MOST_EDGES
    }

    /// With a `foot` it is a thing that stands, and otherwise a wall.
    fn add(&mut self, (outline, is_closed): (Vec<Vec2>, bool), foot: Option<Vec2>) {
        self.edges +=
            outline.array_windows().map(|[from, to]| 1.0 + from.distance(*to) / Occluders::BLOCK).sum::<f32>();
        match foot {
            _ if !self.has_room() || outline.len() < 2 => {}
            _ if !is_closed => self.occluders.add_line(&outline),
            Some(foot) => self.occluders.add_thing(&outline, foot),
            None => self.occluders.add_polygon(&outline),
        }
    }

    pub(super) fn add_tile(&mut self, map: &Map, (cell, tile): (Cell, Tile), offset: Vec2) {
        let shapes = outlines(map.tile_shapes(cell, tile).take_while(|_| self.edges <= MOST_EDGES), offset);
        // A picture that is wider than its cell, such as a tree's, is a thing.
        if let Some((tileset, id)) = map.tileset_of(tile) {
            let quad = tileset.quad_in_cell(id, id, tile, map.layout());
            let width = quad.matrix2.abs().mul_vec2(Vec2::ONE).x;
            if width > WIDE * self.layout.tile_size().x as f32 {
                let middle = map.layout().anchor(cell).x as f32 + quad.transform_point2(Vec2::splat(0.5)).x;
                let foot = map.layout().centre(cell).with_x(middle) + offset;
                let shapes = if shapes.is_empty() { vec![(trunk(foot, width), true)] } else { shapes };
                return shapes.into_iter().for_each(|shape| self.add(shape, Some(foot)));
            }
        }
        let (layout, covered) = (self.layout, shapes.iter().map(|(outline, _)| area(outline)).sum::<f32>());
        if shapes.is_empty()
            || (FULL_COVER..=1.0 / FULL_COVER)
                .contains(&(covered / layout.cell_space().matrix2.determinant().abs() as f32))
        {
            return self.occluders.set_wall(cell, true);
        }
        let middle = layout.lattice().ground_centre(cell);
        let is_inside = |corner: &Vec2| (layout.to_ground(*corner) - middle).abs().max_element() <= WELL_INSIDE;
        let foot = shapes.iter().flat_map(|(outline, _)| outline).all(is_inside).then(|| layout.centre(cell));
        shapes.into_iter().for_each(|shape| self.add(shape, foot));
    }

    pub(super) fn add_object(&mut self, map: &Map, object: &Object, offset: Vec2) {
        let whole: Vec<_> = map.object_shape(object).outline().into_iter().map(|corner| corner + offset).collect();
        match object.shape {
            Shape::Point | Shape::Text(_) => {}
            Shape::Tile(_) => {
                let bounds = Rect::holding(whole.iter().copied());
                let foot = bounds.centre().with_y(self.layout.object_to_world(object.position).y + offset.y);
                let mut shapes = outlines(map.object_tile_shapes(object), offset);
                if shapes.is_empty() {
                    // Of a tall picture, such as a tree's, only the lowest part is on the ground.
                    let is_tall = bounds.size().y > map.layout().tile_size().y as f32;
                    shapes.push((
                        if is_tall { trunk(foot - Vec2::Y * 0.15 * bounds.size().x, bounds.size().x) } else { whole },
                        true,
                    ));
                }
                shapes.into_iter().for_each(|shape| self.add(shape, Some(foot)));
            }
            _ => self.add((whole, !matches!(object.shape, Shape::Polyline(_))), None),
        }
    }
}
