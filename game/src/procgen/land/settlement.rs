//! Places the villages by best-candidate sampling, and then their roads, bridges and the flags.

use fogline_engine::{Cell, Grid, Lattice};

use super::survey::course;
use super::{Kind, Land, SIDES, SIZE, steps_from};
use crate::nav::{BLOCKED, Corners, Costs};
use crate::procgen::noise::Noise;
use crate::sim::Random;

const VILLAGES: usize = 9;
const VILLAGE_FLAGS: usize = 4;
const LONGEST_BRIDGE: i32 = 2;
/// What a cell of new bridge costs a road builder, against 10 for existing road.
const BRIDGE_WEIGHT: u8 = 120;

/// `None` if the landscape has no room for a good game.
pub fn settle(land: &mut Land, random: &mut Random) -> Option<()> {
    let crossings = find_crossings(&land.kinds);
    let mut survey = survey(&land.kinds, &crossings, random);
    land.villages = choose_villages(&land.kinds, &survey, random)?;
    build_roads(land, &mut survey)?;
    let is_built = |&[a, b]: &[Cell; 2]| Cell::block(a, b).any(|cell| land.kinds[cell] == Kind::Bridge);
    land.bridges = crossings.into_iter().filter(is_built).collect();
    for (index, square) in land.villages.iter().enumerate() {
        build_village(&mut land.kinds, *square, index == 0, random);
    }

    let reachable = Costs::new(land.weights(), Corners::Keep).largest_region();
    let mut by_distance = land.villages.clone();
    by_distance.sort_by_key(|&village| distance_squared(village, land.villages[0]));
    // The first flag is near, to teach the game.
    land.flags = by_distance.into_iter().skip(1).step_by(2).take(VILLAGE_FLAGS).collect();
    let from_road = steps_from(&land.kinds, |kind| kind == Kind::Road);
    for wild in [Kind::Beach, Kind::Marsh] {
        let places =
            reachable.iter().filter(|&&cell| land.kinds[cell] == wild && from_road[cell] <= 14 && is_inside(cell, 4));
        let taken = [&land.flags[..], &land.villages[..1]].concat();
        land.flags.push(*places.max_by_key(|&&cell| clearance(cell, &taken))?);
    }
    let all_joined = land.villages.iter().all(|village| reachable.contains(village));
    let has = |kind| land.kinds.values().contains(&kind);
    (all_joined && land.bridges.len() >= 3 && has(Kind::Tower) && has(Kind::Field)).then_some(())
}

fn distance_squared(a: Cell, b: Cell) -> i32 {
    a.coordinates().distance_squared(b.coordinates())
}

fn clearance(cell: Cell, others: &[Cell]) -> i32 {
    others.iter().map(|&other| distance_squared(cell, other)).min().unwrap_or(i32::MAX)
}

fn is_inside(cell: Cell, margin: i32) -> bool {
    cell.offset(-margin, -margin).is_within(SIZE) && cell.offset(margin, margin).is_within(SIZE)
}

/// Short straight ways over a river, from bank to bank, that keep clear of each other.
fn find_crossings(kinds: &Grid<Kind>) -> Vec<[Cell; 2]> {
    let mut crossings: Vec<[Cell; 2]> = Vec::new();
    let is = |cell, test: fn(Kind) -> bool| kinds.get(cell).copied().is_some_and(test);
    for bank in Cell::all(SIZE).filter(|&cell| kinds[cell].is_open()) {
        for (dx, dy) in [(1, 0), (0, 1)] {
            let along = |steps: i32| bank.offset(dx * steps, dy * steps);
            let span = (1..).take_while(|&steps| is(along(steps), |kind| kind == Kind::River)).count() as i32;
            // Water for some way on both sides tells a river from a spring or the tip of a bend.
            let flows = |side: i32| {
                let water_at =
                    |far: i32, steps| is(along(steps).offset(dy * side * far, dx * side * far), Kind::is_water);
                (1..=3).all(|far| (2 - far..span + far).any(|steps| water_at(far, steps)))
            };
            if (1..=LONGEST_BRIDGE).contains(&span)
                && is(along(span + 1), Kind::is_open)
                && flows(1)
                && flows(-1)
                && clearance(bank, crossings.as_flattened()) > 20
            {
                crossings.push([bank, along(span + 1)]);
            }
        }
    }
    crossings
}

