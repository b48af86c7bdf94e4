//! The agents' behaviour in the path-finding variant: A* to the target, and queueing round it.

use super::agent::Plan;
use super::{Agent, AgentState, Tag};

/// Between centres in the huddle.
const HUDDLE: f32 = 0.85;
/// Only the first few agents' plans are kept, since more would be a blur.
const PLANS_SHOWN: usize = 12;

impl Tag {
    pub(super) fn think_of_target(&mut self, id: usize) {
        let (Some(target), true) = (self.target, self.has_time_to_plan()) else { return };
        let agent = &mut self.agents[id];
        if !agent.is_stale && !agent.walker.is_lost(self.ground.costs()) {
            return;
        }
        agent.is_stale = false;
        let (router, from) = (&mut self.ground.router, agent.walker.cell());
        let Some(goal) = router.nearest_reachable(from, target) else { return };
        if agent.state == AgentState::Idle && goal == agent.goal && !agent.plan.route.is_empty() {
            return;
        }
        let Some((route, mut searched)) = router.route_and_search(from, goal) else { return };
        self.planned += searched.len() as u64;
        agent.take_up(AgentState::Seeking, router.costs(), &route.cells);
        agent.room = f32::INFINITY;
        let string_pulled = agent.walker.waypoints.iter().copied().chain([agent.walker.position()]).rev().collect();
        searched.retain(|_| id < PLANS_SHOWN);
        agent.plan = Plan { searched, route: route.cells, string_pulled };
    }

    /// Works out how far an agent can still go before it is at the target, or up against those that stop there first.
    pub(super) fn look_for_huddle(&mut self, id: usize) {
        let agent = &self.agents[id];
        let (at, left) = (agent.walker.position(), agent.walker.left());
        let room_behind = |other: &Agent| {
            let (there, gap) = (other.walker.position(), other.walker.position().distance(at));
            if gap > 3.0
                || other.goal != agent.goal
                || other.is_stale
                || (there - at).dot(agent.walker.facing) <= 0.4 * gap
            {
                return None;
            }
            let has_arrived = other.state == AgentState::Idle;
            let its_left = if has_arrived { there.distance(agent.goal.centre()) } else { other.walker.left() };
            // Not one on the other side of a wall.
            let is_ahead = left < its_left + gap + 1.0 && (has_arrived || its_left < left);
            is_ahead.then(|| (gap - HUDDLE).max(0.0) + if has_arrived { 0.0 } else { other.room })
        };
        self.agents[id].room = self.agents.iter().filter_map(room_behind).fold(left, f32::min);
        if self.agents[id].room == 0.0 {
            self.agents[id].stand(AgentState::Idle);
        }
    }

    /// The plans that the overlay shows.
    pub fn plans(&self) -> impl Iterator<Item = &Plan> + Clone {
        self.agents.iter().take(PLANS_SHOWN).map(|agent| &agent.plan)
    }
}
