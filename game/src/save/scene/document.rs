//! Serialises a scene as a Tiled map and its pictures.

use std::path::Path;

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::image::Rgba;
use fogline_engine::map::{Area, Content, Layer, Layout, Orientation, Tile, TileInfo, Tiles, Tileset, Value};
use fogline_engine::{Cell, Error, Map, Picture, Sheet, Visibility, picture};

use super::{FORMAT_VERSION, Scene, pieces};
use crate::nav::{BLOCKED, Corners};
use crate::sim::Digest;

/// The layers and tilesets that a save adds to the map's own.
pub const GAME_LAYERS: [&str; 4] = ["cost", "fog", "units", "markers"];
pub const GAME_TILESETS: [&str; 2] = ["cost", "fog"];
const ROLES: [&str; 4] = ["terrain", "cost", "fog", "unit"];

pub struct Document {
    pub map: String,
    /// Each PNG file's name and content.
    pub pictures: Vec<(String, Vec<u8>)>,
}

/// Pictures are named by their content, so that a new save never changes one that the last save needs.
fn picture_name(role: &str, png: &[u8]) -> String {
    let role = if ROLES.contains(&role) { role } else { ROLES[0] };
    format!("wargame-{role}-{:016x}.png", png.iter().copied().fold(Digest::default(), Digest::and).0)
}

/// Whether a file's name is one that [`Document`] gives to pictures.
pub fn is_picture_name(name: &str) -> bool {
    let parts = name.strip_prefix("wargame-").and_then(|rest| rest.strip_suffix(".png")?.split_once('-'));
    parts.is_some_and(|(role, digest)| {
        ROLES.contains(&role) && digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok()
    })
}

impl Document {
    /// `path` is where the map will be.
    pub fn of(scene: &Scene, path: &Path) -> Result<Self, Error> {
        let Scene { state, visuals } = scene;
        let mut map = visuals.ground_map()?;
        let is_plain = map.layers.first().is_some_and(|layer| layer.tiles().is_some())
            && map.layout().orientation() == Orientation::Orthogonal;
        let pixels = Some(visuals.frame.size()).filter(|_| is_plain && visuals.frame.min == Vec2::ZERO);
        let unit =
            visuals.unit.as_ref().map(|unit| picture::encode_png(unit)).map(|png| (picture_name("unit", &png), png));
        for (name, value) in [
            ("fogline_format", Some(int(FORMAT_VERSION))),
            ("fogline_game", state.game.clone().map(Value::String)),
            ("pixel_width", pixels.map(|size| int(size.x as u32))),
            ("pixel_height", pixels.map(|size| int(size.y as u32))),
            ("speed", Some(Value::Float(state.speed.into()))),
            ("cut_corners", Some(Value::Bool(state.corners == Corners::Cut))),
            ("clock_ticks", Some(int(state.clock))),
            ("time_limit", state.time_limit.map(int)),
            ("fog_was_lifted", state.fog_was_lifted.then_some(Value::Bool(true))),
            ("fogline_state", state.exact.as_ref().map(|exact| Value::String(exact.to_text()))),
            ("unit_picture", unit.as_ref().map(|(name, _)| Value::File(path.with_file_name(name)))),
        ] {
            map.properties.remove(name);
            if let Some(value) = value {
                map.properties.set(name, value);
            }
        }
        add_tiles(&mut map, scene)?;
        pieces::add(&mut map, scene);
        let bundle = map.bundle_cached(path, &mut visuals.pngs(), picture_name);
        Ok(Self { map: bundle.map, pictures: bundle.pictures.into_iter().chain(unit).collect() })
    }
}

pub fn int(number: impl Into<i64>) -> Value {
    Value::Int(number.into())
}

fn add_tiles(map: &mut Map, Scene { state, visuals }: &Scene) -> Result<(), Error> {
    let weights = state.weights();
    let mut in_use = [false; 256];
    weights.values().iter().for_each(|&weight| in_use[usize::from(weight)] = true);
    let used: Vec<u8> = (1..=BLOCKED).filter(|&weight| in_use[usize::from(weight)]).collect();
    let costs: Vec<_> = used.iter().map(|&weight| (cost_colour(weight), ("weight", int(weight)))).collect();
    let first_cost = map.add_tileset(swatches("cost", &visuals.layout, &costs)?)?;
    let fogs =
        [(255, false), (128, true)].map(|(alpha, explored)| ([0, 0, 0, alpha], ("explored", Value::Bool(explored))));
    let first_fog = map.add_tileset(swatches("fog", &visuals.layout, &fogs)?)?;

    let mut cost = tile_layer("cost", map, visuals.cells, |cell| {
        first_cost + used.partition_point(|&weight| weight < weights[cell]) as u32
    })?;
    (cost.visible, cost.opacity) = (false, 0.7);
    let fog = tile_layer("fog", map, visuals.cells, |cell| match state.seen[cell] {
        Visibility::Unseen => first_fog,
        Visibility::Explored => first_fog + 1,
        Visibility::Visible => 0,
    })?;
    map.layers.extend([cost, fog]);
    Ok(())
}

fn tile_layer(name: &str, map: &Map, cells: Area, tile: impl Fn(Cell) -> u32) -> Result<Layer, Error> {
    let mut tiles = if map.is_infinite() { Tiles::default() } else { Tiles::new(cells.size)? };
    cells.cells().for_each(|cell| _ = tiles.set(cell, Tile(tile(cells.relative(cell)))));
    let mut layer = Layer::new(name, Content::Tiles(tiles));
    layer.offset = map.ground_offset();
    Ok(layer)
}

/// A tileset of plain colours in the shape of a cell, each with one property.
fn swatches(name: &str, layout: &Layout, tiles: &[([u8; 4], (&str, Value))]) -> Result<Tileset, Error> {
    let (side, columns) = (layout.tile_size(), (tiles.len() as u32).clamp(1, 16));
    let size = uvec2(columns, (tiles.len() as u32).div_ceil(columns)) * side;
    picture::check_size(size)?;
    let corner = layout.centre(Cell::default()) - side.as_vec2() / 2.0;
    let is_box = matches!(layout.orientation(), Orientation::Orthogonal | Orientation::Oblique { .. });
    let is_inside = |pixel: UVec2| is_box || layout.cell_at(corner + pixel.as_vec2() + 0.5) == Cell::default();
    let colour = |x, y| {
        let (place, pixel) = (uvec2(x, y) / side, uvec2(x, y) % side);
        let tile = tiles.get((place.y * columns + place.x) as usize).filter(|_| is_inside(pixel));
        Rgba(tile.map_or([0; 4], |tile| tile.0))
    };
    let mut tileset = Tileset::new(name, &Sheet::cut(Picture::from_fn(size.x, size.y, colour), side)?);
    for (id, (_, property)) in (0..).zip(tiles) {
        let mut info = TileInfo::default();
        info.properties.set(property.0, property.1.clone());
        tileset.tiles.insert(id, info);
    }
    Ok(tileset)
}

/// As in a heightmap: brighter is easier, and red is blocked.
fn cost_colour(weight: u8) -> [u8; 4] {
    let grey = 255 - weight.saturating_mul(2);
    if weight == BLOCKED { [255, 0, 0, 255] } else { [grey, grey, grey, 255] }
}
