//! Movement bugs that are common in strategy games. [`Drill`] checks walls and speeds in every tick.

use fogline::nav::{BLOCKED, Corners, Costs};
use fogline::sim::{Activity, Command, Kind, Order, Random, Ranks, Refused, SIGHT, Shape, World};
use fogline_map::glam::{Vec2, vec2};
use fogline_map::{Cell, Visibility};

use crate::drill::{Drill, SPEED, ground, nearest_pair};

fn block(drill: &mut Drill, first: [i32; 2], last: [i32; 2]) {
    Cell::block(first.into(), last.into()).for_each(|cell| drill.world.apply(&Command::Block(cell)).unwrap());
}

#[test]
fn units_that_friends_block_keep_their_order_and_queue_at_the_near_bridge() {
    // The far bridge is wide, and only a little farther for those on the south side of the crowd.
    let mut drill = Drill::new(ground(60, 50, &[[28, 0, 32, 14], [28, 16, 32, 23], [28, 32, 32, 49]]), 1);
    let ids = drill.scatter([18, 17], 80, Kind::Rider);
    let idlers: Vec<_> = (28..33).map(|x| drill.world.add_unit(Cell::new(x, 15).centre()).unwrap()).collect();
    drill.send(&ids, Order::to([46, 15]));
    while !drill.world.formations().is_empty() {
        drill.tick();
        for unit in ids.iter().map(|&id| &drill.world.units()[id]) {
            assert!(unit.order().is_some() || unit.position().x > 33.0, "an order was dropped at {}", unit.position());
            assert!(!(28..33).contains(&unit.cell().x) || unit.cell().y == 15, "a unit took the far bridge");
        }
        assert!(drill.ticks < 60 * 70);
    }
    drill.assert_arrived(&ids, [46, 15]);
    drill.settle(12);
    assert!(drill.places(&idlers).iter().all(|place| place.x < 37.0), "those in the way were carried off");
}

#[test]
fn a_crowd_pushes_nobody_through_a_wall() {
    // Thin walls, which meet only at their corners.
    let walls: Vec<_> = (0..20).map(|y| [20 + y, y, 20 + y, y]).collect();
    let mut drill = Drill::new(ground(50, 20, &walls), 2);
    let by_the_wall = drill.scatter([28, 10], 12, Kind::Pikeman);
    let crowd = drill.scatter([10, 10], 120, Kind::Rider);
    crowd.iter().for_each(|&id| drill.send(&[id], Order::to([29, 10])));
    drill.finish(90.0);
    drill.settle(40);
    assert!(
        by_the_wall.iter().chain(&crowd).map(|&id| drill.world.units()[id].cell()).all(|cell| cell.x < 20 + cell.y)
    );
    assert!(drill.nearest > 0.35 && nearest_pair(&drill.all_places()) > 0.58, "{}", drill.nearest);
}

#[test]
fn nobody_snags_on_a_corner() {
    // A staircase one cell wide, and a comb.
    let mut walls: Vec<_> =
        (0..10).flat_map(|step| [[12 + step, 0, 12 + step, 4 + step], [12 + step, 7 + step, 12 + step, 29]]).collect();
    walls.extend((0..4).map(|tooth| {
        if tooth % 2 == 0 { [26 + 2 * tooth, 0, 26 + 2 * tooth, 19] } else { [26 + 2 * tooth, 12, 26 + 2 * tooth, 29] }
    }));
    for (seed, count) in [(1, 1), (2, 2), (3, 9), (4, 30)] {
        let mut drill = Drill::new(ground(50, 30, &walls), seed);
        let ids = drill.scatter([5, 8], count, Kind::Rider);
        let walk = drill.world.route(Cell::new(5, 8), Cell::new(43, 12)).unwrap().cost as f32 / 10.0 / SPEED;
        drill.send(&ids, Order::to([43, 12]));
        drill.finish(1.3 * walk + 0.5 * count as f32);
        drill.assert_arrived(&ids, [43, 12]);
    }
}

#[test]
fn idle_units_make_way_and_go_back() {
    for count in [1, 16] {
        // A block in the open, and a plug in a passage.
        let mut drill = Drill::new(ground(70, 21, &[[40, 0, 50, 9], [40, 11, 50, 20]]), 1);
        let plug = (42..48).map(|x| Cell::new(x, 10).centre());
        let posts: Vec<_> = Ranks::new(Shape::Block, 25, None).placed(vec2(25.5, 10.5), Vec2::X).chain(plug).collect();
        let idlers: Vec<_> = posts.iter().map(|&post| drill.world.add_unit(post).unwrap()).collect();
        let ids = drill.scatter([6, 10], count, Kind::Rider);
        drill.send(&ids, Order::to([62, 10]));
        drill.finish(20.0 + count as f32 / 2.0);
        drill.assert_arrived(&ids, [62, 10]);
        drill.settle(12);
        let strays: Vec<_> =
            drill.places(&idlers).into_iter().zip(posts).filter(|(now, post)| now.distance(*post) > 0.06).collect();
        assert!(strays.is_empty(), "after {count} came by: {strays:?}");
    }
}

