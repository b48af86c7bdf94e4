//! Opens a saved scene: `wargame.tmx` with its pictures beside it, or the archive that holds them all.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, MAX_FILE_BYTES};
use fogline_engine::glam::{DVec2, UVec2, uvec2};
use fogline_engine::image::imageops;
use fogline_engine::{Cell, Grid, Picture, Sheet, Visibility, check_grid_size, picture};
use zip::ZipArchive;

use super::xml::Element;
use super::{FORMAT_VERSION, Flag, Ground, Looks, MAP_NAME, MAX_TILE_SIZE, SPEEDS, Scene, State};
use crate::nav::{BLOCKED, Corners};

/// Tiled keeps a tile's flips in the top bits of its id.
const FLIPS: u32 = 0xf000_0000;

pub fn read(path: &Path, bytes: &[u8]) -> Result<Scene, FileError> {
    with_map(path, bytes, |map, store| {
        let mut state = map.state()?;
        map.add_objects(&mut state)?;
        Ok(Scene { state, looks: map.looks(store)? })
    })
}

/// The weights alone, which need none of the pictures.
pub fn read_weights(path: &Path, bytes: &[u8]) -> Result<Grid<u8>, FileError> {
    with_map(path, bytes, |map, _| map.weights())
}

fn with_map<T>(
    path: &Path,
    bytes: &[u8],
    take: impl FnOnce(&Map, &mut Store) -> Result<T, FileError>,
) -> Result<T, FileError> {
    if !bytes.starts_with(b"PK") {
        return take(&Map::parse(path, bytes)?, &mut Store::Beside(path));
    }
    let archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|error| FileError::new(path, format_args!("the archive is damaged: {error}")))?;
    let mut store = Store::Archive(path, archive);
    let (path, bytes) = store.read(MAP_NAME)?;
    take(&Map::parse(&path, &bytes)?, &mut store)
}

/// Where the files that a map names are found.
enum Store<'a> {
    Beside(&'a Path),
    Archive(&'a Path, ZipArchive<Cursor<&'a [u8]>>),
}

impl Store<'_> {
    /// Gives a path for messages, and the bytes.
    fn read(&mut self, name: &str) -> Result<(PathBuf, Vec<u8>), FileError> {
        match self {
            Self::Beside(map) => {
                let path = map.parent().unwrap_or(Path::new("")).join(name);
                files::read(&path).map(|bytes| (path, bytes))
            }
            Self::Archive(path, archive) => {
                let fault = |cause: &dyn std::fmt::Display| {
                    FileError::new(&path, format_args!("cannot unpack {name}: {cause}"))
                };
                let entry = archive.by_name(name).map_err(|error| fault(&error))?;
                let size = entry.size();
                if size > MAX_FILE_BYTES {
                    return Err(fault(&"it is larger than the limit of 1 GiB"));
                }
                let mut bytes = Vec::new();
                entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| fault(&error))?;
                Ok((path.join(name), bytes))
            }
        }
    }

    fn picture(&mut self, name: &str, wanted_by: &Element) -> Result<Picture, FileError> {
        self.read(name).and_then(|(path, bytes)| picture::decode(&path, &bytes)).map_err(|error| wanted_by.fault(error))
    }
}

struct Map<'a> {
    root: Element<'a>,
    size: UVec2,
    tile_size: u32,
}

