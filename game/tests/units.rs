//! The movement of a single unit: orders, terrain speed, obstacles and interpolation.

use fogline::nav::{BLOCKED, Corners, Costs};
use fogline::sim::{Command, Order, Random, Refused, World};
use fogline_map::glam::{uvec2, vec2};
use fogline_map::{Cell, Grid, Visibility};

fn order(world: &mut World, to: impl Into<Cell>) -> Result<(), Refused> {
    world.apply(&Command::Move(None, Order::to(to)))
}

fn row(weights: &[u8]) -> World {
    let mut world = World::new(
        Costs::new(Grid::from_values(uvec2(weights.len() as u32, 1), weights.into()).unwrap(), Corners::Keep),
        4.0,
    );
    world.add_unit(vec2(0.5, 0.5)).unwrap();
    world
}

fn ticks_to_arrive(world: &mut World) -> usize {
    std::iter::from_fn(|| world.units()[0].order().map(|_| world.tick())).take(1_000_000).count()
}

#[test]
fn under_random_orders_a_unit_never_jumps_never_enters_a_wall_and_arrives() {
    let mut arrivals = 0;
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let lattice = super::random_lattice(&mut random);
        let mut world =
            World::new(Costs::new(super::random_weights(&mut random), Corners::cut_if(seed % 3 == 0)).on(lattice), 6.0);
        let Some(&start) = world.costs().largest_region().first() else { continue };
        world.add_unit(lattice.ground_centre(start)).unwrap();
        let mut goal = start;
        for _ in 0..20 {
            let to = random.cell(world.costs().size());
            let has_route = world.costs().region(world.units()[0].cell()).contains(&to);
            assert_eq!(order(&mut world, to).is_ok(), has_route, "seed {seed}");
            goal = if has_route { to } else { goal };
            for _ in 0..random.below(40) {
                let before = world.units()[0].position();
                world.tick();
                let unit = &world.units()[0];
                assert!(
                    lattice.length(unit.position() - before) <= 0.1001 && world.costs().is_open(unit.cell()),
                    "seed {seed}"
                );
                assert!(
                    lattice.disc(unit.cell(), 3).all(|cell| world.vision().get(cell) != Visibility::Explored),
                    "seed {seed}"
                );
            }
        }
        ticks_to_arrive(&mut world);
        assert_eq!(world.units()[0].position(), lattice.ground_centre(goal), "seed {seed}");
        arrivals += usize::from(goal != start);
    }
    assert!(arrivals > 100);
}

#[test]
fn heavy_ground_slows_a_unit_in_proportion() {
    let ticks = [[20; 5], [20, 60, 60, 60, 60]].map(|weights| {
        let mut world = row(&weights);
        order(&mut world, [4, 0]).unwrap();
        ticks_to_arrive(&mut world)
    });
    assert!(ticks[0].abs_diff(60) <= 1 && ticks[1].abs_diff(180) <= 1, "{ticks:?}");
}

#[test]
fn an_order_in_mid_step_turns_the_unit_at_once() {
    let mut world = row(&[9; 9]);
    order(&mut world, [8, 0]).unwrap();
    (0..50).for_each(|_| world.tick());
    let x = world.units()[0].position().x;
    order(&mut world, [0, 0]).unwrap();
    world.tick();
    assert!((x - world.units()[0].position().x - 4.0 / 60.0).abs() < 1e-5);
    assert_eq!(world.units()[0].facing(), vec2(-1.0, 0.0));
}

#[test]
fn a_refused_order_leaves_the_last_one_standing() {
    let mut world = row(&[9, 9, 9, BLOCKED, 9]);
    order(&mut world, [2, 0]).unwrap();
    let before = world.digest();
    assert_eq!(
        [[3, 0], [4, 0], [5, 0], [-1, 0]].map(|cell| order(&mut world, cell)),
        [Refused::Blocked, Refused::NoRoute, Refused::OffMap, Refused::OffMap].map(Err)
    );
    assert_eq!((world.digest(), world.units()[0].order()), (before, Some(Order::to([2, 0]))));
}

#[test]
fn a_unit_under_a_new_obstacle_steps_aside_and_one_that_is_cut_off_stops() {
    let mut world = row(&[9; 6]);
    order(&mut world, [5, 0]).unwrap();
    world.apply(&Command::Block(Cell::new(0, 0))).unwrap();
    assert_eq!(world.units()[0].position(), vec2(1.5, 0.5));
    world.apply(&Command::Block(Cell::new(3, 0))).unwrap();
    ticks_to_arrive(&mut world);
    assert_eq!(world.units()[0].position(), vec2(1.5, 0.5));
}

#[test]
fn a_walking_unit_is_interpolated_evenly_between_ticks() {
    let mut world = row(&[16; 99]);
    order(&mut world, [98, 0]).unwrap();
    (0..7).for_each(|_| world.tick());
    let mut drawn = Vec::new();
    for _ in 0..180 {
        world.tick();
        drawn.extend([0.0, 0.25, 0.5, 0.75].map(|blend| world.units()[0].blended(blend).x));
    }
    for pair in drawn.windows(2) {
        // Four cells a second, drawn 240 times a second.
        assert!(((pair[1] - pair[0]) * 60.0 - 1.0).abs() < 0.002, "{pair:?}");
    }
}
