//! Times whole ticks of a marching army, and beside each the avoidance alone that `dodgy_2d` works out for the same units.

use std::borrow::Cow;
use std::hint::black_box;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use fogline::bench::{companies, host};
use fogline::sim::{Command, Order, Random, Unit, World};
use fogline_engine::Cell;
use fogline_peers::timed;

const ROUNDS: usize = 12;
const TICKS_PER_ROUND: usize = 50;
/// The peer looks this many seconds ahead, and so at those that it could meet in that time. The first gives it the
/// range that Fogline has. The second is still far shorter than the seconds that ORCA is usually given.
const HORIZONS: [f32; 2] = [0.09, 0.25];
/// As in RVO2's examples.
const MOST_NEIGHBOURS: usize = 10;

/// The peer's agents, with a flat grid that is sorted anew in each tick and allocates nothing.
#[derive(Default)]
struct Peer {
    agents: Vec<Agent>,
    sorted: Vec<Agent>,
    starts: Vec<u32>,
    velocities: Vec<Vec2>,
}

impl Peer {
    /// Each stands where a unit does, and would like to go on as that one goes.
    fn copy(&mut self, world: &World) {
        let agent = |unit: &Unit| Agent {
            position: unit.position().to_array().into(),
            velocity: ((unit.position() - unit.blended(0.0)) * 60.0).to_array().into(),
            radius: Unit::RADIUS,
            avoidance_responsibility: 1.0,
        };
        self.agents = world.units().iter().map(agent).collect();
    }

    fn avoid(&mut self, speed: f32, horizon: f32) {
        let range = 2.0 * (Unit::RADIUS + speed * horizon);
        let places = self.agents.iter().map(|agent| agent.position);
        let (least, most) = places.fold((Vec2::MAX, Vec2::MIN), |(least, most), at| (least.min(at), most.max(at)));
        let size = ((most - least) / range).as_uvec2() + 4;
        let square = |agent: &Agent| {
            let square = ((agent.position - least) / range).as_uvec2() + 1;
            (square.y * size.x + square.x) as usize
        };
        self.starts.clear();
        self.starts.resize(size.element_product() as usize, 0);
        self.agents.iter().for_each(|agent| self.starts[square(agent)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.clone_from(&self.agents);
        for agent in &self.agents {
            self.starts[square(agent)] -= 1;
            self.sorted[self.starts[square(agent)] as usize] = agent.clone();
        }

        let options = AvoidanceOptions { obstacle_margin: 0.0, time_horizon: horizon, obstacle_time_horizon: horizon };
        let (mut found, mut near) = (Vec::new(), Vec::new());
        self.velocities.clear();
        for agent in &self.sorted {
            found.clear();
            for middle in [0, 1, 2].map(|row| square(agent) + row * size.x as usize - size.x as usize) {
                for index in self.starts[middle - 1]..self.starts[middle + 2] {
                    let apart = self.sorted[index as usize].position.distance_squared(agent.position);
                    if apart < range * range && apart > 0.0 {
                        found.push(u64::from(apart.to_bits()) << 32 | u64::from(index));
                    }
                }
            }
            if found.len() > MOST_NEIGHBOURS {
                found.select_nth_unstable(MOST_NEIGHBOURS);
            }
            near.clear();
            near.extend(
                found.iter().take(MOST_NEIGHBOURS).map(|&key| Cow::Borrowed(&self.sorted[key as u32 as usize])),
            );
            self.velocities.push(agent.compute_avoiding_velocity(
                &near,
                &[],
                agent.velocity,
                speed,
                1.0 / 60.0,
                &options,
            ));
        }
        black_box(&self.velocities);
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// What might be felt in a frame: orders, and the ticks in which routes, breadcrumbs and landmarks are made anew.
fn hiccups() {
    let (mut world, random) = (companies(10_000), &mut Random::new(2));
    let report = |name: &str, times: Vec<f64>| {
        let worst = times.iter().copied().fold(0.0, f64::max);
        println!("{name:56}{:>10.2}{worst:>10.2}", median(times));
    };
    let (open, size) = (world.costs().largest_region(), world.costs().size());
    for (count, tries) in [(1, 40), (100, 40)] {
        let order = |company: usize| {
            let command = Command::Move(Some((100 * company..).take(count).collect()), Order::to(*random.pick(&open)));
            timed(|| world.apply(&command)).0
        };
        report(&format!("an order for {count}"), (0..tries).map(order).collect());
    }
    for (name, opens) in [
        ("a tick, with an obstacle put before a unit each second", false),
        ("a tick, with a rock opened each second", true),
    ] {
        let mut times = Vec::new();
        for _ in 0..20 {
            let rock = std::iter::repeat_with(|| random.cell(size)).find(|&cell| !world.costs().is_open(cell));
            let before = random.pick(world.units()).cell().offset(2, 2);
            let edit = rock.filter(|_| opens).map_or(Command::Block(before), Command::Unblock);
            times.push(timed(|| (world.apply(&edit), world.tick())).0);
            times.extend((1..60).map(|_| timed(|| world.tick()).0));
        }
        report(name, times);
    }
    let mut world = host(1000);
    let wall = (0..size.y as i32).map(|y| Command::Block(Cell::new(256, y)));
    report("a wall that cuts the map in two, cell by cell", wall.map(|edit| timed(|| world.apply(&edit)).0).collect());
    let mut world = host(10_000);
    let orders = (0..8).map(|_| Command::Move(None, Order::to(random.cell(size))));
    report(
        "an order for one block of 10,000 in the open",
        orders.map(|order| timed(|| world.apply(&order)).0).collect(),
    );
}

fn main() {
    println!(
        "{:24}{:>10}{:>10}{:>12}{:>22}{:>22}",
        "ms a tick, median", "1,000", "10,000", "× 1,000", "peer, same range", "peer, 0.25 s ahead"
    );
    for (name, set_up) in [("companies over hills", companies as fn(usize) -> World), ("one block in the open", host)] {
        let (mut worlds, mut peer) = ([set_up(1000), set_up(10_000)], Peer::default());
        let mut times: [Vec<f64>; 4] = Default::default();
        // By turns, so that a busy moment on the machine falls on all alike.
        for _ in 0..ROUNDS {
            for (world, times) in worlds.iter_mut().zip(&mut times) {
                times.extend((0..TICKS_PER_ROUND).map(|_| timed(|| world.tick()).0));
            }
            assert!(
                worlds[1].units().iter().all(|unit| unit.order().is_some()),
                "some have arrived, and no longer march"
            );
            peer.copy(&worlds[1]);
            for (horizon, times) in HORIZONS.into_iter().zip(&mut times[2..]) {
                times.extend((0..TICKS_PER_ROUND).map(|_| timed(|| peer.avoid(worlds[1].speed(), horizon)).0));
            }
        }
        let [few, many, peers @ ..] = times.map(median);
        let [near, far] = peers.map(|peer| format!("{peer:.2} ({:.1}×)", peer / many));
        println!("{name:24}{few:>10.3}{many:>10.3}{:>12.1}{near:>22}{far:>22}", many / few);
    }
    println!("\n{:56}{:>10}{:>10}", "ms, among 10,000 in companies", "median", "worst");
    hiccups();
}
