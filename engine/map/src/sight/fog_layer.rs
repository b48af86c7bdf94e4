//! The fog of war's texture: each texel packs a visibility, the alpha at its last change, and the time of that change.

use std::collections::VecDeque;

use glam::{FloatExt, IVec2, Vec2};

use super::bit_grid::BitGrid;
use super::dirty_chunks::DirtyChunks;
use super::{Visibility, Vision};
use crate::colour::Colour;
use crate::error::Error;
use crate::identity::Identity;
use crate::map::{Cell, Grid, Layout, check_grid_size};

#[doc(hidden)]
pub const FOG_CHUNK_SIDE: u32 = 16;

// The clock and the texels' layout are mirrored in fog.wgsl.
const STEPS_PER_SECOND: f64 = 256.0;
const FADE_STEPS: f64 = 64.0;
/// The clock starts again here, after two hours, while an `f32` still resolves a fraction of a step.
const CLOCK_LIMIT: f64 = (1 << 21) as f64;

/// Fog of war as it is drawn: a visibility texture, from which the shader computes alpha.
///
/// Alpha is 0 where visible, 128 of 255 where explored and 255 where unseen. Those values hold at cell centres, with
/// soft edges between them. A change fades over a quarter of a second, and is uploaded once.
pub struct FogLayer {
    #[doc(hidden)]
    pub identity: Identity,
    #[doc(hidden)]
    pub texels: Grid<u32>,
    #[doc(hidden)]
    pub changes: DirtyChunks,
    #[doc(hidden)]
    pub layout: Layout,
    /// How many cells past the edge of the map it reaches, to cover tall tiles that stand at the edge.
    pub overhang: u16,
    /// Its colour where nothing has been seen: black unless it is set. With less alpha, all of it is thinner.
    pub colour: Colour,
    #[doc(hidden)]
    pub clock: f64,
    /// The cells that are not visible, or not yet quite clear.
    #[doc(hidden)]
    pub foggy: BitGrid,
    /// The cells that have become visible, each once, with the clock at which to look at them again.
    clearing: VecDeque<(Cell, f64)>,
    is_clearing: BitGrid,
    /// The vision's count of changes when it was last followed.
    followed: u64,
}

impl FogLayer {
    /// Fog that shows what `vision` holds now, over cells of a size in world pixels, or those of a [`Layout`].
    pub fn new(vision: &Vision, layout: impl Into<Layout>) -> Result<Self, Error> {
        let (size, layout): (_, Layout) = (vision.size(), layout.into());
        check_grid_size(size)?;
        if layout.lattice() != vision.lattice {
            let (own, drawn) = (vision.lattice, layout.lattice());
            return Err(Error::Size(format!("the vision's lattice is {own:?}, but the fog's layout has {drawn:?}")));
        }
        let chunk_count = (size + FOG_CHUNK_SIDE - 1) / FOG_CHUNK_SIDE;
        let mut foggy = BitGrid::new(size);
        Cell::all(size).for_each(|cell| _ = foggy.replace(cell, vision.get(cell) != Visibility::Visible));
        Ok(Self {
            identity: Identity::default(),
            texels: Grid::from_fn(size, |cell| vision.get(cell) as u32),
            changes: DirtyChunks::new(chunk_count),
            // The edge of a staggered map is a zigzag.
            overhang: layout.lattice().stagger().is_some().into(),
            layout,
            colour: Colour::BLACK,
            clock: FADE_STEPS,
            foggy,
            clearing: VecDeque::new(),
            is_clearing: BitGrid::new(size),
            followed: vision.change_count(),
        })
    }

    /// Starts a fade for each cell that has changed since the last call. `vision` is the one that it was made from.
    pub fn follow(&mut self, vision: &Vision) {
        for cell in vision.changes_since(std::mem::replace(&mut self.followed, vision.change_count())) {
            self.set(cell, vision.get(cell));
        }
    }

