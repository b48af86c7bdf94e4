//! Draws an army up for the start of a game.

use anyhow::{Result, bail};
use fogline_engine::glam::Vec2;
use fogline_engine::map::Lattice;
use fogline_engine::{Cell, Visibility};

use super::{Soldier, State};
use crate::mode::Mode;
use crate::nav::{Corners, Costs};
use crate::sim::{Kind, Ranks, Shape};

pub const MAX_UNITS: usize = 100_000;
/// The army of `march`, where there is room for it.
const USUAL_ARMY: usize = 36;
/// An army keeps the pace of its slowest, and can seldom keep to the roads.
const MARCH_SPEED: f32 = 8.0;
/// An army looks for easy ground this far from the start.
const PARADE_RANGE: u16 = 12;
const CELLS_PER_UNIT: usize = 2;

impl State {
    /// Finding the way is not what `march` tests, so it has no flags and starts explored.
    pub fn lay_open_for_march(&mut self) {
        self.flags.clear();
        self.seen.values_mut().fill(Visibility::Explored);
    }

    /// Makes a new game into one of `mode`. With a `count`, an army of that size takes the place of its units.
    pub fn begin(&mut self, mode: Mode, count: Option<usize>, seed: u64) -> Result<()> {
        self.mode = Some(mode);
        if mode == Mode::Tag {
            return self.begin_tag(count, seed);
        }
        if mode == Mode::March {
            self.lay_open_for_march();
            self.speed = MARCH_SPEED;
        }
        let (Some(first), true) = (self.units.first(), count.is_some() || mode == Mode::March && self.units.len() == 1)
        else {
            return Ok(());
        };
        let (costs, start) =
            (Costs::new(self.weights(), Corners::Keep).on(self.lattice), self.lattice.ground_cell(first.place));
        let region = costs.region(start);
        let room = (region.len() / CELLS_PER_UNIT).max(1);
        let count = count.unwrap_or(USUAL_ARMY.min(room));
        if count > room {
            bail!("there is room for {room} units on this map, not for {count}");
        }
        let (places, facing) = match self.lattice {
            Lattice::Square if count > 1 => parade(&costs, start, &region, count),
            _ => (region[..count].iter().map(|&cell| self.lattice.ground_centre(cell)).collect(), Vec2::X),
        };
        // Riders in the front ranks. In `war` the clock is set for them, so there are no others.
        let third = (count / 3).next_multiple_of((count - 1).isqrt() + 1).clamp(1, count.div_ceil(2));
        let kind = |index| if index < third || mode == Mode::War { Kind::Rider } else { Kind::Pikeman };
        self.units =
            places.into_iter().enumerate().map(|(index, place)| Soldier { kind: kind(index), place, facing }).collect();
        self.orders.clear();
        Ok(())
    }
}

/// A block on the easiest ground near the start, that faces open ground.
fn parade(costs: &Costs, start: Cell, region: &[Cell], count: usize) -> (Vec<Vec2>, Vec2) {
    let ranks = Ranks::new(Shape::Block, count, None);
    let burden = |centre: &Cell| {
        let samples = ranks.placed(centre.centre(), Vec2::X).step_by(count / 200 + 1);
        let weights = samples.map(|place| if costs.fits(place, 0.45) { costs.weight_at(place).into() } else { 1000 });
        weights.sum::<u32>() + centre.centre().distance(start.centre()) as u32
    };
    let centre = region
        .iter()
        .copied()
        .take(Lattice::Square.disc(start, PARADE_RANGE).count())
        .min_by_key(burden)
        .unwrap_or(start);
    let view = |way: &Vec2| (0..30).take_while(|&far| costs.fits(centre.centre() + way * far as f32, 0.45)).count();
    let facing = [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X].into_iter().max_by_key(view).unwrap_or(Vec2::X);
    (ranks.fitted(costs, centre.centre(), facing), facing)
}
