//! Tests of the rules, on small fields and on the built-in ones.

use fogline_engine::Grid;
use fogline_engine::glam::{uvec2, vec2};

use super::*;
use crate::games::tag::setup::SETUP;
use crate::nav::BLOCKED;

const SECOND: u32 = TICKS_PER_SECOND;
/// Walls that keep a player in the top left corner out of everyone's sight.
const BOOTH: [[i32; 4]; 2] = [[0, 2, 2, 2], [2, 0, 2, 2]];

fn built_in(seed: u64) -> Tag {
    let mut state = (SETUP.built_in)(seed).state;
    (SETUP.begin)(&mut state, None, seed).unwrap();
    Tag::new(&state, seed)
}

/// 40×40 cells, with walls given by their corners. The first of `cells` has the player.
fn field(walls: &[[i32; 4]], cells: &[[i32; 2]], spots: &[[i32; 2]]) -> Tag {
    let is_wall = |Cell { x, y }| walls.iter().any(|w| (w[0]..=w[2]).contains(&x) && (w[1]..=w[3]).contains(&y));
    let mut state = State::bare(Grid::from_fn(uvec2(40, 40), |cell| if is_wall(cell) { BLOCKED } else { 1 }));
    state.units = cells.iter().map(|&cell| SceneUnit::at(Cell::from(cell).centre())).collect();
    state.spots = spots.iter().map(|&cell| cell.into()).collect();
    Tag::new(&state, 1)
}

fn player(tag: &Tag) -> &Walker {
    &tag.player.as_ref().unwrap().walker
}

fn states(tag: &Tag) -> Vec<AgentState> {
    tag.agents.iter().map(|agent| agent.state).collect()
}

/// Checks in each tick that nobody is in a wall or outruns the player, and that each hidden agent has a spot of its own.
fn run(tag: &mut Tag, ticks: u32) {
    for _ in 0..ticks {
        tag.tick();
        for (id, walker) in tag.walkers().enumerate() {
            assert!(tag.costs().fits(walker.position(), RADIUS - 0.02), "{id} is in a wall at {}", walker.position());
            let share = walker.position().distance(walker.previous) * SECOND as f32 / tag.speed;
            assert!(share < if id == 0 { 1.1 } else { 0.9 }, "{id} goes at {share} of the speed");
        }
        for (id, agent) in tag.agents.iter().enumerate() {
            let owned = tag.spots.values().filter(|&&owner| owner == Some(id)).count();
            assert_eq!(owned, usize::from(agent.state == AgentState::Hidden), "agent {id} is {:?}", agent.state);
        }
    }
}

#[track_caller]
fn run_until(tag: &mut Tag, seconds: u32, holds: impl Fn(&Tag) -> bool) -> u32 {
    let ticks = (1..=seconds * SECOND).find(|_| (run(tag, 1), holds(tag)).1);
    ticks.unwrap_or_else(|| panic!("not in {seconds} s: {:?}", states(tag)))
}

/// Ten times a second, it right-clicks on the nearest agent that is not frozen.
fn chase(tag: &mut Tag) {
    let at = player(tag).position();
    let free = tag.agents.iter().filter(|agent| agent.state != AgentState::Frozen).map(|agent| agent.walker.position());
    if let Some(nearest) = free.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))) {
        tag.apply(TagCommand::Drive(Drive::To(Cell::containing(nearest)))).unwrap();
    }
    run(tag, SECOND / 10);
}

#[test]
fn a_chasing_bot_wins_within_five_minutes_but_not_without_rescues() {
    let play = |seed| {
        let mut tag = built_in(seed);
        (0..3000).find(|_| (chase(&mut tag), tag.victory.is_some()).1).map(|_| (tag.clock / SECOND, tag.rescues))
    };
    let mut wins: Vec<(u32, u32)> = (1..=40).filter_map(play).collect();
    wins.sort_unstable();
    println!("seconds and rescues: {wins:?}");
    assert!(wins.len() >= 32, "{wins:?}");
    assert!(wins.iter().filter(|(_, rescues)| *rescues > 0).count() >= 28, "{wins:?}");
    assert!(wins[wins.len() / 2].0 > 30, "{wins:?}");
}

