//! Opens a Tiled map to play on: a player's own, or a saved scene with its pictures beside it or in an archive.

use std::path::Path;
use std::sync::Arc;

use fogline_engine::files::{self, FileError};
use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::image::imageops;
use fogline_engine::map::{
    Area, Content, Layer, Loader, Object, Orientation, Properties, Shape, Tile, Value, check_grid_size,
};
use fogline_engine::{Cell, Grid, Map, Picture, Visibility, picture};

use super::document::{GAME_LAYERS, GAME_TILESETS};
use super::looks::layout_of;
use super::{FORMAT_VERSION, Flag, Looks, Origin, SPEEDS, Scene, State, archive, is_archive, weights};
use crate::maps::print_warnings;
use crate::nav::{BLOCKED, Corners};
use crate::terrain::{self, Terrain};

pub fn read(path: &Path, bytes: &[u8]) -> Result<(Scene, Origin), FileError> {
    let mut map = load(path, bytes, |loader| loader)?;
    print_warnings(map.warnings());
    let (cells, is_saved) = (cells_of(&map)?, is_saved(&map)?);
    let mut state = State { lattice: map.layout().lattice(), ..State::bare(weights::of_map(&map, cells)?) };
    terrain::require_open_cell(path, &state.terrain)?;
    let pieces = take_pieces(&mut map, cells);
    if !is_saved {
        if state.terrain.values().iter().all(|&weight| weight == 1) {
            eprintln!(
                "{}: all the ground is level. Give tiles or layers a `weight`, or `blocked`, to change that.",
                path.display()
            );
        }
        pieces.iter().filter(|piece| piece.class != "edit").try_for_each(|piece| piece.add_to(&mut state, &map))?;
        drop_unknown_tiles(&mut map);
        map.layers = vec![Layer::new("terrain", Content::Group(std::mem::take(&mut map.layers)))];
        return Ok((Scene { state, looks: Looks::of_map(map, cells) }, Origin::Bare));
    }

    pieces.iter().try_for_each(|piece| piece.add_to(&mut state, &map))?;
    add_progress(&mut state, &map, cells)?;
    let unit = match map.properties.get("unit_picture") {
        Some(Value::File(file)) if !file.as_os_str().is_empty() => {
            let bytes = if is_archive(bytes) { archive::open(path, bytes)?(file) } else { files::read(file) };
            let picture = bytes.and_then(|bytes| picture::decode(file, &bytes));
            Some(picture.map_err(|error| FileError::new(map.path(), error))?.into())
        }
        _ => None,
    };
    let mut looks = saved_looks(map, cells)?;
    looks.unit = unit;
    Ok((Scene { state, looks }, Origin::Resumed))
}

