//! The map itself, and look-ups of its layers, objects, tilesets and properties.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::classes::Classes;
use super::tiled::Node;
use super::{Area, ClassUse, Content, Layer, LayerInMap, Layout, Object, Orientation, Properties, RenderOrder};
use super::{Tile, TileInfo, Tiles, Tileset, Tilesets, Value, check_grid_size};
use crate::colour::Colour;
use crate::error::Error;
use crate::files::FileError;
use crate::rect::Rect;

/// A whole map. It is read with [`load`](Self::load), drawn with `Canvas::map`, and written with
/// [`save`](Self::save), which keeps all that its file held.
#[derive(Clone)]
pub struct Map {
    /// Its layers, from the back to the front.
    pub layers: Vec<Layer>,
    /// Its class in the editor.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
    /// The colour behind it.
    pub background: Option<Colour>,
    /// With this point in the middle of the view, no layer is moved by its parallax.
    pub parallax_origin: Vec2,
    /// The order of its tiles.
    pub render_order: RenderOrder,
    #[doc(hidden)]
    pub tilesets: Tilesets,
    #[doc(hidden)]
    pub classes: Arc<Classes>,
    pub(super) layout: Layout,
    pub(super) size: UVec2,
    pub(super) infinite: bool,
    pub(super) path: PathBuf,
    pub(super) warnings: Vec<FileError>,
    pub(super) source: Node,
}

impl Map {
    /// A map of `size` cells, with no layers and no tilesets.
    pub fn new(orientation: Orientation, size: UVec2, tile_size: UVec2) -> Result<Self, Error> {
        check_grid_size(size).map(|()| Self::bare(Layout::new(orientation, tile_size, size.y), size))
    }

    pub(super) fn bare(layout: Layout, size: UVec2) -> Self {
        Self {
            layers: Vec::new(),
            class: String::new(),
            properties: Properties::default(),
            background: None,
            parallax_origin: Vec2::ZERO,
            render_order: RenderOrder::default(),
            tilesets: Tilesets::default(),
            classes: Arc::default(),
            layout,
            size,
            infinite: false,
            path: PathBuf::new(),
            warnings: Vec::new(),
            source: Node::default(),
        }
    }

    /// The file that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What was odd about its files, but did not stop them from loading.
    pub fn warnings(&self) -> &[FileError] {
        &self.warnings
    }

    /// Where its cells lie in the world.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether its layers have no edge.
    pub fn is_infinite(&self) -> bool {
        self.infinite
    }

    /// Its cells. For an infinite map, this looks for the blocks of 16×16 that hold a tile, as Tiled does.
    pub fn area(&self) -> Area {
        if !self.infinite {
            return self.size.into();
        }
        let blocks = self.tile_layers().flat_map(Tiles::blocks);
        blocks.reduce(Area::union).unwrap_or(UVec2::ONE.into())
    }

    /// The box around its cells, grown by the layers' offsets: what Tiled exports as a picture.
    pub fn bounds(&self) -> Rect {
        let drawn = self.all_layers().filter(|placed| !matches!(placed.layer.content, Content::Group(_)));
        let (before, after) = drawn.fold((Vec2::ZERO, Vec2::ZERO), |(low, high), placed| {
            (low.min(placed.offset.floor()), high.max(placed.offset.ceil()))
        });
        let cells = self.layout.bounds(self.area());
        Rect { min: cells.min + before, max: cells.max + after }
    }

