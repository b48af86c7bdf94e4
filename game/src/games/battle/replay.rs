//! Watching a battle again from its result screen: it is fought anew from its start and its commands, in any side's view.

use std::collections::VecDeque;

use fogline_engine::egui::{Button, Sense, Ui};
use fogline_engine::{Frame, TICKS_PER_SECOND};

use super::rules::{Battle, BattleCommand, Knowledge};
use crate::procgen::art::SIDE_COLOURS;
use crate::ui::{GOLD, Hud, PAPER, Place, bold, minutes, text};

const SPEEDS: [(u32, &str); 4] = [(0, "Pause"), (1, "1×"), (4, "4×"), (16, "16×")];
/// A tick's work is kept to this many units' ticks, so that a great battle is replayed more slowly and the window keeps up.
const MOST_UNIT_TICKS: usize = 12_000;

pub struct Replay {
    battle: Battle,
    /// Each with its tick and its team.
    commands: VecDeque<(u32, u8, BattleCommand)>,
    last_tick: u32,
    /// `None` sees all.
    side: Option<u8>,
    speed: u32,
}

#[derive(PartialEq)]
pub enum Change {
    OtherSide,
    Close,
}

impl Replay {
    pub fn of(original: &Battle) -> Self {
        let ((battle, commands), end) = (original.again(), original.known_to(None));
        let last_tick = end.outcome().map_or(end.tick(), |outcome| outcome.tick + 2 * TICKS_PER_SECOND);
        Self { battle, commands: commands.into(), last_tick, side: None, speed: 4 }
    }

    pub fn known(&self) -> Knowledge<'_> {
        self.battle.known_to(self.side)
    }

    /// Runs as many ticks as its speed says, and calls `show` after each.
    pub fn advance(&mut self, mut show: impl FnMut(Knowledge)) {
        let most = MOST_UNIT_TICKS / self.battle.known_to(None).units().count().max(1);
        for _ in 0..self.speed.min(most.max(1) as u32).min(self.last_tick - self.known().tick()) {
            let tick = self.known().tick();
            while let Some((_, team, command)) = self.commands.pop_front_if(|command| command.0 <= tick) {
                _ = self.battle.apply(team, &command);
            }
            self.battle.tick();
            show(self.known());
        }
    }

    pub fn is_running(&self) -> bool {
        self.speed > 0 && self.known().tick() < self.last_tick
    }

    pub fn show_panel(&mut self, frame: &mut Frame, hud: &mut Hud) -> Option<Change> {
        let button = |ui: &mut Ui, words: &str, colour, is_on| {
            ui.add(Button::new(text(words, 13.0, colour)).selected(is_on).sense(Sense::CLICK)).clicked()
        };
        hud.widgets(frame, "watching", Place::BottomLeft, |ui| {
            let (before, [now, all]) =
                (self.side, [self.known().tick(), self.last_tick].map(|tick| minutes(tick / TICKS_PER_SECOND)));
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.label(bold(format!(" Replay: {now} of {all}"), 13.0, GOLD));
            ui.horizontal(|ui| {
                let sides =
                    (0..).zip(SIDE_COLOURS).take(self.known().side_count()).map(|(team, own)| (Some(team), own));
                for (side, (name, colour)) in [(None, ("All", PAPER))].into_iter().chain(sides) {
                    self.side = if button(ui, name, colour, side == before) { side } else { self.side };
                }
            });
            let closes = ui.horizontal(|ui| {
                for (speed, name) in SPEEDS {
                    self.speed = if button(ui, name, PAPER, speed == self.speed) { speed } else { self.speed };
                }
                button(ui, "Back", PAPER, false)
            });
            closes.inner.then_some(Change::Close).or((self.side != before).then_some(Change::OtherSide))
        })
    }
}
