//! The deterministic rules of `war` and `march`: flags and a clock, on top of the movement simulation.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid, TICKS_PER_SECOND, Visibility};

use crate::save::scene::{Exact, Flag, SceneUnit, State};
use crate::sim::{Command, Digest, Kind, Order, Random, Refused, SavedWorld, Unit, Unreachable, World};

const HOME_SIGHT: u16 = 9;
/// A flag that has been taken keeps watch this far.
const OUTPOST_SIGHT: u16 = 6;
/// A flag is somewhere within this many cells of its rumour.
pub const RUMOUR_RADIUS: f32 = 5.5;
/// The time limit is the quickest tour, nearest flag first, times this, and some seconds to find each flag.
const SLACK: f64 = 1.3;
const SECONDS_TO_SEARCH: f64 = 6.0;

pub struct War {
    world: World,
    flags: Vec<Flag>,
    home: Option<Cell>,
    clock: u32,
    time_limit: u32,
    /// Whether the first order had no route. It starts the clock all the same, or probing the fog would be free.
    began_with_refusal: bool,
    /// Whether the player looked under the fog before the last flag was taken. It changes no rule.
    pub fog_was_lifted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// There are no flags.
    FreeRoam,
    /// The clock starts with the first order.
    Waiting,
    Racing,
    /// Time is up, but the flags can still be taken.
    Overtime,
    Won,
    FinishedLate,
}

impl War {
    pub fn new(state: &State, unreachable: Unreachable) -> Self {
        Self::resumed(state).unwrap_or_else(|| Self::from_pieces(state, unreachable))
    }

    /// Exactly as it was saved, unless the scene has been changed since.
    fn resumed(state: &State) -> Option<Self> {
        let (world, began_with_refusal): (SavedWorld, bool) = state.exact.as_ref()?.read()?;
        let world = World::restore(state.costs(), &[Kind::Rider, Kind::Pikeman], world).ok()?;
        Some(Self { began_with_refusal, ..Self::on(world, state) }).filter(|war| war.pieces().agrees_with(state))
    }

    /// Routes are found anew for the scene's orders.
    fn from_pieces(state: &State, unreachable: Unreachable) -> Self {
        let mut world = World::new(state.costs(), state.speed).when_unreachable(unreachable);
        for (cell, is_blocked) in state.edits() {
            _ = world.apply(&if is_blocked { Command::Block(cell) } else { Command::Unblock(cell) });
        }
        for unit in &state.units {
            _ = world.add(Kind::named(unit.kind.name()).unwrap_or_default(), unit.place, unit.facing);
        }
        state.orders.iter().for_each(|(ids, order)| world.restore_order(ids, *order));
        let seen = Cell::all(state.seen.size()).filter(|&cell| state.seen[cell] != Visibility::Unseen);
        world.watch(|vision| seen.for_each(|cell| vision.explore(cell)));
        world.set_unseen_changes(&state.unseen_changes);
        Self::on(world, state)
    }

    fn on(mut world: World, state: &State) -> Self {
        let flags = state.flags.clone();
        world.watch(|vision| {
            if let Some(home) = state.home {
                vision.add_viewer(state.lattice.disc(home, HOME_SIGHT));
            }
            let outposts = flags.iter().filter(|flag| flag.taken);
            outposts.for_each(|flag| vision.add_viewer(state.lattice.disc(flag.cell, OUTPOST_SIGHT)));
        });
        let time_limit = state.time_limit.unwrap_or_else(|| fair_time_limit(&mut world, &flags));
        let State { home, clock, fog_was_lifted, .. } = *state;
        Self { world, flags, home, clock, time_limit, began_with_refusal: false, fog_was_lifted }
    }

    pub fn state(&self) -> State {
        State { exact: Some(Exact::of((self.world.save(), self.began_with_refusal))), ..self.pieces() }
    }

