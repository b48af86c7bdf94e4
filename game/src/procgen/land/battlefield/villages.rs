//! A battlefield's villages, by best-candidate sampling, and their roads and houses.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid, Lattice};

use super::symmetry::Symmetry;
use crate::nav::{BLOCKED, Corners, Costs};
use crate::procgen::land::settlement::gabriel_graph;
use crate::procgen::land::survey::course;
use crate::procgen::land::{Kind, Land, steps_from};
use crate::procgen::noise::Noise;
use crate::sim::Random;

const LEAST_APART: f32 = 19.0;
/// Wanting more room than this would put every village on the coast.
const FAR_ENOUGH: f32 = 23.0;
const ROAD_WEIGHT: u8 = 10;

/// The homes, then each further village for each side in turn, and last the one in the centre.
pub fn choose(land: &mut Land, symmetry: Symmetry, home: Cell, each: usize, random: &mut Random) -> Option<()> {
    let (room, centre) = (steps_from(&land.kinds, |kind| kind != Kind::Grass), Cell::containing(symmetry.centre()));
    let suits = |site: Cell| symmetry.cells(site).all(|cell| room.get(cell).is_some_and(|&room| room >= 7));
    land.villages = symmetry.cells(Some(home).filter(|&home| suits(home))?).collect();
    let sites: Vec<Cell> = Cell::all(symmetry.size).filter(|&site| suits(site)).collect();
    for _ in 0..each {
        let clearance = |site: &Cell| {
            let others = land.villages.iter().copied().chain(symmetry.cells(*site).skip(1)).chain([centre]);
            others.map(|other| other.centre().distance(site.centre())).fold(f32::INFINITY, f32::min)
        };
        let best = (0..40).map(|_| *random.pick(&sites)).max_by_key(|site| clearance(site).min(FAR_ENOUGH) as u32);
        let best = best.filter(|site| clearance(site) >= LEAST_APART)?;
        land.villages.extend(symmetry.cells(best));
    }
    land.villages.push(centre);
    Some(())
}

pub fn build_roads(land: &mut Land, symmetry: Symmetry, random: &mut Random) -> Option<()> {
    let (bumps, from_obstacle) = (Noise::new(random), steps_from(&land.kinds, |kind| !kind.is_open()));
    let weights = Grid::from_fn(symmetry.size, |cell| match land.kinds[cell].weight() {
        BLOCKED => BLOCKED,
        weight => {
            weight / 2 + (36.0 * symmetry.noise(bumps, 4.0, cell)) as u8 + 40 * u8::from(from_obstacle[cell] == 1)
        }
    });
    let mut survey = Costs::new(weights, Corners::Keep);
    let across = land.bridges.iter().map(|&[from, to]| {
        let nearest = |bank: Cell, other: Cell| {
            let beyond = bank.centre() + 12.0 * (bank.centre() - other.centre()).normalize();
            land.villages.iter().copied().min_by_key(|village| (16.0 * village.centre().distance(beyond)) as u32)
        };
        Some([(nearest(from, to)?, to), (nearest(to, from)?, from)])
    });
    let across: Vec<[(Cell, Cell); 2]> = across.collect::<Option<_>>()?;
    let mut built: Vec<(Cell, Cell)> = Vec::new();
    for (from, to) in across.into_iter().flatten().chain(gabriel_graph(&land.villages)) {
        if built.contains(&(from, to)) || built.contains(&(to, from)) {
            continue;
        }
        let road = course(&survey, from, to)?;
        // A turn by a third would leave gaps in a road, so there each is surveyed by itself.
        for side in 0..if symmetry.is_exact() { symmetry.sides() } else { 1 } {
            let road: Vec<Cell> = road.iter().filter_map(|&cell| symmetry.cells(cell).nth(side)).collect();
            for &cell in &road {
                survey.set(cell, ROAD_WEIGHT);
                land.kinds[cell] = if land.kinds[cell].is_water() { Kind::Bridge } else { Kind::Road };
            }
            built.push((road[0], road[road.len() - 1]));
            land.roads.push(road);
        }
    }
    Some(())
}

/// The square stays open, for the fight over it.
pub fn build_houses(land: &mut Land, symmetry: Symmetry, random: &mut Random) -> Option<()> {
    let (sides, kinds) = (symmetry.sides(), &mut land.kinds);
    for (index, &square) in land.villages.iter().enumerate().step_by(sides) {
        let is_centre = index + 1 == land.villages.len();
        let mut buildings = vec![Kind::House; if is_centre { 6 / sides } else { 5 }];
        buildings.extend((index == 0).then_some(Kind::Tower));
        buildings.splice(..0, vec![Kind::Field; if is_centre { 0 } else { 2 }]);
        for _ in 0..400 {
            let Some(&building) = buildings.last() else { break };
            let far = match building {
                Kind::Tower => random.between(2.2, 3.2),
                Kind::House => random.between(3.2, 5.2),
                _ => random.between(6.0, 8.0),
            };
            let plots =
                symmetry.cells(Cell::containing(square.centre() + random.offset(1.0).normalize_or(Vec2::X) * far));
            // With open ground all round, a building never closes a way, and its roof hides no road.
            let radius = if building == Kind::Field { 2 } else { 1 };
            let is_free = |plot: Cell| {
                Cell::block(plot.offset(-radius, -radius), plot.offset(radius, radius))
                    .all(|cell| kinds.get(cell) == Some(&Kind::Grass))
            };
            if plots.clone().all(is_free) {
                for plot in plots {
                    Cell::block(plot.offset(1 - radius, 1 - radius), plot.offset(radius - 1, radius - 1))
                        .for_each(|cell| kinds[cell] = building);
                }
                buildings.pop();
            }
        }
        (!buildings.contains(&Kind::Tower)).then_some(())?;
    }
    Some(())
}

/// For each side, the cost of its way to each village, from the nearest up.
pub fn journeys(land: &Land, sides: usize) -> Option<Vec<Vec<u32>>> {
    let costs = Costs::new(land.weights(), Corners::Keep);
    let cost = |home: Cell, village: Cell| {
        let step =
            |&[from, to]: &[Cell; 2]| Lattice::Square.length(to.centre() - from.centre()) * f32::from(costs.weight(to));
        Some(course(&costs, home, village)?.array_windows().map(step).sum::<f32>() as u32)
    };
    let from = |&home: &Cell| {
        let mut all: Vec<u32> = land.villages.iter().map(|&village| cost(home, village)).collect::<Option<_>>()?;
        all.sort_unstable();
        Some(all)
    };
    land.villages[..sides].iter().map(from).collect()
}
