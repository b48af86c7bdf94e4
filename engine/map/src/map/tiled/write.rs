//! Saving: writes the model back into the elements that it was read from, and those to a file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use glam::{IVec2, Vec2};

use super::attributes::Attributes;
use super::read_map::LAYERS;
use super::read_object::SHAPES;
use super::read_tileset::animation_in;
use super::{Image, Node, PngCache, Result, data, json_write, paths, properties, xml_write};
use crate::files::{FileError, StagedFile};
use crate::map::tileset::TilesetEntry;
use crate::map::{Align, Axis, Content, Layer, Map, Object, ObjectLayer, Orientation, Shape, Text, TileInfo, Tileset};
use crate::picture::{self, Picture, Sheet};

/// A map that needs no file but these.
#[non_exhaustive]
pub struct Bundle {
    /// The map, as TMX.
    pub map: String,
    /// The name and the content of each PNG file that goes beside it.
    pub pictures: Vec<(String, Vec<u8>)>,
}

impl Map {
    /// Writes the map atomically: as XML for `.tmx` or `.xml`, as JSON for `.tmj` or `.json`.
    /// The names of its other files are rewritten to hold from there.
    ///
    /// In the format that it was read from, nothing is lost. Otherwise the result lists what had no form.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<FileError>> {
        self.save_relinked(path, |file| Ok(file.into()))
    }

    /// Saves the map as [`save`](Self::save) does, naming other files. `relink` is given each file that the map names,
    /// before the map is written, and says which to name in its place, such as a copy that it has made.
    pub fn save_relinked(
        &self,
        path: impl AsRef<Path>,
        mut relink: impl FnMut(&Path) -> Result<PathBuf>,
    ) -> Result<Vec<FileError>> {
        let path = path.as_ref();
        let is_json = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "tmx" | "xml" => false,
            "tmj" | "json" => true,
            _ => return Err(FileError::new(path, "the name must end in .tmx or .tmj, to say which format to write")),
        };
        let mut losses = Vec::from_iter(self.loss_of_project(path));
        let mut document = Writer { is_json, ..Writer::new(self, None) }.document();
        let mut relinked = Ok(());
        document.visit(&mut |node| {
            if let (Some(file), Ok(())) = (&mut node.reference, &relinked) {
                relinked = relink(file).map(|other| *file = other);
            }
        });
        relinked?;
        paths::rebase_all(&mut document, path);
        let text = if is_json { json_write::write } else { xml_write::write }(&document, &mut losses);
        StagedFile::holding(path, text.as_bytes())?.commit()?;
        let mut told = HashSet::new();
        losses.retain(|loss| told.insert(loss.cause.clone()));
        let origin = if self.path.as_os_str().is_empty() { path } else { &self.path };
        let at_origin = |loss: FileError| FileError::near(origin, loss.line.filter(|&line| line > 0), loss.cause);
        Ok(losses.into_iter().map(at_origin).collect())
    }

    /// The map as it would be saved at `path`, with its tilesets embedded, its templates filled in, and its pictures as
    /// new files. `name` is given the name of each picture's tileset or layer, and its bytes, and names its file.
    pub fn bundle(&self, path: impl AsRef<Path>, name: impl FnMut(&str, &[u8]) -> String) -> Bundle {
        self.bundle_cached(path, &mut PngCache::default(), name)
    }

    /// As [`bundle`](Self::bundle), for a map that is saved again and again: each picture is encoded only once.
    pub fn bundle_cached(
        &self,
        path: impl AsRef<Path>,
        cache: &mut PngCache,
        mut name: impl FnMut(&str, &[u8]) -> String,
    ) -> Bundle {
        let mut writer = Writer::new(self, Some((&mut name, cache)));
        let mut document = writer.document();
        paths::rebase_all(&mut document, path.as_ref());
        let map = xml_write::write(&document, &mut Vec::new());
        Bundle { map, pictures: writer.pictures }
    }
}

type NamePicture<'a> = (&'a mut dyn FnMut(&str, &[u8]) -> String, &'a mut PngCache);

struct Writer<'a> {
    map: &'a Map,
    /// `Some` when bundling.
    name_picture: Option<NamePicture<'a>>,
    pictures: Vec<(String, Vec<u8>)>,
    named: HashMap<*const Picture, String>,
    /// The highest ids of a layer and of an object.
    last_ids: [u32; 2],
    /// Whether any layer or object was made in code.
    has_grown: bool,
    is_json: bool,
}