    /// Starts a cell's fade to `visibility`, from the alpha that it has now.
    pub fn set(&mut self, cell: Cell, visibility: Visibility) {
        let Some(texel) = self.texels.get_mut(cell).filter(|texel| **texel & 3 != visibility as u32) else { return };
        *texel = visibility as u32 | alpha_of(*texel, self.clock) << 2 | (self.clock as u32) << 10;
        self.changes.mark((cell.coordinates() / FOG_CHUNK_SIDE as i32).into());
        self.foggy.replace(cell, true);
        if visibility == Visibility::Visible && !self.is_clearing.replace(cell, true) {
            self.clearing.push_back((cell, self.clock + FADE_STEPS));
        }
    }

    /// How far something at a point of the world may show, from 0 to 1. It is 0 unless the cell is in sight, or for a landmark
    /// has been explored, and falls to that smoothly at the edge.
    #[doc(hidden)]
    pub fn exposure(&self, world: Vec2, is_landmark: bool) -> f32 {
        let (lattice, last) = (self.layout.lattice(), self.texels.size().as_ivec2() - 1);
        let of = |cell: Cell| {
            let alpha = alpha_of(self.texels[cell.coordinates().clamp(IVec2::ZERO, last).into()], self.clock) as f32;
            (if is_landmark { (255.0 - alpha) / 127.0 } else { 1.0 - alpha / 128.0 }).clamp(0.0, 1.0)
        };
        let ground = (self.layout.to_ground(world) - 0.5).clamp(Vec2::splat(-1e8), Vec2::splat(1e8));
        let (first, part) = (ground.floor().as_ivec2(), ground - ground.floor());
        let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| of(lattice.cell(first + step)));
        let around = a.lerp(b, part.x).lerp(c.lerp(d, part.x), part.y);
        of(self.layout.cell_at(world)) * (2.0 * around - 1.0).max(0.0)
    }

    /// Lets fades run on. Call it once a frame.
    pub fn advance(&mut self, seconds: f32) {
        self.clock += (f64::from(seconds.max(0.0)) * STEPS_PER_SECOND).min(FADE_STEPS);
        if self.clock >= CLOCK_LIMIT {
            self.texels.values_mut().iter_mut().for_each(|texel| *texel &= 3);
            self.clearing.iter_mut().for_each(|(_, due)| *due = 0.0);
            self.changes.mark_all();
            self.clock = FADE_STEPS;
        }
        while let Some((cell, _)) = self.clearing.pop_front_if(|(_, due)| *due <= self.clock) {
            let texel = self.texels[cell];
            let (is_visible, end) = (texel & 3 == Visibility::Visible as u32, f64::from(texel >> 10) + FADE_STEPS);
            if is_visible && end > self.clock {
                // It has been lost and seen again since.
                self.clearing.push_back((cell, end));
            } else {
                self.is_clearing.replace(cell, false);
                self.foggy.replace(cell, !is_visible);
            }
        }
    }
}

fn alpha_of(texel: u32, clock: f64) -> u32 {
    let settled = [255.0, 128.0, 0.0][(texel & 3) as usize];
    let before = f64::from(texel >> 2 & 0xff);
    let progress = ((clock - f64::from(texel >> 10)) / FADE_STEPS).clamp(0.0, 1.0);
    (before + (settled - before) * progress).round() as u32
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::map::Lattice;

    #[test]
    fn settled_cells_stay_settled_when_the_clock_starts_again() {
        let mut fog = FogLayer::new(&Vision::new(Lattice::Square, UVec2::splat(4)), UVec2::ONE).unwrap();
        let cell = Cell::new(1, 2);
        fog.set(cell, Visibility::Explored);
        for _ in 0..3 * (CLOCK_LIMIT / FADE_STEPS) as u32 {
            fog.advance(0.25);
            assert_eq!(alpha_of(fog.texels[cell], fog.clock), 128);
        }
        assert!(fog.clock < CLOCK_LIMIT);
    }
}
