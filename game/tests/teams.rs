//! Stable ids, removal, a game's own kinds, owners, and each team's sight.

use std::collections::BTreeSet;

use fogline::nav::{Corners, Costs};
use fogline::sim::{Activity, Command, Kind, Order, Random, Refused, Unit, World};
use fogline_map::glam::{Vec2, vec2};
use fogline_map::{Cell, Lattice, Visibility};

use crate::drill::{SPEED, ground};

const SCOUT: Kind = Kind::new("scout").with_speed(3.0).with_sight(6);

fn field() -> World {
    World::new(Costs::new(ground(50, 30, &[[24, 0, 24, 12], [24, 17, 24, 29]]), Corners::Keep), SPEED).with_teams(2)
}

#[test]
fn a_kind_has_its_own_speed_and_sight_and_a_team_its_own_knowledge() {
    let mut world = field();
    let scout = world.add_for(0, SCOUT, vec2(5.5, 5.5), Vec2::X).unwrap();
    let guard = world.add_for(1, Kind::Pikeman, vec2(10.5, 5.5), Vec2::X).unwrap();
    let seen = |world: &World| [0, 1].map(|team| world.seen_by(team).map(Unit::id).collect::<Vec<_>>());
    assert_eq!(seen(&world), [vec![scout, guard], vec![guard]]);
    world.apply(&Command::Block(Cell::new(2, 5))).unwrap();
    assert_eq!([0, 1].map(|team| world.ground().edits_known_to(team).count()), [1, 0]);

    let go = |ids| Command::Move(ids, Order::to([5, 28]));
    assert_eq!(world.apply_for(0, &go(Some(vec![guard]))), Err(Refused::NoUnits));
    world.apply_for(0, &go(None)).unwrap();
    (0..60).for_each(|_| world.tick());
    assert!(world.unit(scout).unwrap().position().distance(vec2(5.5, 5.5 + 3.0 * SPEED)) < 0.01);
    assert_eq!((world.unit(guard).unwrap().activity(), seen(&world)), (Activity::Idle, [vec![scout], vec![guard]]));
}

#[test]
fn a_refusal_says_why() {
    let mut world = field();
    let ogre = Kind::new("ogre").with_radius(2.5);
    let mut add = |team, kind, x, y| world.add_for(team, kind, vec2(x, y), Vec2::X).unwrap_err();
    let found = [add(2, SCOUT, 1.0, 1.0), add(0, SCOUT, -1.0, 1.0), add(0, SCOUT, 24.5, 1.0)];
    assert_eq!(found, [Refused::NoSuchTeam, Refused::OffMap, Refused::Blocked]);
    world.add(ogre, vec2(9.0, 9.0), Vec2::X).unwrap();
    assert_eq!(world.apply(&Command::Queue(None, Order::to([40, 15]))), Err(Refused::NoRoute));
    let mut world = World::new(Costs::new(ground(1, 1, &[]), Corners::Keep), SPEED);
    assert_eq!(world.apply(&Command::Block(Cell::new(0, 0))), Err(Refused::LastOpenCell));
    assert_eq!(
        world.add(ogre, Vec2::splat(0.5), Vec2::X).unwrap_err().to_string(),
        "the unit is too wide for that place"
    );
}

#[test]
fn ids_orders_and_sight_stay_true_while_units_come_and_go() {
    for seed in 0..6 {
        let (mut world, mut random, mut living, mut next_id) = (field(), Random::new(seed), BTreeSet::new(), 0);
        for tick in 0..600 {
            if tick < 60 || random.below(12) == 0 {
                let (kind, place) = (*random.pick(&[Kind::Rider, SCOUT]), vec2(12.0, 15.0) + random.offset(10.0));
                assert_eq!(world.add_for(random.below(2) as u8, kind, place, Vec2::X), Ok(next_id));
                living.insert(next_id);
                next_id += 1;
            }
            let some: Vec<usize> = (0..next_id).filter(|_| random.below(3) == 0).collect();
            let order = Order::to([random.below(50) as i32, random.below(30) as i32]);
            match random.below(40) {
                0 => _ = world.apply(&Command::Move(Some(some), order)),
                1 => _ = world.apply(&Command::Queue(Some(some), order)),
                2..=5 => {
                    let id = random.below(next_id as u32) as usize;
                    assert_eq!(world.remove(id).map(|unit| unit.id()), living.take(&id));
                }
                _ => {}
            }
            world.tick();
            assert!(world.units().iter().map(Unit::id).eq(living.iter().copied()));
            assert!(world.orders().iter().flat_map(|(ids, _)| ids).all(|id| living.contains(id)));
            for (formation, member) in
                world.formations().iter().flat_map(|own| own.members().map(move |member| (own, member)))
            {
                assert_eq!(world.unit(member.unit()).unwrap().order(), Some(formation.order()));
            }
        }
        for team in 0..2 {
            let own = world.units().iter().filter(|unit| unit.team() == team);
            let sight: BTreeSet<Cell> =
                own.flat_map(|unit| Lattice::Square.disc(unit.cell(), unit.kind().sight())).collect();
            let is_right =
                |cell| (world.vision_of(team).unwrap().get(cell) == Visibility::Visible) == sight.contains(&cell);
            assert!(Cell::all(world.costs().size()).all(is_right), "{seed}");
        }
        // The survivors still arrive.
        world.apply(&Command::Move(None, Order::to([38, 15]))).unwrap();
        (0..100).for_each(|_| world.tick());
        assert!(!world.retain(|unit| unit.id() % 4 != 0).is_empty());
        (0..2400).for_each(|_| world.tick());
        assert!(world.units().iter().all(|unit| unit.position().distance(vec2(38.5, 15.5)) < 9.0), "{seed}");
    }
}