#[test]
fn a_won_round_shows_for_two_seconds_and_then_all_start_again() {
    let mut tag = field(&[[0, 1, 39, 39]], &[[20, 0], [30, 0]], &[]);
    run(&mut tag, 30);
    assert_eq!(tag.clock, 0, "the clock waits for the player");
    tag.apply(TagCommand::Drive(Drive::Walk(Vec2::X))).unwrap();
    let taken = run_until(&mut tag, 20, |tag| tag.victory.is_some());
    assert_eq!(run_until(&mut tag, 3, |tag| tag.round == 2), 2 * SECOND + 1);
    assert_eq!((tag.best, tag.frozen().count()), (Some(taken), 0));
    assert_eq!(tag.walkers().map(|walker| walker.cell().x).collect::<Vec<_>>(), [20, 30]);
}

#[test]
fn spots_are_nearest_by_route_go_to_the_first_and_are_free_when_left() {
    // The spot behind the wall is nearer as the crow flies.
    let mut tag =
        field(&[BOOTH[0], BOOTH[1], [22, 5, 22, 35]], &[[0, 0], [20, 20], [8, 20], [5, 20]], &[[24, 20], [15, 20]]);
    run(&mut tag, 1);
    assert!(tag.agents.iter().all(|agent| (agent.state, agent.goal) == (AgentState::Seeking, Cell::new(15, 20))));
    run_until(&mut tag, 30, |tag| states(tag) == [AgentState::Hidden, AgentState::Hidden, AgentState::Wandering]);
    assert_eq!([0, 1].map(|id| tag.agents[id].walker.cell()), [Cell::new(15, 20), Cell::new(24, 20)]);

    tag.player.as_mut().unwrap().walker = Walker::new(tag.costs(), vec2(28.5, 20.5));
    run(&mut tag, 1);
    assert_eq!((tag.agents[1].state, tag.spots[&Cell::new(24, 20)]), (AgentState::Fleeing, None));
    tag.player = None;
    run_until(&mut tag, 30, |tag| tag.spots[&Cell::new(24, 20)].is_some());
}

#[test]
fn spots_under_obstacles_or_out_of_reach_are_left_alone() {
    let mut tag = field(&BOOTH, &[[0, 0], [20, 20]], &[[1, 1], [2, 2], [22, 20]]);
    assert!(tag.apply(TagCommand::Spot(Cell::new(2, 1))).is_err());
    run_until(&mut tag, 3, |tag| states(tag) == [AgentState::Hidden]);
    tag.apply(TagCommand::Block(Cell::new(22, 20))).unwrap();
    assert!(tag.agents[0].walker.position().distance(vec2(22.5, 20.5)) < 1.1);
    (0..300).for_each(|_| assert_eq!((run(&mut tag, 1), states(&tag)).1, [AgentState::Wandering]));
    tag.apply(TagCommand::Unblock(Cell::new(22, 20))).unwrap();
    run_until(&mut tag, 10, |tag| states(tag) == [AgentState::Hidden]);
    tag.apply(TagCommand::Unspot(Cell::new(22, 20))).unwrap();
    assert_eq!(states(&tag), [AgentState::Wandering]);
}

#[test]
fn a_walled_in_agent_or_an_empty_field_wins_no_round() {
    let cell = [[19, 19, 21, 19], [19, 21, 21, 21], [19, 20, 19, 20], [21, 20, 21, 20]];
    for (cells, out_of_reach) in [(&[[18, 18], [20, 20]][..], 1), (&[[18, 18]], 0), (&[], 0)] {
        let mut tag = field(&cell, cells, &[[30, 30]]);
        assert_eq!(tag.apply(TagCommand::Drive(Drive::To(Cell::new(20, 20)))).is_ok(), !cells.is_empty());
        run(&mut tag, 10 * SECOND);
        assert_eq!((tag.round, tag.victory, tag.out_of_reach()), (1, None, out_of_reach));
        assert!(
            tag.agents
                .iter()
                .all(|agent| agent.state == AgentState::Wandering && agent.walker.body.moved == Vec2::ZERO)
        );
    }
}

