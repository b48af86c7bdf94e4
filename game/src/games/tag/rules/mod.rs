//! The deterministic rules of tag, on the same pathfinding, steering and crowd separation as an army's.

mod agent;
mod flight;
mod hide;
mod paths;
mod player;
#[cfg(test)]
mod tests;
mod walker;

use std::collections::BTreeMap;

pub use agent::{Agent, AgentState};
use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, TICKS_PER_SECOND};
pub use hide::{SIGHT, is_in_sight};
pub use player::Drive;
use player::Player;
use serde::{Deserialize, Serialize};
pub use walker::Walker;

use crate::nav::{Corners, Costs};
use crate::save::scene::{Exact, SceneUnit, State};
use crate::sim::steering::RADIUS;
use crate::sim::{Body, Crowd, Digest, Ground, Random, SavedGround};

/// How long a won round shows.
const VICTORY_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// The time slice for planning, in cells searched. On a large map, many agents plan over several ticks.
const PLANNING_PER_TICK: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variant {
    HideAndSeek,
    Paths,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TagCommand {
    Drive(Drive),
    Block(Cell),
    Unblock(Cell),
    Spot(Cell),
    Unspot(Cell),
    /// For the agents, in [`Variant::Paths`].
    Target(Cell),
    Switch(Variant),
}

pub struct Tag {
    ground: Ground,
    crowd: Crowd,
    random: Random,
    speed: f32,
    /// The cells that have been searched in this tick.
    planned: u64,
    pub variant: Variant,
    pub player: Option<Player>,
    pub agents: Vec<Agent>,
    /// The hiding spots, each with its owner. One under an obstacle is of no use until that is taken away.
    pub spots: BTreeMap<Cell, Option<usize>>,
    pub target: Option<Cell>,
    /// Counted from 1.
    pub round: u32,
    /// Ticks since the player's first step in this round, and the fewest that a round has taken.
    pub clock: u32,
    pub best: Option<u32>,
    /// How many agents have been thawed in this round.
    pub rescues: u32,
    /// Ticks since the round was won.
    pub victory: Option<u32>,
}

/// All of a game that its scene's pieces do not say.
#[derive(Serialize, Deserialize)]
struct SavedTag {
    ground: SavedGround,
    crowd: Crowd,
    random: Random,
    variant: Variant,
    player: Option<Player>,
    agents: Vec<Agent>,
    spots: BTreeMap<Cell, Option<usize>>,
    target: Option<Cell>,
    round: u32,
    clock: u32,
    best: Option<u32>,
    rescues: u32,
    victory: Option<u32>,
}

impl Tag {
    pub fn new(state: &State, seed: u64) -> Self {
        Self::resumed(state).unwrap_or_else(|| Self::from_pieces(state, seed))
    }

    /// Exactly as it was saved, unless the scene has been changed since.
    fn resumed(state: &State) -> Option<Self> {
        let SavedTag {
            ground,
            crowd,
            random,
            variant,
            player,
            agents,
            spots,
            target,
            round,
            clock,
            best,
            rescues,
            victory,
        } = state.exact.as_ref()?.read()?;
        let ground = Ground::restore(Costs::new(state.terrain.clone(), Corners::Keep), ground).ok()?;
        let (speed, planned) = (state.speed, 0);
        let tag = Self {
            ground,
            crowd,
            random,
            speed,
            planned,
            variant,
            player,
            agents,
            spots,
            target,
            round,
            clock,
            best,
            rescues,
            victory,
        };
        let is_whole = tag.spots.values().flatten().all(|&owner| owner < tag.agents.len())
            && tag.walkers().all(|walker| tag.costs().is_open(walker.cell()) && walker.start.is_finite());
        Some(tag).filter(|tag| is_whole && tag.pieces().agrees_with(state))
    }

    fn from_pieces(state: &State, seed: u64) -> Self {
        let mut ground = Ground::new(Costs::new(state.terrain.clone(), Corners::Keep));
        state.edits().for_each(|(cell, is_blocked)| _ = ground.set_blocked(cell, is_blocked));
        let mut walkers = state.units.iter().map(|unit| Walker::new(ground.costs(), unit.place));
        Self {
            player: walkers.next().map(|walker| Player { walker, drive: Drive::Stand }),
            agents: walkers.map(|walker| Agent::new(walker, AgentState::Wandering)).collect(),
            ground,
            crowd: Crowd::default(),
            random: Random::new(seed),
            speed: state.speed,
            planned: 0,
            variant: Variant::HideAndSeek,
            spots: state.spots.iter().map(|&cell| (cell, None)).collect(),
            target: None,
            round: 1,
            clock: 0,
            best: None,
            rescues: 0,
            victory: None,
        }
    }

    pub fn state(&self) -> State {
        let Self { variant, target, round, clock, best, rescues, victory, .. } = *self;
        let saved = SavedTag {
            ground: self.ground.save(),
            crowd: self.crowd.clone(),
            random: self.random.clone(),
            player: self.player.clone(),
            agents: self.agents.clone(),
            spots: self.spots.clone(),
            variant,
            target,
            round,
            clock,
            best,
            rescues,
            victory,
        };
        State { exact: Some(Exact::of(saved)), ..self.pieces() }
    }

    /// The field as it is now, with everyone where a round starts.
    fn pieces(&self) -> State {
        State {
            edited: self.ground.edited().collect(),
            speed: self.speed,
            units: self.walkers().map(|walker| SceneUnit::at(self.costs().refuge(walker.start, RADIUS))).collect(),
            spots: self.spots.keys().copied().collect(),
            ..State::in_full_view(self.ground.terrain().clone())
        }
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    pub fn costs(&self) -> &Costs {
        self.ground.costs()
    }

    /// The player and then the agents, as scenarios number them.
    pub fn walkers(&self) -> impl Iterator<Item = &Walker> {
        self.player.iter().map(|player| &player.walker).chain(self.agents.iter().map(|agent| &agent.walker))
    }

    fn walkers_mut<'a>(
        player: &'a mut Option<Player>,
        agents: &'a mut [Agent],
    ) -> impl Iterator<Item = &'a mut Walker> {
        player.iter_mut().map(|player| &mut player.walker).chain(agents.iter_mut().map(|agent| &mut agent.walker))
    }

    /// Where the frozen stand.
    pub fn frozen(&self) -> impl Iterator<Item = Vec2> {
        self.agents.iter().filter(|agent| agent.state == AgentState::Frozen).map(|agent| agent.walker.position())
    }

    /// How many free agents the player has no way to.
    pub fn out_of_reach(&mut self) -> usize {
        let Some(from) = self.player.as_ref().map(|player| player.walker.cell()) else { return 0 };
        let free = self.agents.iter().filter(|agent| agent.state != AgentState::Frozen);
        free.filter(|agent| !self.ground.router.can_reach(from, agent.walker.cell())).count()
    }

    /// Carries out a command, or says why it is refused.
    pub fn apply(&mut self, command: TagCommand) -> Result<(), &'static str> {
        match command {
            TagCommand::Drive(drive) => {
                self.player.as_mut().ok_or("there is no player")?.drive(&mut self.ground.router, drive);
                return Ok(());
            }
            TagCommand::Block(cell) | TagCommand::Unblock(cell) => {
                self.edit(cell, command == TagCommand::Block(cell))?
            }
            TagCommand::Spot(cell) if !self.costs().is_open(cell) => return Err("a hiding spot needs open ground"),
            TagCommand::Spot(cell) => _ = self.spots.entry(cell).or_default(),
            TagCommand::Unspot(cell) => {
                if let Some(Some(owner)) = self.spots.remove(&cell) {
                    self.leave_spot(owner);
                }
            }
            TagCommand::Target(_) if self.variant != Variant::Paths => {
                return Err("a target is for the path-finding mode");
            }
            TagCommand::Target(cell) => {
                self.target = Some(cell);
                self.agents.iter_mut().for_each(|agent| agent.plan = Default::default());
            }
            TagCommand::Switch(variant) if variant == self.variant => {}
            TagCommand::Switch(variant) => {
                self.variant = variant;
                self.restart();
            }
        }
        self.alert();
        Ok(())
    }

    fn edit(&mut self, cell: Cell, is_blocked: bool) -> Result<(), &'static str> {
        self.ground.set_blocked(cell, is_blocked).map_err(|_| "it is the last open cell")?;
        for walker in Self::walkers_mut(&mut self.player, &mut self.agents) {
            walker.body.position = self.ground.costs().refuge(walker.position(), RADIUS);
        }
        if let Some(player) = &mut self.player {
            player.drive(&mut self.ground.router, player.drive);
        }
        // Strolls and flights are short, and are simply begun again.
        for agent in
            self.agents.iter_mut().filter(|agent| matches!(agent.state, AgentState::Wandering | AgentState::Fleeing))
        {
            if agent.state == AgentState::Fleeing {
                agent.pause = 0;
            } else if agent.walker.position().distance(cell.centre()) < agent.walker.left() + 1.0 {
                agent.walker.waypoints.clear();
            }
        }
        Ok(())
    }

    /// Makes every agent plan again.
    fn alert(&mut self) {
        self.agents.iter_mut().for_each(|agent| agent.is_stale = true);
    }

    fn has_time_to_plan(&self) -> bool {
        self.planned < PLANNING_PER_TICK
    }

    /// Puts everyone back at the start. The obstacles and the spots stay, and so do the keys that are down.
    fn restart(&mut self) {
        let state = if self.variant == Variant::Paths { AgentState::Idle } else { AgentState::Wandering };
        let again = |walker: &Walker| Walker::new(self.ground.costs(), walker.start);
        self.agents.iter_mut().for_each(|agent| *agent = Agent::new(again(&agent.walker), state));
        if let Some(player) = &mut self.player {
            player.walker = again(&player.walker);
        }
        self.spots.values_mut().for_each(|owner| *owner = None);
        self.round += u32::from(self.victory.is_some());
        (self.target, self.clock, self.rescues, self.victory) = (None, 0, 0, None);
    }

    pub fn tick(&mut self) {
        self.victory = self.victory.map(|ticks| ticks + 1);
        if self.victory > Some(VICTORY_TICKS) {
            self.restart();
        }
        self.planned = 0;
        Self::walkers_mut(&mut self.player, &mut self.agents).for_each(|walker| walker.previous = walker.position());
        for id in 0..self.agents.len() {
            match self.variant {
                _ if self.agents[id].state == AgentState::Frozen => {}
                Variant::HideAndSeek => self.think_of_hiding(id),
                Variant::Paths => self.think_of_target(id),
            }
        }
        if let (Some(player), Variant::HideAndSeek) = (&mut self.player, self.variant) {
            player.think(&mut self.ground.router);
        }
        let steps = (self.speed / TICKS_PER_SECOND as f32 / Crowd::LONGEST_STEP).ceil();
        (0..steps as u32).for_each(|_| self.step(self.speed / TICKS_PER_SECOND as f32 / steps));
        if self.variant == Variant::HideAndSeek && self.victory.is_none() {
            let has_moved =
                self.player.as_ref().is_some_and(|player| player.walker.previous != player.walker.position());
            self.clock = self.clock.saturating_add(u32::from(self.clock > 0 || has_moved));
            if !self.agents.is_empty() && self.frozen().count() == self.agents.len() {
                self.victory = Some(0);
                self.best = Some(self.best.map_or(self.clock, |best| best.min(self.clock)));
            }
        }
    }

    /// Moves everyone once. On the cheapest ground, the player can go `longest`.
    fn step(&mut self, longest: f32) {
        for id in 0..self.agents.len() {
            if (self.variant, self.agents[id].state) == (Variant::Paths, AgentState::Seeking) {
                self.look_for_huddle(id);
            }
        }
        let (frozen, costs): (Vec<Vec2>, _) = (self.frozen().collect(), self.ground.costs());
        let pace = |at: Vec2| longest * f32::from(self.ground.cheapest) / f32::from(costs.weight_at(at));
        self.agents.iter_mut().for_each(|agent| agent.wish(costs, pace(agent.walker.position()), &frozen));
        let free = self.agents.iter_mut().filter(|agent| agent.state != AgentState::Frozen);
        self.crowd.step(costs, &mut free.map(|agent| &mut agent.walker.body).collect::<Vec<&mut Body>>());
        if let (Some(player), Variant::HideAndSeek) = (&mut self.player, self.variant) {
            player.step(costs, pace(player.walker.position()), &frozen);
            self.touch();
        }
    }

    pub fn digest(&self) -> Digest {
        let counts = [self.variant as u32, self.round, self.clock, self.rescues, self.speed.to_bits()];
        let options = [self.best, self.victory].map(|ticks| ticks.unwrap_or(u32::MAX));
        let digest = counts.into_iter().chain(options).fold(self.ground.digest(), Digest::and);
        let digest = self.spots.keys().copied().chain(self.target).fold(digest, Digest::and_cell);
        let digest = self.player.iter().fold(digest.and(self.random.clone().bits()), |digest, own| own.digest(digest));
        self.agents.iter().fold(digest, |digest, agent| agent.digest(digest))
    }
}
