//! Reads a tileset's Wang sets, which Tiled's editor calls terrain sets, in their three historical forms.

use super::node::quoted;
use super::{Node, Result};
use crate::map::Tileset;

/// A tile's terrains, clockwise from its top edge, so that the odd ones are corners. They count from 1, and 0 is none.
pub(crate) type WangId = [u8; 8];

/// What Tiled calls the set that it makes of the terrain types of a file from before its version 1.5.
const OLD_TERRAINS: &str = "Terrains";
const COLOURS: [&str; 3] = ["wangcolor", "wangcornercolor", "wangedgecolor"];

pub(crate) struct WangSet {
    pub(crate) terrains: Vec<WangColour>,
    /// Each with its id in the tileset, and its own probability.
    pub(crate) tiles: Vec<(u32, WangId, f32)>,
    /// Whether tiles may be mirrored across, mirrored down and turned, and whether those that are not come first.
    pub(crate) transformations: [bool; 4],
}

pub(crate) struct WangColour {
    pub(crate) name: String,
    pub(crate) probability: f32,
    /// The tile that stands for it in the editor.
    pub(crate) icon: Option<u32>,
}

impl Tileset {
    fn wang_nodes(&self) -> impl Iterator<Item = (&str, &Node)> {
        let sets = self.source.child("wangsets").into_iter().flat_map(|sets| sets.children_named("wangset"));
        let sets = sets.map(|set| (set.attribute("name").unwrap_or(""), set));
        sets.chain(self.source.child("terraintypes").map(|types| (OLD_TERRAINS, types)))
    }

    /// The names of its Wang sets, which a [`TerrainBrush`](crate::map::TerrainBrush) paints with.
    pub fn wang_sets(&self) -> impl Iterator<Item = &str> {
        self.wang_nodes().map(|(name, _)| name)
    }

    pub(crate) fn wang_set(&self, name: &str) -> Option<Result<WangSet>> {
        self.wang_nodes().find(|(own, _)| *own == name).map(|(_, node)| self.read_wang_set(node))
    }

    fn read_wang_set(&self, set: &Node) -> Result<WangSet> {
        let probability = |node: &Node| Ok(node.get::<f32>("probability")?.unwrap_or(1.0).max(0.0));
        let is_terrain = |child: &&Node| child.name == "terrain" || COLOURS.contains(&&*child.name);
        let colours: Vec<&Node> = set.children.iter().filter(is_terrain).collect();
        let terrains = colours.iter().map(|colour| {
            let (name, icon) = (colour.attribute("name").unwrap_or("").into(), colour.get::<i32>("tile")?);
            Ok(WangColour { name, probability: probability(colour)?, icon: icon.and_then(|id| id.try_into().ok()) })
        });
        let mut ids = Vec::new();
        for tile in set.children_named("wangtile") {
            // Old files list a tile again for each of its flips.
            if ["hflip", "vflip", "dflip"].iter().all(|flip| !matches!(tile.attribute(flip), Some("1" | "true"))) {
                ids.push((tile.required("tileid")?, parsed(tile, "wangid", |text| wang_id(text, &colours))?));
            }
        }
        for (&id, tile) in self.tiles.iter().filter(|_| set.name == "terraintypes") {
            if tile.source.attribute("terrain").is_some() {
                ids.push((id, parsed(&tile.source, "terrain", |text| old_corners(text, colours.len()))?));
            }
        }
        let probability_of = |id: u32| self.tiles.get(&id).map_or(Ok(1.0), |tile| probability(&tile.source));
        let tiles = ids.into_iter().map(|(id, wang)| Ok((id, wang, probability_of(id)?)));
        let mut transformations = [false; 4];
        for (allowed, name) in transformations.iter_mut().zip(["hflip", "vflip", "rotate", "preferuntransformed"]) {
            *allowed = self.source.child("transformations").map_or(Ok(None), |node| node.get(name))?.unwrap_or(false);
        }
        let terrains = terrains.collect::<Result<_>>()?;
        Ok(WangSet { terrains, tiles: tiles.collect::<Result<_>>()?, transformations })
    }
}

fn parsed(node: &Node, name: &str, parse: impl Fn(&str) -> Option<WangId>) -> Result<WangId> {
    let text = node.attribute(name).unwrap_or("");
    parse(text).ok_or_else(|| node.fault(format_args!("the {name} {} does not fit its set's terrains", quoted(text))))
}

/// Before Tiled 1.5, a Wang id was one hexadecimal number, with a digit for each side and corner.
pub(super) fn old_wang_id(text: &str) -> Option<WangId> {
    let bits = u32::from_str_radix(text.strip_prefix("0x")?, 16).ok()?;
    Some(std::array::from_fn(|at| (bits >> (4 * at)) as u8 & 15))
}

fn wang_id(text: &str, colours: &[&Node]) -> Option<WangId> {
    let listed = || text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<Vec<u8>>>()?.try_into().ok();
    let mut id = old_wang_id(text).or_else(listed)?;
    // Before version 1.5, corners and edges each counted colours of their own.
    for (place, colour) in id.iter_mut().enumerate().filter(|(_, colour)| **colour > 0) {
        let other_kind = COLOURS[1 + place % 2];
        let mut own = (1..=u8::MAX).zip(colours).filter(|(_, node)| node.name != other_kind);
        *colour = own.nth(usize::from(*colour) - 1)?.0;
    }
    Some(id)
}

/// Top left, top right, bottom left and bottom right, from 0.
fn old_corners(text: &str, count: usize) -> Option<WangId> {
    let corner = |part: &str| match part.trim() {
        "" => Some(0),
        number => number.parse::<u8>().ok().filter(|&number| usize::from(number) < count)?.checked_add(1),
    };
    let [a, b, c, d] = text.split(',').map(corner).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some([0, b, 0, d, 0, c, 0, a])
}
