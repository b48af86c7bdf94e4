//! The rules of a battle, each in a small fight on level ground.

use fogline_engine::TICKS_PER_SECOND;
use fogline_engine::glam::{uvec2, vec2};

use super::*;
use crate::nav::BLOCKED;
use crate::sim::{Order, Ranks, Shape};

const FOREST: Lie = Lie { is_forest: true, blocks_sight: false, height: 0 };
const HILL: Lie = Lie { is_forest: false, blocks_sight: false, height: 1 };
const MOUNTAIN: Lie = Lie { is_forest: false, blocks_sight: true, height: 0 };

/// A field of 100×60 cells for two people.
#[derive(Clone)]
struct Field {
    lies: Grid<Lie>,
    muster: Muster,
}

impl Field {
    fn new(seed: u64) -> Self {
        let muster = Muster { seed, players: vec![Player::Human; 2], units: Vec::new(), villages: Vec::new() };
        Self { lies: Grid::filled(uvec2(100, 60), Lie::default()), muster }
    }

    fn with(mut self, lie: Lie, [left, top, right, bottom]: [i32; 4]) -> Self {
        Cell::block(Cell::new(left, top), Cell::new(right, bottom)).for_each(|cell| self.lies[cell] = lie);
        self
    }

    fn ranks(mut self, team: u8, arm: Arm, ranks: Ranks, at: [f32; 2], facing: Vec2) -> Self {
        self.muster.units.extend(ranks.placed(at.into(), facing).map(|at| Recruit { team, arm, at, facing }));
        self
    }

    /// A block, which faces east on team 0 and west on any other.
    fn block(self, team: u8, arm: Arm, count: usize, at: [f32; 2]) -> Self {
        self.ranks(team, arm, Ranks::new(Shape::Block, count, None), at, if team == 0 { Vec2::X } else { Vec2::NEG_X })
    }

    fn village(mut self, at: [i32; 2], owner: Option<u8>, is_home: bool) -> Self {
        self.muster.villages.push(Settlement { cell: at.into(), owner, is_home });
        self
    }

    fn start(self) -> Battle {
        let weights = Grid::from_fn(self.lies.size(), |cell| if self.lies[cell].blocks_sight { BLOCKED } else { 10 });
        Battle::new(weights, self.lies, self.muster)
    }
}

impl Battle {
    fn go(&mut self, team: u8, to: [i32; 2], fights: bool) {
        self.apply(team, &BattleCommand::Go { units: None, order: Order::to(to), fights, is_queued: false }).unwrap();
    }

    /// Runs for so many seconds, and gives what has happened.
    fn run(&mut self, seconds: u32) -> Vec<Happening> {
        let mut all = Vec::new();
        for _ in 0..seconds * TICKS_PER_SECOND {
            self.tick();
            all.extend(self.events.iter().map(|event| event.what));
        }
        all
    }

    fn health(&self, team: u8) -> i32 {
        self.known_to(Some(team)).own().map(|unit| unit.health).sum()
    }

    fn seen_by(&self, team: u8) -> usize {
        self.known_to(Some(team)).enemies().count()
    }

    fn winner(&self) -> Option<u8> {
        self.state.outcome?.winner
    }
}

#[test]
fn each_arm_beats_the_next_in_equal_numbers_on_either_side() {
    for (seed, (arm, count)) in (0..).zip(Arm::ALL.into_iter().flat_map(|arm| [1, 9, 30, 60].map(|count| (arm, count))))
    {
        let strong = seed as u8 % 2;
        let arms = if strong == 0 { [arm, arm.beats()] } else { [arm.beats(), arm] };
        let mut battle =
            Field::new(seed).block(0, arms[0], count, [35.5, 30.5]).block(1, arms[1], count, [65.5, 30.5]).start();
        battle.go(0, [70, 30], true);
        battle.go(1, [30, 30], true);
        battle.run(60);
        assert_eq!(battle.winner(), Some(strong), "{count} of {arm:?}");
    }
}

