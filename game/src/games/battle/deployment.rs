//! Where things stand at the start: a block at each home, two hosts of companies face to face, and villages for a map that has none.

use fogline_engine::Cell;
use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};

use super::rules::{Arm, Recruit, Settlement};
use crate::games::scenes::best_candidate;
use crate::nav::Costs;
use crate::sim::{Random, Ranks, SPACING, Shape};

const FREE_VILLAGES: usize = 7;
const LEAST_APART: f32 = 16.0;
const COMPANY: usize = 100;
/// The side of a company's ground, and the gap between the hosts, in cells.
const PITCH: f32 = 11.0 * SPACING;
const NO_MANS_LAND: f32 = 30.0;

/// On a player's own map, gives a home to each of `teams` that has no village. If the map has none at all, it gets free ones too.
pub fn settle(costs: &Costs, villages: &mut Vec<Settlement>, teams: impl Iterator<Item = u8>, seed: u64) {
    let homeless: Vec<u8> = teams.filter(|&team| villages.iter().all(|village| village.owner != Some(team))).collect();
    let free = if villages.is_empty() && !homeless.is_empty() { FREE_VILLAGES } else { 0 };
    let (region, random) = (costs.largest_region(), &mut Random::new(seed));
    let middle = Cell::from(costs.size() / 2);
    for owner in homeless.into_iter().map(Some).chain(vec![None; free]) {
        let taken: Vec<Cell> = villages.iter().map(|village| village.cell).collect();
        let (cell, clearance) = best_candidate(
            costs.lattice(),
            &region,
            if taken.is_empty() { std::slice::from_ref(&middle) } else { &taken },
            random,
        );
        if owner.is_some() || clearance > LEAST_APART {
            villages.push(Settlement { cell, owner, is_home: owner.is_some() });
        }
    }
}

/// A quarter are riders, in front, and of the rest the pikemen stand before the archers.
pub fn before_home(costs: &Costs, team: u8, home: Cell, count: usize) -> impl Iterator<Item = Recruit> {
    let facing = (costs.size().as_vec2() / 2.0 - home.centre()).normalize_or(Vec2::X);
    let places =
        Ranks::new(Shape::Block, count, Some(count.isqrt() as u32 * 3 / 2)).fitted(costs, home.centre(), facing);
    places.into_iter().enumerate().map(move |(index, at)| {
        let arm = [Arm::Rider, Arm::Pikeman, Arm::Archer]
            [usize::from(4 * index >= count) + usize::from(8 * index >= 5 * count)];
        Recruit { team, arm, at, facing }
    })
}

/// How many companies of a host stand behind and beside each other.
fn companies(count: usize) -> UVec2 {
    let all = count.div_ceil(COMPANY) as u32;
    let beside = (3 * all).isqrt().min(all);
    uvec2(all.div_ceil(beside), beside)
}

/// The cells that two hosts of `count` each stand within.
pub fn room_for_hosts(count: usize) -> UVec2 {
    (companies(count).as_vec2() * vec2(2.0, 1.0) * PITCH + vec2(NO_MANS_LAND, 0.0)).ceil().as_uvec2()
}

/// Riders are on the wings, and between them pikemen and archers by turns.
pub fn host(map_size: UVec2, team: u8, count: usize) -> Vec<Recruit> {
    let (grid, facing) = (companies(count), if team == 0 { Vec2::X } else { Vec2::NEG_X });
    let mut recruits = Vec::with_capacity(count);
    for place in Cell::all(uvec2(grid.y, grid.x)) {
        let aside = place.x as f32 - (grid.y - 1) as f32 / 2.0;
        let arm = match aside.abs() > 0.36 * grid.y as f32 {
            true => Arm::Rider,
            false => [Arm::Pikeman, Arm::Archer][(place.x + place.y) as usize % 2],
        };
        let back = NO_MANS_LAND / 2.0 + (place.y as f32 + 0.5) * PITCH;
        let centre = map_size.as_vec2() / 2.0 + facing.rotate(vec2(-back, aside * PITCH));
        let ranks = Ranks::new(Shape::Block, COMPANY, None);
        let left = count - recruits.len();
        recruits.extend(ranks.placed(centre, facing).take(left).map(|at| Recruit { team, arm, at, facing }));
    }
    recruits
}