impl<'a> Writer<'a> {
    fn new(map: &'a Map, name_picture: Option<NamePicture<'a>>) -> Self {
        let highest =
            [map.all_layers().map(|placed| placed.layer.id).max(), map.objects().map(|object| object.id).max()];
        let stated =
            ["nextlayerid", "nextobjectid"].map(|name| map.source.child("map")?.get::<u32>(name).ok()??.checked_sub(1));
        let last_ids = [0, 1].map(|kind| highest[kind].max(stated[kind]).unwrap_or(0));
        let (pictures, named) = (Vec::new(), HashMap::new());
        Self { map, name_picture, pictures, named, last_ids, has_grown: false, is_json: false }
    }

    fn document(&mut self) -> Node {
        let (map, mut document) = (self.map, self.map.source.clone());
        let mut node = document.take(&["map"]).pop().unwrap_or_else(|| new_map_element(map));
        map.write(&Map::bare(map.layout, map.size), &mut node);
        properties::put(&mut node, &map.properties, true);
        let entries = map.tilesets.entries.iter().filter(|entry| !entry.implied || self.is_needed(entry));
        let tilesets: Vec<_> = entries.collect::<Vec<_>>().into_iter().map(|entry| self.entry(entry)).collect();
        if node.child("tileset").is_none() {
            // Tiled must have read a tileset before any layer that uses it.
            let place = node.children.iter().position(|child| LAYERS.contains(&child.name.as_str()));
            node.children.insert(place.unwrap_or(node.children.len()), Node::new("tileset", 0));
        }
        node.refill(&["tileset"], tilesets);
        self.layers(&mut node, &map.layers);
        for (name, last) in ["nextlayerid", "nextobjectid"].into_iter().zip(self.last_ids) {
            if self.has_grown && node.attribute(name).is_some() {
                node.set(name, &last.saturating_add(1));
            }
        }
        document.refill(&["map"], [node]);
        document
    }

    /// Whether a tileset that came with a template has tiles that the map itself must number.
    fn is_needed(&self, entry: &TilesetEntry) -> bool {
        let is_own = |object: &&Object| self.template_of(object).is_none_or(|template| template.shape != object.shape);
        let in_layers = self.map.tile_layers().flat_map(|tiles| tiles.iter().map(|(_, tile)| tile));
        let mut tiles = self.map.objects().filter(is_own).filter_map(Object::tile).chain(in_layers);
        tiles.any(|tile| self.map.tilesets.entry_of(tile).is_some_and(|found| found.first_id == entry.first_id))
    }

    fn entry(&mut self, entry: &TilesetEntry) -> Node {
        let mut node = match &entry.link {
            Some(link) if self.name_picture.is_none() => link.clone(),
            _ => self.tileset(&entry.tileset),
        };
        if node.attribute("firstgid").is_none() {
            node.attributes.push_front("firstgid", "");
        }
        node.set("firstgid", &entry.first_id);
        node
    }

    fn tileset(&mut self, tileset: &Tileset) -> Node {
        let mut node = tileset.source.or_new("tileset");
        tileset.write(&Tileset::default(), &mut node);
        if tileset.source.name.is_empty()
            && let Some(Image { sheet: Some(sheet), .. }) = &tileset.image
        {
            node = node.with("tilecount", sheet.frame_count()).with("columns", sheet.grid().x);
        }
        if tileset.offset != IVec2::ZERO || node.child("tileoffset").is_some() {
            let offset = node.child_or_new("tileoffset");
            node.refill(&["tileoffset"], [offset.with("x", tileset.offset.x).with("y", tileset.offset.y)]);
        }
        properties::put(&mut node, &tileset.properties, true);
        self.image(&mut node, tileset.image.as_ref(), &tileset.name);
        let mut tiles: Vec<_> = tileset.tiles.iter().collect();
        tiles.sort_by_key(|(_, tile)| tile.place.unwrap_or(usize::MAX));
        node.refill(&["tile"], tiles.into_iter().map(|(&id, tile)| self.tile(id, tile, &tileset.name)));
        node
    }

