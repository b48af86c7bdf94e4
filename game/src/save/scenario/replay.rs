use std::collections::VecDeque;

use fogline_engine::TICKS_PER_SECOND;

use super::{Scenario, Step};

/// A scenario's commands, as a window plays them back.
pub struct Replay {
    steps: VecDeque<Step>,
    tick: u64,
    pub ticks: u64,
}

impl Replay {
    pub fn of(Scenario { mut commands, ticks, .. }: Scenario) -> Self {
        commands.sort_by_key(|step| step.tick);
        Self { steps: commands.into(), tick: 0, ticks }
    }

    pub fn is_over(&self) -> bool {
        self.tick >= self.ticks
    }

    /// Those that run at the start of the next tick.
    pub fn next_steps(&mut self) -> Vec<Step> {
        let due = self.steps.iter().take_while(|step| step.tick == self.tick && !self.is_over()).count();
        self.tick += 1;
        self.steps.drain(..due).collect()
    }

    /// The seconds that have been played, and those of the whole.
    pub fn progress(&self) -> [u32; 2] {
        [self.tick, self.ticks].map(|ticks| (ticks / u64::from(TICKS_PER_SECOND)) as u32)
    }
}
