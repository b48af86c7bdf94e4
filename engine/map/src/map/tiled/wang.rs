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
    pub(crate) terrains: Vec<Terrain>,
    /// Each with its id in the tileset, and its own probability.
    pub(crate) tiles: Vec<(u32, WangId, f32)>,
    /// Whether tiles may be mirrored across, mirrored down and turned, and whether those that are not come first.
    pub(crate) transformations: [bool; 4],
}

pub(crate) struct Terrain {
    pub(crate) name: String,
    pub(crate) probability: f32,
    /// The tile that stands for it in the editor.
    pub(crate) icon: Option<u32>,
}

impl Tileset {
    fn wang_nodes(&self) -> impl Iterator<Item = (&str, &Node)> {
        let sets = self.source.child("wangsets").into_iter().flat_map(|sets| &sets.children);
        let sets = sets.filter(|set| set.name == "wangset").map(|set| (set.attribute("name").unwrap_or(""), set));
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
            Ok(Terrain { name, probability: probability(colour)?, icon: icon.and_then(|id| id.try_into().ok()) })
        });
        let mut ids = Vec::new();
        for tile in set.children.iter().filter(|child| child.name == "wangtile") {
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
        let tiles = ids
            .into_iter()
            .map(|(id, wang)| Ok((id, wang, self.tiles.get(&id).map_or(Ok(1.0), |tile| probability(&tile.source))?)));
        let mut transformations = [false; 4];
        for (allowed, name) in transformations.iter_mut().zip(["hflip", "vflip", "rotate", "preferuntransformed"]) {
            *allowed = self.source.child("transformations").map_or(Ok(None), |node| node.get(name))?.unwrap_or(false);
        }
        Ok(WangSet {
            terrains: terrains.collect::<Result<_>>()?,
            tiles: tiles.collect::<Result<_>>()?,
            transformations,
        })
    }
}

fn parsed(node: &Node, name: &str, parse: impl Fn(&str) -> Option<WangId>) -> Result<WangId> {
    let text = node.attribute(name).unwrap_or("");
    parse(text).ok_or_else(|| node.fault(format_args!("the {name} {} does not fit its set's terrains", quoted(text))))
}

fn wang_id(text: &str, colours: &[&Node]) -> Option<WangId> {
    let mut id: WangId = match text.strip_prefix("0x") {
        Some(digits) => {
            u32::from_str_radix(digits, 16).ok().map(|bits| std::array::from_fn(|at| (bits >> (4 * at)) as u8 & 15))?
        }
        None => text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<Vec<u8>>>()?.try_into().ok()?,
    };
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