#[test]
fn a_braced_front_breaks_a_charge_and_a_flank_or_a_rear_does_not() {
    let charge = |facing: Vec2| {
        let pikes = Field::new(1).ranks(0, Arm::Pikeman, Ranks::new(Shape::Block, 16, None), [40.5, 30.5], facing);
        let mut battle = pikes.block(1, Arm::Rider, 16, [65.5, 30.5]).start();
        battle.apply(0, &BattleCommand::Hold(None)).unwrap();
        battle.go(1, [30, 30], true);
        let events = battle.run(8);
        let count = |what| events.iter().filter(|&&own| own == what).count();
        (count(Happening::BrokenCharge), count(Happening::Charge), battle.health(0))
    };
    let [front, flank, rear] = [Vec2::X, Vec2::Y, Vec2::NEG_X].map(charge);
    assert!(front.0 >= 4 && front.0 > front.1, "{front:?}");
    for other in [flank, rear] {
        assert!(other.1 >= 4 && other.1 > 2 * other.0 && other.2 < front.2 - 150, "{other:?}, and in front {front:?}");
    }
}

#[test]
fn arrows_do_less_to_loose_ranks_and_under_trees_and_more_from_a_hill() {
    let loss = |shape, patch: Option<(Lie, [i32; 4])>| -> i32 {
        let one = |seed| {
            let field = patch.into_iter().fold(Field::new(seed), |field, (lie, area)| field.with(lie, area));
            let field = field.ranks(0, Arm::Rider, Ranks::new(shape, 49, None), [40.5, 30.5], Vec2::X);
            let mut battle = field.block(1, Arm::Archer, 9, [51.5, 30.5]).start();
            (0..2).for_each(|team| battle.apply(team, &BattleCommand::Hold(None)).unwrap());
            let before = battle.health(0);
            for _ in 0..20 * TICKS_PER_SECOND {
                // As if they had shot back, so that the forest does not hide them.
                battle
                    .state
                    .soldiers
                    .iter_mut()
                    .for_each(|unit| (unit.exposed_to, unit.exposed_until) = (Teams::ALL, u32::MAX));
                battle.tick();
            }
            before - battle.health(0)
        };
        (0..4).map(one).sum()
    };
    let close = loss(Shape::Block, None) as f32;
    assert!((loss(Shape::Loose, None) as f32) < 0.85 * close, "{} and {close}", loss(Shape::Loose, None));
    assert!((loss(Shape::Block, Some((FOREST, [30, 20, 46, 40]))) as f32) < 0.6 * close);
    assert!(loss(Shape::Block, Some((HILL, [48, 20, 60, 40]))) as f32 > 1.15 * close);
}

#[test]
fn mountains_and_forest_block_sight_a_hill_lends_it_and_night_shortens_it() {
    let sees = |field: Field, x: f32, seconds| {
        let mut battle = field.block(0, Arm::Pikeman, 1, [40.5, 30.5]).block(1, Arm::Pikeman, 1, [x, 30.5]).start();
        battle.run(seconds);
        battle.seen_by(0) == 1
    };
    let (open, between, under) = (Field::new(0), [44, 25, 45, 35], [38, 28, 42, 32]);
    assert!(sees(open.clone(), 49.5, 1) && !sees(open.clone(), 52.5, 1));
    assert!(!sees(open.clone().with(MOUNTAIN, between), 49.5, 1) && !sees(open.clone().with(FOREST, between), 49.5, 1));
    assert!(sees(open.clone().with(FOREST, between).with(HILL, under), 52.5, 1));
    assert!(!sees(open.clone(), 49.5, 270) && sees(open, 49.5, 370));
}

#[test]
fn forest_hides_an_ambush_until_it_attacks() {
    let field = Field::new(0).with(FOREST, [47, 25, 55, 35]).block(0, Arm::Rider, 1, [20.5, 30.5]);
    let mut battle = field.block(1, Arm::Archer, 1, [47.5, 30.5]).start();
    battle.go(0, [42, 30], false);
    while battle.state.arrows.is_empty() {
        assert_eq!(battle.seen_by(0), 0);
        battle.tick();
    }
    assert_eq!(battle.seen_by(0), 1);
    let hunt = BattleCommand::Hunt { units: None, enemy: 1, is_queued: false };
    battle.go(1, [54, 30], false);
    battle.run(5);
    assert_eq!(battle.apply(0, &hunt), Err("the team sees no such enemy"));
}

