//! Randomised tests of movement, with random maps, armies, orders and obstacles.

use fogline::nav::{BLOCKED, Corners, Costs};
use fogline::sim::{Command, Kind, Order, Random, Shape, Unreachable, World};
use fogline_map::glam::uvec2;
use fogline_map::{Cell, Grid};

use crate::drill::{Drill, SPEED, nearest_pair};

/// Scattered rocks, long walls with doors in them, and patches of heavy ground, in any mixture.
pub fn random_ground(random: &mut Random) -> Grid<u8> {
    let (size, rocks) = (uvec2(16 + random.below(40), 16 + random.below(30)), *random.pick(&[0, 0, 3, 10, 25]));
    let mut weights = Grid::filled(size, 10);
    let mut paint = |first: Cell, last: Cell, weight| {
        Cell::block(first, last).for_each(|cell| _ = weights.get_mut(cell).map(|own| *own = weight))
    };
    for _ in 0..random.below(4) {
        let first = random.cell(size);
        paint(first, first.offset(random.below(12) as i32, random.below(12) as i32), 10 + random.below(25) as u8);
    }
    for _ in 0..random.below(8) {
        let (middle, long, thick) = (random.cell(size), 3 + random.below(25) as i32, random.below(5).pow(2) as i32 / 2);
        let (door, [x, y]) = (random.below(3) as i32, *random.pick(&[[1, 0], [0, 1]]));
        paint(middle.offset(-long * x, -long * y), middle.offset(long * x + thick * y, long * y + thick * x), BLOCKED);
        paint(middle, middle.offset(door * x + thick * y, door * y + thick * x), 10);
    }
    Grid::from_fn(size, |cell| if random.below(100) < rocks { BLOCKED } else { weights[cell] })
}

pub fn start(seed: u64) -> Drill {
    let mut random = Random::new(seed);
    let costs = Costs::new(random_ground(&mut random), Corners::cut_if(seed % 8 == 7));
    let speed = *random.pick(&[SPEED, SPEED, SPEED, 2.0 * SPEED, 5.0 * SPEED]);
    Drill::of(World::new(costs, speed).when_unreachable(Unreachable::Approach), random.bits()).numbered(seed)
}

/// Gives how many units had a goal that they could reach.
pub fn play(drill: &mut Drill) -> usize {
    let (size, region, seed) = (drill.world.costs().size(), drill.world.costs().largest_region(), drill.seed);
    let mut groups = Vec::new();
    for _ in 0..1 + drill.random.below(4) {
        let (around, count) = (*drill.random.pick(&region), *drill.random.pick(&[1, 2, 5, 12, 25, 50]));
        let kind = *drill.random.pick(&[Kind::Rider, Kind::Pikeman]);
        groups.push(drill.scatter(around, count, kind));
    }
    groups.retain(|ids| !ids.is_empty());
    groups.push(groups.concat());
    let mut goals = vec![None; drill.world.units().len()];
    for _ in 0..2 + drill.random.below(6) {
        let (random, mut ids) = (&mut drill.random.clone(), drill.random.pick(&groups).clone());
        ids.retain(|_| seed % 3 != 0 || random.below(3) > 0);
        let mut order = Order::to(random.cell(size)).shaped(random.pick(&Shape::ALL).0);
        order.facing = (random.below(3) == 0).then(|| random.offset(1.0));
        order.files = (random.below(5) == 0).then(|| random.below(20));
        let command = if random.below(4) == 0 { Command::Queue } else { Command::Move };
        assert_eq!(drill.world.apply(&command(Some(ids.clone()), order)).is_ok(), !ids.is_empty(), "seed {seed}");
        ids.iter().for_each(|&id| goals[id] = Some(order.to));
        for _ in 0..random.below(6) {
            drill.run(random.below(60));
            // Most obstacles fall on a unit, or just before one.
            let near =
                random.pick(drill.world.units()).cell().offset(random.below(5) as i32 - 2, random.below(5) as i32 - 2);
            let edit =
                [Command::Block(near), Command::Block(random.cell(size)), Command::Block(near), Command::Unblock(near)];
            _ = drill.world.apply(random.pick(&edit));
        }
        drill.random = random.clone();
    }
    // A unit that stopped because its goal was walled in does not set off again when a way opens.
    for (goal, unit) in goals.iter_mut().zip(drill.world.units()) {
        goal.take_if(|_| unit.order().is_none());
    }
    drill.finish(400.0);
    drill.settle(60);
    let has_room = |id: usize| drill.world.costs().region(drill.world.units()[id].cell()).len() > goals.len();
    let roomy: Vec<usize> = (0..goals.len()).filter(|&id| has_room(id)).collect();
    assert!(nearest_pair(&drill.places(&roomy)) > 0.57, "seed {seed}: units overlap at rest");
    let can_arrive =
        |&(id, goal): &(usize, Cell)| drill.world.costs().region(goal).contains(&drill.world.units()[id].cell());
    let due: Vec<_> =
        goals.iter().enumerate().filter_map(|(id, goal)| Some((id, (*goal)?))).filter(can_arrive).collect();
    for &(id, goal) in &due {
        // A line may be as long as it has units.
        let (unit, costs) = (&drill.world.units()[id], drill.world.costs());
        let level =
            Costs::new(Grid::from_fn(size, |cell| if costs.is_open(cell) { 1 } else { BLOCKED }), costs.corners());
        if fogline::nav::Router::new(level).route(unit.cell(), goal).unwrap().cost > 6.0 + 0.7 * goals.len() as f64 {
            drill.assert_arrived(&[id], goal);
        }
    }
    due.len()
}

#[test]
fn every_unit_that_can_arrive_does_and_none_is_ever_in_a_wall() {
    let arrivals: usize = (0..120).map(|seed| play(&mut start(seed))).sum();
    assert!(arrivals > 1500, "{arrivals}");
}

#[test]
fn units_that_are_pinched_among_rocks_never_creep_through_each_other() {
    for seed in 0..30 {
        let random = &mut Random::new(seed);
        let rocks = Grid::from_fn(uvec2(40, 24), |_| if random.below(4) == 0 { BLOCKED } else { 10 });
        let mut drill = Drill::new(rocks, seed);
        let region = drill.world.costs().largest_region();
        let ids = drill.scatter(region[0], 60, Kind::Rider);
        drill.send(&ids, Order::to(region[region.len() - 1]));
        drill.finish(200.0);
        assert!(drill.nearest > 0.354, "seed {seed}: {}", drill.nearest);
    }
}
