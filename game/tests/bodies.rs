//! Bodies of any radius, and routes that fit them.

use fogline::nav::{Corners, Costs, Footprint, Router};
use fogline::sim::{Activity, Body, Command, Crowd, Kind, Order, Random, World};
use fogline_map::glam::{Vec2, vec2};
use fogline_map::{Cell, files};
use support::folder::Folder;

use crate::drill::{SPEED, ground};
use crate::random_weights;

#[test]
fn a_footprints_routes_are_clear_for_its_body() {
    let (mut random, mut steps) = (Random::new(1), 0);
    for _ in 0..400 {
        let (costs, radius) = (Costs::new(random_weights(&mut random), Corners::Cut), random.between(0.3, 1.7));
        let footprint = Footprint::of(radius);
        let mut router = Router::new(footprint.costs(&costs));
        let Some(start) = footprint.nearest_open(router.costs(), random.cell(costs.size()).centre()) else { continue };
        let route = router.route_towards(start, random.cell(costs.size())).unwrap();
        for &[from, to] in route.cells.array_windows() {
            assert!(
                costs.is_clear(footprint.place(from), footprint.place(to), radius)
                    && footprint.cell(footprint.place(to)) == to
            );
            steps += 1;
        }
    }
    assert!(steps > 500, "{steps}");
}

/// A wall with gates one, two and four cells wide, from the top.
fn gates() -> World {
    World::new(
        Costs::new(
            ground(40, 40, &[[20, 0, 20, 4], [20, 6, 20, 15], [20, 18, 20, 29], [20, 34, 20, 39]]),
            Corners::Cut,
        ),
        SPEED,
    )
}

/// Runs until all are idle, and gives the y at which the first unit crossed the wall.
fn crossing(world: &mut World) -> Option<f32> {
    let mut crossed = None;
    for _ in 0..6000 {
        world.tick();
        for unit in world.units().iter().filter(|unit| unit.kind().radius() > 0.3) {
            assert!(world.costs().fits(unit.position(), unit.kind().radius() - 0.05), "{unit:?}");
        }
        crossed = crossed.or(Some(world.units()[0].position()).filter(|at| at.x > 20.5).map(|at| at.y));
        if world.units().iter().all(|unit| unit.activity() == Activity::Idle) {
            return crossed;
        }
    }
    panic!("they never arrive: {:?}", world.units().iter().find(|unit| unit.activity() != Activity::Idle));
}

#[test]
fn each_unit_takes_the_nearest_gate_that_it_fits_and_another_if_that_is_narrowed() {
    for (radius, is_narrowed, gate) in [
        (0.1, false, 5.5),
        (0.5, false, 5.5),
        (0.6, false, 17.0),
        (1.0, false, 17.0),
        (1.0, true, 31.5),
        (1.9, false, 32.0),
    ] {
        let mut world = gates();
        world.add(Kind::new("own").with_radius(radius), vec2(5.5, 5.5), Vec2::X).unwrap();
        // In a corner, which a wide body can only cover.
        world.apply(&Command::Move(None, Order::to([39, 0]))).unwrap();
        if is_narrowed {
            (0..30).for_each(|_| world.tick());
            world.apply(&Command::Block(Cell::new(20, 16))).unwrap();
        }
        assert!((crossing(&mut world).unwrap() - gate).abs() < 0.6, "{radius}");
        assert!(world.units()[0].position().distance(vec2(39.5, 0.5)) <= 1.5 * radius, "{radius}");
    }
}

#[test]
fn an_army_of_all_sizes_arrives_and_stands_apart() {
    for seed in 0..5 {
        let (mut world, mut random) = (gates(), Random::new(seed));
        for index in 0..24 {
            let kind = Kind::new("own").with_radius(*random.pick(&[0.15, 0.3, 0.3, 0.45, 0.8, 1.3]));
            world.add(kind, vec2(3.0 + 3.0 * (index % 4) as f32, 10.0 + 3.0 * (index / 4) as f32), Vec2::X).unwrap();
        }
        world.apply(&Command::Move(None, Order::to([31, 20]))).unwrap();
        crossing(&mut world);
        (0..300).for_each(|_| world.tick());
        for (index, unit) in world.units().iter().enumerate() {
            assert!(unit.position().distance(vec2(31.5, 20.5)) < 9.5, "{seed}: {unit:?}");
            for other in &world.units()[..index] {
                let room = unit.kind().radius() + other.kind().radius();
                assert!(
                    unit.position().distance(other.position()) > (0.6 * room).max(room - 0.25),
                    "{seed}: {unit:?} {other:?}"
                );
            }
        }
    }
}

#[test]
fn a_crowd_of_any_sizes_that_presses_on_one_point_keeps_its_distances_and_is_saved_whole() {
    let (costs, mut random) = (Costs::new(ground(40, 40, &[[16, 16, 16, 24]]), Corners::Keep), Random::new(2));
    let places = (0..36)
        .map(|index| vec2(3.5 + 6.5 * (index % 6) as f32, 3.5 + 6.5 * (index / 6) as f32))
        .filter(|&at| costs.fits(at, 3.0));
    let mut bodies: Vec<Body> =
        places.map(|at| Body::at(at).with_radius(*random.pick(&[0.1, 0.2, 0.3, 0.7, 1.5, 3.0]))).collect();
    let press = |bodies: &mut Vec<Body>| {
        let mut crowd = Crowd::default();
        for _ in 0..400 {
            bodies.iter_mut().for_each(|body| (body.wish, body.pace) = (vec2(18.0, 20.0) - body.position, 0.06));
            crowd.step(&costs, bodies);
            for (index, body) in bodies.iter().enumerate() {
                assert!(costs.fits(body.position, body.radius - 0.05) && body.moved.length() < 0.1, "{body:?}");
                for other in &bodies[..index] {
                    let room = body.radius + other.radius;
                    assert!(
                        body.position.distance(other.position) > (0.55 * room).max(room - 0.27),
                        "{body:?} {other:?}"
                    );
                }
            }
        }
    };
    press(&mut bodies);
    assert!(bodies.iter().all(|body| body.position.distance(vec2(18.0, 20.0)) < 15.0));

    let folder = Folder::new();
    files::write_json(folder.path("crowd.json"), &(&bodies, &random)).unwrap();
    let (mut loaded, mut again): (Vec<Body>, Random) =
        files::read_json(folder.path("crowd.json"), "version", 1).unwrap();
    press(&mut bodies);
    press(&mut loaded);
    assert_eq!((loaded, again.bits()), (bodies, random.bits()));
}