    fn tile(&mut self, id: u32, tile: &TileInfo, tileset: &str) -> Node {
        let mut node = tile.source.or_new("tile");
        node.set("id", &id);
        tile.write(&TileInfo::default(), &mut node);
        properties::put(&mut node, &tile.properties, true);
        self.image(&mut node, tile.image.as_ref(), tileset);
        node.refill(&["objectgroup"], tile.collision.as_ref().map(|shapes| self.layer(shapes)));
        if node.child("animation").is_none() && tile.animation == animation_in(&tile.properties) {
            return node;
        }
        let mut animation = node.child_or_new("animation");
        let mut old_frames = animation.take(&["frame"]).into_iter();
        let frames = tile.animation.iter().map(|frame| {
            let old = old_frames.next().unwrap_or(Node::new("frame", 0));
            old.with("tileid", frame.id).with("duration", frame.milliseconds)
        });
        animation.refill(&["frame"], frames);
        node.refill(&["animation"], Some(animation).filter(|animation| !animation.children.is_empty()));
        node
    }

    fn image(&mut self, owner: &mut Node, image: Option<&Image>, owner_name: &str) {
        let Some(image) = image else { return };
        let mut node = image.source.or_new("image");
        let is_new = self.name_picture.is_some() || image.source.name.is_empty();
        if is_new && let Some(sheet) = &image.sheet {
            let picture = whole_frames(sheet);
            (node.reference, node.children) = Default::default();
            node.remove("format");
            match &mut self.name_picture {
                Some((name_picture, cache)) => {
                    let name = self.named.entry(Arc::as_ptr(sheet.picture())).or_insert_with(|| {
                        let png = cache.encode(sheet.picture(), &picture);
                        self.pictures.push_mut((name_picture(owner_name, &png), png)).0.clone()
                    });
                    node.set("source", name);
                }
                None => {
                    let text = base64::engine::general_purpose::STANDARD.encode(picture::encode_png(&picture));
                    let data = Node { text, ..Node::new("data", 0).with("encoding", "base64") };
                    node = Node { children: vec![data], ..node.with("format", "png") };
                }
            }
            node = node.with("width", picture.width()).with("height", picture.height());
        }
        owner.refill(&["image"], [node]);
    }

    fn layers(&mut self, parent: &mut Node, layers: &[Layer]) {
        parent.refill(&LAYERS, layers.iter().map(|layer| self.layer(layer)));
    }

    fn layer(&mut self, layer: &Layer) -> Node {
        let mut node = layer.source.clone();
        layer.write(&Layer::new("", Content::Group(Vec::new())), &mut node);
        self.number(&mut node, 0);
        properties::put(&mut node, &layer.properties, true);
        let name = match &layer.content {
            Content::Tiles(tiles) => {
                let size = tiles.limit.map_or(self.map.size, |limit| limit.size);
                if tiles.limit.is_some() || node.attribute("width").is_none() {
                    node = node.with("width", size.x).with("height", size.y);
                }
                let mut data = node.child_or_new("data");
                data::write(&mut data, tiles);
                node.refill(&["data"], [data]);
                "layer"
            }
            Content::Objects(objects) => {
                objects.write(&ObjectLayer::default(), &mut node);
                node.refill(&["object"], objects.objects.iter().map(|object| self.object(object)));
                "objectgroup"
            }
            Content::Picture(picture) => {
                node.set_unless("repeatx", &picture.repeats.x, &false);
                node.set_unless("repeaty", &picture.repeats.y, &false);
                self.image(&mut node, picture.image.as_ref(), &layer.name);
                "imagelayer"
            }
            Content::Group(layers) => {
                self.layers(&mut node, layers);
                "group"
            }
        };
        Node { name: name.into(), ..node }
    }

    /// Gives an id to a layer or an object that was made in code without one.
    fn number(&mut self, node: &mut Node, kind: usize) {
        self.has_grown |= node.name.is_empty();
        if node.name.is_empty() && node.attribute("id").is_none() {
            self.last_ids[kind] = self.last_ids[kind].saturating_add(1);
            node.attributes.push_front("id", &self.last_ids[kind].to_string());
        }
    }

