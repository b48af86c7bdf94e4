//! Deterministic replay: hands out a scenario's commands tick by tick.

use std::collections::VecDeque;

use fogline_engine::TICKS_PER_SECOND;

use super::{Scenario, Step, changed_rule_warning};

pub struct Replay {
    /// The commands that have not run yet, in order.
    pub steps: VecDeque<Step>,
    tick: u64,
    pub ticks: u64,
    /// Whether it is from the first release, and has met no rule that has changed since.
    follows_first_rules: bool,
}

impl Replay {
    pub fn of<Mode>(scenario: &Scenario<Mode>) -> Self {
        let mut steps = scenario.commands.clone();
        steps.sort_by_key(|step| step.tick);
        Self { steps: steps.into(), tick: 0, ticks: scenario.ticks, follows_first_rules: scenario.version == Some(1) }
    }

    pub fn is_over(&self) -> bool {
        self.tick >= self.ticks
    }

    /// The commands that run at the start of the next tick.
    pub fn next_steps(&mut self) -> Vec<Step> {
        let due = self.steps.iter().take_while(|step| step.tick == self.tick && !self.is_over()).count();
        self.tick += 1;
        self.steps.drain(..due).collect()
    }

    /// A warning, the first time that a recording of the first release meets a changed rule.
    pub fn warning(&mut self, changed_rule: Option<&str>) -> Option<String> {
        changed_rule.filter(|_| std::mem::take(&mut self.follows_first_rules)).map(changed_rule_warning)
    }

    /// The seconds that have been played, and those of the whole.
    pub fn progress(&self) -> [u32; 2] {
        [self.tick, self.ticks].map(|ticks| (ticks / u64::from(TICKS_PER_SECOND)) as u32)
    }
}
