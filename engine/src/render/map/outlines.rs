//! The outlines of a map's shape objects and collision shapes, for looking at a map rather than playing it.

use fogline_map::colour::Colour;
use fogline_map::map::{Content, PlacedShape, Shape};

use super::LayerDraw;
use crate::render::layer::Projection;
use crate::render::{Canvas, MapStyle};

/// Tiled's colour for a layer that has none of its own.
const OBJECTS: Colour = Colour::hex(0xa0a0a4);
const COLLISIONS: Colour = Colour::hex(0xff4fd8);
/// In screen pixels.
const LINE_WIDTH: f32 = 1.5;
const POINT_WIDTH: f32 = 8.0;
/// With smaller cells, in screen pixels, collision shapes would be a blur of very many lines.
const SMALLEST_CELL: f32 = 6.0;

impl Canvas<'_> {
    pub(super) fn outlines(&mut self, draw: LayerDraw, style: MapStyle) {
        let (map, projection) = (draw.map, draw.with_offset());
        if let Content::Objects(layer) = &draw.placed.layer.content {
            for object in layer.objects.iter().filter(|object| object.visible) {
                if style.shapes && !matches!(object.shape, Shape::Tile(_) | Shape::Text(_)) {
                    self.outline(map.object_shape(object), layer.colour.unwrap_or(OBJECTS), projection);
                }
                let shapes = map.object_tile_shapes(object).filter(|_| style.collision_shapes);
                shapes.for_each(|shape| self.outline(shape, COLLISIONS, projection));
            }
        }
        let is_legible = map.layout().tile_size().max_element() as f32 * projection.zoom >= SMALLEST_CELL;
        if let Some(tiles) = draw.tiles().filter(|_| style.collision_shapes && is_legible)
            && let Some(visible) = self.tile_source(tiles).and_then(|source| source.visible(projection))
        {
            for cell in visible.cells() {
                map.tile_shapes(cell, tiles.tiles.get(cell))
                    .for_each(|shape| self.outline(shape, COLLISIONS, projection));
            }
        }
    }

    fn outline(&mut self, shape: PlacedShape, colour: Colour, projection: Projection) {
        let mut points = shape.outline();
        let Some(&first) = points.first() else { return };
        let is_point = points.iter().all(|&point| point == first);
        if is_point || !matches!(shape.object.shape, Shape::Polyline(_)) {
            points.push(first);
        }
        let (pixel, width) = (1.0 / projection.zoom, if is_point { POINT_WIDTH } else { LINE_WIDTH });
        // A dark edge, so that it shows on any ground.
        for (colour, width) in [(Colour::BLACK.faded(0.6), width + 1.5), (colour, width)] {
            for &[from, to] in points.array_windows::<2>() {
                self.line_under(projection, [from, to], width * pixel, colour);
            }
        }
    }
}
