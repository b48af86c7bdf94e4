//! Autotiling with Wang tiles: painting terrain at run time.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::tiled::{WangId, WangSet};
use super::{Axis, Cell, Lattice, Map, Tile, Tiles};
use crate::files::FileError;
use crate::suggest::unknown;

/// Where each part of a [`WangId`] lies from its tile's middle, in half cells.
const PARTS: [IVec2; 8] =
    [ivec2(0, -1), ivec2(1, -1), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(-1, -1)];

/// An autotiler: it paints terrain on a tile layer with a Wang set, which Tiled's editor calls a terrain set.
///
/// It keeps a terrain for each cell, and picks each tile from the terrains around it and from its place alone. Cells can
/// therefore be painted in any order, with the same result.
///
/// - In a **corner** set, a cell's terrain is at its top left corner, and shows in the four tiles that meet there.
/// - In an **edge** or a **mixed** set it fills the cell. Where cells differ, the terrain that is listed first lies between them.
///
/// Among the tiles that fit, the choice follows their probabilities and the flips that the tileset allows. If none fits,
/// the nearest is taken. A cell that joins no other and has no tile for that gets its terrain's icon.
///
/// ```no_run
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Cell, Map, map::TerrainBrush};
///
/// let mut map = Map::load("island.tmx")?;
/// let mut brush = TerrainBrush::new(&map, "ground", "Coast")?;
/// let water = brush.terrain("Water")?;
/// brush.paint(&mut map, Cell::new(12, 7), Some(water));
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[doc(alias("autotile", "Wang tiles"))]
pub struct TerrainBrush {
    place: FileError,
    layer: String,
    lattice: Lattice,
    set: WangSet,
    first_id: u32,
    is_of_corners: bool,
    has_corners: bool,
    /// Every tile of the set in each flip that is allowed, with its weight.
    choices: Vec<(Tile, WangId, f32)>,
    /// A cache: for each Wang id that has been wanted, the indices of the `choices` that fit it best.
    best: FxHashMap<WangId, Vec<usize>>,
    terrains: FxHashMap<Cell, u8>,
    /// The tiles from outside the set, which come back where terrain is wiped away.
    under: FxHashMap<Cell, Tile>,
}

/// One of a [`TerrainBrush`]'s terrains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terrain(u8);

impl TerrainBrush {
    /// A brush for the tile layer and the Wang set of these names. It starts from the terrain that the layer shows.
    pub fn new(map: &Map, layer: &str, set: &str) -> Result<Self, FileError> {
        let place = FileError::new(map.path(), "");
        let layers: Vec<_> = map.all_layers().filter(|placed| placed.layer.tiles().is_some()).collect();
        let no_layer =
            || place.completed(unknown("tile layer", layer, layers.iter().map(|placed| &*placed.layer.name)));
        let tiles = map.tiles(layer).ok_or_else(no_layer)?;
        let Some((first_id, read)) = map.tilesets().find_map(|(first, tileset)| Some((first, tileset.wang_set(set)?)))
        else {
            let names: Vec<_> = map.tilesets().flat_map(|(_, tileset)| tileset.wang_sets()).collect();
            return Err(place.completed(unknown("Wang set", set, names)));
        };
        let file = map.tileset_file(Tile(first_id)).unwrap_or(map.path());
        let (set, lattice) = (read.map_err(|fault| FileError { path: file.into(), ..fault })?, map.layout().lattice());
        let has =
            |start: usize| set.tiles.iter().any(|(_, id, _)| id.iter().skip(start).step_by(2).any(|&part| part > 0));
        let (is_of_corners, has_corners, choices) = (!has(0), has(1), choices(&set, first_id, lattice));
        let (layer, (best, terrains, under)) = (layer.into(), Default::default());
        let mut brush =
            Self { place, layer, lattice, set, first_id, is_of_corners, has_corners, choices, best, terrains, under };
        brush.read(tiles);
        Ok(brush)
    }

    fn read(&mut self, tiles: &Tiles) {
        let ids: FxHashMap<u32, WangId> = self.set.tiles.iter().map(|&(id, wang, _)| (id, wang)).collect();
        for (cell, tile) in tiles.iter() {
            let id = tile.id().checked_sub(self.first_id);
            let as_icon =
                self.set.terrains.iter().position(|own| !self.is_of_corners && id.is_some() && own.icon == id);
            match (id.and_then(|id| ids.get(&id)).map(|&wang| flipped(wang, tile)), as_icon) {
                (Some(wang), _) if self.is_of_corners => {
                    for part in [1, 3, 5, 7] {
                        self.raise(self.beside(cell, (PARTS[part] + 1) / 2), wang[part]);
                    }
                }
                (Some(wang), _) => self.raise(cell, wang.into_iter().fold(0, u8::max)),
                (None, Some(index)) => self.raise(cell, (index + 1) as u8),
                (None, None) => _ = self.under.insert(cell, tile),
            }
        }
    }

    fn raise(&mut self, cell: Cell, terrain: u8) {
        self.terrains.insert(cell, terrain.max(self.number_at(cell)));
    }

    fn number_at(&self, cell: Cell) -> u8 {
        self.terrains.get(&cell).copied().unwrap_or(0)
    }

    /// On a staggered or hexagonal map, Tiled takes a tile's top right side for its top, as on an isometric one.
    fn beside(&self, cell: Cell, step: IVec2) -> Cell {
        let is_mirrored = self.lattice.stagger().is_some_and(|stagger| stagger.axis == Axis::X);
        let step = if is_mirrored { step.with_y(-step.y) } else { step };
        self.lattice.cell(self.lattice.axial(cell).saturating_add(step))
    }

