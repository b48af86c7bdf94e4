//! Orders to scattered units, orders that a closing gate interrupts, and the speed limit of a crowd.

use fogline::nav::{BLOCKED, Corners, Costs};
use fogline::sim::{Activity, Body, Command, Crowd, Kind, Order, Random, Ranks, Shape, Unit, World};
use fogline_map::glam::{Vec2, uvec2, vec2};
use fogline_map::{Cell, Grid};

use crate::drill::{Drill, SPEED, ground, nearest_pair};

/// Scatters groups of riders, each given by its place and size, and returns their ids.
fn muster(drill: &mut Drill, groups: &[([i32; 2], usize)]) -> Vec<Vec<usize>> {
    groups.iter().map(|&(around, count)| drill.scatter(around, count, Kind::Rider)).collect()
}

#[test]
fn scattered_groups_set_off_at_once_and_stand_as_one_at_the_end() {
    let target = Cell::new(108, 30);
    let wall = [[100, 0, 100, 57]];
    for (walls, groups) in [
        (&[][..], &[([3, 30], 3), ([100, 30], 1)][..]),
        (&[], &[([3, 30], 1), ([96, 30], 16)]),
        (&[], &[([10, 10], 20), ([70, 52], 9), ([135, 30], 12), ([108, 5], 1)]),
        (&wall, &[([97, 20], 6), ([103, 20], 3)]),
    ] {
        let mut drill = Drill::new(ground(140, 60, walls), 1);
        let groups = muster(&mut drill, groups);
        let all = groups.concat();
        let mut way = |id: usize| drill.world.route(drill.world.units()[id].cell(), target).unwrap().cost as f32 / 10.0;
        let mut due: Vec<(f32, &Vec<usize>)> =
            groups.iter().map(|ids| (1.5 + 1.2 * way(ids[0]) / SPEED, ids)).collect();
        due.sort_by(|a, b| a.0.total_cmp(&b.0));
        drill.send(&all, Order::to(target).facing(Vec2::X));
        assert_eq!((drill.world.formations().len(), drill.world.orders().len()), (groups.len(), 1));

        let ranks = Ranks::new(Shape::Block, all.len(), None);
        for (seconds, ids) in due {
            drill.run(((60.0 * seconds) as u32).saturating_sub(drill.ticks));
            let farthest = drill.places(ids).iter().map(|at| at.distance(target.centre())).fold(0.0, f32::max);
            assert!(
                farthest < ranks.half_size().length() + 2.0,
                "{groups:?}: {ids:?} are {farthest} cells away at {seconds} s"
            );
        }
        drill.finish(20.0);
        drill.run(240);
        let places = drill.places(&all);
        let filled =
            ranks.placed(target.centre(), Vec2::X).filter(|slot| places.iter().any(|at| at.distance(*slot) < 0.3));
        assert_eq!(filled.count(), all.len(), "{groups:?}");
    }
}

#[test]
fn units_strewn_at_random_all_arrive_in_few_companies_while_obstacles_fall() {
    for seed in 1..=4 {
        let mut drill = Drill::new(ground(150, 150, &[[40, 20, 42, 110], [90, 60, 140, 61]]), seed);
        let mut random = Random::new(seed);
        let mut cell = move || Cell::new(random.below(150) as i32, random.below(150) as i32);
        let ids: Vec<usize> = (0..30 * seed).filter_map(|_| drill.world.add_unit(cell().centre()).ok()).collect();
        drill.send(&ids, Order::to([70, 80]));
        // Planning them all may take a few ticks.
        drill.run(10);
        assert!((5..=40).contains(&drill.world.formations().len()), "seed {seed}: {}", drill.world.formations().len());
        for _ in 0..10 {
            drill.run(60);
            drill.world.apply(&Command::Block(cell())).unwrap();
        }
        drill.finish(70.0);
        let places = drill.places(&ids);
        assert!(
            places.iter().all(|at| at.distance(vec2(70.5, 80.5)) < 11.0) && nearest_pair(&places) > 0.5,
            "seed {seed}"
        );
    }
}

