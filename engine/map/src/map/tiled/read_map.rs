//! Builds a map and its layers from their elements, and checks that its tilesets and pictures are there.

use std::collections::HashSet;

use glam::{BVec2, IVec2, UVec2, Vec2};

use super::attributes::{Attribute, Attributes};
use super::node::quoted;
use super::{Image, Loader, Node, Result, data, properties};
use crate::files::FileError;
use crate::map::tileset::TilesetEntry;
use crate::map::{Area, Axis, Content, Layer, Layout, Map, Object, ObjectLayer, Orientation, PictureLayer};
use crate::map::{Stagger, Tile, TileInfo, Tiles, check_grid_size};
use crate::picture::{self, FrameLayout, MAX_SIDE, Picture, Sheet};

pub(super) const LAYERS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];
/// A repeating picture is drawn in pieces of at least this side.
const REPEATED_SIDE: u32 = 128;

impl Loader<'_> {
    pub(super) fn read_map(&mut self, mut document: Node) -> Result<Map> {
        let mut node = document.take(&["map"]).remove(0);
        let size = UVec2::new(node.required("width")?, node.required("height")?);
        let mut map = Map::bare(layout_of(&node, size.y)?, size);
        map.infinite = node.get("infinite")?.unwrap_or(false);
        if !map.infinite {
            check_grid_size(size).map_err(|error| node.fault(error))?;
        }
        self.count_layer_cells(&node, &map)?;
        map.read(&node)?;
        map.properties = properties::take(&mut node)?;
        let mut missing = Vec::new();
        for tileset in node.take(&["tileset"]) {
            let first_id = tileset.required("firstgid")?;
            if !(1..Tile::TURN_120).contains(&first_id) {
                let last = Tile::TURN_120 - 1;
                return Err(tileset.fault(format_args!("the tileset's firstgid must be from 1 to {last}")));
            }
            let absent = tileset.reference.as_ref().is_some_and(|path| self.is_missing(path)).then(|| tileset.clone());
            let (tileset, link) = match (self.tileset(tileset), absent) {
                (Err(fault), link @ Some(_)) => {
                    missing.push((first_id, fault));
                    (Default::default(), link)
                }
                (found, _) => found?,
            };
            map.tilesets.entries.push(TilesetEntry { first_id, tileset, link, implied: false });
        }
        map.tilesets.entries.sort_by_key(|entry| entry.first_id);
        map.layers = self.read_layers(&mut node, &mut map)?;
        self.check_missing_tilesets(&map, missing)?;
        document.refill(&["map"], [node]);
        map.source = document;
        if !self.skips_pictures {
            self.check_pictures(&map)?;
        }
        Ok(map)
    }

    /// Counts the cells of all the layers before any is read, so that a map past the limit takes no memory.
    fn count_layer_cells(&mut self, parent: &Node, map: &Map) -> Result<()> {
        for node in &parent.children {
            if node.name == "group" {
                self.count_layer_cells(node, map)?;
            } else if let Some(data) = node.child("data").filter(|_| node.name == "layer") {
                let chunks = data.children_named("chunk").map(|chunk| (chunk, data::area_of(chunk)));
                let whole = Some(unchunked_area(node, map)?).filter(|whole| !whole.is_empty());
                for (holder, area) in chunks.chain(whole.map(|whole| (data, Ok(whole)))) {
                    // A chunk of one cell still takes the room of a whole one.
                    self.count_cells(holder, area?.size.max(UVec2::splat(16)).as_u64vec2().element_product())?;
                }
            }
        }
        Ok(())
    }

    /// A tileset whose file is missing is an error if the map has any of its tiles, and otherwise a warning.
    fn check_missing_tilesets(&mut self, map: &Map, missing: Vec<(u32, FileError)>) -> Result<()> {
        if missing.is_empty() {
            return Ok(());
        }
        let used: HashSet<u32> =
            map.used_tiles().filter_map(|tile| Some(map.tilesets.entry_of(tile)?.first_id)).collect();
        for (first_id, fault) in missing {
            if used.contains(&first_id) {
                return Err(fault);
            }
            self.warn(fault.completed("; the map has none of its tiles"));
        }
        Ok(())
    }

    fn read_layers(&mut self, parent: &mut Node, map: &mut Map) -> Result<Vec<Layer>> {
        parent.take(&LAYERS).into_iter().map(|node| self.read_layer(node, map)).collect()
    }

    pub(super) fn read_layer(&mut self, mut node: Node, map: &mut Map) -> Result<Layer> {
        let mut layer = Layer::new("", Content::Group(Vec::new()));
        layer.read(&node)?;
        layer.properties = properties::take(&mut node)?;
        if let Some(mode) = node.attribute("mode").filter(|&mode| mode != layer.blend.show() && !self.skips_pictures) {
            let [name, mode] = [&layer.name, mode].map(quoted);
            self.warn(
                node.fault(format_args!("layer {name} has the unknown blend mode {mode}, which is drawn as normal")),
            );
        }
        layer.content = match node.name.as_str() {
            "layer" => Content::Tiles(self.read_tiles(&mut node, &layer.name, map)?),
            "objectgroup" => {
                let mut objects = ObjectLayer::default();
                objects.read(&node)?;
                let nodes = node.take(&["object"]);
                objects.objects.reserve_exact(nodes.len());
                for object in nodes {
                    objects.objects.push(self.read_object(object, &mut map.tilesets)?);
                }
                Content::Objects(objects)
            }
            "imagelayer" => {
                // Before Tiled 0.15, x and y were the offset.
                if layer.offset == Vec2::ZERO {
                    layer.offset = node.pair::<f32, _>("x", "y")?;
                    node.attributes.retain(|name, _| layer.offset == Vec2::ZERO || name != "x" && name != "y");
                }
                let repeats = BVec2::from(node.pair::<bool, [bool; 2]>("repeatx", "repeaty")?);
                let image = self.take_image(&mut node, &|size| FrameLayout::part(size, UVec2::ZERO, size))?;
                let drawn = image.as_ref().and_then(|image| image.sheet.as_ref()).map(|sheet| repeated(sheet, repeats));
                Content::Picture(PictureLayer { image, repeats, drawn })
            }
            _ => Content::Group(self.read_layers(&mut node, map)?),
        };
        layer.source = node;
        Ok(layer)
    }

    fn read_tiles(&mut self, node: &mut Node, name: &str, map: &Map) -> Result<Tiles> {
        let whole = unchunked_area(node, map)?;
        let mut tiles = Tiles::within(Some(whole).filter(|whole| !map.infinite && !whole.is_empty()));
        if let Some(data) = node.child_mut("data") {
            data::read(data, name, whole, &mut tiles)?;
        }
        self.count_cells(node, tiles.slot_count() as u64).map(|()| tiles)
    }

    /// A picture that cannot be read is an error if the map shows it, and otherwise a warning.
    fn check_pictures(&mut self, map: &Map) -> Result<()> {
        let first_doubtful = first_doubtful_id(map);
        for placed in map.all_layers() {
            let layer = placed.layer;
            let mut unknown = None;
            let check = |tile: Tile| {
                let found = map.tileset_of(tile);
                let shown =
                    found.iter().flat_map(|&(tileset, id)| tileset.timeline(id).map(move |(id, _)| (tileset, id)));
                for (tileset, id) in shown {
                    match tileset.image_of(id).map(|(image, _)| image).or(tileset.image.as_ref()) {
                        Some(Image { fault: Some(fault), .. }) if placed.visible => return Err(fault.clone()),
                        _ if tileset.image_of(id).is_none() => unknown = Some(tile.id()),
                        _ => {}
                    }
                }
                unknown = unknown.or(found.is_none().then_some(tile.id()));
                Ok(())
            };
            match &layer.content {
                Content::Tiles(tiles) => doubtful_tiles(tiles, first_doubtful).try_for_each(check)?,
                Content::Objects(objects) => objects.objects.iter().filter_map(Object::tile).try_for_each(check)?,
                Content::Picture(picture) => match &picture.image {
                    Some(Image { fault: Some(fault), .. }) if placed.visible => return Err(fault.clone()),
                    image => self.state.warnings.extend(image.as_ref().and_then(not_shown)),
                },
                Content::Group(_) => {}
            }
            if let Some(id) = unknown {
                let cause = format!("layer {} has tiles that no tileset has, such as {id}", quoted(&layer.name));
                self.warn(layer.source.fault(cause));
            }
        }
        for (_, tileset) in map.tilesets() {
            let images = tileset.tiles.values().filter_map(|tile| tile.image.as_ref()).chain(&tileset.image);
            self.state.warnings.extend(images.filter_map(not_shown));
        }
        Ok(())
    }
}