    /// The terrain with this name.
    pub fn terrain(&self, name: &str) -> Result<Terrain, FileError> {
        let names = self.set.terrains.iter().map(|terrain| &*terrain.name);
        let found = (1..=u8::MAX).zip(names.clone()).find(|(_, own)| *own == name);
        found.map(|(number, _)| Terrain(number)).ok_or_else(|| self.place.completed(unknown("terrain", name, names)))
    }

    /// A cell's terrain.
    pub fn get(&self, cell: Cell) -> Option<Terrain> {
        Some(self.number_at(cell)).filter(|&number| number > 0).map(Terrain)
    }

    /// Gives a cell a terrain or none, and sets the tiles that show it. `map` is the one that the brush was made for.
    pub fn paint(&mut self, map: &mut Map, cell: Cell, terrain: Option<Terrain>) {
        let Some(tiles) = map.tiles_mut(&self.layer) else { return };
        self.terrains.insert(cell, terrain.map_or(0, |terrain| terrain.0));
        let last = if self.is_of_corners { Cell::new(0, 0) } else { Cell::new(1, 1) };
        for step in Cell::block(Cell::new(-1, -1), last).map(Cell::coordinates) {
            if self.has_corners || step.element_product() == 0 {
                let near = self.beside(cell, step);
                tiles.set(near, self.tile_for(near, tiles));
            }
        }
    }

    fn wanted(&self, cell: Cell, tiles: &Tiles) -> WangId {
        let own = self.number_at(cell);
        // Terrain that fills its cells runs on past the edge of the map.
        let is_outside = |near: Cell| !self.is_of_corners && tiles.limit.is_some_and(|area| !area.contains(near));
        let at = |step| {
            Some(self.beside(cell, step)).filter(|&near| !is_outside(near)).map_or(own, |near| self.number_at(near))
        };
        PARTS.map(|part| match (part.element_product() != 0, self.is_of_corners) {
            (true, true) => at((part + 1) / 2),
            (true, false) if self.has_corners => own.min(at(part)).min(at(part.with_x(0))).min(at(part.with_y(0))),
            (false, false) => own.min(at(part)),
            _ => 0,
        })
    }

    fn tile_for(&mut self, cell: Cell, tiles: &Tiles) -> Tile {
        let (wanted, own) = (self.wanted(cell, tiles), self.number_at(cell));
        let icon = usize::from(own).checked_sub(1).and_then(|index| self.set.terrains.get(index)?.icon);
        match icon {
            _ if wanted != [0; 8] => {}
            _ if own == 0 => return self.under.get(&cell).copied().unwrap_or_default(),
            Some(icon) => return Tile(self.first_id.saturating_add(icon)),
            None => {}
        }
        let (choices, prefers_plain) = (&self.choices, self.set.transformations[3]);
        let best = self.best.entry(wanted).or_insert_with(|| {
            let rank = |&(tile, id, weight): &(Tile, WangId, f32)| {
                let wrong = id.iter().zip(wanted).filter(|&(&has, wants)| has != wants).count();
                (wrong, weight == 0.0, prefers_plain && tile.id() != tile.0)
            };
            let lowest = choices.iter().map(rank).min();
            (0..choices.len()).filter(|&index| Some(rank(&choices[index])) == lowest).collect()
        });
        let best = best.iter().map(|&index| choices[index]);
        let mut lot = chance(cell) * best.clone().map(|(.., weight)| weight).sum::<f32>();
        let drawn = best.clone().find(|(.., weight)| {
            lot -= weight;
            lot < 0.0
        });
        drawn.or(best.clone().next()).map_or(Tile::EMPTY, |(tile, ..)| tile)
    }
}

fn choices(set: &WangSet, first_id: u32, lattice: Lattice) -> Vec<(Tile, WangId, f32)> {
    let [across, down, turns, _] = set.transformations.map(|allowed| allowed && lattice == Lattice::Square);
    let is_allowed = |flips: &Tile| {
        let [x, y, diagonal] = [Tile::FLIP_X, Tile::FLIP_Y, Tile::FLIP_DIAGONAL].map(|flip| flips.has(flip));
        if turns { across || down || !(x ^ y ^ diagonal) } else { !diagonal && (across || !x) && (down || !y) }
    };
    let flips = (0..8).map(|bits| Tile(bits * Tile::FLIP_DIAGONAL)).filter(is_allowed);
    let variants = |&(id, wang, own): &(u32, WangId, f32)| {
        let terrains = wang.into_iter().filter_map(|part| set.terrains.get(usize::from(part).checked_sub(1)?));
        let weight = own * terrains.map(|terrain| terrain.probability).product::<f32>();
        flips.clone().map(move |flips| (flips.with_id(first_id.saturating_add(id)), flipped(wang, flips), weight))
    };
    set.tiles.iter().flat_map(variants).collect()
}

fn flipped(wang: WangId, tile: Tile) -> WangId {
    // Each part as it is drawn, traced back to the part of the picture that lands there.
    PARTS.map(|part| {
        let sign = |flip| if tile.has(flip) { -1 } else { 1 };
        let part = part * ivec2(sign(Tile::FLIP_X), sign(Tile::FLIP_Y));
        let source = if tile.has(Tile::FLIP_DIAGONAL) { ivec2(part.y, part.x) } else { part };
        PARTS.iter().position(|&own| own == source).map_or(0, |index| wang[index])
    })
}

/// A hash of a cell, from 0 to 1, so that the choice of tile is deterministic.
fn chance(cell: Cell) -> f32 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(u64::from(cell.y as u32) << 32 | u64::from(cell.x as u32)) + 1)) >> 40) as f32 / (1 << 24) as f32
}