impl<'a> Map<'a> {
    fn parse(path: &'a Path, bytes: &[u8]) -> Result<Self, FileError> {
        let root = Element::parse(path, &files::text(path, bytes)?)?;
        match root.property::<u32>("fogline_format")?.filter(|_| root.name == "map") {
            Some(1..=FORMAT_VERSION) => {}
            Some(other) => {
                return Err(root.fault(format_args!(
                    "this scene has format {other}, and this release reads up to {FORMAT_VERSION}"
                )));
            }
            None => {
                return Err(
                    root.fault("this is not a scene that the war game saved: it has no map property `fogline_format`")
                );
            }
        }
        let size = uvec2(root.required("width")?, root.required("height")?);
        check_grid_size(size).map_err(|error| root.fault(error))?;
        let tile_size = root.required("tilewidth")?;
        if !(1..=MAX_TILE_SIZE).contains(&tile_size) || root.required::<u32>("tileheight")? != tile_size {
            return Err(root.fault(format_args!("tiles must be square, and 1 to {MAX_TILE_SIZE} pixels a side")));
        }
        Ok(Self { root, size, tile_size })
    }

    /// A layer, with each tile id turned into a value by `meaning`. An id of 0 is an empty cell.
    fn layer<T>(&self, name: &str, meaning: impl Fn(u32) -> Result<T, &'static str>) -> Result<Grid<T>, FileError> {
        let layer = self.root.children("layer").find(|layer| layer.attribute("name") == Some(name));
        let data =
            layer.ok_or_else(|| self.root.fault(format_args!("the map has no layer {name:?}")))?.child("data")?;
        if data.attribute("encoding") != Some("csv") {
            return Err(
                data.fault(format_args!("layer {name:?} is not CSV; in Tiled, set the map's Tile Layer Format to CSV"))
            );
        }
        let mut values = Vec::new();
        for (below, line) in data.text.split('\n').enumerate() {
            for field in line.split(',').map(str::trim).filter(|field| !field.is_empty()) {
                let value = field.parse().map_err(|_| "that is not a tile id").and_then(&meaning).map_err(|cause| {
                    let cell = Cell::from(uvec2(values.len() as u32 % self.size.x, values.len() as u32 / self.size.x));
                    data.fault_below(below, format_args!("layer {name:?} has {field:.20} in cell {cell}: {cause}"))
                })?;
                values.push(value);
            }
        }
        let (count, UVec2 { x, y }) = (values.len(), self.size);
        Grid::from_values(self.size, values)
            .ok_or_else(|| data.fault(format_args!("layer {name:?} has {count} tiles, but the map is {x}×{y}")))
    }

    /// The tiles that have this property, by their id in the map.
    fn tiles_with<T: std::str::FromStr<Err: std::fmt::Display>>(
        &self,
        property: &str,
    ) -> Result<BTreeMap<u32, T>, FileError> {
        let mut found = BTreeMap::new();
        for tileset in self.root.children("tileset") {
            for tile in tileset.children("tile") {
                let id = tileset.required::<u32>("firstgid")?.saturating_add(tile.required("id")?);
                found.extend(tile.property(property)?.map(|value| (id, value)));
            }
        }
        Ok(found)
    }

    fn weights(&self) -> Result<Grid<u8>, FileError> {
        let weights = self.tiles_with::<std::num::NonZeroU8>("weight")?;
        self.layer("cost", |id| {
            weights.get(&(id & !FLIPS)).map(|weight| weight.get()).ok_or("that tile has no `weight` property")
        })
    }

    fn state(&self) -> Result<State, FileError> {
        let mut state = State::bare(self.weights()?);
        let explored = self.tiles_with::<bool>("explored")?;
        state.seen = self.layer("fog", |id| match explored.get(&(id & !FLIPS)) {
            Some(true) => Ok(Visibility::Explored),
            Some(false) => Ok(Visibility::Unseen),
            None if id == 0 => Ok(Visibility::Visible),
            None => Err("that tile has no `explored` property"),
        })?;
        state.corners = Corners::cut_if(self.root.property("cut_corners")?.unwrap_or(false));
        state.speed = self.root.property("speed")?.unwrap_or(state.speed);
        state.clock = self.root.property("clock_ticks")?.unwrap_or(0);
        state.time_limit = self.root.property("time_limit")?;
        if !SPEEDS.contains(&state.speed) {
            return Err(self.root.fault(format_args!(
                "property `speed` must be from {} to {}",
                SPEEDS.start(),
                SPEEDS.end()
            )));
        }
        if state.terrain.values().iter().all(|&weight| weight == BLOCKED) {
            return Err(self.root.fault("the map has no open cell: every one is blocked"));
        }
        Ok(state)
    }