/// The cells of a tile layer, or none if it is stored in chunks. In old files, a layer may have a place and a size of
/// its own.
fn unchunked_area(layer: &Node, map: &Map) -> Result<Area> {
    let size = UVec2::new(layer.get("width")?.unwrap_or(map.size.x), layer.get("height")?.unwrap_or(map.size.y));
    let first = layer.pair::<i32, IVec2>("x", "y")?.into();
    let is_chunked = |data: &Node| data.child("chunk").is_some() || map.infinite && data.text.trim().is_empty();
    if layer.child("data").map_or(map.infinite, is_chunked) {
        return Ok(Area::default());
    }
    check_grid_size(size).map_err(|error| layer.fault(error))?;
    Ok(Area { first, size })
}

fn not_shown(image: &Image) -> Option<FileError> {
    image.fault.as_ref().map(|fault| fault.completed("; the map does not show it"))
}

/// Every tile with a lower id is known to have its picture. In most maps that is all of them.
fn first_doubtful_id(map: &Map) -> u32 {
    let mut next = 1;
    for (first_id, tileset) in map.tilesets() {
        let has_picture = |id| tileset.frame(id).is_some();
        let has_frames = |tile: &TileInfo| tile.animation.iter().all(|frame| has_picture(frame.id));
        let is_whole =
            tileset.image.as_ref().is_some_and(|image| image.sheet.is_some() && image.frames == tileset.id_count())
                && tileset.tiles.iter().all(|(&id, tile)| has_picture(id) && has_frames(tile));
        if first_id != next || !is_whole {
            return next.min(first_id);
        }
        next += tileset.id_count();
    }
    next
}

