//! A world that is saved and restored goes on exactly as one that never was.

use fogline::nav::{Corners, Costs};
use fogline::sim::{Command, Kind, Misfit, Order, Random, SavedWorld, Shape, Steering, Unreachable, World};
use fogline_map::{Cell, Grid};

use crate::chaos::random_ground;
use crate::random_lattice;

const OGRE: Kind = Kind::new("ogre").with_speed(0.6).with_radius(0.8);
const KINDS: [Kind; 3] = [Kind::Rider, Kind::Pikeman, OGRE];

fn through_bytes(world: &World) -> SavedWorld {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(&world.save()).unwrap()).unwrap()
}

/// Something that a game might do between two ticks.
fn meddle(world: &mut World, random: &mut Random) {
    let (size, count) = (world.costs().size(), world.units().len() as u32);
    let ids = |random: &mut Random| (0..1 + random.below(40)).map(|_| random.below(count + 5) as usize).collect();
    let order = Order::to(random.cell(size)).shaped(random.pick(&Shape::ALL).0);
    let command = match random.below(90) {
        0..3 => Command::Move(Some(ids(random)), order),
        3 => Command::Queue(Some(ids(random)), order),
        4 => Command::Stop(Some(ids(random))),
        5 | 6 => Command::Block(order.to),
        7 | 8 => Command::Unblock(order.to),
        9 => {
            world.remove(random.below(count) as usize);
            return;
        }
        10 if count > 0 => return world.steer(random.below(count) as usize, Steering::Towards(order.to.centre())),
        // More than a tick's budget.
        11 if random.below(4) == 0 => {
            return (0..150)
                .for_each(|_| _ = world.apply(&Command::Move(Some(ids(random)), Order::to(random.cell(size)))));
        }
        _ => return,
    };
    _ = world.apply(&command);
}

#[test]
fn a_restored_world_has_the_same_hash_at_every_later_tick() {
    let mut deferred = 0;
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let mut costs = Costs::new(random_ground(random), Corners::cut_if(seed % 8 == 7));
        if seed % 5 == 4 {
            costs = costs.on(random_lattice(random));
        }
        let answer = *random.pick(&[Unreachable::Refuse, Unreachable::Approach]);
        let mut whole = World::new(costs.clone(), 6.0).with_teams(2).when_unreachable(answer);
        for _ in 0..60 {
            let (at, kind) =
                (costs.lattice().ground_centre(random.cell(costs.size())), KINDS[random.below(21) as usize / 10]);
            _ = whole.add_for(random.below(2) as u8, kind, at, random.offset(1.0));
        }
        let mut resumed = World::restore(costs.clone(), &KINDS, through_bytes(&whole)).unwrap();
        for tick in 0..500 {
            meddle(&mut resumed, &mut random.clone());
            meddle(&mut whole, random);
            if random.below(25) == 0 {
                resumed = World::restore(costs.clone(), &KINDS, through_bytes(&resumed)).unwrap();
            }
            whole.tick();
            resumed.tick();
            assert_eq!(
                (resumed.digest(), resumed.cells_searched()),
                (whole.digest(), whole.cells_searched()),
                "seed {seed}, tick {tick}"
            );
            assert!(
                whole.units().iter().all(|unit| whole.costs().is_open(unit.cell()) || unit.kind() == OGRE),
                "seed {seed}, tick {tick}"
            );
        }
        deferred += whole.order_counts().deferred;
    }
    assert!(deferred > 100, "{deferred}");
}

#[test]
fn a_world_is_not_restored_on_other_terrain_or_without_its_kinds() {
    let level = |weight| Costs::new(Grid::filled([9, 9].into(), weight), Corners::Keep);
    let mut world = World::new(level(1), 5.0);
    world.add(OGRE, Cell::new(4, 4).centre(), [1.0, 0.0].into()).unwrap();
    assert_eq!(World::restore(level(2), &KINDS, world.save()).err(), Some(Misfit::OtherMap));
    assert_eq!(World::restore(level(1), &KINDS[..2], world.save()).err(), Some(Misfit::UnknownKind("ogre".into())));
}