#[test]
fn an_order_that_is_cut_off_waits_with_those_behind_it_until_the_way_opens() {
    let gate = Cell::new(12, 4);
    for (count, shut_for) in [(1, 1), (1, 400), (6, 1), (6, 400)] {
        let world = || World::new(Costs::new(ground(30, 9, &[[12, 0, 12, 3], [12, 5, 12, 8]]), Corners::Keep), SPEED);
        let mut drill = Drill::of(world(), 1);
        let ids = drill.scatter([3, 4], count, Kind::Rider);
        drill.send(&ids, Order::to([25, 4]));
        drill.world.apply(&Command::Queue(None, Order::to([5, 4]))).unwrap();
        drill.run(20);
        drill.world.apply(&Command::Block(gate)).unwrap();
        drill.run(shut_for);
        assert!(shut_for == 1 || drill.world.units().iter().all(|unit| unit.activity() == Activity::Idle));

        // As a save keeps it.
        let mut resumed = Drill::of(world(), 1);
        resumed.world.apply(&Command::Block(gate)).unwrap();
        drill.all_places().into_iter().for_each(|at| _ = resumed.world.add_unit(at).unwrap());
        drill.world.orders().into_iter().for_each(|(ids, order)| resumed.world.restore_order(&ids, order));
        for mut drill in [drill, resumed] {
            drill.run(1);
            drill.world.apply(&Command::Unblock(gate)).unwrap();
            let mut farthest = 0.0f32;
            for _ in 0..1800 {
                drill.tick();
                farthest = farthest.max(drill.all_places().iter().map(|at| at.x).fold(f32::MAX, f32::min));
            }
            assert!(
                farthest > 21.0 && drill.all_places().iter().all(|at| at.x < 9.0),
                "{count} units, shut for {shut_for}"
            );
        }
    }
}

#[test]
fn a_stop_ends_an_order_that_is_waiting() {
    let mut world = World::new(Costs::new(ground(20, 1, &[]), Corners::Keep), SPEED);
    world.add_unit(vec2(0.5, 0.5)).unwrap();
    let gate = Cell::new(9, 0);
    for command in
        [Command::Move(None, Order::to([19, 0])), Command::Block(gate), Command::Stop(None), Command::Unblock(gate)]
    {
        world.apply(&command).unwrap();
        (0..20).for_each(|_| world.tick());
    }
    assert!(world.order_counts().waiting_ticks > 0 && world.orders().is_empty());
}

#[test]
fn no_wish_takes_a_body_past_its_pace_or_into_a_wall() {
    let costs = Costs::new(ground(12, 12, &[[5, 2, 5, 9], [8, 5, 11, 5]]), Corners::Keep);
    let mut random = Random::new(3);
    let mut crowd = Crowd::default();
    let mut bodies = [1.5, 3.5, 6.5, 9.5].map(|x| Body::at(vec2(x, 3.5)));
    let mut ways = [Vec2::X; 4];
    for step in 0..4000 {
        let paces = ways.each_mut().map(|way| {
            *way = if step % 40 == 39 { random.offset(1.0) } else { *way };
            *random.pick(&[0.05, 0.15, 3.0])
        });
        for ((body, way), pace) in bodies.iter_mut().zip(ways).zip(paces) {
            (body.wish, body.pace) = (way * *random.pick(&[0.1, 0.4, 9.0, f32::NAN]), pace);
        }
        crowd.step(&costs, &mut bodies);
        for (body, pace) in bodies.iter().zip(paces) {
            let is_in_pace = body.moved.length() <= 1.1 * pace.min(Crowd::LONGEST_STEP);
            assert!(is_in_pace && costs.fits(body.position, Unit::RADIUS - 0.02), "step {step}: {body:?}");
        }
    }
}

#[test]
fn a_body_of_any_size_fits_just_where_it_touches_no_wall() {
    let mut random = Random::new(5);
    let mut pushed = 0;
    for _ in 0..60 {
        let weights = Grid::from_fn(uvec2(16, 16), |_| if random.below(25) == 0 { BLOCKED } else { 1 });
        let costs = Costs::new(weights, Corners::Keep);
        let walls: Vec<Cell> =
            Cell::block(Cell::new(-1, -1), Cell::new(16, 16)).filter(|&cell| !costs.is_open(cell)).collect();
        let room = |at: Vec2| {
            walls
                .iter()
                .map(|wall| at.clamp(wall.centre() - 0.5, wall.centre() + 0.5).distance(at))
                .fold(f32::MAX, f32::min)
        };
        for _ in 0..60 {
            let radius = random.between(0.1, 2.2);
            let [from, to] = [(); 2].map(|()| 8.0 + random.offset(7.9));
            let along = (0..=400).map(|step| room(from.lerp(to, step as f32 / 400.0))).fold(f32::MAX, f32::min);
            for (found, room) in [(costs.fits(from, radius), room(from)), (costs.is_clear(from, to, radius), along)] {
                assert!(
                    found == (room > radius) || (room - radius).abs() < 0.04,
                    "{from} to {to}, radius {radius}, room {room}"
                );
            }
            if radius < 1.4 && room(from) > 0.0 && !costs.fits(from, radius) {
                pushed += 1;
                assert!(room(costs.pushed_clear(from, radius)) > radius - 0.02, "{from}, radius {radius}");
            }
        }
    }
    assert!(pushed > 100);
}
