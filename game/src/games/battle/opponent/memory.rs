//! An influence map: where the computer has seen enemies, in coarse patches that fade.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Cell, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use super::force::Force;
use crate::games::battle::rules::Knowledge;

const LEAST_PATCH: u32 = 6;
/// A large map has larger patches, so that there are no more than this many along a side.
const MOST_PATCHES: u32 = 48;
/// What was seen counts for less and less over this long.
const FORGETTING_TICKS: u32 = 75 * TICKS_PER_SECOND;
/// Over this long, what it has seen of the enemy's mix gives way to what it sees.
const CENSUS_TICKS: f32 = 90.0 * TICKS_PER_SECOND as f32;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Patch {
    force: Force,
    /// The middle of that force.
    at: Vec2,
    looked_at: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    side: u32,
    columns: u32,
    patches: Vec<Patch>,
    /// Each patch that has enemies: their middle, and what they count for now.
    sightings: Vec<(Vec2, Force)>,
    /// The arms that it has lately seen most.
    pub census: Force,
    updated_at: u32,
}

impl Memory {
    pub fn new(size: UVec2) -> Self {
        let side = size.max_element().div_ceil(MOST_PATCHES).max(LEAST_PATCH);
        let count = size.map(|cells| cells.div_ceil(side));
        let patches = vec![Patch::default(); count.element_product() as usize];
        Self { side, columns: count.x, patches, sightings: Vec::new(), census: Force::default(), updated_at: 0 }
    }

    fn index_at(&self, at: Vec2) -> usize {
        let patch = at.as_uvec2() / self.side;
        ((patch.y * self.columns + patch.x) as usize).min(self.patches.len() - 1)
    }

    fn middle_of(&self, index: usize) -> Vec2 {
        (UVec2::new(index as u32 % self.columns, index as u32 / self.columns).as_vec2() + 0.5) * self.side as f32
    }

    pub fn update(&mut self, known: Knowledge) {
        let (tick, mut seen) = (known.tick(), vec![Patch::default(); self.patches.len()]);
        for enemy in known.enemies() {
            let patch = &mut seen[self.index_at(enemy.at)];
            (patch.force, patch.at) = (patch.force + Force::of(&enemy), patch.at + enemy.at * enemy.worth());
        }
        let in_sight: Force = seen.iter().map(|patch| patch.force).sum();
        let kept = 1.0 - ((tick - self.updated_at) as f32 / CENSUS_TICKS).min(1.0);
        if in_sight.total() > 0.0 {
            self.census = self.census * kept + in_sight * (1.0 - kept);
        }
        self.updated_at = tick;
        self.sightings.clear();
        for (index, Patch { force, at, .. }) in seen.into_iter().enumerate() {
            let old = self.patches[index];
            let last = if old.force.total() > 0.0 { old.at } else { self.middle_of(index) };
            if force.total() > 0.0 {
                self.patches[index] = Patch { force, at: at / force.total(), looked_at: tick };
            } else if known.sees(Cell::containing(last)) {
                self.patches[index] = Patch { looked_at: tick, ..Patch::default() };
            }
            let Patch { force, at, looked_at } = self.patches[index];
            let weight = 1.0 - (tick - looked_at) as f32 / FORGETTING_TICKS as f32;
            self.sightings.extend((force.total() > 0.0 && weight > 0.0).then(|| (at, force * weight)));
        }
    }

    pub fn sightings(&self) -> impl Iterator<Item = (Vec2, Force)> {
        self.sightings.iter().copied()
    }

    pub fn about(&self, place: Vec2, radius: f32) -> Force {
        self.sightings().filter(|(at, _)| at.distance(place) < radius).map(|(_, force)| force).sum()
    }

    /// Where to search next: what has gone unseen for longest, unless that is far from `near`.
    pub fn stalest(&self, near: Vec2, known: Knowledge) -> Vec2 {
        let cost = |&index: &usize| {
            self.patches[index].looked_at as f32 / TICKS_PER_SECOND as f32 + self.middle_of(index).distance(near)
        };
        let open =
            (0..self.patches.len()).filter(|&index| known.costs().is_open(Cell::containing(self.middle_of(index))));
        open.min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(near, |index| self.middle_of(index))
    }

    /// Counts a place as searched, when units have come as near to it as they can.
    pub fn give_up_on(&mut self, place: Vec2, tick: u32) {
        let index = self.index_at(place);
        self.patches[index] = Patch { looked_at: tick, ..Patch::default() };
    }
}
