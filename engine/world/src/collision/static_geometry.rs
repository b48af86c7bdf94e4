//! AABB queries against what does not move: tiles through their grid, and wall objects through their BVH.

use fogline_map::map::{Cell, Layout, Map, Orientation, RenderOrder, Tile, Tiles, VisibleCells};
use glam::DVec2;

use super::Partner;
use super::convex::Aabb;
use super::hitbox::Hitboxes;
use super::solids::{SolidLayer, Solids};

/// Which of a tile's hitboxes are wanted.
#[derive(Clone, Copy)]
pub(super) enum HitboxKind {
    Solid,
    Named,
}

/// A tile with hitboxes, or a wall, in its place.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub(super) hitboxes: &'a Hitboxes,
    pub(super) anchor: DVec2,
    pub(super) partner: Partner,
}

/// A view of a map's tiles and walls, for one tick.
pub(super) struct StaticGeometry<'a> {
    solids: &'a Solids,
    layout: &'a Layout,
    /// On an orthogonal map, the first cell's anchor and a cell's size.
    upright: Option<(DVec2, DVec2)>,
    /// The layers that can be hit, with their offsets.
    layers: Vec<(&'a Tiles, DVec2, SolidLayer)>,
    /// Around all its default hitboxes.
    pub(super) bounds: Aabb,
    /// Grows whenever a tile is changed.
    pub(super) changes: u64,
}

impl<'a> StaticGeometry<'a> {
    pub(super) fn new(solids: &'a Solids, map: &'a Map) -> Self {
        let layers = map.all_layers().zip(&solids.layers);
        let layers =
            layers.filter_map(|(placed, &layer)| Some((placed.layer.tiles()?, placed.offset.as_dvec2(), layer?)));
        let layers: Vec<_> = layers.filter(|(tiles, ..)| !tiles.used.is_empty()).collect();
        let (reach, spare) = (solids.reach[HitboxKind::Solid as usize], map.layout().tile_size().as_dvec2());
        let around = |&(tiles, offset, _): &(&Tiles, DVec2, SolidLayer)| {
            let cells = map.layout().bounds(tiles.used);
            Aabb { min: cells.min.as_dvec2() + reach.min - spare, max: cells.max.as_dvec2() + reach.max + spare }
                .moved(offset)
        };
        Self {
            solids,
            changes: layers.iter().map(|(tiles, ..)| tiles.changes).sum(),
            layout: map.layout(),
            upright: (map.layout().orientation() == Orientation::Orthogonal)
                .then(|| (map.layout().anchor(Cell::default()), spare)),
            bounds: layers.iter().map(around).fold(solids.walls.bounds(), Aabb::union),
            layers,
        }
    }

    /// Layer by layer, each tile whose hitboxes of a kind may reach into a box, and then each wall.
    #[inline]
    pub(super) fn near(&self, bounds: Aabb, kind: HitboxKind, mut visit: impl FnMut(Obstacle<'a>)) {
        let reach = self.solids.reach[kind as usize];
        for (index, &(tiles, offset, layer)) in self.layers.iter().enumerate().filter(|_| !reach.is_none()) {
            let between = (bounds.min - offset - reach.max, bounds.max - offset - reach.min);
            let mut try_cell = |cell: Cell, anchor: &dyn Fn() -> DVec2| {
                let tile = tiles.get(cell);
                if tile != Tile::EMPTY
                    && let Some(Some(hitboxes)) = self.solids.tiles[layer.kind as usize].get(&tile)
                    && let anchor = anchor() + offset
                    && [hitboxes.solid, hitboxes.named][kind as usize].moved(anchor).overlaps(bounds)
                    && !(matches!(kind, HitboxKind::Solid) && self.is_bridged(cell, tile, index))
                {
                    visit(Obstacle { hitboxes, anchor, partner: Partner::Tile { cell, tile } });
                }
            };
            if let Some((origin, size)) = self.upright {
                // The fast path, for orthogonal maps. Counting from a cell before the first avoids `floor`.
                let (before, used) = (tiles.used.first.coordinates() - 1, tiles.used.size.as_dvec2());
                let [low, high] = [between.0, between.1]
                    .map(|at| ((at - origin) / size - before.as_dvec2()).clamp(DVec2::ZERO, used).as_ivec2() + before);
                for y in low.y + 1..high.y + 1 {
                    for x in low.x + 1..high.x + 1 {
                        try_cell(Cell::new(x, y), &|| origin + size * DVec2::new(x.into(), y.into()));
                    }
                }
            } else if let Some(visible) = VisibleCells::new(self.layout, RenderOrder::RightDown, between, tiles.used) {
                visible.cells().for_each(|cell| try_cell(cell, &|| self.layout.anchor(cell)));
            }
        }
        if let HitboxKind::Solid = kind {
            self.solids.walls.near(bounds, &mut |wall| {
                let partner = Partner::Wall { object: wall.object };
                visit(Obstacle { hitboxes: &wall.hitboxes, anchor: DVec2::ZERO, partner });
            });
        }
    }

    #[inline]
    fn is_bridged(&self, cell: Cell, tile: Tile, index: usize) -> bool {
        let Solids { bridges, blocked, .. } = self.solids;
        let is_blocked = self.layers[index].2.is_blocked || !blocked.is_empty() && blocked.contains(&tile.id());
        let opens = |(tiles, _, layer): &(&Tiles, DVec2, SolidLayer)| {
            let front = tiles.get(cell);
            bridges.contains(&front.id()) || is_blocked && layer.has_weight && front != Tile::EMPTY
        };
        (is_blocked || !bridges.is_empty()) && self.layers[index + 1..].iter().any(opens)
    }
}
