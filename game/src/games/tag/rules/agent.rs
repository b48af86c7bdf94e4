//! An agent's state, and the steering behaviour (Reynolds) of each state.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Walker;
use crate::nav::Costs;
use crate::sim::Digest;
use crate::sim::steering::arrive;

/// In cells: how far it takes to turn, and to stop.
const INERTIA: f32 = 0.5;
const BRAKING: f32 = 2.0;
const CREEP: f32 = 0.2;
/// In flight it loses this share of its speed over this many ticks, so no chase goes round for ever.
const TIRING: (f32, u32) = (0.14, 600);

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AgentState {
    /// On its way to a free spot, or to the target.
    Seeking,
    Hidden,
    Wandering,
    Fleeing,
    Frozen,
    Rescuing,
    /// At the target, or without one.
    Idle,
}

impl AgentState {
    pub fn name(self) -> &'static str {
        ["seeking", "hidden", "wandering", "fleeing", "frozen", "rescuing", "idle"][self as usize]
    }

    /// Its share of the player's speed. A rescuer comes warily, or nobody could ever win.
    fn speed(self) -> f32 {
        match self {
            Self::Fleeing => 0.88,
            Self::Seeking | Self::Idle => 0.65,
            Self::Rescuing => 0.45,
            Self::Wandering | Self::Hidden | Self::Frozen => 0.3,
        }
    }
}

/// How an agent found its way to the target, for the overlay.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub searched: Vec<Cell>,
    pub route: Vec<Cell>,
    pub string_pulled: Vec<Vec2>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Agent {
    pub walker: Walker,
    pub state: AgentState,
    /// The spot that it wants or has, or the cell of the one that it would thaw.
    pub goal: Cell,
    pub plan: Plan,
    /// Whether something has changed that may give it another goal, or another way.
    pub(super) is_stale: bool,
    /// Where it last saw the player, and the ticks until it gets over that.
    pub(super) threat: Vec2,
    pub(super) fear: u32,
    /// The ticks of this flight.
    pub(super) fled: u32,
    /// The ticks for which it stands, or in flight, those until it thinks again.
    pub(super) pause: u32,
    /// How far it can go before it joins the huddle at the target.
    pub(super) room: f32,
}

impl Agent {
    pub(super) fn new(walker: Walker, state: AgentState) -> Self {
        let (goal, plan, threat) = (walker.cell(), Plan::default(), Vec2::ZERO);
        Self { walker, state, goal, plan, is_stale: true, threat, fear: 0, fled: 0, pause: 0, room: f32::INFINITY }
    }

    pub(super) fn take_up(&mut self, state: AgentState, costs: &Costs, route: &[Cell]) {
        (self.state, self.goal) = (state, route[route.len() - 1]);
        self.walker.set_out(costs, route);
    }

    pub(super) fn stand(&mut self, state: AgentState) {
        self.state = state;
        self.walker.waypoints.clear();
    }

    /// Sets its desired velocity for a step in which the player could go `pace`.
    pub(super) fn wish(&mut self, costs: &Costs, pace: f32, frozen: &[Vec2]) {
        let tiredness = f32::from(self.state == AgentState::Fleeing) * self.fled.min(TIRING.1) as f32 / TIRING.1 as f32;
        let (walker, pace) = (&mut self.walker, pace * self.state.speed() * (1.0 - TIRING.0 * tiredness));
        let braked = pace * (self.room.min(walker.left()) / BRAKING).sqrt().clamp(CREEP, 1.0);
        let step = match self.state {
            AgentState::Hidden if walker.position().distance(self.goal.centre()) < 0.05 => Vec2::ZERO,
            AgentState::Hidden => arrive(walker.position(), self.goal.centre(), pace),
            AgentState::Fleeing => walker.follow(costs, if walker.left() < 1.0 { braked } else { pace }),
            _ if self.pause > 0 => Vec2::ZERO,
            AgentState::Rescuing => walker.follow(costs, pace),
            _ => walker.follow(costs, braked),
        };
        walker.body.pace = pace.max(walker.body.wish.length());
        walker.body.is_meek = self.state == AgentState::Hidden;
        let is_stopping = matches!(self.state, AgentState::Hidden | AgentState::Idle) || walker.left() < 0.5;
        let step =
            if self.state == AgentState::Rescuing || is_stopping { step } else { walker.swerved(costs, step, frozen) };
        walker.accelerate(step, if is_stopping && self.state != AgentState::Idle { INERTIA / 4.0 } else { INERTIA });
        if step != Vec2::ZERO {
            walker.facing = walker.body.wish.normalize_or(walker.facing);
        } else if matches!(self.state, AgentState::Hidden | AgentState::Idle) {
            walker.facing = Vec2::Y;
        }
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let digest = self.walker.digest(digest).and(self.state as u8).and_cell(self.goal).and(self.is_stale);
        digest.and_point(self.threat).and(self.fear).and(self.fled).and(self.pause)
    }
}