    fn pieces(&self) -> State {
        let vision = self.world.vision();
        let soldier =
            |unit: &Unit| SceneUnit { kind: unit.kind(), team: 0, place: unit.position(), facing: unit.facing() };
        State {
            edited: self.world.ground().edited().collect(),
            unseen_changes: self.world.ground().unseen_changes().collect(),
            lattice: self.world.costs().lattice(),
            corners: self.world.costs().corners(),
            speed: self.world.speed(),
            units: self.world.units().iter().map(soldier).collect(),
            orders: self.world.orders(),
            flags: self.flags.clone(),
            home: self.home,
            seen: Grid::from_fn(vision.size(), |cell| vision.get(cell)),
            clock: self.clock,
            time_limit: Some(self.time_limit),
            fog_was_lifted: self.fog_was_lifted,
            ..State::bare(self.world.ground().terrain().clone())
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn flags(&self) -> &[Flag] {
        &self.flags
    }

    pub fn flags_left(&self) -> usize {
        self.flags.iter().filter(|flag| !flag.taken).count()
    }

    pub fn has_seen(&self, cell: Cell) -> bool {
        self.world.vision().get(cell) != Visibility::Unseen
    }

    /// The middle of the area to search, on the ground, for each flag that has not been seen.
    pub fn rumours(&self) -> impl Iterator<Item = Vec2> {
        self.flags.iter().filter(|flag| !self.has_seen(flag.cell)).map(|flag| {
            let error = Random::new(Digest::default().and_cell(flag.cell).0).offset(0.6 * RUMOUR_RADIUS);
            let costs = self.world.costs();
            let (lattice, centre) = (costs.lattice(), costs.lattice().ground_centre(flag.cell));
            let is_near = |place: &Vec2| {
                lattice.ground_cell(*place).is_within(costs.size())
                    && lattice.length(*place - centre) < 0.85 * RUMOUR_RADIUS
            };
            [centre + error, centre - error, centre + error / 2.0].into_iter().find(is_near).unwrap_or(centre)
        })
    }

    /// Whole seconds on the clock, and those allowed.
    pub fn seconds(&self) -> (u32, u32) {
        (self.clock / TICKS_PER_SECOND, self.time_limit)
    }

    pub fn progress(&self) -> Progress {
        let (used, allowed) = self.seconds();
        match (self.flags_left(), used < allowed) {
            _ if self.flags.is_empty() => Progress::FreeRoam,
            (0, true) => Progress::Won,
            (0, false) => Progress::FinishedLate,
            _ if self.clock == 0 => Progress::Waiting,
            (_, true) => Progress::Racing,
            (_, false) => Progress::Overtime,
        }
    }

    pub fn apply(&mut self, command: &Command) -> Result<(), Refused> {
        let outcome = self.world.apply(command);
        let is_on_map = |order: &Order| order.to.is_within(self.world.costs().size());
        let is_order = matches!(command, Command::Move(_, order) | Command::Queue(_, order) if is_on_map(order));
        self.began_with_refusal |= is_order && outcome.is_err() && self.progress() == Progress::Waiting;
        outcome
    }

    /// A rule that this game has met, and the first release lacked.
    pub fn changed_rule(&self) -> Option<&'static str> {
        let counts = self.world.order_counts();
        let rules = [
            (counts.scattered > 0, "scattered units now set off at once, and gather at the end"),
            (counts.waiting_ticks > 0, "units that are cut off now keep their order until there is a route"),
            (counts.deferred > 0, "very many orders, and very large or long ones, are now planned over several ticks"),
            (self.began_with_refusal, "an order with no route now starts the clock"),
        ];
        rules.into_iter().find(|&(is_met, _)| is_met).map(|(_, rule)| rule)
    }

    pub fn tick(&mut self) {
        let has_started = || {
            self.clock > 0 || self.began_with_refusal || self.world.units().iter().any(|unit| unit.order().is_some())
        };
        self.clock = self.clock.saturating_add(u32::from(self.flags_left() > 0 && has_started()));
        self.world.tick();
        let lattice = self.world.costs().lattice();
        for flag in self.flags.iter_mut().filter(|flag| !flag.taken) {
            // From the next cell too, so that a click on the cloth, which flies over that one, is enough.
            let reaches =
                |cell: Cell| lattice.length(lattice.ground_centre(cell) - lattice.ground_centre(flag.cell)) < 1.5;
            if self.world.units().iter().any(|unit| reaches(unit.cell())) {
                flag.taken = true;
                self.world.watch(|vision| vision.add_viewer(lattice.disc(flag.cell, OUTPOST_SIGHT)));
            }
        }
    }

    pub fn digest(&self) -> Digest {
        let digest =
            self.world.digest().and(self.clock).and(self.time_limit).and_cell(self.home.unwrap_or(Cell::new(-1, -1)));
        self.flags.iter().fold(digest, |digest, flag| digest.and_cell(flag.cell).and(flag.taken))
    }
}

/// From a nearest-neighbour tour of the flags.
fn fair_time_limit(world: &mut World, flags: &[Flag]) -> u32 {
    let Some(mut here) = world.units().first().map(|unit| unit.cell()) else { return 0 };
    let mut left: Vec<Cell> = flags.iter().map(|flag| flag.cell).collect();
    let (lattice, mut cost) = (world.costs().lattice(), 0.0);
    while let Some(nearest) =
        (0..left.len()).min_by_key(|&index| lattice.axial(left[index]).distance_squared(lattice.axial(here)))
    {
        let flag = left.swap_remove(nearest);
        if let Some(route) = world.route(here, flag) {
            (cost, here) = (cost + route.cost, flag);
        }
    }
    let cost_per_second = f64::from(world.speed()) * f64::from(world.costs().cheapest().unwrap_or(1));
    let seconds = SLACK * cost / cost_per_second + SECONDS_TO_SEARCH * flags.len() as f64;
    ((seconds / 10.0).ceil() * 10.0) as u32
}

#[cfg(test)]
mod tests {
    use fogline_engine::glam::uvec2;