    fn template_of<'o>(&self, object: &'o Object) -> Option<&'o Object> {
        // A file has no way to say that an instance is a rectangle when its template is not.
        let can_differ = |template: &&Object| object.shape != Shape::Rectangle || template.shape == Shape::Rectangle;
        object.template.as_deref().filter(can_differ).filter(|_| self.name_picture.is_none())
    }

    fn object(&mut self, object: &Object) -> Node {
        let (plain, template, mut node) = (Object::default(), self.template_of(object), object.source.clone());
        if template.is_none() {
            node.remove("template");
            node.reference = None;
        }
        object.write(template.unwrap_or(&plain), &mut node);
        node.set("x", &object.position.x);
        node.set("y", &object.position.y);
        // In XML a tile object with no size has its tile's. In JSON, Tiled may not draw it.
        if let Shape::Tile(tile) = object.shape
            && let Some((image, _)) = self.map.tileset_of(tile).and_then(|(tileset, id)| tileset.image_of(id))
            && (self.is_json && template.is_none() && object.size == Vec2::ZERO)
        {
            node = node.with("width", image.frame_size.x).with("height", image.frame_size.y);
        }
        self.number(&mut node, 1);
        properties::put(&mut node, &object.properties, template.is_none());

        let is_stated = node.attribute("gid").is_some() || SHAPES.iter().any(|name| node.child(name).is_some());
        if is_stated || template.is_none_or(|template| template.shape != object.shape) {
            write_shape(&object.shape, &mut node);
        }
        Node { name: "object".into(), ..node }
    }
}

fn write_shape(shape: &Shape, object: &mut Node) {
    let element = |name: &str| object.child_or_new(name);
    let element = match shape {
        Shape::Rectangle | Shape::Tile(_) => None,
        Shape::Ellipse => Some(element("ellipse")),
        Shape::Capsule => Some(element("capsule")),
        Shape::Point => Some(element("point")),
        Shape::Polygon(points) | Shape::Polyline(points) => {
            let mut node = element(if let Shape::Polygon(_) = shape { "polygon" } else { "polyline" });
            node.set("points", points);
            Some(node)
        }
        Shape::Text(text) => {
            let mut node = Node { text: text.text.clone(), ..element("text") };
            text.write(&Text::default(), &mut node);
            // The two directions share their values, but not their words.
            let valign = match text.vertical {
                Align::Centre => "center",
                Align::End => "bottom",
                _ => "top",
            };
            Some(if node.attribute("valign").is_some() { node.with("valign", valign) } else { node })
        }
    };
    object.refill(&SHAPES, element);
    if let Shape::Tile(tile) = shape { object.set("gid", &tile.0) } else { object.remove("gid") }
}

fn new_map_element(map: &Map) -> Node {
    let (layout, node) = (map.layout(), Node::new("map", 0).with("version", "1.10"));
    let mut node = match layout.orientation() {
        Orientation::Orthogonal => node.with("orientation", "orthogonal"),
        Orientation::Isometric => node.with("orientation", "isometric"),
        Orientation::Oblique { skew } => {
            node.with("orientation", "oblique").with("skewx", skew.x).with("skewy", skew.y)
        }
        Orientation::Staggered(_) => node.with("orientation", "staggered"),
        Orientation::Hexagonal { side, .. } => node.with("orientation", "hexagonal").with("hexsidelength", side),
    };
    if let Some(stagger) = layout.lattice().stagger() {
        node = node.with("staggeraxis", if stagger.axis == Axis::X { "x" } else { "y" });
        node = node.with("staggerindex", if stagger.even { "even" } else { "odd" });
    }
    let node = node.with("renderorder", "right-down").with("width", map.size.x).with("height", map.size.y);
    let node = node.with("tilewidth", layout.tile_size().x).with("tileheight", layout.tile_size().y);
    node.with("infinite", 0).with("nextlayerid", 1).with("nextobjectid", 1)
}

/// Tiled leaves out frames that a picture covers only in part, so such a picture is padded.
fn whole_frames(sheet: &Sheet) -> Arc<Picture> {
    let (start, _) = sheet.bounds(sheet.frame_count() - 1);
    let (size, needed) = (picture::size(sheet.picture()), start + sheet.frame_size());
    if needed.cmple(size).all() {
        return sheet.picture().clone();
    }
    let mut padded = Picture::new(needed.x, needed.y);
    image::imageops::replace(&mut padded, &**sheet.picture(), 0, 0);
    padded.into()
}