/// Each of a layer's tiles from the id `first` up. A few may come more than once.
fn doubtful_tiles(tiles: &Tiles, first: u32) -> impl Iterator<Item = Tile> {
    let mut seen = [0; 1 << 10];
    let ids = tiles.in_chunks_from_id(first).map(Tile::id);
    ids.filter(move |&id| id >= first && std::mem::replace(&mut seen[id as usize % (1 << 10)], id) != id).map(Tile)
}

fn repeated(sheet: &Sheet, repeats: BVec2) -> Sheet {
    let (size, picture) = (picture::size(sheet.picture()), sheet.picture());
    let larger = size * UVec2::select(repeats, (REPEATED_SIDE / size).max(UVec2::ONE), UVec2::ONE);
    let tiled = || Sheet::whole(Picture::from_fn(larger.x, larger.y, |x, y| picture[(x % size.x, y % size.y)])).ok();
    (larger != size).then(tiled).flatten().unwrap_or_else(|| sheet.clone())
}

fn layout_of(map: &Node, rows: u32) -> Result<Layout> {
    let tile_size = UVec2::new(map.required("tilewidth")?, map.required("tileheight")?);
    if tile_size.min_element() == 0 || tile_size.max_element() > MAX_SIDE {
        return Err(map.fault(format_args!("the map's tilewidth and tileheight must be from 1 to {MAX_SIDE}")));
    }
    let axis = if map.attribute("staggeraxis") == Some("x") { Axis::X } else { Axis::Y };
    let stagger = Stagger { axis, even: map.attribute("staggerindex") == Some("even") };
    let skew: IVec2 = map.pair::<i32, _>("skewx", "skewy")?;
    let orientation = match map.attribute("orientation").unwrap_or("orthogonal") {
        "orthogonal" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "staggered" => Orientation::Staggered(stagger),
        "hexagonal" => {
            Orientation::Hexagonal { stagger, side: map.get::<i32>("hexsidelength")?.unwrap_or(0).max(0) as u32 }
        }
        "oblique" if skew.as_i64vec2().element_product() == tile_size.as_i64vec2().element_product() => {
            return Err(map.fault("the map's skew flattens its cells to a line"));
        }
        "oblique" => Orientation::Oblique { skew },
        other => {
            let known = "orthogonal, isometric, oblique, staggered or hexagonal";
            return Err(map.fault(format_args!("the map's orientation is {}, not {known}", quoted(other))));
        }
    };
    Ok(Layout::new(orientation, tile_size, rows))
}
