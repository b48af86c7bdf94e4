//! The benchmarks of pathfinding and of the movement simulation.

use std::time::Duration;

use fogline_engine::Instant;
use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Cell, Grid};

use super::LogicReport;
use crate::games::{Setup, battle};
use crate::nav::{BLOCKED, Corners, Costs, Router};
use crate::procgen::noise::Noise;
use crate::save::{Player, Scenario, Team};
use crate::sim::{Command, Order, Random, Ranks, Shape, World};

const SIDE: u32 = 512;
const QUERIES: u32 = 200;
const UNITS: usize = 10_000;
const COMPANY: usize = 100;
const SPEED: f32 = 5.0;
const TICKS: u32 = 600;
const BATTLE_TICKS: u32 = 1800;

/// Rolling ground with weights from 16 to 128, and rocks: 512×512 cells, and those of its largest region.
pub fn hills(random: &mut Random) -> (Costs, Vec<Cell>) {
    let [height, rocks] = [(); 2].map(|()| Noise::new(random));
    let weights = Grid::from_fn(UVec2::splat(SIDE), |cell| match rocks.layered(cell.centre() / 9.0, 2) {
        0.68.. => BLOCKED,
        _ => (16.0 + 112.0 * height.layered(cell.centre() / 40.0, 3)) as u8,
    });
    let costs = Costs::new(weights, Corners::Keep);
    let region = costs.largest_region();
    (costs, region)
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

/// Times routes between random cells, once the router is prepared.
pub fn routes() -> LogicReport {
    let random = &mut Random::new(1);
    let (costs, region) = hills(random);
    let mut router = Router::new(costs);
    router.route(region[0], region[0]);
    router.prepare(u64::MAX);
    let work = format!("a route between random cells of {SIDE}×{SIDE} weighted ones, once prepared");
    LogicReport::measure("routes", work, QUERIES, || {
        timed(|| router.route(*random.pick(&region), *random.pick(&region)))
    })
}

/// Companies of 100 on [`hills`], each a minute's march or more from where it has been sent. Their ways cross, and lead
/// through the gaps between rocks. The router is prepared, and they have had time to form up.
pub fn companies(units: usize) -> World {
    let random = &mut Random::new(1);
    let (costs, region) = hills(random);
    let (mut world, ranks) = (World::new(costs, SPEED), Ranks::new(Shape::Block, COMPANY, None));
    let mut camps: Vec<Cell> = Vec::new();
    while camps.len() < units / COMPANY {
        let (camp, to) = (*random.pick(&region), *random.pick(&region));
        let is_far = |from: &Cell, far: f32| from.centre().distance(camp.centre()) > far;
        if is_far(&to, 200.0) && camps.iter().all(|other| is_far(other, 25.0)) {
            camps.push(camp);
            let places = ranks.fitted(world.costs(), camp.centre(), Vec2::X);
            let ids = places.into_iter().filter_map(|place| world.add_unit(place).ok()).collect();
            _ = world.apply(&Command::Move(Some(ids), Order::to(to)));
        }
    }
    under_way(world)
}

/// One block formation on level ground, which has formed up and is on a long march.
pub fn host(units: usize) -> World {
    let mut world = World::new(Costs::new(Grid::filled(UVec2::splat(SIDE), 1), Corners::Keep), SPEED);
    for place in Ranks::new(Shape::Block, units, None).placed(Vec2::splat(90.0), Vec2::X) {
        _ = world.add_unit(place);
    }
    _ = world.apply(&Command::Move(None, Order::to([430, 400])));
    under_way(world)
}

fn under_way(mut world: World) -> World {
    (0..1200).for_each(|_| world.tick());
    world
}

/// Times ticks of units that march and reveal fog.
pub fn simulation() -> LogicReport {
    let mut world = companies(UNITS);
    let work = format!("a tick of {UNITS} units that march over hills in companies, with their sight");
    LogicReport::measure("simulation", work, TICKS, || timed(|| world.tick()))
}

/// Times a great battle between two of the hard computer, from their first orders to deep in the fight.
pub fn great_battle() -> LogicReport {
    let mut scenario = Scenario::new(&battle::BATTLE);
    scenario.teams = Some(vec![Team { player: Player::Hard, units: None }; 2]);
    scenario.army = Some(battle::GREAT_ARMY);
    let mut game = Setup::of_scenario(scenario).start().expect("the built-in battle needs no file").session;
    let work =
        format!("a tick of a battle of {} units, with their combat, sight and two opponents", 2 * battle::GREAT_ARMY);
    LogicReport::measure("great-battle", work, BATTLE_TICKS, || timed(|| game.tick()))
}

/// Times ticks in a maze: 2,000 groups are given their orders in the first, and all their units one more order halfway.
pub fn orders() -> LogicReport {
    const GROUPS: usize = 2000;
    let random = &mut Random::new(1);
    let (mut world, mut tick) = (World::new(maze(random), SPEED), 0);
    let region = world.costs().largest_region();
    let mut commands = Vec::new();
    for _ in 0..GROUPS {
        let ranks = Ranks::new(Shape::Block, UNITS / GROUPS, None);
        let places = ranks.fitted(world.costs(), random.pick(&region).centre(), Vec2::X);
        let ids = places.into_iter().filter_map(|place| world.add_unit(place).ok()).collect();
        commands.push(Command::Move(Some(ids), Order::to(*random.pick(&region))));
    }
    let work = format!("a tick of {UNITS} units in a maze, which get {GROUPS} orders at once, and then one for all");
    LogicReport::measure("orders", work, TICKS, || {
        tick += 1;
        commands.extend((tick == TICKS / 2).then(|| Command::Move(None, Order::to(region[region.len() / 2]))));
        timed(|| {
            commands.drain(..).for_each(|command| _ = world.apply(&command));
            world.tick();
        })
    })
}

/// Corridors seven cells wide, with one way between any two places, by depth-first search.
fn maze(random: &mut Random) -> Costs {
    const PITCH: i32 = 8;
    let mut weights = Grid::filled(UVec2::splat(SIDE), BLOCKED);
    let mut path = vec![Cell::new(0, 0)];
    while let Some(&room) = path.last() {
        let beside = [(PITCH, 0), (0, PITCH), (-PITCH, 0), (0, -PITCH)].map(|(dx, dy)| room.offset(dx, dy));
        let new: Vec<Cell> = beside.into_iter().filter(|&next| weights.get(next) == Some(&BLOCKED)).collect();
        if new.is_empty() {
            path.pop();
        } else {
            let next = *path.push_mut(*random.pick(&new));
            Cell::block(room.min(next), room.max(next).offset(PITCH - 2, PITCH - 2)).for_each(|cell| weights[cell] = 1);
        }
    }
    Costs::new(weights, Corners::Keep)
}
