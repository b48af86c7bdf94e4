use std::time::{Duration, Instant};

use fogline_engine::glam::UVec2;
use fogline_engine::{Cell, Grid};
use serde::Serialize;

use super::Spread;
use crate::art::Noise;
use crate::nav::{BLOCKED, Corners, Costs, Router};
use crate::sim::{Command, Order, Random, World};

const SIDE: u32 = 512;
const QUERIES: usize = 200;
const UNITS: usize = 1000;
const TICKS: usize = 600;

/// What a piece of a game's rules costs.
#[derive(Serialize)]
#[non_exhaustive]
pub struct LogicReport {
    /// As on the command line.
    pub name: &'static str,
    /// What was timed.
    pub work: String,
    /// The time for one.
    pub ms: Spread,
}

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
    let ms = Spread::of((0..QUERIES).map(|_| timed(|| router.route(*random.pick(&region), *random.pick(&region)))));
    LogicReport {
        name: "routes",
        work: format!("a route between random cells of {SIDE}×{SIDE} weighted ones, once prepared"),
        ms,
    }
}

/// Times ticks of units that walk and reveal fog. Planning their routes is not counted.
pub fn simulation() -> LogicReport {
    let random = &mut Random::new(1);
    let (costs, region) = hills(random);
    let mut world = World::new(costs, 8.0);
    let mut walking = 0;
    while walking < UNITS {
        // Far enough to walk to the last tick.
        let start = random.pick(&region).centre();
        let to = *random.pick(&region);
        if (80.0..100.0).contains(&to.centre().distance(start)) {
            let ordered =
                world.add_unit(start).and_then(|id| world.apply(&Command::Move(Some(vec![id]), Order::to(to))));
            walking += usize::from(ordered.is_ok());
        }
    }
    let ms = Spread::of((0..TICKS).map(|_| timed(|| world.tick())));
    LogicReport {
        name: "simulation",
        work: format!("a tick of {UNITS} walking units with their sight, while the router prepares"),
        ms,
    }
}
