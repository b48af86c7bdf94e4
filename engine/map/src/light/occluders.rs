//! What casts shadows and stays put: cells in a grid, and the edges of shapes in a spatial hash.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::Ground;
use crate::map::{Area, Cell, Layout};
use crate::rect::Rect;

/// Walls are kept in chunks of this many cells a side, a word for each row.
const CHUNK: i32 = 64;

/// The walls and shapes that cast shadows. Clones share them until one changes.
///
/// A cell of wall is as bright as the light on its faces, and nothing gets past it. A shape is lit up to its far side.
#[derive(Clone)]
#[doc(alias("shadow casters", "walls"))]
pub struct Occluders {
    #[doc(hidden)]
    pub ground: Ground,
    /// By axial coordinates.
    walls: Arc<FxHashMap<IVec2, [u64; CHUNK as usize]>>,
    /// Holds the axial coordinates of every cell that has been a wall.
    used: Area,
    shapes: Arc<Shapes>,
}

#[derive(Clone, Default)]
struct Shapes {
    /// By the block that holds each one's middle.
    edges: FxHashMap<IVec2, Vec<Edge>>,
    things: Vec<Thing>,
}

/// A piece of an outline, in world pixels. It stops light that comes from its right, with y down, which is a shape's inside.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Edge {
    pub ends: [Vec2; 2],
    /// The index of the thing that it belongs to.
    thing: Option<u32>,
}

/// Something that stands, and that its own shadow has to spare.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Thing {
    pub bounds: Rect,
    /// How far its foot is outside those.
    pub gap: f32,
}

impl Thing {
    fn new(outline: &[Vec2], foot: Vec2) -> Self {
        let bounds = Rect::holding(outline.iter().copied());
        Self { bounds, gap: foot.distance(foot.max(bounds.min).min(bounds.max)) }
    }
}

impl Edge {
    /// The sides of a closed outline, each with the inside on its right.
    pub fn sides(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
        let pairs = outline.iter().zip(outline.iter().cycle().skip(1));
        let area: f32 = pairs.clone().map(|(&from, &to)| (from - outline[0]).perp_dot(to - outline[0])).sum();
        pairs.map(move |(&from, &to)| if area < 0.0 { [to, from] } else { [from, to] })
    }
}

impl Occluders {
    /// The side of a block of the spatial hash, and the longest edge, in world pixels.
    #[doc(hidden)]
    pub const BLOCK: f32 = 128.0;
    /// The longest side that a shape may have, in world pixels. A longer one casts no shadow.
    pub const LONGEST_SIDE: f32 = (1 << 20) as f32;

    /// None yet, among cells of a size in world pixels, or those of a [`Layout`].
    pub fn new(layout: impl Into<Layout>) -> Self {
        let (walls, used, shapes) = Default::default();
        Self { ground: Ground::new(&layout.into()), walls, used, shapes }
    }

    /// Whether a cell is a wall.
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.walls_from(self.ground.lattice.axial(cell)) & 1 != 0
    }

    /// Makes a cell a wall, or opens it, as for a door.
    pub fn set_wall(&mut self, cell: Cell, is_wall: bool) {
        if self.is_wall(cell) != is_wall {
            let axial = self.ground.lattice.axial(cell);
            let chunk = Arc::make_mut(&mut self.walls).entry(axial >> CHUNK.ilog2()).or_insert([0; CHUNK as usize]);
            chunk[(axial.y & (CHUNK - 1)) as usize] ^= 1 << (axial.x & (CHUNK - 1));
            self.used = self.used.union(Cell::from(axial).into());
        }
    }

    /// Adds a wall of any shape, by its corners in world pixels. Shapes that share a side become one.
    pub fn add_polygon(&mut self, corners: &[Vec2]) {
        Edge::sides(corners).for_each(|ends| self.add_side(ends, None, true));
    }

    /// Adds a wall with no thickness, through these points.
    pub fn add_line(&mut self, points: &[Vec2]) {
        for &[from, to] in points.array_windows() {
            self.add_side([from, to], None, false);
            self.add_side([to, from], None, false);
        }
    }

    /// Adds something that stands at `foot`, such as a tree, by the corners of its trunk. Its shadow starts behind that, so its
    /// sprite stays lit, and it casts none from a light inside it.
    pub fn add_thing(&mut self, corners: &[Vec2], foot: Vec2) {
        let things = &mut Arc::make_mut(&mut self.shapes).things;
        things.push(Thing::new(corners, foot));
        let index = things.len() as u32 - 1;
        Edge::sides(corners).for_each(|ends| self.add_side(ends, Some(index), false));
    }

    /// With `joins`, a side that another shape has from its other face takes that away.
    fn add_side(&mut self, [from, to]: [Vec2; 2], thing: Option<u32>, joins: bool) {
        let length = from.distance(to);
        let pieces = if length <= Self::LONGEST_SIDE { (length / Self::BLOCK).ceil() as u32 } else { 0 };
        let along = |piece: u32| if piece == pieces { to } else { from.lerp(to, piece as f32 / pieces as f32) };
        let edges = &mut Arc::make_mut(&mut self.shapes).edges;
        for ends in (0..pieces).map(|piece| [along(piece), along(piece + 1)]) {
            let block = edges.entry((ends[0].midpoint(ends[1]) / Self::BLOCK).floor().as_ivec2()).or_default();
            // Neighbours are added close together, and a search of all would be quadratic.
            let recent = block.len().saturating_sub(256)..block.len();
            let is_shared = |&index: &usize| block[index].thing.is_none() && block[index].ends == [ends[1], ends[0]];
            match recent.rev().take_while(|_| joins).find(is_shared) {
                Some(index) => _ = block.remove(index),
                None => block.push(Edge { ends, thing }),
            }
        }
    }
}

