//! Builds tilesets and their tiles from their elements.

use std::sync::Arc;

use glam::UVec2;

use super::attributes::Attributes;
use super::{Loader, Node, Result, properties};
use crate::files::paths::absolute;
use crate::map::{AnimationFrame, Map, Properties, TileInfo, Tileset};
use crate::picture::FrameLayout;

/// The shader looks for the frame that shows by counting through them.
const MAX_ANIMATION_FRAMES: usize = 1024;

impl Loader<'_> {
    /// The tileset that a map or a template embeds or names, and the element that names it.
    pub(super) fn tileset(&mut self, node: Node) -> Result<(Arc<Tileset>, Option<Node>)> {
        let Some(path) = &node.reference else { return Ok((Arc::new(self.read_tileset(node)?), None)) };
        if path.starts_with(":") || path.starts_with("qrc:") {
            self.warn(node.fault(format_args!("{} is built into Tiled, so its tiles are not drawn", path.display())));
            return Ok((Arc::default(), Some(node)));
        }
        let key = absolute(path);
        let tileset = match self.tilesets.get(&key).and_then(|known| known.upgrade()) {
            Some(tileset) => tileset,
            None => {
                Arc::new(self.load_referenced(path, &node, "tileset", |loader, root, _| loader.read_tileset(root))?)
            }
        };
        self.tilesets.insert(key, Arc::downgrade(&tileset));
        Ok((tileset, Some(node)))
    }

    fn read_tileset(&mut self, mut node: Node) -> Result<Tileset> {
        let mut tileset = Tileset { properties: properties::take(&mut node)?, ..Tileset::default() };
        tileset.read(&node)?;
        tileset.offset =
            node.child("tileoffset").map_or(Ok(Default::default()), |offset| offset.pair::<i32, _>("x", "y"))?;
        if let Some(grid) = node.child("grid").filter(|grid| grid.attribute("orientation") == Some("isometric")) {
            tileset.isometric_grid = Some(grid.pair::<u32, _>("width", "height")?);
        }
        let (tile_size, [margin, spacing]) = (tileset.tile_size, node.pair::<u32, [u32; 2]>("margin", "spacing")?);
        // The picture decides how many tiles there are. `tilecount` and `columns` are often stale, or missing.
        tileset.image = self.take_image(&mut node, &|size| FrameLayout::spaced(size, tile_size, margin, spacing))?;
        self.add_surface(tileset.image.as_mut(), &tileset.properties, &node);
        if tileset.image.is_some() && tile_size.min_element() == 0 {
            return Err(node.fault("a tileset that is cut from a picture needs a tilewidth and a tileheight above 0"));
        }
        for (place, tile) in node.take(&["tile"]).into_iter().enumerate() {
            tileset.tiles.insert(tile.required("id")?, TileInfo { place: Some(place), ..self.read_tile(tile)? });
        }
        tileset.source = node;
        Ok(tileset)
    }

    fn read_tile(&mut self, mut node: Node) -> Result<TileInfo> {
        let mut tile = TileInfo { properties: properties::take(&mut node)?, ..TileInfo::default() };
        tile.read(&node)?;
        let (start, size): (UVec2, UVec2) = (node.pair::<u32, _>("x", "y")?, node.pair::<u32, _>("width", "height")?);
        tile.image = self.take_image(&mut node, &|whole| FrameLayout::part(whole, start, size))?;
        self.add_surface(tile.image.as_mut(), &tile.properties, &node);
        for frame in node.child("animation").iter().flat_map(|animation| animation.children_named("frame")) {
            let (id, milliseconds) = (frame.required("tileid")?, frame.required("duration")?);
            tile.animation.push(AnimationFrame { id, milliseconds });
        }
        if tile.animation.is_empty() {
            tile.animation = animation_in(&tile.properties);
        }
        if tile.animation.len() > MAX_ANIMATION_FRAMES {
            return Err(node.fault(format_args!("the animation is past the limit of {MAX_ANIMATION_FRAMES} frames")));
        }
        if let Some(shapes) = node.take(&["objectgroup"]).into_iter().next() {
            tile.collision = Some(Box::new(self.read_layer(shapes, &mut Map::bare(UVec2::ONE.into(), UVec2::ONE))?));
        }
        tile.source = node;
        Ok(tile)
    }
}

/// The animation that the properties `animation-frameN` and `animation-delayN` give, as in The Mana World's tilesets.
/// A delay is in hundredths of a second.
pub(super) fn animation_in(properties: &Properties) -> Vec<AnimationFrame> {
    let number = |name: String| Some(properties.get(&name)?.as_number().unwrap_or(0.0) as u32);
    let frame = |index: usize| {
        let id = number(format!("animation-frame{index}"))?;
        Some(AnimationFrame { id, milliseconds: number(format!("animation-delay{index}"))?.saturating_mul(10) })
    };
    (0..=MAX_ANIMATION_FRAMES).map_while(frame).collect()
}
