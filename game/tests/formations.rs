//! Marching in formation: forming up, rank and file, wheeling, gates, pace and orders.

use fogline::sim::{Activity, Command, Kind, Order, Random, Ranks, SPACING, Shape};
use fogline_map::Cell;
use fogline_map::glam::{Vec2, vec2};

use crate::drill::{Drill, SPEED, ground, middle, nearest_pair};

fn is_in_ranks(drill: &Drill) -> bool {
    drill.world.units().iter().all(|unit| unit.activity() == Activity::Marching)
        && nearest_pair(&drill.all_places()) > 1.1
}

fn assert_stands(drill: &Drill, ranks: &Ranks, centre: Vec2, facing: Vec2) {
    for place in ranks.placed(centre, facing) {
        let holder = drill.world.units().iter().find(|unit| unit.position().distance(place) < 0.06);
        assert!(holder.is_some_and(|unit| unit.facing().dot(facing) > 0.999), "nobody stands at {place}");
    }
}

#[test]
fn each_shape_has_a_slot_for_everyone_around_its_centre() {
    for (shape, _) in Shape::ALL {
        for (count, files) in
            (1..80).flat_map(|count| [None, Some(0), Some(5), Some(u32::MAX)].map(|files| (count, files)))
        {
            let ranks = Ranks::new(shape, count, files);
            let places: Vec<_> = ranks.placed(Vec2::ZERO, Vec2::X).collect();
            assert_eq!(places.len(), count);
            assert!(nearest_pair(&places) > SPACING - 1e-4, "{shape:?} of {count}");
            assert!(
                places.iter().all(|place| place.abs().cmple(ranks.half_size() + 1e-4).all()),
                "{shape:?} of {count}"
            );
        }
    }
    let files = Shape::ALL.map(|(shape, _)| Ranks::new(shape, 36, None).files());
    assert_eq!(files, [6, 18, 2, 8, 12]);
}

#[test]
fn a_crowd_forms_up_marches_in_each_shape_and_stands_as_it_was_told() {
    for (seed, (shape, _)) in (0..).zip(Shape::ALL) {
        let mut drill = Drill::new(ground(110, 50, &[]), seed);
        let ids = drill.scatter([25, 25], 28, Kind::Rider);
        drill.send(&ids, Order::to([90, 25]).shaped(shape).facing(Vec2::NEG_Y));
        drill.run(600);
        let start = drill.all_places();
        drill.run(100);
        let moved = middle(&drill.all_places()) - middle(&start);
        assert!(is_in_ranks(&drill) && moved.x > 0.9 * SPEED * 100.0 / 60.0, "{shape:?} moved by {moved}");
        assert!(drill.all_places().iter().zip(start).all(|(now, then)| now.distance(then + moved) < 0.05), "{shape:?}");
        drill.finish(20.0);
        drill.settle(6);
        assert_stands(&drill, &Ranks::new(shape, 28, None), vec2(90.5, 25.5), Vec2::NEG_Y);
    }
}

#[test]
fn units_answer_in_the_first_tick() {
    let mut drill = Drill::new(ground(90, 60, &[]), 1);
    let ids = drill.scatter([45, 30], 49, Kind::Pikeman);
    drill.send(&ids, Order::to([45, 30]));
    drill.finish(10.0);
    for to in [[80, 30], [10, 30], [45, 5], [70, 55]] {
        let before = drill.all_places();
        drill.send(&ids, Order::to(to));
        drill.tick();
        assert!(drill.all_places().iter().zip(&before).all(|(now, then)| now != then), "to {to:?}");
        drill.run(120);
    }
}

#[test]
fn paths_hardly_cross_in_forming_up_and_not_at_all_on_an_about_face() {
    let crossings = |from: &[Vec2], to: &[Vec2]| {
        let parts = |a: usize, b: usize| {
            (to[a] - from[a]).perp_dot(from[b] - from[a]) * (to[a] - from[a]).perp_dot(to[b] - from[a]) < 0.0
        };
        (0..from.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| parts(a, b) && parts(b, a)).count()
    };
    for (seed, count) in [(1, 25), (2, 49), (3, 196)] {
        let mut drill = Drill::new(ground(120, 60, &[]), seed);
        let ids = drill.scatter([25, 30], count, Kind::Rider);
        let about_middle = |drill: &Drill| {
            drill.all_places().iter().map(|place| place - middle(&drill.all_places())).collect::<Vec<_>>()
        };
        let scattered = about_middle(&drill);
        drill.send(&ids, Order::to([90, 30]));
        drill.finish(30.0);
        let formed = about_middle(&drill);
        assert!(crossings(&scattered, &formed) < count / 4, "{} of {count} cross", crossings(&scattered, &formed));
        drill.send(&ids, Order::to([25, 30]));
        drill.nearest = f32::INFINITY;
        drill.finish(30.0);
        assert!(
            about_middle(&drill).iter().zip(formed).all(|(now, then)| now.distance(then) < 0.3) && drill.nearest > 1.1
        );
    }
}