/// The weights alone, which need none of the pictures.
pub fn read_terrain(path: &Path, bytes: &[u8]) -> Result<Terrain, FileError> {
    let map = load(path, bytes, Loader::without_pictures)?;
    is_saved(&map)?;
    Ok(Terrain {
        weights: weights::of_map(&map, cells_of(&map)?)?,
        lattice: map.layout().lattice(),
        picture_size: None,
    })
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

fn is_saved(map: &Map) -> Result<bool, FileError> {
    match whole::<u32>(map, &map.properties, "fogline_format")? {
        None => Ok(false),
        Some(1..=FORMAT_VERSION) => Ok(true),
        Some(other) => Err(FileError::new(
            map.path(),
            format_args!("this scene has format {other}, and this release reads up to {FORMAT_VERSION}"),
        )),
    }
}

fn fault(map: &Map, line: Option<usize>, cause: impl std::fmt::Display) -> FileError {
    line.map_or_else(|| FileError::new(map.path(), &cause), |line| FileError::at(map.path(), line, &cause))
}

/// A property, if it is there. `convert` says what it means, unless it is not what is `wanted`.
fn property<T>(
    map: &Map,
    owner: &Properties,
    name: &str,
    wanted: &str,
    convert: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>, FileError> {
    let Some(property) = owner.find(name) else { return Ok(None) };
    convert(property.value())
        .map(Some)
        .ok_or_else(|| fault(map, property.line(), format_args!("property `{name}` must be {wanted}")))
}

fn whole<T: TryFrom<i64>>(map: &Map, owner: &Properties, name: &str) -> Result<Option<T>, FileError> {
    let convert = |value: &Value| {
        value.as_number().filter(|number| number.fract() == 0.0).and_then(|number| (number as i64).try_into().ok())
    };
    property(map, owner, name, "a whole number in its range", convert)
}

fn truth(map: &Map, owner: &Properties, name: &str) -> Result<bool, FileError> {
    Ok(property(map, owner, name, "true or false", Value::as_bool)?.unwrap_or(false))
}

fn add_progress(state: &mut State, map: &Map, cells: Area) -> Result<(), FileError> {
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
    Ok(())
}

/// An object that belongs to the game, and is no part of the ground.
struct Piece {
    class: String,
    object: Object,
    /// Its middle, on the ground.
    place: Vec2,
}

fn take_pieces(map: &mut Map, cells: Area) -> Vec<Piece> {
    let is_piece = |object: &Object| matches!(map.class_of(object), "unit" | "flag" | "home" | "edit");
    let (layout, mut pieces) = (layout_of(map, cells), Vec::new());
    for placed in map.all_layers() {
        for object in placed.layer.objects().iter().filter(|object| is_piece(object)) {
            let outline = map.object_shape(object).outline();
            let middle = placed.offset + outline.iter().sum::<Vec2>() / outline.len() as f32;
            pieces.push(Piece {
                class: map.class_of(object).into(),
                object: object.clone(),
                place: layout.to_ground(middle),
            });
        }
    }
    let mut is_taken = map.objects().map(is_piece).collect::<Vec<_>>().into_iter();
    map.for_each_layer(|layer| {
        if let Content::Objects(layer) = &mut layer.content {
            layer.objects.retain(|_| is_taken.next() != Some(true));
        }
    });
    pieces
}

impl Piece {
    fn add_to(&self, state: &mut State, map: &Map) -> Result<(), FileError> {
        let (Self { class, object, place }, cell) = (self, state.lattice.cell_at(self.place));
        let Some(&weight) = state.terrain.get(cell).filter(|_| place.is_finite()) else {
            return Err(fault(map, object.line(), format_args!("the {class} is outside the map")));
        };
        match class.as_str() {
            "unit" => {
                // A unit that was saved at the very edge of a wall may have been rounded into it.
                let nearby =
                    [0.0, 1e-3, -1e-3].into_iter().flat_map(|x| [0.0, 1e-3, -1e-3].map(|y| *place + Vec2::new(x, y)));
                let mut open = nearby.filter(|&place| {
                    state.terrain.get(state.lattice.cell_at(place)).is_some_and(|&weight| weight != BLOCKED)
                });
                let place = open
                    .next()
                    .ok_or_else(|| fault(map, object.line(), format_args!("the unit is in the blocked cell {cell}")))?;
                let target =
                    whole(map, &object.properties, "target_x")?.zip(whole(map, &object.properties, "target_y")?);
                state.units.push((place, target.map(|(x, y)| Cell::new(x, y))));
            }
            "flag" => state.flags.push(Flag { cell, taken: truth(map, &object.properties, "taken")? }),
            "home" => state.home = Some(cell),
            // Where the cost layer has been repainted, it has the last word.
            _ => {
                let before = whole::<u8>(map, &object.properties, "terrain_weight")?;
                if let Some(before) = before.filter(|&before| (before == BLOCKED) != (weight == BLOCKED)) {
                    state.terrain[cell] = before;
                    state.edited.push(cell);
                }
            }
        }
        Ok(())
    }
}

/// What is left of a saved scene without the game's own layers.
fn saved_looks(mut map: Map, cells: Area) -> Result<Looks, FileError> {
    map.layers.retain(|layer| !GAME_LAYERS.contains(&layer.name.as_str()));
    for name in GAME_TILESETS.into_iter().rev() {
        if map.tilesets().last().is_some_and(|(_, tileset)| tileset.name == name) {
            map.pop_tileset();
        }
    }
    let tile_size = map.layout().tile_size();
    let cropped = whole(&map, &map.properties, "pixel_width")?
        .zip(whole(&map, &map.properties, "pixel_height")?)
        .map(UVec2::from);
    let Some(size) = cropped.filter(|size| size.map(|side| side.div_ceil(tile_size.x)) == cells.size) else {
        return Ok(Looks::of_map(map, cells));
    };
    Ok(match whole_picture(&map, cells) {
        Some(picture) if picture::size(&picture) == size => Looks::of_picture(picture, tile_size.x),
        Some(picture) => Looks::of_picture(imageops::crop_imm(&*picture, 0, 0, size.x, size.y).to_image(), tile_size.x),
        None => {
            let mut looks = Looks::of_map(map, cells);
            looks.frame.max = looks.frame.max.min(size.as_vec2());
            looks
        }
    })
}

/// The picture, if the map is nothing but one picture in its own order. With small cells, that is far cheaper to draw.
fn whole_picture(map: &Map, cells: Area) -> Option<Arc<Picture>> {
    let ([layer], (sheet, _)) = (&map.layers[..], map.tileset_of(Tile(1))?.0.frame(0)?) else { return None };
    let (tiles, layout) = (layer.tiles()?, map.layout());
    let is_in_order = (1..).zip(cells.cells()).all(|(id, cell)| tiles.get(cell) == Tile(id));
    let is_square = layout.orientation() == Orientation::Orthogonal && layout.tile_size().x == layout.tile_size().y;
    let is_plain = layer.visible
        && layer.opacity == 1.0
        && layer.tint == fogline_engine::Colour::WHITE
        && layer.offset == Vec2::ZERO;
    let fills =
        sheet.frame_size() == layout.tile_size() && picture::size(sheet.picture()) == cells.size * layout.tile_size();
    (is_in_order && is_square && is_plain && fills).then(|| sheet.picture().clone())
}
