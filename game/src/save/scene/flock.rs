//! Sets a field up for freeze tag.

use anyhow::{Result, bail};
use fogline_engine::Cell;

use super::{Soldier, State};
use crate::nav::{Corners, Costs};
use crate::sim::Random;

pub const MAX_AGENTS: usize = 1000;
const USUAL_FLOCK: usize = 6;
const SPOTS: usize = 4;
const TAG_SPEED: f32 = 6.0;
/// In cells from the player: the flock starts just out of sight, and its spots are not far.
const FLOCK_DISTANCE: f32 = 9.0;
const SPOT_RANGE: f32 = 24.0;

impl State {
    /// Unit 0 becomes the player. With a `count`, or with no other units, a flock is put round it.
    pub(super) fn begin_tag(&mut self, count: Option<usize>, seed: u64) -> Result<()> {
        let Some(&player) = self.units.first() else { return Ok(()) };
        let (costs, random) = (Costs::new(self.weights(), Corners::Keep), &mut Random::new(seed));
        let mut region = costs.region(Cell::containing(player.place)).split_off(1);
        let (room, away) = ((region.len() / 2).min(MAX_AGENTS), |cell: Cell| cell.centre().distance(player.place));
        if let Some(count) = count.filter(|&count| count > room) {
            bail!("there is room for {room} agents on this field, not for {count}");
        }
        if count.is_some() || self.units.len() == 1 {
            let count = count.unwrap_or(USUAL_FLOCK.min(room));
            region.sort_by_cached_key(|&cell| ((away(cell) - FLOCK_DISTANCE - 1.0).abs() as u32, random.bits()));
            self.units =
                [player].into_iter().chain(region[..count].iter().map(|at| Soldier::at(at.centre()))).collect();
        }
        region.retain(|&cell| (FLOCK_DISTANCE..SPOT_RANGE).contains(&away(cell)));
        for _ in 0..if self.spots.is_empty() && !region.is_empty() { SPOTS } else { 0 } {
            // In a nook, and far from the others.
            let worth = |cell: &Cell| {
                let around = Cell::block(cell.offset(-1, -1), cell.offset(1, 1));
                let cover = around.filter(|&near| near.is_within(costs.size()) && !costs.is_open(near)).count();
                let apart = self.spots.iter().map(|spot| spot.centre().distance(cell.centre()) as usize).min();
                3 * cover.min(5) + apart.unwrap_or(0).min(16)
            };
            self.spots.extend((0..200).map(|_| *random.pick(&region)).max_by_key(worth));
        }
        self.speed = TAG_SPEED;
        Ok(())
    }
}
