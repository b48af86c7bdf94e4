//! The hitboxes of a map's tiles.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::convex::Bounds;
use super::hitbox::{Hitbox, Hitboxes};
use crate::map::{Cell, Layout, Map, Orientation, RenderOrder, Tile, Tiles, Value, Walk};

/// Those of each tile that is in use, with its flips, measured from its cell's anchor.
pub(super) struct TileShapes {
    known: FxHashMap<Tile, Option<Hitboxes>>,
    /// Around all their default hitboxes, and around all their others.
    reach: [Bounds; 2],
}

/// Which of a tile's hitboxes are wanted.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Solid,
    Named,
}

/// A tile with hitboxes, in its place.
#[derive(Clone, Copy)]
pub(super) struct Laid<'a> {
    pub(super) hitboxes: &'a Hitboxes,
    pub(super) anchor: DVec2,
    pub(super) cell: Cell,
    pub(super) tile: Tile,
}

/// The layers that can be hit, with their offsets: those that move with the map, unless their `solid` is false.
fn layers(map: &Map) -> impl Iterator<Item = (&Tiles, DVec2)> {
    let can_be_hit = map.all_layers().filter(|placed| {
        placed.parallax == glam::Vec2::ONE
            && placed.layer.properties.get("solid").and_then(Value::as_bool) != Some(false)
    });
    can_be_hit.filter_map(|placed| Some((placed.layer.tiles()?, placed.offset.as_dvec2())))
}

impl TileShapes {
    pub(super) fn new(map: &Map) -> Self {
        let mut shapes = Self { known: FxHashMap::default(), reach: [Bounds::NONE; 2] };
        layers(map).flat_map(|(tiles, _)| tiles.iter()).for_each(|(_, tile)| shapes.learn(map, tile));
        shapes
    }

    pub(super) fn learn(&mut self, map: &Map, tile: Tile) {
        self.known.entry(tile).or_insert_with(|| {
            let (cell, anchor) = (Cell::default(), map.layout().anchor(Cell::default()));
            let all = map.tile_shapes(cell, tile).map(|shape| Hitbox::new(shape, &shape.object.name, anchor));
            let hitboxes = Some(Hitboxes::new(all.collect())).filter(|own| !own.bounds.is_none())?;
            self.reach = [self.reach[0].union(hitboxes.solid), self.reach[1].union(hitboxes.named)];
            Some(hitboxes)
        });
    }
}

/// A map's tiles, for one pass.
pub(super) struct Terrain<'a> {
    shapes: &'a TileShapes,
    layout: &'a Layout,
    /// On an orthogonal map, the first cell's anchor and a cell's size.
    upright: Option<(DVec2, DVec2)>,
    layers: Vec<(&'a Tiles, DVec2)>,
    /// Around all its default hitboxes.
    pub(super) bounds: Bounds,
    /// Grows whenever a tile is changed.
    pub(super) changes: u64,
}

impl<'a> Terrain<'a> {
    pub(super) fn new(shapes: &'a TileShapes, map: &'a Map) -> Self {
        let layers: Vec<_> = layers(map).filter(|(tiles, _)| !tiles.used.is_empty()).collect();
        let (reach, spare) = (shapes.reach[Kind::Solid as usize], map.layout().tile_size().as_dvec2());
        let around = |&(tiles, offset): &(&Tiles, DVec2)| {
            let cells = map.layout().bounds(tiles.used);
            Bounds { min: cells.min.as_dvec2() + reach.min - spare, max: cells.max.as_dvec2() + reach.max + spare }
                .moved(offset)
        };
        Self {
            shapes,
            changes: layers.iter().map(|(tiles, _)| tiles.changes).sum(),
            layout: map.layout(),
            upright: (map.layout().orientation() == Orientation::Orthogonal)
                .then(|| (map.layout().anchor(Cell::default()), spare)),
            bounds: layers.iter().map(around).fold(Bounds::NONE, Bounds::union),
            layers,
        }
    }

    /// Layer by layer, each tile whose hitboxes of a kind may reach into a box.
    #[inline]
    pub(super) fn near(&self, bounds: Bounds, kind: Kind, mut visit: impl FnMut(Laid<'a>)) {
        let reach = self.shapes.reach[kind as usize];
        for &(tiles, offset) in self.layers.iter().filter(|_| !reach.is_none()) {
            let between = (bounds.min - offset - reach.max, bounds.max - offset - reach.min);
            let mut try_cell = |cell: Cell, anchor: &dyn Fn() -> DVec2| {
                let tile = tiles.get(cell);
                if tile != Tile::EMPTY
                    && let Some(Some(hitboxes)) = self.shapes.known.get(&tile)
                    && let anchor = anchor() + offset
                    && [hitboxes.solid, hitboxes.named][kind as usize].moved(anchor).meets(bounds)
                {
                    visit(Laid { hitboxes, anchor, cell, tile });
                }
            };
            if let Some((origin, size)) = self.upright {
                // Most maps take this quicker way. Counted from a cell before the first, so that no `floor` is needed.
                let (before, used) = (tiles.used.first.coordinates() - 1, tiles.used.size.as_dvec2());
                let [low, high] = [between.0, between.1]
                    .map(|at| ((at - origin) / size - before.as_dvec2()).clamp(DVec2::ZERO, used).as_ivec2() + before);
                for y in low.y + 1..high.y + 1 {
                    (low.x + 1..high.x + 1)
                        .for_each(|x| try_cell(Cell::new(x, y), &|| origin + size * DVec2::new(x.into(), y.into())));
                }
            } else if let Some(walk) = Walk::new(self.layout, RenderOrder::RightDown, between, tiles.used) {
                walk.cells().for_each(|cell| try_cell(cell, &|| self.layout.anchor(cell)));
            }
        }
    }
}
