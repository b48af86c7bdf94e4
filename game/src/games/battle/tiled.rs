//! What a battle reads from a Tiled map besides its walls: villages, forest, height and what blocks sight.

use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::map::{Properties, Value};
use fogline_engine::{Grid, Map};

use super::rules::{MOST_TEAMS, Settlement};
use crate::nav::BLOCKED;
use crate::procgen::land::Lie;
use crate::save::scene::{SceneVisuals, property};

const MOST_VILLAGES: usize = 64;

fn flag(map: &Map, owner: &Properties, name: &str) -> Result<Option<bool>, FileError> {
    property(map, owner, name, "true or false", Value::as_bool)
}

fn up_to(map: &Map, owner: &Properties, name: &str, most: u8) -> Result<Option<u8>, FileError> {
    let whole = |value: &Value| {
        value.as_number().filter(|number| number.fract() == 0.0 && (0.0..=most.into()).contains(number))
    };
    Ok(property(map, owner, name, &format!("a whole number from 0 to {most}"), whole)?.map(|number| number as u8))
}

/// With no word from the map, every wall blocks sight.
pub fn plain_lies(weights: &Grid<u8>) -> Grid<Lie> {
    Grid::from_fn(weights.size(), |cell| Lie { blocks_sight: weights[cell] == BLOCKED, ..Lie::default() })
}

/// A layer's properties count for each of its tiles. A tile's own overrule them, and one in front overrules those behind.
pub fn lies(map: &Map, visuals: &SceneVisuals, weights: &Grid<u8>) -> Result<Grid<Lie>, FileError> {
    let read = |owner: &Properties| {
        Ok::<_, FileError>((
            flag(map, owner, "forest")?,
            flag(map, owner, "opaque")?,
            up_to(map, owner, "height", 255)?,
        ))
    };
    let mut lies = plain_lies(weights);
    for placed in map.all_layers() {
        let Some(tiles) = placed.layer.tiles() else { continue };
        let of_layer = read(&placed.layer.properties)?;
        for (cell, tile) in tiles.iter().filter(|&(cell, _)| visuals.cells.contains(cell)) {
            let (lie, of_tile) =
                (&mut lies[visuals.cells.relative(cell)], map.tile_info(tile).map(|info| read(&info.properties)));
            for (is_forest, blocks_sight, height) in [of_layer].into_iter().chain(of_tile.transpose()?) {
                lie.is_forest = is_forest.unwrap_or(lie.is_forest);
                lie.blocks_sight = blocks_sight.unwrap_or(lie.blocks_sight);
                lie.height = height.unwrap_or(lie.height);
            }
        }
    }
    Ok(lies)
}

pub fn villages(map: &Map, visuals: &SceneVisuals, weights: &Grid<u8>) -> Result<Vec<Settlement>, FileError> {
    let mut villages = Vec::new();
    for placed in map.all_layers() {
        for object in placed.layer.objects().iter().filter(|object| map.class_of(object) == "village") {
            let outline = map.object_shape(object).outline();
            let cell = visuals.layout.cell_at(placed.offset + outline.iter().sum::<Vec2>() / outline.len() as f32);
            let owner = up_to(map, &object.properties, "team", MOST_TEAMS as u8 - 1)?;
            let is_home = flag(map, &object.properties, "home")? == Some(true);
            let fault = match weights.get(cell) {
                None => "the village is outside the map".into(),
                Some(&BLOCKED) => format!("the village's square is in the blocked cell {cell}"),
                _ if is_home && owner.is_none() => "a home needs a `team`".into(),
                _ if villages.len() == MOST_VILLAGES => format!("there are more than {MOST_VILLAGES} villages"),
                _ => {
                    villages.push(Settlement { cell, owner, is_home });
                    continue;
                }
            };
            return Err(FileError::near(map.path(), object.line(), fault));
        }
    }
    Ok(villages)
}
