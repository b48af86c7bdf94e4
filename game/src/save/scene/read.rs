//! Opens a Tiled map to play on: a player's own, or a saved scene with its pictures beside it or in an archive.

use std::path::Path;
use std::sync::Arc;

use fogline_engine::files::{self, FileError};
use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::image::imageops;
use fogline_engine::map::{Area, Content, Layer, Loader, Orientation, Shape, Tile, Value, Walls, check_grid_size};
use fogline_engine::{Colour, Grid, Map, Picture, Visibility, picture};

use super::document::{GAME_LAYERS, GAME_TILESETS};
use super::properties::{property, truth, whole};
use super::terrain::{self, WeightMap};
use super::{Exact, FORMAT_VERSION, Origin, SPEEDS, Scene, SceneVisuals, State, archive, is_archive, pieces, weights};
use crate::maps::print_warnings;
use crate::nav::Corners;
use crate::ui::listed;

/// Without `walls`, a player's own map is only a picture, over level ground. A save must be of one of `games`.
pub fn read(path: &Path, bytes: &[u8], walls: Option<&Walls>, games: &[&str]) -> Result<(Scene, Origin), FileError> {
    let mut map = load(path, bytes, |loader| loader)?;
    print_warnings(map.warnings());
    let cells = cells_of(&map)?;
    let format = saved_format(&map)?;
    let mut state = State { lattice: map.layout().lattice(), ..State::bare(weights_of(&map, cells, walls)?) };
    terrain::require_open_cell(path, &state.terrain)?;
    pieces::take(&mut map, cells, format, &mut state)?;
    if format.is_none() {
        drop_unknown_tiles(&mut map);
        map.layers = vec![Layer::new("terrain", Content::Group(std::mem::take(&mut map.layers)))];
        return Ok((Scene { state, visuals: SceneVisuals::of_map(map, cells) }, Origin::Bare));
    }

    add_progress(&mut state, &map, cells, games)?;
    let unit = match map.properties.get("unit_picture") {
        Some(Value::File(file)) if !file.as_os_str().is_empty() => {
            let bytes = if is_archive(bytes) { archive::open(path, bytes)?(file) } else { files::read(file) };
            let picture = bytes.and_then(|bytes| picture::decode(file, &bytes));
            Some(picture.map_err(|error| FileError::new(map.path(), error))?.into())
        }
        _ => None,
    };
    let mut visuals = saved_visuals(map, cells)?;
    visuals.unit = unit;
    Ok((Scene { state, visuals }, Origin::Resumed))
}

pub fn require_whole_save(path: &Path, games: &[&str]) -> Result<(), FileError> {
    match read(path, &files::read(path)?, None, games)? {
        (_, Origin::Resumed) => Ok(()),
        _ => Err(FileError::new(path, "this is a Tiled map, but no saved game")),
    }
}

/// The weights alone, which need none of the pictures.
pub fn read_terrain(path: &Path, bytes: &[u8], walls: &Walls) -> Result<WeightMap, FileError> {
    let map = load(path, bytes, Loader::without_pictures)?;
    print_warnings(map.warnings());
    let weights = weights_of(&map, cells_of(&map)?, Some(walls))?;
    Ok(WeightMap { weights, lattice: map.layout().lattice(), picture_size: None })
}

fn weights_of(map: &Map, cells: Area, walls: Option<&Walls>) -> Result<Grid<u8>, FileError> {
    match (saved_format(map)?, walls) {
        (Some(_), _) => weights::of_save(map, cells),
        (None, Some(walls)) => weights::of_own_map(map, walls),
        (None, None) => Ok(Grid::filled(cells.size, 1)),
    }
}

/// Tiles past the last tileset are not drawn, but in a save they would belong to the game's own tilesets.
fn drop_unknown_tiles(map: &mut Map) {
    let end = map.tilesets().last().map_or(1, |(first_id, tileset)| first_id.saturating_add(tileset.id_count()));
    map.for_each_layer(|layer| match &mut layer.content {
        Content::Tiles(tiles) => {
            let unknown: Vec<_> = tiles.iter().filter(|(_, tile)| tile.id() >= end).collect();
            unknown.into_iter().for_each(|(cell, _)| _ = tiles.set(cell, Tile::EMPTY));
        }
        Content::Objects(layer) => {
            layer.objects.retain(|object| !matches!(object.shape, Shape::Tile(tile) if tile.id() >= end))
        }
        _ => {}
    });
}

fn load<'a>(path: &'a Path, bytes: &'a [u8], set_up: fn(Loader<'a>) -> Loader<'a>) -> Result<Map, FileError> {
    match is_archive(bytes) {
        true => set_up(Loader::reading_with(archive::open(path, bytes)?)).map(path),
        false => set_up(Loader::default()).map_from(path, bytes),
    }
}

