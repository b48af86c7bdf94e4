//! A map's walls and weights, rasterised to a cost for each cell.

use std::collections::hash_map::Entry;

use glam::{Affine2, IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::walls::{Rule, RuledLayer, rule_of_map, rule_of_object, rule_of_shape, rule_of_tile};
use super::{
    Area, Cell, Content, Grid, Layout, Map, PlacedShape, Shape, Tile, Tiles, WallSources, Walls, check_grid_size,
};
use crate::files::FileError;
use crate::rect::Rect;

/// The weight of a cell that cannot be entered.
pub const BLOCKED: u8 = 255;
/// The weight of a cell that nothing has been laid on yet.
const BARE: u8 = 0;
/// The most cells to test against shapes. A polygon counts once for each corner.
const MOST_TESTS: u64 = 1 << 30;

/// What [`Map::weights`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Weights {
    /// What it costs to enter each cell of [`Map::area`]: from 1 to 254, or [`BLOCKED`].
    pub grid: Grid<u8>,
    /// What was taken as walls.
    pub sources: WallSources,
}

impl Map {
    /// The map's walls and the cost of its ground, for path-finding and sight. Hidden layers count.
    ///
    /// - The properties `weight` and `blocked` count on tiles, objects, layers and groups, and as their classes'
    ///   defaults, in any letter case. In each cell the frontmost decides. The map's own `weight` is for the rest.
    /// - A layer or a class of object that `walls` names is a wall, and so is a tile's collision shape that has no name.
    ///   An object or a shape covers the cells whose centres it holds. Its own `weight` or `blocked` overrules the name.
    /// - Such a wall blocks its cell whatever the tiles there weigh, unless a tile in front of it has a `weight` of its
    ///   own, as a bridge does.
    /// - A cell with no tile is blocked, unless the map has a visible image layer or all its tiles are such walls.
    ///
    /// ```no_run
    /// # use fogline_map as fogline_engine;
    /// use fogline_engine::map::{BLOCKED, Map, Walls};
    ///
    /// let weights = Map::load("town.tmx")?.weights(&Walls::default())?;
    /// println!("The walls are {}", weights.sources);
    /// let is_wall = |cell| weights.grid.get(cell).is_none_or(|&weight| weight == BLOCKED);
    /// # is_wall(fogline_engine::Cell::new(0, 0));
    /// # Ok::<(), fogline_engine::Error>(())
    /// ```
    #[doc(alias("cost grid", "collision map"))]
    pub fn weights(&self, walls: &Walls) -> Result<Weights, FileError> {
        let area = self.area();
        check_grid_size(area.size).map_err(|error| FileError::new(self.path(), error))?;
        let usual = match rule_of_map(self)? {
            Some(Rule::Weight(weight)) => weight,
            Some(Rule::Blocked) => BLOCKED,
            _ => 1,
        };
        let mut raster = Rasteriser {
            map: self,
            area,
            layout: self.layout.moved(self.ground_offset()),
            usual,
            weights: Grid::filled(area.size, BARE),
            is_wall: Grid::filled(area.size, false),
            has_ground_tiles: false,
            sources: WallSources::default(),
            tests: 0,
        };
        raster.sources.extend((usual == BLOCKED).then_some(Rule::Blocked));
        for layer in walls.layers(self)? {
            if let Some(tiles) = layer.placed.layer.tiles() {
                raster.lay_tiles(layer, tiles)?;
            }
            raster.lay_objects(layer, walls)?;
        }
        Ok(raster.finish())
    }

    /// How far the ground is drawn from its cells: the offset of the tile layer at the back.
    pub fn ground_offset(&self) -> Vec2 {
        self.all_layers().find(|placed| placed.layer.tiles().is_some()).map_or(Vec2::ZERO, |placed| placed.offset)
    }
}

struct Rasteriser<'a> {
    map: &'a Map,
    area: Area,
    layout: Layout,
    usual: u8,
    weights: Grid<u8>,
    /// Walls from names, objects and shapes are kept apart, since most weights in front of them do not open them.
    is_wall: Grid<bool>,
    has_ground_tiles: bool,
    sources: WallSources,
    tests: u64,
}