#[test]
fn a_march_passes_a_hold_stays_a_guard_returns_and_an_attack_goes_on_after_its_fight() {
    let field = Field::new(0).block(0, Arm::Pikeman, 9, [20.5, 30.5]).block(1, Arm::Rider, 1, [35.5, 36.5]).block(
        1,
        Arm::Rider,
        1,
        [95.5, 5.5],
    );
    let end = |battle: &Battle| {
        (battle.known_to(Some(0)).own().map(|unit| unit.at / 9.0).sum::<Vec2>(), battle.known_to(Some(1)).own().count())
    };
    for fights in [false, true] {
        let mut battle = field.clone().start();
        battle.apply(1, &BattleCommand::Hold(None)).unwrap();
        battle.go(0, [60, 30], fights);
        battle.run(40);
        let (middle, enemies) = end(&battle);
        assert!(middle.distance(vec2(60.5, 30.5)) < 0.5 && enemies == 2 - usize::from(fights), "{middle}, {enemies}");
        assert!(battle.state.duties.is_empty());
    }
    for holds in [false, true] {
        let mut battle = field.clone().start();
        holds.then(|| battle.apply(0, &BattleCommand::Hold(None)));
        battle
            .apply(
                1,
                &BattleCommand::Go {
                    units: Some(vec![9]),
                    order: Order::to([20, 35]),
                    fights: false,
                    is_queued: false,
                },
            )
            .unwrap();
        battle.run(3);
        battle.apply(1, &BattleCommand::Hold(None)).unwrap();
        battle.run(25);
        let (middle, enemies) = end(&battle);
        assert!(middle.distance(vec2(20.5, 30.5)) < 0.3 && enemies == 1 + usize::from(holds), "{middle}, {enemies}");
    }
}

#[test]
fn a_hunt_passes_nearer_enemies_and_queued_orders_follow_in_turn() {
    let field = Field::new(0).block(0, Arm::Rider, 4, [20.5, 30.5]).block(1, Arm::Pikeman, 1, [24.5, 35.5]);
    let mut battle = field.block(1, Arm::Archer, 1, [31.5, 28.5]).start();
    battle.apply(1, &BattleCommand::Hold(None)).unwrap();
    battle.apply(0, &BattleCommand::Hunt { units: None, enemy: 5, is_queued: false }).unwrap();
    for to in [[60, 10], [80, 50]] {
        battle
            .apply(0, &BattleCommand::Go { units: None, order: Order::to(to), fights: false, is_queued: true })
            .unwrap();
    }
    while battle.index_of(5).is_some() {
        assert_eq!(battle.state.soldiers[4].health, Arm::Pikeman.stats().health);
        assert!(battle.state.tick < 600);
        battle.tick();
    }
    let mut passed = Vec::new();
    for _ in 0..60 {
        battle.run(1);
        passed.extend(
            [vec2(60.5, 10.5), vec2(80.5, 50.5)].iter().position(|at| at.distance(battle.state.soldiers[0].at) < 5.0),
        );
    }
    passed.dedup();
    assert_eq!(passed, [0, 1]);
}

#[test]
fn a_village_is_taken_raises_what_it_is_told_and_shows_as_it_was_last_seen() {
    let field =
        Field::new(0).village([10, 30], Some(0), true).village([90, 30], Some(1), true).village([30, 10], None, false);
    let mut battle = field.block(0, Arm::Rider, 3, [30.5, 10.5]).block(1, Arm::Rider, 1, [80.5, 10.5]).start();
    let owners = |battle: &Battle| [0, 1].map(|team| battle.known_to(Some(team)).villages().nth(2).unwrap().owner);
    assert!(battle.apply(0, &BattleCommand::Raise { village: Some(1), arm: None }).is_err());
    battle.apply(0, &BattleCommand::Raise { village: None, arm: Some(Arm::Archer) }).unwrap();
    battle.apply(0, &BattleCommand::Rally { village: None, to: Some(Cell::new(20, 50)) }).unwrap();
    assert!(battle.run(20).contains(&Happening::Taken { by: 0, from: None }));
    assert_eq!(owners(&battle), [Some(0), None]);
    battle.run(240);
    let own = battle.known_to(Some(0));
    assert!((53..57).contains(&own.own().count()), "two villages feed {:?}", own.upkeep());
    assert!(own.own().skip(3).all(|unit| unit.arm == Arm::Archer && unit.at.distance(vec2(20.5, 50.5)) < 9.0));
    battle
        .apply(
            1,
            &BattleCommand::Go { units: Some(vec![3]), order: Order::to([35, 10]), fights: false, is_queued: false },
        )
        .unwrap();
    battle.run(11);
    assert_eq!(owners(&battle), [Some(0), Some(0)]);
}