/// What each cell costs to build a road through.
fn survey(kinds: &Grid<Kind>, crossings: &[[Cell; 2]], random: &mut Random) -> Costs {
    let bumps = Noise::new(random);
    let from_obstacle = steps_from(kinds, |kind| !kind.is_open());
    let mut weights = Grid::from_fn(SIZE, |cell| match kinds[cell].weight() {
        BLOCKED => BLOCKED,
        weight => {
            weight / 2 + (36.0 * bumps.at(cell.centre() / 4.0)) as u8 + if from_obstacle[cell] == 1 { 40 } else { 0 }
        }
    });
    for cell in crossings.iter().flat_map(|&[a, b]| Cell::block(a, b)).filter(|&cell| kinds[cell] == Kind::River) {
        weights[cell] = BRIDGE_WEIGHT;
    }
    Costs::new(weights, Corners::Keep)
}

fn choose_villages(kinds: &Grid<Kind>, survey: &Costs, random: &mut Random) -> Option<Vec<Cell>> {
    let from_bad_ground = steps_from(kinds, |kind| !matches!(kind, Kind::Grass | Kind::Forest));
    let mut sites = survey.largest_region();
    sites.retain(|&cell| from_bad_ground[cell] >= 4 && is_inside(cell, 6));
    // Home has the most to look at, since it is all that the first screen shows.
    let sights = |site: Cell| {
        let amount = |kind| Lattice::Square.disc(site, 8).filter(|&cell| kinds.get(cell) == Some(&kind)).count();
        let scenic = [Kind::Sea, Kind::River, Kind::Mountain, Kind::Forest, Kind::Marsh];
        scenic.into_iter().map(|kind| amount(kind).min(12)).sum::<usize>()
    };
    let mut villages = vec![*sites.iter().filter(|&&site| is_inside(site, 11)).max_by_key(|&&site| sights(site))?];
    while villages.len() < VILLAGES {
        let site = (0..30).map(|_| *random.pick(&sites)).max_by_key(|&site| clearance(site, &villages))?;
        (clearance(site, &villages) >= 12 * 12).then(|| villages.push(site))?;
    }
    Some(villages)
}

/// Links between neighbouring villages, the shortest first. One is left out where a third village lies well between its ends.
pub fn gabriel_graph(villages: &[Cell]) -> Vec<(Cell, Cell)> {
    let mut links: Vec<(Cell, Cell)> =
        villages.iter().flat_map(|&a| villages.iter().filter(move |&&b| a < b).map(move |&b| (a, b))).collect();
    links.retain(|&(a, b)| {
        !villages.iter().any(|&via| distance_squared(a, via) + distance_squared(via, b) < distance_squared(a, b))
    });
    links.sort_by_key(|&(a, b)| distance_squared(a, b));
    links
}

/// Joins each village to its nearest neighbours, which makes loops and so choices.
fn build_roads(land: &mut Land, survey: &mut Costs) -> Option<()> {
    for (from, to) in gabriel_graph(&land.villages) {
        let route = course(survey, from, to)?;
        for &cell in &route {
            survey.set(cell, 10);
            land.kinds[cell] = if land.kinds[cell].is_water() { Kind::Bridge } else { Kind::Road };
        }
        land.roads.push(route);
    }
    Some(())
}

fn build_village(kinds: &mut Grid<Kind>, square: Cell, is_home: bool, random: &mut Random) {
    for cell in Lattice::Square.disc(square, 4) {
        if kinds[cell] == Kind::Forest {
            kinds[cell] = Kind::Grass;
        }
    }
    let mut buildings = vec![Kind::House; 5 + random.below(3) as usize];
    buildings.extend(is_home.then_some(Kind::Tower));
    for attempt in 0..200 {
        let Some(&building) = buildings.last() else { break };
        let plot = Cell::containing(square.centre() + random.offset(2.0 + attempt as f32 / 80.0));
        // With open ground all round, a building never closes a way, not even a diagonal one.
        let free = Cell::block(plot.offset(-1, -1), plot.offset(1, 1)).all(|cell| kinds[cell].is_open());
        // Its roof reaches into the cell behind, and would hide a road there.
        if free
            && [plot, plot.offset(0, -1)].iter().all(|&cell| kinds[cell] == Kind::Grass)
            && distance_squared(plot, square) > 2
        {
            kinds[plot] = building;
            buildings.pop();
        }
    }
    let mut fields = 3;
    for _ in 0..120 {
        let corner = Cell::containing(square.centre() + random.offset(6.0)).offset(-1, -1);
        let plot = Cell::block(corner, corner.offset(1 + random.below(3) as i32, 1 + random.below(2) as i32));
        let suits = |cell: Cell| {
            let hedge = SIDES.iter().all(|&(dx, dy)| {
                matches!(kinds.get(cell.offset(dx, dy)), Some(Kind::Grass | Kind::Forest | Kind::House))
            });
            hedge && kinds.get(cell) == Some(&Kind::Grass) && distance_squared(cell, square) > 8
        };
        if fields > 0 && plot.clone().all(suits) {
            plot.for_each(|cell| kinds[cell] = Kind::Field);
            fields -= 1;
        }
    }
}
