//! The agents' finite-state machine in Hide & Seek.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;

use super::flight::escape;
use super::{AgentState, Tag};
use crate::nav::{Costs, Route};

/// An agent sees the player from this many cells.
pub const SIGHT: f32 = 6.5;
/// Once it flees, it minds the player from farther. Then it runs on for a while, and stands a while to look round.
/// This is hysteresis, without which it would change state over and over at the edge of sight.
const WARY_SIGHT: f32 = 8.5;
const FEAR_TICKS: u32 = 70;
const LOOKING_TICKS: u32 = 50;
const FLIGHT_TICKS: u32 = 12;
/// Between centres. It is too short to reach past the corner where two obstacles meet.
const TOUCH: f32 = 0.72;
/// An agent has arrived at a spot this near its centre, and has left it this far away.
const ON_SPOT: f32 = 0.45;
const OFF_SPOT: f32 = 1.2;
const STROLL: f32 = 7.0;

/// Line of sight, as a swept circle so thin that only a gap of no width stops it.
pub fn is_in_sight(costs: &Costs, from: Vec2, to: Vec2, range: f32) -> bool {
    from.distance(to) <= range && costs.is_clear(from, to, 0.02)
}

impl Tag {
    pub(super) fn think_of_hiding(&mut self, id: usize) {
        let (agent, costs) = (&mut self.agents[id], self.ground.costs());
        let at = agent.walker.position();
        let range = if agent.state == AgentState::Fleeing { WARY_SIGHT } else { SIGHT };
        let player = self.player.as_ref().map(|player| player.walker.position());
        agent.pause = agent.pause.saturating_sub(1);
        if let Some(player) = player.filter(|&player| is_in_sight(costs, at, player, range)) {
            (agent.threat, agent.fear) = (player, FEAR_TICKS);
        }
        if agent.fear > 0 {
            return self.flee(id);
        }
        if agent.state == AgentState::Fleeing {
            agent.stand(AgentState::Wandering);
            (agent.pause, agent.is_stale) = (LOOKING_TICKS, true);
        }
        let from_goal = at.distance(agent.goal.centre());
        if agent.state == AgentState::Hidden && (from_goal > OFF_SPOT || !costs.is_open(agent.goal)) {
            self.leave_spot(id);
        } else if agent.state == AgentState::Seeking
            && from_goal < ON_SPOT
            && self.spots.get(&agent.goal) == Some(&None)
        {
            agent.stand(AgentState::Hidden);
            self.spots.insert(agent.goal, Some(id));
            self.alert();
        } else if agent.walker.is_lost(costs) || agent.state != AgentState::Hidden && agent.walker.waypoints.is_empty()
        {
            agent.walker.waypoints.clear();
            agent.is_stale |= agent.state != AgentState::Wandering;
        }
        if self.agents[id].is_stale && self.has_time_to_plan() {
            self.choose(id);
        }
        if self.agents[id].state == AgentState::Wandering && self.agents[id].walker.waypoints.is_empty() {
            self.stroll(id);
        }
    }

    fn flee(&mut self, id: usize) {
        let is_new = self.agents[id].state != AgentState::Fleeing;
        self.leave_spot(id);
        let (agent, costs) = (&mut self.agents[id], self.ground.costs());
        (agent.fear, agent.fled) = (agent.fear - 1, if is_new { 0 } else { agent.fled.saturating_add(1) });
        if is_new || agent.pause == 0 || agent.walker.is_lost(costs) {
            let heading = if is_new { Vec2::ZERO } else { agent.walker.facing };
            agent.take_up(AgentState::Fleeing, costs, &escape(costs, agent.walker.position(), heading, agent.threat));
            agent.pause = FLIGHT_TICKS;
        }
    }

    /// Picks the agent's next goal: a rescue first, and then a hiding spot.
    fn choose(&mut self, id: usize) {
        let frozen: Vec<Vec2> = self.frozen().collect();
        if let Some((ice, route)) = self.nearest(id, frozen) {
            self.leave_spot(id);
            self.agents[id].take_up(AgentState::Rescuing, self.ground.costs(), &route.cells);
            self.agents[id].walker.waypoints.insert(0, ice);
        } else if self.agents[id].state != AgentState::Hidden {
            let free = self.spots.iter().filter(|(_, owner)| owner.is_none()).map(|(cell, _)| cell.centre());
            match self.nearest(id, free.collect()) {
                Some((_, route)) => self.agents[id].take_up(AgentState::Seeking, self.ground.costs(), &route.cells),
                None if self.agents[id].state == AgentState::Wandering => {}
                None => self.agents[id].stand(AgentState::Wandering),
            }
        }
        self.agents[id].is_stale = false;
    }

    /// Of the places that it can reach, the one with the cheapest route.
    fn nearest(&mut self, id: usize, mut places: Vec<Vec2>) -> Option<(Vec2, Route)> {
        let (from, cheapest) = (self.agents[id].walker.cell(), self.ground.costs().cheapest().unwrap_or(1));
        let least = |place: &Vec2| Cell::containing(*place).centre().distance(from.centre()) * f32::from(cheapest);
        places.sort_by(|a, b| least(a).total_cmp(&least(b)));
        self.planned += places.len() as u64;
        let mut best: Option<(Vec2, Route)> = None;
        for place in places {
            let to_beat = best.as_ref().map_or(f64::INFINITY, |(_, route)| route.cost);
            if f64::from(least(&place)) >= to_beat {
                break;
            }
            let route = self.ground.router.route(from, Cell::containing(place));
            self.planned += self.ground.router.expansions();
            best = route.filter(|route| route.cost < to_beat).map(|route| (place, route)).or(best);
        }
        best
    }

    /// Wanders to a random place that the agent can see, after a rest.
    fn stroll(&mut self, id: usize) {
        let (agent, costs) = (&mut self.agents[id], self.ground.costs());
        let (at, from) = (agent.walker.position(), agent.walker.cell());
        let to = Cell::containing(at + self.random.offset(STROLL));
        if to != from
            && is_in_sight(costs, at, to.centre(), STROLL)
            && let Some(route) = self.ground.router.route(from, to)
        {
            agent.take_up(AgentState::Wandering, self.ground.costs(), &route.cells);
            agent.pause = agent.pause.max(self.random.below(LOOKING_TICKS));
        }
    }

    pub(super) fn leave_spot(&mut self, id: usize) {
        if self.agents[id].state == AgentState::Hidden {
            self.agents[id].stand(AgentState::Wandering);
            self.spots.entry(self.agents[id].goal).and_modify(|owner| *owner = None);
            self.alert();
        }
    }

    /// Freezes those that the player touches, and thaws those that a rescuer does.
    pub(super) fn touch(&mut self) {
        let player = self.player.as_ref().map(|player| player.walker.position());
        for id in 0..self.agents.len() {
            let at = self.agents[id].walker.position();
            let is_caught = player.is_some_and(|player| player.distance(at) < TOUCH);
            let is_rescuer = |other: &super::Agent| {
                other.state == AgentState::Rescuing && other.walker.position().distance(at) < TOUCH
            };
            let state = match self.agents[id].state {
                AgentState::Frozen if !is_caught && self.agents.iter().any(is_rescuer) => AgentState::Wandering,
                state if is_caught && state != AgentState::Frozen => AgentState::Frozen,
                _ => continue,
            };
            self.leave_spot(id);
            let agent = &mut self.agents[id];
            agent.stand(state);
            (agent.walker.body.wish, agent.fear, agent.pause) = (Vec2::ZERO, 0, 0);
            self.rescues += u32::from(state != AgentState::Frozen);
            self.alert();
        }
    }
}