#[test]
fn taking_a_home_puts_its_side_out_and_the_others_fight_on() {
    let mut field = Field::new(0).village([10, 30], Some(0), true).village([60, 30], Some(1), true).village(
        [90, 5],
        Some(1),
        false,
    );
    field.muster.players.push(Player::Human);
    let mut battle = field.block(2, Arm::Rider, 1, [5.5, 55.5]).block(0, Arm::Rider, 70, [45.5, 30.5]).start();
    battle.apply(1, &BattleCommand::Raise { village: None, arm: Some(Arm::Archer) }).unwrap();
    battle.go(0, [60, 30], true);
    assert!(battle.run(150).contains(&Happening::Out(1)));
    let all = battle.known_to(None);
    assert!(all.units().all(|unit| unit.team != 1) && all.outcome().is_none());
    assert_eq!(all.villages().map(|village| village.owner).collect::<Vec<_>>(), [Some(0), Some(0), None]);
}

#[test]
fn at_the_limit_villages_decide_and_then_strength() {
    let apart = Field::new(0).block(0, Arm::Pikeman, 2, [5.5, 5.5]);
    let ends =
        [(apart.clone(), 2, None), (apart.clone(), 3, Some(1)), (apart.village([5, 50], Some(0), false), 70, Some(0))];
    for (field, enemies, winner) in ends {
        let mut battle = field.block(1, Arm::Pikeman, enemies, [90.5, 50.5]).start();
        battle.state.tick = (LIMIT_SECONDS - 2) * TICKS_PER_SECOND;
        battle.run(1);
        assert_eq!(battle.state.outcome, None);
        battle.run(2);
        assert_eq!(battle.state.outcome, Some(Outcome { winner, tick: LIMIT_SECONDS * TICKS_PER_SECOND }));
    }
}

#[test]
fn the_computer_does_the_same_whatever_the_fog_hides() {
    for level in [Player::Easy, Player::Normal, Player::Hard] {
        let mut field = Field::new(5).village([10, 30], Some(0), true).village([90, 30], Some(1), true).village(
            [35, 10],
            None,
            false,
        );
        field.muster.players[0] = level;
        let field = field.village([50, 50], None, false).block(0, Arm::Rider, 8, [14.5, 22.5]).block(
            0,
            Arm::Pikeman,
            20,
            [14.5, 36.5],
        );
        let mut pair = [(Arm::Rider, [95.5, 5.5]), (Arm::Archer, [85.5, 50.5])]
            .map(|(arm, at)| field.clone().block(1, arm, 25, at).start());
        pair[1].go(1, [95, 55], false);
        let places = |battle: &Battle| battle.known_to(Some(0)).own().map(|unit| unit.at).collect::<Vec<_>>();
        let first = places(&pair[0]);
        while pair.iter().all(|battle| battle.seen_by(0) == 0 && battle.state.tick < 3600) {
            assert_eq!(places(&pair[0]), places(&pair[1]), "{level:?}, tick {}", pair[0].state.tick);
            pair.iter_mut().for_each(Battle::tick);
        }
        assert!(pair[0].state.tick > 900 && places(&pair[0])[..first.len()] != first[..], "{level:?}");
    }
}

#[test]
fn a_battle_goes_on_exactly_from_a_save_and_its_replay_ends_as_it_did() {
    let mut field =
        Field::new(9).with(FOREST, [45, 20, 52, 28]).with(MOUNTAIN, [48, 35, 50, 40]).village([50, 31], None, false);
    field.muster.players = vec![Player::Human, Player::Hard, Player::Normal];
    for (team, [x, y]) in (0..).zip([[15, 30], [80, 12], [80, 48]]) {
        field = field.village([x, y], Some(team), true);
        field = (0..)
            .zip(Arm::ALL)
            .fold(field, |field, (row, arm)| field.block(team, arm, 9, [x as f32 + 0.5, (y - 5 + 5 * row) as f32]));
    }
    let mut battle = field.clone().start();
    for round in 0..6 {
        let saved = battle.save();
        let mut resumed = Battle::restore(battle.world.ground().terrain().clone(), field.lies.clone(), &saved).unwrap();
        for both in [&mut battle, &mut resumed] {
            both.go(0, [50 + round, 31], true);
            both.run(11);
        }
        assert_eq!(resumed.digest(), battle.digest(), "round {round}");
        battle = resumed;
    }
    assert!(battle.state.sides.iter().all(|side| side.fallen > 0));
    let (mut again, commands) = battle.again();
    while again.state.tick < battle.state.tick {
        for (_, team, command) in commands.iter().filter(|command| command.0 == again.state.tick).collect::<Vec<_>>() {
            again.apply(*team, command).unwrap();
        }
        again.tick();
    }
    assert_eq!(again.digest(), battle.digest());
}
