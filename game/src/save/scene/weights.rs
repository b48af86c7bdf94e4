//! The weights of a Tiled map's cells: from its walls and properties, or in a saved scene from its `cost` layer.

use fogline_engine::files::FileError;
use fogline_engine::map::{Area, Layer, Tile, Value, Walls};
use fogline_engine::{Grid, Map, tell};

use super::pieces::SET_UP_CLASSES;
use crate::nav::BLOCKED;

/// Reads the weights of a player's own map, and prints what was taken as walls.
pub fn of_own_map(map: &Map, walls: &Walls) -> Result<Grid<u8>, FileError> {
    let weights = map.weights(&walls.clone().except_classes(SET_UP_CLASSES).except_classes(["actor"]))?;
    let path = map.path().display();
    let cells = weights.grid.values().len();
    let blocked = weights.grid.values().iter().filter(|&&weight| weight == BLOCKED).count();
    let unused = walls.unused_in(map);
    if *walls != Walls::default() {
        unused.iter().for_each(|name| tell!("warning: {path} has no layer and no class of object called {name:?}"));
    }
    if weights.sources.is_empty() {
        let has_wall_name = Walls::named(&unused) != *walls;
        let advice = match has_wall_name {
            true => "What has a wall's name covers no cell's centre, or has a `weight` or `blocked` of its own",
            false => "Call a layer `collision`, or name one with --walls NAME",
        };
        let holes =
            if blocked > 0 { format!(", so only the {blocked} cells with no tile are blocked") } else { String::new() };
        tell!("{path}: nothing was taken as walls{holes}. {advice}");
    } else {
        tell!("{path}: the walls are {}. Of {cells} cells, {blocked} are blocked", weights.sources);
    }
    Ok(weights.grid)
}

/// Reads a save's weights. Only its `cost` layer counts, so that a wall which was opened in play stays open.
pub fn of_save(map: &Map, cells: Area) -> Result<Grid<u8>, FileError> {
    let layer = map.layers.iter().rfind(|layer| layer.name == "cost").and_then(Layer::tiles);
    let layer = layer.ok_or_else(|| FileError::new(map.path(), "the saved scene has no tile layer \"cost\""))?;
    let mut weights = Grid::filled(cells.size, 1);
    let mut last = None;
    for (cell, tile) in layer.iter().filter(|&(cell, _)| cells.contains(cell)) {
        let weight = match last {
            Some((known, weight)) if known == tile => weight,
            _ => weight_of(map, tile).ok_or_else(|| {
                let cause = format!("in layer \"cost\", the tile at {cell} has a `weight` that is not from 1 to 255");
                FileError::new(map.path(), cause)
            })?,
        };
        weights[cells.relative(cell)] = weight;
        last = Some((tile, weight));
    }
    Ok(weights)
}

/// The layer may have been repainted in Tiled, with any tile.
fn weight_of(map: &Map, tile: Tile) -> Option<u8> {
    if map.tile_property(tile, "blocked").and_then(Value::as_bool) == Some(true) {
        return Some(BLOCKED);
    }
    let weight = map.tile_property(tile, "weight").map_or(Some(1.0), Value::as_number)?;
    ((1.0..=255.0).contains(&weight) && weight.fract() == 0.0).then_some(weight as u8)
}
