//! The weights of a Tiled map's cells, from the properties of its tiles and its layers.

use std::collections::HashMap;

use fogline_engine::files::FileError;
use fogline_engine::map::{Area, Content, Properties, Value};
use fogline_engine::{Grid, Map};

use crate::nav::BLOCKED;

/// In each cell, the frontmost tile that has a weight, or whose layer or group has one, decides. Hidden layers count.
pub fn of_map(map: &Map, cells: Area) -> Result<Grid<u8>, FileError> {
    let fault = |owner: String| move |cause| FileError::new(map.path(), format_args!("{owner} {cause}"));
    let usual = stated(&map.properties).map_err(fault("the map".into()))?.unwrap_or(1);
    // 0 where there is no tile at all.
    let mut weights = Grid::filled(cells.size, 0);
    let (mut of_groups, mut of_tiles) = (Vec::new(), HashMap::new());
    for placed in map.all_layers() {
        let own = stated(&placed.layer.properties).map_err(fault(format!("layer {:?}", placed.layer.name)))?;
        of_groups.truncate(placed.depth);
        let of_layer = own.or(of_groups.last().copied().flatten());
        of_groups.push(of_layer);
        for (cell, tile) in placed.layer.tiles().into_iter().flat_map(|tiles| tiles.iter()) {
            let (Some(weight), Some((tileset, id))) = (weights.get_mut(cells.relative(cell)), map.tileset_of(tile))
            else {
                continue;
            };
            let of_tile = match (tileset.tiles.get(&id), of_tiles.get(&tile.id())) {
                (None, _) => None,
                (_, Some(&known)) => known,
                (Some(info), None) => {
                    let found =
                        stated(&info.properties).map_err(fault(format!("tile {id} of tileset {:?}", tileset.name)))?;
                    *of_tiles.entry(tile.id()).or_insert(found)
                }
            };
            *weight = of_tile.or(of_layer).unwrap_or(if *weight == 0 { usual } else { *weight });
        }
    }
    // A cell with no tile is a hole in the ground, unless the ground is something other than tiles.
    let has_picture =
        map.all_layers().any(|placed| placed.visible && matches!(placed.layer.content, Content::Picture(_)));
    let empty = if has_picture || weights.values().iter().all(|&weight| weight == 0) { usual } else { BLOCKED };
    weights.values_mut().iter_mut().filter(|weight| **weight == 0).for_each(|weight| *weight = empty);
    Ok(weights)
}

fn stated(properties: &Properties) -> Result<Option<u8>, String> {
    if properties.get("blocked").and_then(Value::as_bool) == Some(true) {
        return Ok(Some(BLOCKED));
    }
    match properties.get("weight").map(Value::as_number) {
        None => Ok(None),
        Some(Some(weight @ 1.0..=255.0)) if weight.fract() == 0.0 => Ok(Some(weight as u8)),
        Some(_) => Err("has a `weight` that is not a whole number from 1 to 254, or 255 for blocked".into()),
    }
}