/// For the renderer.
#[doc(hidden)]
impl Occluders {
    pub fn has_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    /// The walls of 64 cells in a row, from the lowest bit up.
    #[inline]
    pub fn walls_from(&self, axial: IVec2) -> u64 {
        let (chunk, place) = (axial >> CHUNK.ilog2(), axial & (CHUNK - 1));
        let row = |chunk: IVec2| self.walls.get(&chunk).map_or(0, |rows| rows[place.y as usize]);
        ((u128::from(row(chunk + IVec2::X)) << CHUNK | u128::from(row(chunk))) >> place.x) as u64
    }

    /// Visits each side of a wall that faces an open cell, by the wall's axial coordinates and the index of the
    /// [step](Ground::STEPS) across it. The cell `open` counts as no wall.
    #[inline]
    pub fn for_each_face(&self, axials: Area, open: Option<IVec2>, mut visit: impl FnMut(IVec2, usize)) {
        let axials = axials.intersection(self.used);
        let (first, last) = (axials.first.coordinates(), axials.last().coordinates());
        // A word has a column to spare at each end, for the neighbours.
        for x in (first.x - 1..last.x).step_by(CHUNK as usize - 2) {
            let row = |y: i32| {
                let opened = open.filter(|open| open.y == y).and_then(|open| 1u64.checked_shl((open.x - x) as u32));
                self.walls_from(IVec2::new(x, y)) & !opened.unwrap_or(0)
            };
            let inside = ((1 << (last.x - x).min(CHUNK - 2)) - 1) << 1;
            let mut rows = [0, row(first.y - 1), row(first.y)];
            for y in first.y..=last.y {
                rows = [rows[1], rows[2], row(y + 1)];
                let corner = if self.ground.has_hexagons() { 0 } else { !0 };
                let [above, own, below] = rows;
                let closed = [own >> 1, below, below << 1 | corner, own << 1, above, above >> 1 | corner];
                for (side, closed) in closed.into_iter().enumerate() {
                    let mut faces = own & inside & !closed;
                    while faces != 0 {
                        visit(IVec2::new(x + faces.trailing_zeros() as i32, y), side);
                        faces &= faces - 1;
                    }
                }
            }
        }
    }

    /// Visits the edges of shapes that may lie in a part of the world.
    #[inline]
    pub fn for_each_edge(&self, within: Rect, mut visit: impl FnMut([Vec2; 2], Option<Thing>)) {
        let Shapes { edges, things } = &*self.shapes;
        let Rect { min, max } = within.grown(Self::BLOCK / 2.0);
        let [first, last] = [min, max].map(|corner| (corner / Self::BLOCK).floor().as_ivec2().into());
        let blocks = Area::spanning(first, last);
        let each = |edge: &Edge| visit(edge.ends, edge.thing.map(|index| things[index as usize]));
        if blocks.size.as_u64vec2().element_product() > edges.len() as u64 {
            let near = edges.iter().filter(|(block, _)| blocks.contains((**block).into()));
            near.flat_map(|(_, edges)| edges).for_each(each);
        } else {
            blocks.cells().filter_map(|block| edges.get(&block.coordinates())).flatten().for_each(each);
        }
    }
}
