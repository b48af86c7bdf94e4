//! A battle's built-in map as a Tiled map. Its villages and its relief are objects and tiles, so a save keeps them.

use fogline_engine::glam::UVec2;
use fogline_engine::map::{Content, Layer, Object, Shape, Tile, TileInfo, Tiles, Tileset, Value};
use fogline_engine::{Error, Map, Picture, Sheet};

use super::CELL;
use super::dusk::{island_at_dusk, object_layer};
use crate::procgen::land::{Land, Lie};

/// The name of the lights that burn only at night.
pub const NIGHT_LIGHT: &str = "night";

/// The first `sides` villages are homes.
pub fn battlefield(land: &Land, sides: usize) -> Result<Map, Error> {
    let mut map = island_at_dusk(land)?;
    // The battle has its own day and night.
    map.properties.remove("ambient");
    map.for_each_layer(|layer| {
        if let Content::Objects(layer) = &mut layer.content {
            layer
                .objects
                .iter_mut()
                .filter(|object| object.class == "light")
                .for_each(|light| light.name = NIGHT_LIGHT.into());
        }
    });

    let index_of = |lie: Lie| u32::from(lie.is_forest) | u32::from(lie.blocks_sight) << 1 | u32::from(lie.height) << 2;
    let picture = Picture::from_fn(8 * CELL, CELL, |x, _| {
        let [green, red, blue] = [0, 1, 2].map(|bit| 60 + 160 * ((x / CELL) >> bit & 1) as u8);
        [red, green, blue, 255].into()
    });
    let mut tileset = Tileset::new("relief", &Sheet::cut(picture, UVec2::splat(CELL))?);
    for index in 0..8 {
        let mut info = TileInfo::default();
        info.properties.set("forest", Value::Bool(index & 1 != 0));
        info.properties.set("opaque", Value::Bool(index & 2 != 0));
        info.properties.set("height", Value::Int((index >> 2).into()));
        tileset.tiles.insert(index, info);
    }
    let first = map.add_tileset(tileset)?;
    let tiles = Tiles::from_fn(land.kinds.size(), |cell| Tile(first + index_of(land.lie(cell))))?;
    let mut relief = Layer::new("relief", Content::Tiles(tiles));
    (relief.visible, relief.opacity) = (false, 0.5);

    let villages = land.villages.iter().enumerate().map(|(index, square)| {
        let mut village = Object::new(Shape::Point, square.centre() * CELL as f32);
        village.class = "village".into();
        if index < sides {
            village.properties =
                [("team", Value::Int(index as i64)), ("home", Value::Bool(true))].into_iter().collect();
        }
        village
    });
    map.layers.extend([relief, object_layer("villages", villages.collect())]);
    Ok(map)
}