#[test]
fn a_unit_under_a_new_obstacle_is_on_the_nearest_open_ground_at_once() {
    let mut drill = Drill::new(ground(60, 20, &[[0, 0, 59, 5]]), 1);
    let idler = drill.world.add_unit(vec2(50.7, 6.4)).unwrap();
    block(&mut drill, [50, 6], [50, 6]);
    assert_eq!(drill.places(&[idler]), [vec2(51.5, 6.5)]);

    let ids = drill.scatter([8, 12], 16, Kind::Rider);
    drill.send(&ids, Order::to([40, 12]));
    for &id in &ids[..8] {
        drill.run(25);
        let (from, cell) = (drill.world.units()[id].position(), drill.world.units()[id].cell());
        block(&mut drill, [cell.x, cell.y], [cell.x, cell.y]);
        assert!(drill.all_places().iter().all(|&place| drill.world.costs().fits(place, 0.3)));
        assert!(drill.world.units()[id].position().distance(from) < 1.5);
    }
    drill.finish(25.0);
    drill.assert_arrived(&ids, [40, 12]);
}

#[test]
fn groups_that_meet_head_on_pass_in_the_open_and_in_any_corridor() {
    for (width, count) in [(29, 30), (5, 60), (3, 30), (2, 30), (1, 1), (1, 30), (1, 60)] {
        let top = 15 - width / 2;
        let mut drill = Drill::new(ground(70, 31, &[[25, 0, 45, top - 1], [25, top + width, 45, 30]]), width as u64);
        let (west, east) = (drill.scatter([11, 15], count, Kind::Rider), drill.scatter([59, 15], count, Kind::Rider));
        drill.send(&west, Order::to([59, 15]));
        drill.send(&east, Order::to([11, 15]));
        drill.finish(16.0 + 0.4 * count as f32 / width as f32);
        drill.assert_arrived(&west, [59, 15]);
        drill.assert_arrived(&east, [11, 15]);
        assert!(drill.nearest > 0.35, "{count} in {width}: {}", drill.nearest);
    }
}

#[test]
fn two_blocks_of_500_swap_sides_within_four_times_the_free_walk() {
    for (seed, files) in [(1, None), (2, Some(31))] {
        let mut drill = Drill::new(ground(130, 60, &[]), seed);
        let (west, east) = (drill.scatter([30, 30], 500, Kind::Rider), drill.scatter([100, 30], 500, Kind::Rider));
        let mut back = Order::to([30, 30]);
        back.files = files;
        drill.send(&west, Order::to([100, 30]));
        drill.send(&east, back);
        drill.finish(4.0 * 70.0 / SPEED);
        for (ids, goal) in [(west, vec2(100.5, 30.5)), (east, vec2(30.5, 30.5))] {
            assert!(drill.places(&ids).iter().all(|place| (place - goal).abs().max_element() < 19.0));
        }
        assert!(drill.nearest > 0.35, "{}", drill.nearest);
    }
}

#[test]
fn an_order_into_a_sealed_or_blocked_place_ends_at_the_nearest_one_with_no_more_searching() {
    let keep = [[150, 90, 170, 90], [150, 110, 170, 110], [150, 90, 150, 110], [170, 90, 170, 110]];
    for (count, to) in [(1, [153, 100]), (20, [153, 100]), (20, [150, 100])] {
        let mut drill = Drill::new(ground(200, 200, &keep), 1);
        let ids = drill.scatter([120, 100], count, Kind::Rider);
        drill.send(&ids, Order::to(to));
        let searched = drill.world.cells_searched();
        drill.finish(15.0);
        drill.settle(6);
        drill.assert_arrived(&ids, [149, 100]);
        assert!(searched < 50 && drill.world.cells_searched() == searched, "{searched}");
    }
}

#[test]
fn a_gate_that_shuts_costs_no_search_of_the_map_and_those_on_each_side_stop_as_near_as_they_can() {
    let mut weights = ground(120, 80, &[[60, 0, 60, 39], [60, 41, 60, 79]]);
    weights[Cell::new(0, 0)] = 20;
    let mut drill = Drill::new(weights, 1);
    let ids = drill.scatter([50, 40], 30, Kind::Rider);
    drill.send(&ids, Order::to([80, 40]));
    drill.run(330);
    block(&mut drill, [60, 40], [60, 40]);
    let (through, shut_out): (Vec<_>, Vec<_>) =
        ids.iter().partition(|&&id| drill.world.units()[id].position().x > 60.0);
    assert!(through.len() > 3 && shut_out.len() > 3);
    drill.finish(20.0);
    drill.assert_arrived(&through, [80, 40]);
    drill.assert_arrived(&shut_out, [59, 40]);
    assert!(drill.world.cells_searched() < 1000, "{}", drill.world.cells_searched());
}