fn cells_of(map: &Map) -> Result<Area, FileError> {
    let cells = map.area();
    check_grid_size(cells.size).map(|()| cells).map_err(|error| FileError::new(map.path(), error))
}

/// `None` unless it is a saved scene.
fn saved_format(map: &Map) -> Result<Option<u32>, FileError> {
    let format = whole::<u32>(map, &map.properties, "fogline_format")?;
    let Some(other) = format.filter(|format| !(1..=FORMAT_VERSION).contains(format)) else { return Ok(format) };
    let cause = format!("this scene has format {other}, and this release reads up to {FORMAT_VERSION}");
    Err(FileError::new(map.path(), cause))
}

fn add_progress(state: &mut State, map: &Map, cells: Area, games: &[&str]) -> Result<(), FileError> {
    let fog = map.layers.iter().rfind(|layer| layer.name == "fog").and_then(Layer::tiles);
    let fog = fog.ok_or_else(|| FileError::new(map.path(), "the saved scene has no tile layer \"fog\""))?;
    let explored = |tile| map.tile_info(tile)?.properties.get("explored")?.as_bool();
    state.seen = Grid::from_fn(cells.size, |cell| match fog.get(cells.first.offset(cell.x, cell.y)) {
        Tile::EMPTY => Visibility::Visible,
        tile if explored(tile) == Some(true) => Visibility::Explored,
        _ => Visibility::Unseen,
    });
    let speeds = format!("from {} to {}", SPEEDS.start(), SPEEDS.end());
    let speed = |value: &Value| value.as_number().map(|speed| speed as f32).filter(|speed| SPEEDS.contains(speed));
    state.speed = property(map, &map.properties, "speed", &speeds, speed)?.unwrap_or(state.speed);
    state.corners = Corners::cut_if(truth(map, &map.properties, "cut_corners")?);
    state.clock = whole(map, &map.properties, "clock_ticks")?.unwrap_or(0);
    state.time_limit = whole(map, &map.properties, "time_limit")?;
    state.fog_was_lifted = truth(map, &map.properties, "fog_was_lifted")?;
    let game = |value: &Value| value.as_str().filter(|name| games.contains(name)).map(String::from);
    state.game = property(map, &map.properties, "fogline_game", &listed(games, "or"), game)?;
    let whole = "as it was saved, and it is damaged. Remove it to go on from the map's objects";
    state.exact = property(map, &map.properties, "fogline_state", whole, |value| Exact::from_text(value.as_str()?))?;
    Ok(())
}

/// A save's art: its map without the game's own layers.
fn saved_visuals(mut map: Map, cells: Area) -> Result<SceneVisuals, FileError> {
    map.layers.retain(|layer| !GAME_LAYERS.contains(&layer.name.as_str()));
    map.properties.remove("fogline_state");
    for name in GAME_TILESETS.into_iter().rev() {
        if map.tilesets().last().is_some_and(|(_, tileset)| tileset.name == name) {
            map.pop_tileset();
        }
    }
    let tile_size = map.layout().tile_size();
    let side = |name| whole(&map, &map.properties, name);
    let cropped = side("pixel_width")?.zip(side("pixel_height")?).map(UVec2::from);
    let Some(size) = cropped.filter(|size| size.map(|side| side.div_ceil(tile_size.x)) == cells.size) else {
        return Ok(SceneVisuals::of_map(map, cells));
    };
    Ok(match whole_picture(&map, cells) {
        Some(picture) if picture::size(&picture) == size => SceneVisuals::of_picture(picture, tile_size.x),
        Some(picture) => {
            SceneVisuals::of_picture(imageops::crop_imm(&*picture, 0, 0, size.x, size.y).to_image(), tile_size.x)
        }
        None => {
            let mut visuals = SceneVisuals::of_map(map, cells);
            visuals.frame.max = visuals.frame.max.min(size.as_vec2());
            visuals
        }
    })
}

/// The picture, if the map is nothing but one picture in its own order. With small cells, that is far cheaper to draw.
fn whole_picture(map: &Map, cells: Area) -> Option<Arc<Picture>> {
    let ([layer], (sheet, _)) = (&map.layers[..], map.tileset_of(Tile(1))?.0.frame(0)?) else { return None };
    let (tiles, layout) = (layer.tiles()?, map.layout());
    let is_in_order = (1..).zip(cells.cells()).all(|(id, cell)| tiles.get(cell) == Tile(id));
    let is_square = layout.orientation() == Orientation::Orthogonal && layout.tile_size().x == layout.tile_size().y;
    let is_plain = layer.visible && layer.opacity == 1.0 && layer.tint == Colour::WHITE && layer.offset == Vec2::ZERO;
    let fills =
        sheet.frame_size() == layout.tile_size() && picture::size(sheet.picture()) == cells.size * layout.tile_size();
    (is_in_order && is_square && is_plain && fills).then(|| sheet.picture().clone())
}