#[test]
fn a_block_wheels_round_a_wall_and_keeps_its_files() {
    let mut drill = Drill::new(ground(70, 44, &[[30, 0, 32, 24]]), 1);
    let ids = drill.scatter([12, 8], 25, Kind::Rider);
    drill.send(&ids, Order::to([52, 8]));
    drill.run(240);
    let holders = |drill: &Drill| drill.world.formations()[0].members().map(|member| member.unit()).collect::<Vec<_>>();
    let (before, mut facings) = (holders(&drill), Vec::new());
    while middle(&drill.all_places()).x < 43.0 {
        drill.tick();
        assert!(drill.world.units().iter().all(|unit| unit.activity() == Activity::Marching), "tick {}", drill.ticks);
        let [left, right] = [0, 4].map(|file| drill.world.units()[before[file]].position());
        assert!((left.distance(right) - 4.0 * SPACING).abs() < 0.5, "tick {}", drill.ticks);
        facings.push((left - right).perp().to_angle());
    }
    assert_eq!(holders(&drill), before);
    assert!(
        facings[0] > 0.7 && facings[facings.len() - 1] < -0.7,
        "it turned from {} to {:?}",
        facings[0],
        facings.last()
    );
    assert!(facings.array_windows().all(|[before, after]| (before - after).abs() < 0.03));
}

#[test]
fn a_block_narrows_for_a_gate_of_any_width_and_widens_after_it() {
    for gap in 1..=5 {
        let mut drill = Drill::new(ground(100, 40, &[[40, 0, 41, 19], [40, 20 + gap, 41, 39]]), gap as u64);
        let ids = drill.scatter([12, 20], 36, Kind::Rider);
        drill.send(&ids, Order::to([90, 20]));
        drill.run(300);
        let mut out_of_slot = 0;
        while middle(&drill.all_places()).x < 55.0 {
            drill.tick();
            out_of_slot += drill.world.units().iter().filter(|unit| unit.activity() != Activity::Marching).count();
            assert!(drill.world.formations()[0].members().all(|member| drill.world.costs().fits(member.place(), 0.3)));
            assert!(drill.ticks < 1800, "a gap of {gap} holds them up");
        }
        assert!(is_in_ranks(&drill) && out_of_slot < drill.ticks as usize, "a gap of {gap}: {out_of_slot}");
        assert!(drill.nearest > 0.5, "a gap of {gap}: {}", drill.nearest);
    }
}

#[test]
fn slots_in_a_wall_or_behind_it_move_to_the_near_side() {
    let mut drill = Drill::new(ground(60, 40, &[[40, 3, 40, 39]]), 1);
    let ids = drill.scatter([10, 25], 49, Kind::Rider);
    drill.send(&ids, Order::to([39, 25]));
    drill.finish(20.0);
    assert!(
        drill.all_places().iter().all(|place| (30.0..40.0).contains(&place.x))
            && nearest_pair(&drill.all_places()) > 0.75
    );
}