    /// Every layer from the back to the front, with each group just before its members.
    pub fn all_layers(&self) -> impl Iterator<Item = LayerInMap<'_>> {
        let mut open = vec![(None, self.layers.iter())];
        std::iter::from_fn(move || {
            loop {
                let (group, members) = open.last_mut()?;
                let Some(layer) = members.next() else {
                    open.pop();
                    continue;
                };
                let placed = LayerInMap::new(layer, *group);
                if let Content::Group(members) = &layer.content {
                    open.push((Some(placed), members.iter()));
                }
                return Some(placed);
            }
        })
    }

    /// The tiles of each tile layer, from the back to the front.
    #[doc(hidden)]
    pub fn tile_layers(&self) -> impl Iterator<Item = &Tiles> {
        self.all_layers().filter_map(|placed| placed.layer.tiles())
    }

    /// Visits the layers in the order of [`all_layers`](Self::all_layers), to change them.
    pub fn for_each_layer(&mut self, mut visit: impl FnMut(&mut Layer)) {
        let mut waiting: Vec<&mut Layer> = self.layers.iter_mut().rev().collect();
        while let Some(layer) = waiting.pop() {
            visit(layer);
            waiting.extend(layer.children_mut().iter_mut().rev());
        }
    }

    /// The first layer with this name, in whichever group.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.all_layers().map(|placed| placed.layer).find(|layer| layer.name == name)
    }

    /// The first layer with this name, to change.
    pub fn layer_mut(&mut self, name: &str) -> Option<&mut Layer> {
        let mut waiting: Vec<&mut Layer> = self.layers.iter_mut().rev().collect();
        loop {
            match waiting.pop()? {
                layer if layer.name == name => return Some(layer),
                other => waiting.extend(other.children_mut().iter_mut().rev()),
            }
        }
    }

    /// The tiles of the layer with this name.
    pub fn tiles(&self, layer: &str) -> Option<&Tiles> {
        self.layer(layer)?.tiles()
    }

    /// The tiles of the layer with this name, to change.
    pub fn tiles_mut(&mut self, layer: &str) -> Option<&mut Tiles> {
        if let Content::Tiles(tiles) = &mut self.layer_mut(layer)?.content { Some(tiles) } else { None }
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.all_layers().flat_map(|placed| placed.layer.objects())
    }

    /// The tile of each cell and of each tile object, in all layers.
    pub(crate) fn used_tiles(&self) -> impl Iterator<Item = Tile> {
        let laid = self.tile_layers().flat_map(Tiles::iter);
        laid.map(|(_, tile)| tile).chain(self.objects().filter_map(Object::tile))
    }

    /// The object that a [`Value::Object`] names.
    pub fn object(&self, id: u32) -> Option<&Object> {
        self.objects().find(|object| object.id == id && id != 0)
    }

    /// The first object with this name.
    pub fn object_named(&self, name: &str) -> Option<&Object> {
        self.objects().find(|object| object.name == name)
    }

    /// An object's class, or if it has none, its tile's.
    pub fn class_of<'a>(&'a self, object: &'a Object) -> &'a str {
        self.tile_info_of(object).filter(|_| object.class.is_empty()).map_or(&object.class, |info| &info.class)
    }

    /// An object's property, or if it has none of that name, its tile's, or else its class's default.
    pub fn property_of<'a>(&'a self, object: &'a Object, name: &str) -> Option<&'a Value> {
        self.property_sources(object).into_iter().flatten().find_map(|source| source.get(name))
    }

    /// A tile's property, or if it has none of that name, its class's default.
    pub fn tile_property(&self, tile: Tile, name: &str) -> Option<&Value> {
        let info = self.tile_info(tile)?;
        info.properties.get(name).or_else(|| self.class_defaults(&info.class, ClassUse::Tile)?.get(name))
    }

    /// Where an object's properties come from, with those first that override the rest.
    pub(super) fn property_sources<'a>(&'a self, object: &'a Object) -> [Option<&'a Properties>; 4] {
        let tile = self.tile_info_of(object);
        [
            Some(&object.properties),
            tile.map(|info| &info.properties),
            self.class_defaults(self.class_of(object), ClassUse::Object),
            tile.and_then(|info| self.class_defaults(&info.class, ClassUse::Tile)),
        ]
    }

    fn tile_info_of(&self, object: &Object) -> Option<&TileInfo> {
        self.tile_info(object.tile()?)
    }

    /// Each tileset, with the id that its first tile has in this map.
    pub fn tilesets(&self) -> impl Iterator<Item = (u32, &Arc<Tileset>)> {
        self.tilesets.entries.iter().map(|entry| (entry.first_id, &entry.tileset))
    }

    /// Adds a tileset, unless the map has it, and gives the id of its first tile. It is saved embedded.
    pub fn add_tileset(&mut self, tileset: impl Into<Arc<Tileset>>) -> Result<u32, Error> {
        self.tilesets.add(tileset.into()).map(|entry| entry.first_id)
    }

    /// Takes the last tileset away. Tiles that use it are no longer drawn.
    pub fn pop_tileset(&mut self) -> Option<Arc<Tileset>> {
        self.tilesets.identity = Arc::default();
        self.tilesets.entries.pop().map(|entry| entry.tileset)
    }

    /// A tile's tileset, and its id in that.
    pub fn tileset_of(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        self.tilesets.find(tile)
    }

    /// The file of a tile's tileset, unless that is embedded.
    #[doc(hidden)]
    pub fn tileset_file(&self, tile: Tile) -> Option<&Path> {
        self.tilesets.entry_of(tile)?.link.as_ref()?.reference.as_deref()
    }

    /// A tile's class, properties, animation and collision shapes, if it has any.
    pub fn tile_info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tileset_of(tile).and_then(|(tileset, id)| tileset.tiles.get(&id))
    }
}
