//! A harness that runs a world and checks its invariants in every tick: walls, spacing and speed.

use fogline::nav::{BLOCKED, Corners, Costs};
use fogline::sim::{Activity, Command, Kind, Order, Random, Unit, Unreachable, World};
use fogline_map::glam::{Vec2, uvec2};
use fogline_map::{Cell, Grid};

pub const SPEED: f32 = 4.0;

/// Level ground with walls, each as its left, top, right and bottom cells.
pub fn ground(width: u32, height: u32, walls: &[[i32; 4]]) -> Grid<u8> {
    let is_wall =
        |Cell { x, y }| walls.iter().any(|wall| (wall[0]..=wall[2]).contains(&x) && (wall[1]..=wall[3]).contains(&y));
    Grid::from_fn(uvec2(width, height), |cell| if is_wall(cell) { BLOCKED } else { 10 })
}

pub struct Drill {
    pub world: World,
    pub random: Random,
    pub ticks: u32,
    /// The smallest distance between two units so far.
    pub nearest: f32,
    pub seed: u64,
    /// Called after each tick.
    pub on_tick: Box<dyn FnMut(&World)>,
}

impl Drill {
    pub fn new(weights: Grid<u8>, seed: u64) -> Self {
        Self::of(World::new(Costs::new(weights, Corners::Keep), SPEED).when_unreachable(Unreachable::Approach), seed)
    }

    pub fn of(world: World, seed: u64) -> Self {
        Self { world, random: Random::new(seed), ticks: 0, nearest: f32::INFINITY, seed, on_tick: Box::new(|_| {}) }
    }

    /// Adds up to `count` units on free cells near one, picked from three times as many, and gives their ids.
    pub fn scatter(&mut self, around: impl Into<Cell>, count: usize, kind: Kind) -> Vec<usize> {
        let around = around.into();
        let mut cells = self.world.costs().region(around);
        cells.truncate(6 * count + self.world.units().len());
        cells.retain(|cell| self.world.units().iter().all(|unit| unit.position().distance(cell.centre()) > 0.7));
        cells.sort_by_key(|cell| cell.coordinates().distance_squared(around.coordinates()));
        cells.truncate(3 * count);
        let count = count.min(cells.len() / 2);
        let add = |_| {
            let cell = cells.swap_remove(self.random.below(cells.len() as u32) as usize);
            self.world.add(kind, cell.centre(), Vec2::X).unwrap()
        };
        (0..count).map(add).collect()
    }

    pub fn numbered(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn send(&mut self, ids: &[usize], order: Order) {
        self.world.apply(&Command::Move(Some(ids.into()), order)).unwrap();
    }

    pub fn places(&self, ids: &[usize]) -> Vec<Vec2> {
        ids.iter().map(|&id| self.world.units()[id].position()).collect()
    }

    pub fn all_places(&self) -> Vec<Vec2> {
        self.world.units().iter().map(Unit::position).collect()
    }

    pub fn tick(&mut self) {
        let before = self.all_places();
        self.world.tick();
        self.ticks += 1;
        (self.on_tick)(&self.world);
        let (costs, seed, tick) = (self.world.costs(), self.seed, self.ticks);
        for (id, (unit, before)) in self.world.units().iter().zip(before).enumerate() {
            let (at, reach) =
                (unit.position(), if costs.corners() == Corners::Keep { Unit::RADIUS - 0.02 } else { 0.0 });
            let touches = |cell: Cell| at.clamp(cell.centre() - 0.5, cell.centre() + 0.5).distance(at) < reach;
            let mut around = Cell::block(unit.cell().offset(-1, -1), unit.cell().offset(1, 1));
            let is_in_wall = !costs.is_open(unit.cell()) || around.any(|cell| !costs.is_open(cell) && touches(cell));
            assert!(!is_in_wall, "seed {seed}, tick {tick}: unit {id} is in a wall at {at}");
            let share = at.distance(before) * 60.0 / (self.world.speed() * unit.kind().speed());
            assert!(share < 1.1, "seed {seed}, tick {tick}: unit {id} went at {share} times its speed, to {at}");
        }
        if tick % 4 == 0 {
            self.nearest = self.nearest.min(nearest_pair(&self.all_places()));
        }
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Runs until no unit has an order, and gives the seconds that it took.
    #[track_caller]
    pub fn finish(&mut self, most_seconds: f32) -> f32 {
        let start = self.ticks;
        loop {
            let busy = self.world.units().iter().enumerate().find(|(_, unit)| unit.activity() != Activity::Idle);
            let seconds = (self.ticks - start) as f32 / 60.0;
            if busy.is_none() && self.world.queued().is_empty() {
                return seconds;
            }
            let stuck = busy.map(|(id, unit)| (id, unit.position(), unit.activity(), unit.order()));
            assert!(seconds < most_seconds, "seed {}: still on its way after {seconds} s: {stuck:?}", self.seed);
            self.tick();
        }
    }

    /// Runs until nobody has moved at all for three seconds.
    #[track_caller]
    pub fn settle(&mut self, most_seconds: u32) {
        for _ in 0..most_seconds.div_ceil(3) {
            let before = self.all_places();
            if (0..180).all(|_| (self.tick(), self.all_places() == before).1) {
                return;
            }
            self.run(180);
        }
        panic!("seed {}: the units do not come to rest", self.seed);
    }

    /// Asserts that each unit is on one of the cells nearest to the goal by path, allowing eight cells for each unit.
    #[track_caller]
    pub fn assert_arrived(&self, ids: &[usize], goal: impl Into<Cell>) {
        let (goal, mut near) = (goal.into(), self.world.costs().clone());
        let cells = near.region(goal);
        cells.iter().take(8 * self.world.units().len() + 20).for_each(|&cell| near.set(cell, BLOCKED));
        for &id in ids {
            let unit = &self.world.units()[id];
            assert!(
                !near.is_open(unit.cell()),
                "seed {}: unit {id} ended at {}, far from {goal}",
                self.seed,
                unit.position()
            );
        }
    }
}

pub fn nearest_pair(places: &[Vec2]) -> f32 {
    let mut places = places.to_vec();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut nearest = f32::INFINITY;
    for (index, place) in places.iter().enumerate() {
        for other in &places[index + 1..] {
            if other.x - place.x > nearest {
                break;
            }
            nearest = nearest.min(place.distance(*other));
        }
    }
    nearest
}

pub fn middle(places: &[Vec2]) -> Vec2 {
    places.iter().sum::<Vec2>() / places.len() as f32
}