#[test]
fn the_pace_is_that_of_the_slowest_and_slackens_for_a_straggler() {
    let pace = |kinds: [Kind; 2], straggler: Option<Vec2>| {
        let mut drill = Drill::new(ground(140, 30, &[]), 1);
        let places: Vec<_> =
            Ranks::new(Shape::Block, 15, Some(4)).placed(vec2(30.0, 15.5), Vec2::X).chain(straggler).collect();
        let ids: Vec<_> = (0..)
            .zip(places)
            .map(|(index, place)| drill.world.add(kinds[index % 2], place, Vec2::X).unwrap())
            .collect();
        drill.send(&ids, Order::to([130, 15]));
        let covered = [60, 120, 720, 120].map(|ticks| {
            let before = drill.world.units()[0].position().x;
            drill.run(ticks);
            (drill.world.units()[0].position().x - before) * 60.0 / ticks as f32 / SPEED
        });
        assert!(is_in_ranks(&drill));
        [covered[1], covered[3]]
    };
    assert!(pace([Kind::Rider; 2], None).iter().all(|share| (0.9..=1.0).contains(share)));
    assert!(pace([Kind::Rider, Kind::Pikeman], None).iter().all(|share| (0.63..=0.7).contains(share)));
    let [waiting, later] = pace([Kind::Rider; 2], Some(vec2(18.0, 15.5)));
    assert!(waiting < 0.7 && later > 0.9, "{waiting}, then {later}");
}

#[test]
fn a_unit_that_cannot_see_its_slot_takes_the_farthest_breadcrumb_in_reach_and_rejoins() {
    let mut drill = Drill::new(ground(110, 40, &[[15, 23, 20, 23], [20, 23, 20, 34]]), 1);
    let mut ids = drill.scatter([14, 18], 15, Kind::Rider);
    ids.push(drill.world.add_unit(vec2(18.5, 25.5)).unwrap());
    drill.send(&ids, Order::to([100, 18]));
    let (mut waypoints, mut was) = (0, None);
    for _ in 0..1500 {
        let (from, cell) = (drill.world.units()[15].position(), drill.world.units()[15].cell());
        drill.tick();
        let [formation] = drill.world.formations() else { break };
        let waypoint = formation.members().find(|member| member.unit() == 15).and_then(|member| member.waypoint());
        if drill.world.units()[15].activity() == Activity::Detouring && waypoint.is_some() && waypoint != was {
            let crumbs = formation.field().breadcrumbs(cell).take(32).map(Cell::centre);
            assert_eq!(waypoint, crumbs.filter(|&crumb| drill.world.costs().is_clear(from, crumb, 0.3)).last());
            waypoints += 1;
        }
        was = waypoint;
        if is_in_ranks(&drill) {
            break;
        }
    }
    assert!(
        waypoints > 1 && is_in_ranks(&drill),
        "{waypoints} waypoints, and it is at {}",
        drill.world.units()[15].position()
    );
}

#[test]
fn queued_orders_follow_each_other_until_a_plain_one_or_a_stop() {
    let mut drill = Drill::new(ground(60, 60, &[]), 1);
    let ids = drill.scatter([10, 10], 9, Kind::Rider);
    let (stops, mut visited) = ([[50, 10], [50, 50], [10, 50]], Vec::new());
    let queue_all =
        |drill: &mut Drill| stops.map(|to| drill.world.apply(&Command::Queue(None, Order::to(to))).unwrap());
    queue_all(&mut drill);
    for _ in 0..2400 {
        drill.tick();
        visited.extend(
            stops.into_iter().find(|&stop| Cell::from(stop).centre().distance(middle(&drill.all_places())) < 1.5),
        );
    }
    visited.dedup();
    assert_eq!(visited, stops);

    queue_all(&mut drill);
    drill.run(60);
    drill.send(&ids[..4], Order::to([30, 50]));
    drill.world.apply(&Command::Stop(Some(ids[4..6].into()))).unwrap();
    let stopped = drill.places(&ids[4..6]);
    drill.finish(60.0);
    drill.assert_arrived(&ids[..4], [30, 50]);
    drill.assert_arrived(&ids[6..], [10, 50]);
    assert!(drill.places(&ids[4..6]).iter().zip(stopped).all(|(now, then)| now.distance(then) < 1.0));
}

#[test]
fn a_stack_of_units_spreads_out_and_comes_to_rest() {
    let mut drill = Drill::new(ground(20, 20, &[]), 1);
    (0..30).for_each(|_| _ = drill.world.add_unit(vec2(1.5, 9.5)));
    drill.settle(30);
    assert!(nearest_pair(&drill.all_places()) > 0.58);
}

#[test]
fn the_same_commands_give_the_same_states() {
    for seed in 0..6 {
        let [first, second] = [(); 2].map(|()| {
            let mut drill = super::chaos::start(Random::new(seed).bits());
            super::chaos::play(&mut drill);
            (drill.ticks, drill.world.digest())
        });
        assert_eq!(first, second);
    }
}