#[test]
fn a_gate_that_opens_on_the_way_is_taken() {
    let mut drill = Drill::new(ground(60, 30, &[[30, 0, 30, 29]]), 1);
    let ids = drill.scatter([6, 15], 12, Kind::Rider);
    drill.send(&ids, Order::to([50, 15]));
    drill.run(100);
    drill.world.apply(&Command::Unblock(Cell::new(30, 5))).unwrap();
    drill.finish(30.0);
    drill.assert_arrived(&ids, [50, 15]);
}

#[test]
fn in_war_a_group_with_no_route_refuses_and_keeps_its_order() {
    let mut drill = Drill::of(World::new(Costs::new(ground(60, 30, &[[40, 0, 40, 29]]), Corners::Keep), SPEED), 1);
    let (ids, beyond) = (drill.scatter([6, 15], 12, Kind::Rider), drill.scatter([55, 5], 3, Kind::Rider));
    drill.send(&ids, Order::to([30, 15]));
    let before = drill.world.digest();
    for command in [Command::Move, Command::Queue] {
        assert_eq!(drill.world.apply(&command(Some(ids.clone()), Order::to([50, 15]))), Err(Refused::NoRoute));
    }
    assert_eq!(drill.world.digest(), before);
    drill.world.apply(&Command::Move(None, Order::to([50, 25]))).unwrap();
    drill.finish(15.0);
    drill.assert_arrived(&ids, [30, 15]);
    drill.assert_arrived(&beyond, [50, 25]);
}

#[test]
fn fog_that_is_kept_up_step_by_step_equals_a_full_recount() {
    for seed in 0..30 {
        let random = &mut Random::new(seed);
        let lattice = super::random_lattice(random);
        let mut world = World::new(Costs::new(super::random_weights(random), Corners::Keep).on(lattice), 12.0);
        let (size, region) = (world.costs().size(), world.costs().largest_region());
        for _ in 0..3.min(region.len()) {
            let stack = lattice.ground_centre(*random.pick(&region));
            (0..5).for_each(|_| _ = world.add_unit(stack));
        }
        let mut shown = fogline_map::Grid::from_fn(size, |cell| world.vision().get(cell));
        for tick in 0..300 {
            let known = world.vision().change_count();
            if tick % 50 == 0 && !region.is_empty() {
                _ = world.apply(&Command::Move(None, Order::to(*random.pick(&region))));
                _ = world.apply(&Command::Block(random.pick(world.units()).cell()));
            }
            world.tick();
            world.vision().changes_since(known).for_each(|cell| shown[cell] = world.vision().get(cell));
            let lit: Vec<Cell> = world.units().iter().flat_map(|unit| lattice.disc(unit.cell(), SIGHT)).collect();
            for cell in Cell::all(size).filter(|_| tick % 10 == 0) {
                assert_eq!(shown[cell] == Visibility::Visible, lit.contains(&cell), "seed {seed}, tick {tick}: {cell}");
                assert_eq!(shown[cell], world.vision().get(cell));
            }
        }
    }
}

#[test]
fn a_change_under_the_fog_is_known_only_once_it_is_seen() {
    let mut drill = Drill::new(ground(40, 9, &[]), 1);
    let scout = [drill.world.add_unit(vec2(2.5, 4.5)).unwrap()];
    let (near, far) = (Cell::new(4, 3), Cell::new(30, 3));
    let known = |drill: &Drill| drill.world.ground().known_edits().collect::<Vec<_>>();
    block(&mut drill, [4, 3], [4, 3]);
    block(&mut drill, [30, 3], [30, 3]);
    assert_eq!((known(&drill), drill.world.ground().known_weight(far)), (vec![near], 10));
    drill.send(&scout, Order::to([30, 4]));
    while drill.world.units()[0].activity() != Activity::Idle {
        drill.tick();
        assert_eq!(known(&drill).contains(&far), drill.world.vision().get(far) == Visibility::Visible);
    }
    drill.world.apply(&Command::Unblock(near)).unwrap();
    assert_eq!((known(&drill), drill.world.ground().known_weight(near)), (vec![near, far], BLOCKED));
    drill.send(&scout, Order::to([2, 4]));
    drill.finish(10.0);
    assert_eq!(known(&drill), [far]);
}
