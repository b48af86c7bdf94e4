//! Orders past a tick's budget are planned over the next ticks, while their units set off.

use fogline::nav::{BLOCKED, Corners, Costs};
use fogline::sim::{Activity, Command, Order, Random, World};
use fogline_map::glam::uvec2;
use fogline_map::{Cell, Grid};

const SIDE: u32 = 160;
/// The budget, and the one search of the whole map that may pass it.
const MOST_SEARCHED: u64 = 50_000 + (SIDE * SIDE) as u64;

/// Long walls with a door at alternate ends, over uneven ground.
fn switchbacks(random: &mut Random) -> World {
    let weights = Grid::from_fn(uvec2(SIDE, SIDE), |cell| {
        let is_door = if cell.y % 80 == 39 { cell.x < 12 } else { cell.x >= SIDE as i32 - 12 };
        if cell.y % 40 == 39 && !is_door { BLOCKED } else { 10 + random.below(3) as u8 }
    });
    World::new(Costs::new(weights, Corners::Keep), 9.0)
}

/// Gives the commands in one tick, and runs until all have arrived.
fn carry_out(world: &mut World, commands: &[Command]) {
    let mut searched = 0;
    commands.iter().for_each(|command| world.apply(command).unwrap());
    for tick in 0.. {
        world.tick();
        let spent = world.cells_searched() - std::mem::replace(&mut searched, world.cells_searched());
        assert!(spent <= MOST_SEARCHED, "tick {tick} searched {spent} cells");
        if tick == 1 {
            let waiting = world.units().iter().filter(|unit| unit.activity() == Activity::Moving);
            let standing = waiting.clone().filter(|unit| unit.blended(0.0) == unit.position()).count();
            assert!(
                waiting.count() > world.units().len() / 2 && standing < world.units().len() / 50,
                "{standing} stand"
            );
            assert_eq!(world.orders().iter().map(|(ids, _)| ids.len()).sum::<usize>(), world.units().len());
        }
        if world.units().iter().all(|unit| unit.order().is_none()) {
            return;
        }
        assert!(tick < 12_000, "they never arrive");
    }
}

#[test]
fn hundreds_of_groups_that_are_ordered_in_one_tick_all_set_off_and_arrive() {
    let random = &mut Random::new(1);
    let mut world = switchbacks(random);
    let goal = |group: usize| Cell::new(5 + group as i32 % 25 * 6, 125 + group as i32 / 25 * 6);
    let mut order = |group: usize| {
        let at = goal(group).offset(0, -120).centre();
        let ids = [at, at + 0.7].map(|at| world.add_unit(at).unwrap());
        Command::Move(Some(ids.into()), Order::to(goal(group)))
    };
    let commands: Vec<Command> = (0..125).map(&mut order).collect();
    carry_out(&mut world, &commands);
    assert!(world.units().iter().all(|unit| unit.position().distance(goal(unit.id() / 2).centre()) < 3.0));
}

#[test]
fn one_order_for_a_scattered_host_is_planned_company_by_company_and_they_gather() {
    let random = &mut Random::new(2);
    let mut world = switchbacks(random);
    while world.units().len() < 300 {
        _ = world.add_unit(random.cell(uvec2(SIDE, 115)).centre());
    }
    carry_out(&mut world, &[Command::Move(None, Order::to([80, 140]))]);
    assert!(world.units().iter().all(|unit| unit.position().distance(Cell::new(80, 140).centre()) < 18.0));
}

#[test]
fn a_very_long_route_gets_its_lane_in_stages_and_the_march_never_halts_between_them() {
    let mut world = World::new(Costs::new(Grid::filled(uvec2(3000, 9), 1), Corners::Keep), 9.0);
    // Two companies, which have to share the places at the end.
    for (x, y) in [2, 3, 4, 60, 61, 62].into_iter().flat_map(|x| (3..6).map(move |y| (x, y))) {
        world.add_unit(Cell::new(x, y).centre()).unwrap();
    }
    world.apply(&Command::Move(None, Order::to([2980, 4]))).unwrap();
    while !world.formations().is_empty() {
        world.tick();
        assert!(world.units().iter().all(|unit| unit.order().is_some() || unit.position().x > 2970.0));
        assert!(world.formations().iter().all(|formation| formation.members().count() <= 9));
    }
    let places: Vec<_> = world.units().iter().map(|unit| unit.position()).collect();
    assert!(world.order_counts().deferred >= 8 && crate::drill::nearest_pair(&places) > 1.0, "{places:?}");
}