    use super::*;
    use crate::games::war::setup;

    fn walk_to(war: &mut War, to: Cell) {
        war.apply(&Command::Move(None, Order::to(to))).unwrap();
        while war.world.units()[0].order().is_some() {
            war.tick();
        }
    }

    #[test]
    fn a_player_who_rides_to_each_rumour_and_then_to_its_flag_wins() {
        for seed in 1..=12 {
            let mut war = War::new(&(setup::WAR.built_in)(seed).state, Unreachable::Refuse);
            assert_eq!(war.rumours().count(), 6, "seed {seed}: a flag shows from the start");
            let region = war.world.costs().largest_region();
            let nearest = |cells: &mut dyn Iterator<Item = Cell>, to: Vec2| {
                cells.min_by_key(|cell| cell.centre().distance(to) as u32)
            };
            loop {
                let here = war.world.units()[0].position();
                let Some(flag) = nearest(&mut war.flags.iter().filter(|flag| !flag.taken).map(|flag| flag.cell), here)
                else {
                    break;
                };
                let rumour = war.rumours().find(|rumour| rumour.distance(flag.centre()) < RUMOUR_RADIUS);
                assert!(rumour.is_some() || war.has_seen(flag), "seed {seed}: the flag at {flag} has no rumour");
                if let Some(rumour) = rumour {
                    walk_to(&mut war, nearest(&mut region.iter().copied(), rumour).unwrap());
                }
                walk_to(&mut war, flag);
            }
            let (used, allowed) = war.seconds();
            assert_eq!(war.progress(), Progress::Won, "seed {seed}: {used} s of {allowed}");
            assert!(2 * used > allowed, "seed {seed}: {used} s of {allowed} is no race");
        }
    }

    #[test]
    fn the_clock_runs_from_the_first_order_to_the_last_flag() {
        let mut state = State::bare(Grid::filled(uvec2(30, 1), 16));
        state.units.push(SceneUnit::at(Vec2::splat(0.5)));
        state.flags.push(Flag { cell: Cell::new(29, 0), taken: false });
        state.time_limit = Some(3);
        let mut war = War::new(&state, Unreachable::Refuse);
        (0..500).for_each(|_| war.tick());
        assert_eq!(war.progress(), Progress::Waiting);
        walk_to(&mut war, Cell::new(6, 0));
        assert_eq!((war.progress(), war.seconds()), (Progress::Racing, (1, 3)));
        walk_to(&mut war, Cell::new(21, 0));
        assert_eq!(war.progress(), Progress::Overtime);
        walk_to(&mut war, Cell::new(29, 0));
        (0..500).for_each(|_| war.tick());
        assert_eq!((war.progress(), war.seconds()), (Progress::FinishedLate, (5, 3)));
    }
}
