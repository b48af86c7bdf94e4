//! A bounding volume hierarchy (BVH) of the walls that are objects, split at the median of the longer axis.

use fogline_map::map::{Layout, Tile, Tiles};
use fogline_map::rect::Rect;
use glam::DVec2;

use super::convex::{Aabb, Convex};
use super::hitbox::{Hitbox, Hitboxes};

/// A node with no more walls than this is searched one by one.
const LEAF: usize = 4;

pub(super) struct Wall {
    pub(super) object: u32,
    /// Measured from the world's origin.
    pub(super) hitboxes: Hitboxes,
}

/// A node has a run of the walls, and its two children have the halves of that.
#[derive(Default)]
pub(super) struct WallBvh {
    walls: Vec<Wall>,
    /// As in a binary heap: the root is at 1, and the children of n are at 2n and 2n + 1.
    nodes: Vec<Aabb>,
}

impl WallBvh {
    pub(super) fn new(mut walls: Vec<Wall>) -> Self {
        let mut nodes = vec![Aabb::NONE; 2 * walls.len().next_power_of_two()];
        build(&mut walls, &mut nodes, 1);
        Self { walls, nodes }
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.nodes.get(1).copied().unwrap_or(Aabb::NONE)
    }

    /// Visits the walls whose AABBs overlap `bounds`.
    #[inline]
    pub(super) fn near<'a>(&'a self, bounds: Aabb, visit: &mut impl FnMut(&'a Wall)) {
        if !self.walls.is_empty() {
            self.search(&self.walls, 1, bounds, visit);
        }
    }

    fn search<'a>(&self, walls: &'a [Wall], node: usize, bounds: Aabb, visit: &mut impl FnMut(&'a Wall)) {
        if !self.nodes[node].overlaps(bounds) {
            return;
        }
        if walls.len() <= LEAF {
            return walls.iter().filter(|wall| wall.hitboxes.solid.overlaps(bounds)).for_each(visit);
        }
        let (low, high) = walls.split_at(walls.len() / 2);
        self.search(low, 2 * node, bounds, visit);
        self.search(high, 2 * node + 1, bounds, visit);
    }
}

fn build(walls: &mut [Wall], nodes: &mut [Aabb], node: usize) {
    let bounds = walls.iter().fold(Aabb::NONE, |all, wall| all.union(wall.hitboxes.solid));
    nodes[node] = bounds;
    if walls.len() > LEAF {
        let longer = (bounds.max - bounds.min).max_position();
        let middle = |wall: &Wall| (wall.hitboxes.solid.min + wall.hitboxes.solid.max)[longer];
        // A stable sort, so that hits come in the same order with any version of the standard library.
        walls.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = walls.split_at_mut(walls.len() / 2);
        build(low, nodes, 2 * node);
        build(high, nodes, 2 * node + 1);
    }
}

/// Cuts the cells of a layer's bridges out of a wall. Each step takes from `budget`, and `None` means that it ran out.
pub(super) fn cut_bridges(
    wall: &mut Hitbox,
    (tiles, layout): (&Tiles, Layout),
    is_bridge: impl Fn(Tile) -> bool,
    budget: &mut u64,
) -> Option<()> {
    let around = Rect::holding(wall.outline().iter().map(|corner| corner.as_vec2()));
    for cell in layout.cells_around(around).intersection(tiles.used).cells() {
        *budget = budget.checked_sub(1)?;
        if is_bridge(tiles.get(cell)) {
            *budget = budget.checked_sub(wall.pieces.len() as u64)?;
            let bridge = Convex::new(layout.corners(cell).map(|corner| corner.as_dvec2()).collect());
            let cut: Vec<Convex> = wall.pieces.extract_if(.., |piece| piece.overlaps(DVec2::ZERO, &bridge)).collect();
            wall.pieces.extend(cut.iter().flat_map(|piece| piece.without(&bridge)));
        }
    }
    Some(())
}