/// The cells that a tile's shapes cover, counted from its own.
type Footprint = Vec<(IVec2, Rule<'static>)>;

impl<'a> Rasteriser<'a> {
    fn lay_tiles(&mut self, layer: RuledLayer, tiles: &Tiles) -> Result<(), FileError> {
        let mut rules: FxHashMap<u32, Option<Rule>> = FxHashMap::default();
        let mut has_shapes = false;
        for (cell, tile) in tiles.iter() {
            let at = self.area.relative(cell);
            if !self.area.contains(cell)
                || self.map.tileset_of(tile).is_none() && !layer.rule.is_some_and(Rule::is_wall)
            {
                continue;
            }
            let own = match rules.entry(tile.id()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => {
                    let own = rule_of_tile(self.map, tile)?;
                    self.sources.extend(own.or(layer.rule));
                    has_shapes |= self.map.tile_info(tile).is_some_and(|info| !info.shapes().is_empty());
                    *place.insert(own)
                }
            };
            self.has_ground_tiles |= !matches!(layer.rule, Some(Rule::WallLayer(_)));
            if self.weights[at] == BARE {
                self.weights[at] = self.usual;
            }
            match (own, layer.rule) {
                (Some(Rule::Weight(weight)), _) => (self.weights[at], self.is_wall[at]) = (weight, false),
                (Some(Rule::Blocked), _) | (None, Some(Rule::Blocked)) => self.weights[at] = BLOCKED,
                (_, Some(Rule::Weight(weight))) => self.weights[at] = weight,
                (None, Some(Rule::WallLayer(_))) => self.is_wall[at] = true,
                _ => {}
            }
        }
        // What does not move with the map is only a picture.
        if has_shapes && layer.placed.parallax == Vec2::ONE { self.lay_tile_shapes(layer, tiles) } else { Ok(()) }
    }

    /// After all the layer's tiles, since a large tile's shapes reach into its neighbours' cells.
    fn lay_tile_shapes(&mut self, layer: RuledLayer, tiles: &Tiles) -> Result<(), FileError> {
        // On a staggered map, which cells are neighbours depends on whether the row or column is odd.
        let mut footprints: FxHashMap<(Tile, IVec2), Footprint> = FxHashMap::default();
        for (cell, tile) in tiles.iter() {
            let footprint = match footprints.entry((tile, cell.coordinates() & 1)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(self.footprint(layer, cell, tile)?),
            };
            self.spend(footprint.len() as u64)?;
            for &(step, rule) in &*footprint {
                self.cover(cell.offset(step.x, step.y), rule);
            }
        }
        Ok(())
    }

    fn footprint(&mut self, layer: RuledLayer, cell: Cell, tile: Tile) -> Result<Footprint, FileError> {
        let map = self.map;
        let is_overruled = rule_of_tile(map, tile)?.is_some() || layer.rule == Some(Rule::Open);
        let reach = self.area.size.as_ivec2();
        let within = Area::spanning(cell.offset(-reach.x, -reach.y), cell.offset(reach.x, reach.y));
        let mut footprint = Vec::new();
        for mut shape in map.tile_shapes(cell, tile) {
            let Some(rule) = rule_of_shape(map, shape.object, is_overruled)? else { continue };
            shape.transform = Affine2::from_translation(layer.placed.offset) * shape.transform;
            let before = footprint.len();
            let covered = self.covered_by(shape, within)?;
            footprint.extend(covered.map(|other| (other.coordinates() - cell.coordinates(), rule)));
            if footprint.len() > before {
                self.sources.extend(Some(rule));
            }
            // These are kept, so they count for more.
            self.spend(64 * (footprint.len() - before) as u64)?;
        }
        Ok(footprint)
    }

    fn lay_objects(&mut self, layer: RuledLayer<'a>, walls: &Walls) -> Result<(), FileError> {
        for object in layer.placed.layer.objects() {
            for (shape, rule) in walls.parts_of(self.map, layer, object)? {
                let is_bridge = object.tile().is_some()
                    && matches!(rule, Rule::Weight(_))
                    && rule_of_object(self.map, object)? == Some(rule);
                let mut covers_any = false;
                for cell in self.covered_by(shape, self.area)? {
                    covers_any = true;
                    self.cover(cell, rule);
                    self.is_wall[self.area.relative(cell)] &= !is_bridge;
                }
                if covers_any {
                    self.sources.extend(Some(rule));
                }
            }
        }
        Ok(())
    }

    /// The cells whose centres a shape holds.
    fn covered_by(
        &mut self,
        shape: PlacedShape<'a>,
        within: Area,
    ) -> Result<impl Iterator<Item = Cell> + use<'a>, FileError> {
        let layout = self.layout;
        let around = Rect::holding(shape.outline());
        let candidates = layout.cells_around(around).intersection(within);
        let corners = if let Shape::Polygon(points) = &shape.object.shape { points.len() as u64 } else { 1 };
        self.spend(candidates.size.as_u64vec2().element_product().saturating_mul(corners))?;
        let to_own = shape.transform.inverse();
        Ok(candidates.cells().filter(move |&cell| shape.object.holds(to_own.transform_point2(layout.centre(cell)))))
    }

    fn cover(&mut self, cell: Cell, rule: Rule) {
        let at = self.area.relative(cell);
        match rule {
            _ if !self.area.contains(cell) => {}
            Rule::Open => {}
            Rule::Weight(weight) => self.weights[at] = weight,
            _ => self.is_wall[at] = true,
        }
    }

    fn spend(&mut self, tests: u64) -> Result<(), FileError> {
        self.tests = self.tests.saturating_add(tests);
        if self.tests > MOST_TESTS {
            let cause = format!(
                "the shapes of its walls and weights lie over more than the limit of {MOST_TESTS} cells in all"
            );
            return Err(FileError::new(self.map.path(), cause));
        }
        Ok(())
    }

    fn finish(mut self) -> Weights {
        // A cell with no tile is a hole in the ground, unless the ground is something other than tiles.
        let has_picture =
            self.map.all_layers().any(|placed| placed.visible && matches!(placed.layer.content, Content::Picture(_)));
        let mut cells = self.weights.values().iter().zip(self.is_wall.values());
        let has_ground = self.has_ground_tiles && cells.any(|(&weight, &is_wall)| weight != BARE && !is_wall);
        let bare = if has_picture || !has_ground { self.usual } else { BLOCKED };
        for (weight, &is_wall) in self.weights.values_mut().iter_mut().zip(self.is_wall.values()) {
            if is_wall {
                *weight = BLOCKED;
            } else if *weight == BARE {
                *weight = bare;
            }
        }
        Weights { grid: self.weights, sources: self.sources }
    }
}