#[test]
fn an_agent_sees_six_cells_all_round_but_not_through_or_between_obstacles() {
    let flees = |walls: &[[i32; 4]], [x, y]: [i32; 2]| {
        let mut tag = field(walls, &[[20 + x, 20 + y], [20, 20]], &[[20, 20]]);
        run(&mut tag, 5);
        states(&tag) == [AgentState::Fleeing]
    };
    assert!(
        [[6, 0], [-6, 0], [0, 6], [0, -6], [4, 4], [-4, 4], [4, -4], [-4, -4]].into_iter().all(|at| flees(&[], at))
    );
    assert!(!flees(&[], [8, 0]) && !flees(&[[22, 20, 22, 20]], [4, 0]) && flees(&[[22, 20, 22, 20]], [4, 3]));
    assert!(!flees(&[[21, 20, 21, 20], [20, 21, 20, 21]], [1, 1]));
}

#[test]
fn an_agent_flees_along_a_wall_and_past_a_dead_end() {
    let dead_end = [[23, 19, 26, 19], [23, 21, 26, 21], [26, 20, 26, 20]];
    for (walls, cells) in
        [(&[[22, 0, 22, 39]][..], [[16, 20], [20, 20]]), (&dead_end, [[16, 20], [20, 20]]), (&[], [[33, 33], [36, 36]])]
    {
        let mut tag = field(walls, &cells, &[]);
        run_until(&mut tag, 4, |tag| player(tag).position().distance(tag.agents[0].walker.position()) > 7.5);
    }
}

#[test]
fn the_closest_frozen_one_that_can_be_reached_is_thawed() {
    let mut tag = field(&BOOTH, &[[0, 0], [1, 1], [30, 5], [5, 20], [4, 4]], &[[4, 4]]);
    run(&mut tag, 1);
    tag.agents[..3].iter_mut().for_each(|agent| agent.stand(AgentState::Frozen));
    tag.alert();
    let frozen: Vec<Vec2> = tag.frozen().collect();
    run_until(&mut tag, 20, |tag| tag.rescues == 1);
    assert_eq!(tag.frozen().collect::<Vec<_>>(), frozen[..2]);
    run_until(&mut tag, 20, |tag| tag.rescues == 2);
    run(&mut tag, 5);
    assert!(tag.frozen().eq([frozen[0]]) && !states(&tag).contains(&AgentState::Rescuing));
}

#[test]
fn nobody_flickers_while_the_player_guards_the_frozen() {
    let mut changes = 0;
    for seed in 1..=30 {
        let mut tag = built_in(seed);
        while tag.frozen().count() == 0 {
            chase(&mut tag);
        }
        tag.apply(TagCommand::Drive(Drive::Stand)).unwrap();
        run(&mut tag, SECOND);
        let mut since = vec![None; tag.agents.len()];
        for tick in 0..30 * SECOND {
            let before = states(&tag);
            run(&mut tag, 1);
            for (id, (was, is)) in before.into_iter().zip(states(&tag)).enumerate() {
                if (was == AgentState::Fleeing) != (is == AgentState::Fleeing) {
                    let lasted = since[id].replace(tick).map_or(u32::MAX, |since| tick - since);
                    assert!(lasted >= 45, "seed {seed}: agent {id} was {was:?} for {lasted} ticks");
                    changes += 1;
                }
            }
        }
    }
    assert!(changes > 300, "{changes}");
}

