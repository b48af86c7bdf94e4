//! A page: a square of the composited picture of some tile layers, at one scale, with its dirty blocks.

use std::ops::Range;

use fogline_map::map::{Area, Cell};
use glam::{DVec2, IVec2, UVec2};

use super::block_mask::{BlockMask, PAGE_BLOCKS};
use super::layer::Bounds;
use super::pool::Slot;

/// The side of a block, in texels. A block is the least that is drawn again.
pub(super) const BLOCK: u32 = 16;
/// Neighbouring pages share a block, so that each can be filtered alone.
const PITCH: i32 = PAGE_BLOCKS as i32 - 1;
/// What comes into view is drawn in strips of this many blocks.
const STRIP: u32 = 4;
/// Where page (0, 0) starts, in blocks. A small map and its tall tiles then need only that one.
const FIRST_BLOCK: i32 = -8;

pub(super) struct Page {
    pub(super) index: Cell,
    /// Its blocks, counted from the world's origin. A page at the edge of the layers has fewer than a whole one.
    pub(super) blocks: Area,
    /// `None` if it has no tiles, or has been evicted.
    pub(super) slot: Option<Slot>,
    /// These masks count from the first of `blocks`.
    pub(super) dirty: BlockMask,
    pub(super) occupied: BlockMask,
    /// The blocks with animated tiles, by the milliseconds for which they are right.
    animated: Vec<(Range<u32>, BlockMask)>,
    pub(super) last_used: u64,
}

/// The blocks that filtering may read for a box, and a few more, so that a slow scroll draws tiles only now and then.
pub(super) fn blocks_around(part: Bounds, scale: f64) -> Area {
    blocks_to_filter(part, scale).in_blocks(STRIP).of_blocks(STRIP)
}

/// The blocks that filtering may read for a box.
pub(super) fn blocks_to_filter((low, high): Bounds, scale: f64) -> Area {
    blocks_in((low - 2.0 / scale, high + 2.0 / scale), scale)
}

/// The blocks that a box touches, at `scale` texels for each world pixel.
pub(super) fn blocks_in((low, high): Bounds, scale: f64) -> Area {
    // Far past any map, and small enough to add.
    let block = |at: DVec2| Cell::from(at.as_ivec2().clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28)));
    let scale = scale / f64::from(BLOCK);
    Area::spanning(block((low * scale).floor()), block((high * scale).ceil() - 1.0))
}

/// The box in the world that these blocks show.
pub(super) fn bounds_of(blocks: Area, scale: f64) -> Bounds {
    let (first, side) = (blocks.first.coordinates().as_dvec2(), f64::from(BLOCK) / scale);
    (first * side, (first + blocks.size.as_dvec2()) * side)
}

/// The first texel of some blocks, and the one past their last.
pub(super) fn texels_of(blocks: Area) -> (IVec2, IVec2) {
    let texels = blocks.of_blocks(BLOCK);
    (texels.first.coordinates(), texels.last().coordinates() + 1)
}

/// The pages that have any of these blocks, each with all the blocks that it may have.
pub(super) fn pages_over(blocks: Area) -> impl Iterator<Item = (Cell, Area)> {
    let page_of = |block: Cell| Cell::from((block.coordinates() - FIRST_BLOCK).div_euclid(IVec2::splat(PITCH)));
    let pages = Area::spanning(page_of(blocks.first.offset(-1, -1)), page_of(blocks.last()));
    let whole = |index: Cell| Area {
        first: (index.coordinates() * PITCH + FIRST_BLOCK).into(),
        size: UVec2::splat(PAGE_BLOCKS),
    };
    (if blocks.is_empty() { blocks } else { pages }).cells().map(move |index| (index, whole(index)))
}

/// The texels whose centres lie in `low..high`, which is the rasteriser's rule too.
#[inline]
pub(super) fn covered(low: DVec2, high: DVec2) -> (IVec2, IVec2) {
    // `ceil` would be a library call on plain x86-64.
    let edge = |at: DVec2| {
        let truncated = (at - 0.5).as_ivec2();
        truncated.saturating_add(truncated.as_dvec2().cmplt(at - 0.5).into())
    };
    (edge(low), edge(high))
}

impl Page {
    pub(super) fn new(index: Cell, blocks: Area) -> Self {
        let (dirty, occupied) = (BlockMask::of(blocks.size.into()), BlockMask::default());
        Self { index, blocks, slot: None, dirty, occupied, animated: Vec::new(), last_used: 0 }
    }

    /// Its first texel, counted from the world's origin.
    pub(super) fn origin(&self) -> DVec2 {
        self.blocks.first.coordinates().as_dvec2() * f64::from(BLOCK)
    }

    #[inline]
    pub(super) fn touches(&self, blocks: Area) -> bool {
        let from_first = blocks.first.coordinates() - self.blocks.first.coordinates();
        (from_first.cmplt(self.blocks.size.as_ivec2()) & from_first.cmpgt(-blocks.size.as_ivec2())).all()
    }

    /// The part of some blocks that it has, counted from its first.
    pub(super) fn own(&self, blocks: Area) -> Area {
        let shared = self.blocks.intersection(blocks);
        Area { first: self.blocks.relative(shared.first), ..shared }
    }

    pub(super) fn dirty_among(&self, blocks: Area) -> BlockMask {
        self.dirty & BlockMask::of(self.own(blocks))
    }

    /// Marks the blocks as dirty whose animated tiles show another frame at this time.
    pub(super) fn advance(&mut self, milliseconds: u32) {
        for (_, blocks) in self.animated.extract_if(.., |(times, _)| !times.contains(&milliseconds)) {
            self.dirty |= blocks;
        }
    }

    /// When its animations next step, and how many of these blocks each one covers. A block counts once for each time.
    pub(super) fn next_steps(&self, blocks: Area) -> impl Iterator<Item = (u32, u32)> {
        self.animated.iter().enumerate().map(move |(index, (times, own))| {
            let mut new = *own & BlockMask::of(self.own(blocks));
            // The frame that goes and the frame that comes have the same blocks.
            for (_, counted) in self.animated[..index].iter().filter(|(other, _)| other.end == times.end) {
                new -= *counted;
            }
            (times.end, new.count())
        })
    }

    /// Notes a tile that has been drawn on these texels, of which there is at least one.
    #[inline]
    pub(super) fn note_tile(&mut self, (low, high): (IVec2, IVec2), right_for: Option<Range<u32>>) {
        let (first, end) = (low.as_uvec2() / BLOCK, (high.as_uvec2() + BLOCK - 1) / BLOCK);
        self.occupied.insert_span(first.x..end.x, first.y..end.y);
        if let Some(times) = right_for {
            let found = self.animated.iter().position(|(own, _)| *own == times);
            let (_, blocks) = match found {
                Some(index) => &mut self.animated[index],
                None => self.animated.push_mut((times, BlockMask::default())),
            };
            blocks.insert_span(first.x..end.x, first.y..end.y);
        }
    }
}