    fn add_objects(&self, state: &mut State) -> Result<(), FileError> {
        let weights = state.terrain.clone();
        for object in self.root.children("objectgroup").flat_map(|group| group.children("object")) {
            // Tiled 1.9 alone calls it `class`.
            let class = object.attribute("type").or(object.attribute("class"));
            let Some(class @ ("unit" | "flag" | "home" | "edit")) = class else { continue };
            let position =
                (DVec2::new(object.required("x")?, object.required("y")?) / f64::from(self.tile_size)).as_vec2();
            let cell = Cell::containing(position);
            let Some(&weight) = weights.get(cell).filter(|_| position.is_finite()) else {
                return Err(object.fault(format_args!("the {class} is outside the map")));
            };
            match class {
                "unit" if weight == BLOCKED => {
                    return Err(object.fault(format_args!("the unit is in the blocked cell {cell}")));
                }
                "unit" => {
                    let target = object.property("target_x")?.zip(object.property("target_y")?);
                    state.units.push((position, target.map(|(x, y)| Cell::new(x, y))));
                }
                "flag" => state.flags.push(Flag { cell, taken: object.property("taken")?.unwrap_or(false) }),
                "home" => state.home = Some(cell),
                // Where the cost layer has been repainted, it has the last word.
                _ => {
                    if let Some(before) = object
                        .property::<u8>("terrain_weight")?
                        .filter(|&before| (before == BLOCKED) != (weight == BLOCKED))
                    {
                        state.terrain[cell] = before;
                        state.edited.push(cell);
                    }
                }
            }
        }
        Ok(())
    }

    fn looks(&self, store: &mut Store) -> Result<Looks, FileError> {
        let tileset = self.root.children("tileset").find(|tileset| tileset.attribute("name") == Some("terrain"));
        let tileset = tileset.ok_or_else(|| self.root.fault("the map has no embedded tileset \"terrain\""))?;
        let image = tileset.child("image")?;
        let picture = store.picture(&image.required::<String>("source")?, image)?;
        let (first_id, grid) = (tileset.required::<u32>("firstgid")?, picture::size(&picture) / self.tile_size);
        let frames = self.layer("terrain", |id| {
            match id.checked_sub(first_id).filter(|&frame| frame < grid.element_product()) {
                None if id != 0 => Err("only unflipped tiles of the tileset \"terrain\" can be there"),
                frame => Ok(frame),
            }
        })?;

        let whole_cells = self.size * self.tile_size;
        let cropped = self.root.property("pixel_width")?.zip(self.root.property("pixel_height")?).map(UVec2::from);
        let size =
            cropped.filter(|size| size.map(|side| side.div_ceil(self.tile_size)) == self.size).unwrap_or(whole_cells);
        let picture_cut_to = |size: UVec2| imageops::crop_imm(&picture, 0, 0, size.x, size.y).to_image();
        let ground = if grid == self.size && (0..).zip(frames.values()).all(|(place, &frame)| frame == Some(place)) {
            Ground::Picture(if size == picture::size(&picture) { picture } else { picture_cut_to(size) }.into())
        } else {
            let sheet = Sheet::cut(picture_cut_to(grid * self.tile_size), UVec2::splat(self.tile_size));
            Ground::Tiles(sheet.map_err(|error| image.fault(error))?, frames)
        };
        let mut looks = Looks::new(self.tile_size, size, || Ok(ground));
        if let Some(name) = self.root.property::<String>("unit_picture")? {
            looks.unit = Some(store.picture(&name, &self.root)?.into());
        }
        Ok(looks)
    }
}
