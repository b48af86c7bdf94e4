//! Tilesets, their tiles' animations and collision shapes, and the look-up from a global tile id (gid).

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};

use super::tiled::{Image, Node};
use super::{Layer, Object, Properties, Tile};
use crate::error::Error;
use crate::identity::Identity;
use crate::picture::Sheet;

/// Tiles that are cut from one picture, or that each have their own. Maps share them.
#[derive(Clone, Default)]
pub struct Tileset {
    /// Its name in the editor.
    pub name: String,
    /// Its class in the editor.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
    /// How far its tiles are drawn from their place, in pixels.
    pub offset: IVec2,
    /// The point of a tile object that is at its position, from (0, 0) at the top left to (1, 1). Without one, it is
    /// the bottom left, or on an isometric map the bottom middle.
    pub object_anchor: Option<Vec2>,
    /// Whether its tiles are scaled to the map's cells: Tiled's `tilerendersize="grid"`.
    pub fills_cell: bool,
    /// Whether a scaled tile keeps its shape: Tiled's `fillmode="preserve-aspect-fit"`.
    pub keeps_aspect: bool,
    /// The tiles that have more to them than a part of the picture, by their id in the tileset.
    pub tiles: BTreeMap<u32, TileInfo>,
    pub(super) tile_size: UVec2,
    /// The cell size that collision shapes were drawn against, if that was an isometric grid.
    pub(super) isometric_grid: Option<UVec2>,
    pub(super) image: Option<Image>,
    pub(super) source: Node,
}

/// What a tileset says of one tile.
#[derive(Clone, Default)]
pub struct TileInfo {
    /// Its class in the editor, which older files call its type.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
    /// The tiles that are shown in its place, in a loop.
    pub animation: Vec<AnimationFrame>,
    pub(super) collision: Option<Box<Layer>>,
    /// Its place among the tiles of its file, which is the order that the editor shows.
    pub(super) place: Option<usize>,
    pub(super) image: Option<Image>,
    pub(super) source: Node,
}

/// One step of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnimationFrame {
    /// The tile to show, by its id in the same tileset.
    pub id: u32,
    /// How long it shows. As in Tiled, the animation stops at a frame of 0.
    pub milliseconds: u32,
}

impl Tileset {
    /// A tile for each frame of a sheet. A map that is saved with it embeds the picture.
    pub fn new(name: impl Into<String>, sheet: &Sheet) -> Self {
        Self { name: name.into(), tile_size: sheet.frame_size(), image: Some(Image::of(sheet)), ..Self::default() }
    }

    /// The size of its tiles, or in a collection of pictures that of the largest.
    pub fn tile_size(&self) -> UVec2 {
        self.tile_size
    }

    /// One more than its highest tile id.
    pub fn id_count(&self) -> u32 {
        let listed = self.tiles.last_key_value().map_or(0, |(id, _)| id.saturating_add(1));
        listed.max(self.image.as_ref().map_or(0, |image| image.frames))
    }

    /// A tile's picture, to draw as a `Sprite`.
    pub fn frame(&self, id: u32) -> Option<(&Sheet, u32)> {
        let (image, frame) = self.image_of(id)?;
        image.sheet.as_ref().map(|sheet| (sheet, frame))
    }

    /// The tile that shows in place of `id`, this long after the start.
    pub fn shown_at(&self, id: u32, milliseconds: u32) -> u32 {
        let period = self.timeline(id).last().map_or(1, |(_, end)| end);
        self.timeline(id).find(|&(_, end)| milliseconds % period < end).map_or(id, |(shown, _)| shown)
    }

    /// Each tile that shows in place of `id`, and when it stops showing. The last of those times is the period.
    #[doc(hidden)]
    pub fn timeline(&self, id: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        let frames = self.tiles.get(&id).map_or(&[][..], |info| &info.animation);
        let timed = frames.iter().scan(0u32, |end, frame| {
            let length = if frame.milliseconds == 0 { u32::MAX } else { frame.milliseconds };
            (std::mem::replace(end, end.saturating_add(length)) < u32::MAX).then_some((frame.id, *end))
        });
        timed.chain(frames.is_empty().then_some((id, u32::MAX)))
    }

    pub(super) fn image_of(&self, id: u32) -> Option<(&Image, u32)> {
        let own = self.tiles.get(&id).and_then(|info| info.image.as_ref());
        own.map(|image| (image, 0)).or(self.image.as_ref().filter(|image| id < image.frames).map(|image| (image, id)))
    }

    /// A tile's own size, in pixels.
    pub(super) fn size_of(&self, id: u32) -> Vec2 {
        self.image_of(id).map_or(self.tile_size, |(image, _)| image.frame_size).max(UVec2::ONE).as_vec2()
    }
}

impl TileInfo {
    /// Its line in the file that it was read from.
    pub fn line(&self) -> Option<usize> {
        Some(self.source.line).filter(|&line| line > 0)
    }

    /// The shapes of Tiled's collision editor. [`Map::tile_shapes`](super::Map::tile_shapes) puts them in the world.
    pub fn shapes(&self) -> &[Object] {
        self.collision.as_ref().map_or(&[], |layer| layer.objects())
    }
}

/// A map's tilesets, by their first id. Its identity stands for what each id means, so clones share it.
#[derive(Clone, Default)]
#[doc(hidden)]
pub struct Tilesets {
    pub identity: Arc<Identity>,
    pub(super) entries: Vec<TilesetEntry>,
}

#[derive(Clone)]
pub(super) struct TilesetEntry {
    pub(super) first_id: u32,
    pub(super) tileset: Arc<Tileset>,
    /// The element that names its file, unless it is embedded.
    pub(super) link: Option<Node>,
    /// Whether only a template asked for it.
    pub(super) implied: bool,
}

impl Tilesets {
    /// Gives the first id of the tileset, which is added unless it is there.
    pub(super) fn add(&mut self, tileset: Arc<Tileset>) -> Result<&mut TilesetEntry, Error> {
        if let Some(index) = self.entries.iter().position(|entry| Arc::ptr_eq(&entry.tileset, &tileset)) {
            return Ok(&mut self.entries[index]);
        }
        let first_id =
            self.entries.last().map_or(1, |last| last.first_id.saturating_add(last.tileset.id_count().max(1)));
        if first_id.saturating_add(tileset.id_count()) > Tile::TURN_120 {
            return Err(Error::Size(format!("a map's tile ids are past the limit of {}", Tile::TURN_120 - 1)));
        }
        self.identity = Arc::default();
        Ok(self.entries.push_mut(TilesetEntry { first_id, tileset, link: None, implied: false }))
    }

    /// A tile's tileset, and its id in that.
    #[inline]
    pub fn find(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        let entry = self.entry_of(tile)?;
        Some((&entry.tileset, tile.id() - entry.first_id))
    }

    pub(super) fn entry_of(&self, tile: Tile) -> Option<&TilesetEntry> {
        self.entries[..self.entries.partition_point(|entry| entry.first_id <= tile.id())].last()
    }
}