#[test]
fn in_path_finding_all_follow_few_waypoints_keep_apart_and_slow_to_a_rest() {
    let (mut cells, mut corners, mut arrivals) = (0, 0, Vec::new());
    for seed in 1..=25 {
        let (mut tag, random) = (built_in(seed), &mut Random::new(seed));
        assert!(tag.apply(TagCommand::Target(Cell::default())).is_err());
        tag.apply(TagCommand::Switch(Variant::Paths)).unwrap();
        for _ in 0..3 {
            tag.apply(TagCommand::Target(random.cell(uvec2(40, 40)))).unwrap();
            run(&mut tag, 1);
            for plan in tag.plans() {
                assert!(plan.string_pulled.array_windows().all(|&[from, to]| tag.costs().is_clear(from, to, RADIUS)));
                assert!(plan.route.iter().all(|cell| plan.searched.contains(cell)) && !plan.route.is_empty());
                (cells, corners) = (cells + plan.route.len(), corners + plan.string_pulled.len());
            }
            // An obstacle on the first one's way is off its route in the next tick.
            let cell = tag.agents[0].plan.route[tag.agents[0].plan.route.len() / 2];
            tag.apply(TagCommand::Block(cell)).unwrap();
            run(&mut tag, 1);
            assert!(!tag.agents[0].plan.route.contains(&cell), "seed {seed}");
            for _ in 0..20 * SECOND {
                let before: Vec<_> = tag.agents.iter().map(|agent| (agent.state, agent.walker.body.moved)).collect();
                run(&mut tag, 1);
                for (agent, (state, moved)) in tag.agents.iter().zip(before) {
                    if (state, agent.state) == (AgentState::Seeking, AgentState::Idle) {
                        arrivals.push(moved.length() / agent.walker.body.pace);
                    }
                }
            }
            for (id, agent) in tag.agents.iter().enumerate() {
                let at = agent.walker.position();
                assert_eq!(
                    (agent.state, agent.walker.body.moved),
                    (AgentState::Idle, Vec2::ZERO),
                    "seed {seed}: {id} at {at}"
                );
                assert!(at.distance(agent.goal.centre()) < 5.0, "seed {seed}: {id} stopped at {at}");
                assert!(
                    tag.agents[..id].iter().all(|other| other.walker.position().distance(at) > 0.57),
                    "seed {seed}"
                );
            }
        }
    }
    arrivals.sort_by(f32::total_cmp);
    assert!(
        arrivals.len() >= 450 && arrivals[arrivals.len() * 3 / 4] < 0.5,
        "{} shares of the pace: {:.2?}",
        arrivals.len(),
        arrivals.iter().step_by(20).collect::<Vec<_>>()
    );
    assert!(4 * corners < cells, "{corners} corners for {cells} cells");
}

#[test]
fn the_keys_take_the_player_round_a_mushroom_and_along_a_wall() {
    let mut tag = field(&[[10, 20, 10, 20], [20, 0, 20, 39]], &[[5, 20]], &[]);
    tag.apply(TagCommand::Drive(Drive::Walk(Vec2::X))).unwrap();
    run_until(&mut tag, 4, |tag| player(tag).position().x > 19.69);
    tag.apply(TagCommand::Drive(Drive::Walk(Vec2::ONE))).unwrap();
    run_until(&mut tag, 3, |tag| player(tag).cell().y == 32);
    // A quarter turn takes half a second.
    tag.apply(TagCommand::Drive(Drive::Steer(Vec2::X))).unwrap();
    run(&mut tag, SECOND / 2);
    assert!(player(&tag).facing.distance(vec2(-1.0, 1.0).normalize()) < 0.05);
}

#[test]
fn any_commands_keep_the_rules_and_give_the_same_states_again() {
    let play = |seed| {
        let (mut tag, random) = (built_in(seed), &mut Random::new(seed));
        tag.speed *= *random.pick(&[1.0, 1.0, 4.0]);
        for _ in 0..300 {
            let walker = tag.walkers().nth(random.below(7) as usize).unwrap();
            let (near, way) = (Cell::containing(walker.position() + random.offset(1.5)), random.offset(1.0));
            let drives = [Drive::To(near), Drive::Walk(way), Drive::Steer(way)].map(TagCommand::Drive);
            let edits =
                [TagCommand::Block, TagCommand::Unblock, TagCommand::Spot, TagCommand::Unspot, TagCommand::Target]
                    .map(|edit| edit(near));
            let switch = TagCommand::Switch(if random.below(5) == 0 { Variant::Paths } else { Variant::HideAndSeek });
            _ = tag.apply(*random.pick(&[&drives[..], &edits, &[switch]].concat()));
            run(&mut tag, random.below(20));
        }
        tag.digest()
    };
    (1..=20).for_each(|seed| assert_eq!(play(seed), play(seed)));
    assert_ne!(play(1), play(2));
}
