//! A battle as a [`Session`]: input becomes commands, and what a side knows becomes a frame.

use anyhow::Result;
use fogline_engine::{Canvas, Frame, Input, Rect, Speaker, View};
use serde::ser::SerializeMap;

use super::hud::result;
use super::rules::Battle;
use super::screen::{PLAYER, Screen};
use super::{BATTLE, setup};
use crate::games::{Session, SessionContext, scenes};
use crate::json_lines::Line;
use crate::save::scene::SceneVisuals;
use crate::save::{Snapshot, Step};
use crate::sim::{Digest, Unit};
use crate::ui::{Hud, minutes};

pub struct BattleSession {
    battle: Battle,
    visuals: SceneVisuals,
    screen: Option<Screen>,
}

impl BattleSession {
    pub fn new(battle: Battle, visuals: SceneVisuals) -> Self {
        Self { battle, visuals, screen: None }
    }
}

impl Session for BattleSession {
    fn apply(&mut self, step: &Step) -> Result<(), String> {
        let (team, command) = step.for_battle(self.battle.known_to(None))?;
        Ok(self.battle.apply(team, &command)?)
    }

    fn tick(&mut self) {
        self.battle.tick();
    }

    fn digest(&self) -> Digest {
        self.battle.digest()
    }

    fn is_over(&self) -> Option<bool> {
        Some(self.battle.known_to(None).outcome().is_some())
    }

    fn trace(&self, line: &mut Line) -> serde_json::Result<()> {
        #[derive(serde::Serialize)]
        struct TracedUnit {
            id: usize,
            at: [f64; 2],
            radius: f32,
            state: &'static str,
            team: u8,
            kind: &'static str,
            health: i32,
        }
        let all = self.battle.known_to(None);
        let units = all.units().zip(self.battle.activities()).map(|(unit, state)| {
            let (at, kind) = (unit.at.as_dvec2().into(), unit.arm.name());
            TracedUnit { id: unit.id, at, radius: Unit::RADIUS, state, team: unit.team, kind, health: unit.health }
        });
        let sees = |team| self.battle.known_to(Some(team)).enemies().map(|enemy| enemy.id).collect::<Vec<_>>();
        line.serialize_entry("units", &units.collect::<Vec<_>>())?;
        line.serialize_entry("villages", &all.villages().map(|village| village.owner).collect::<Vec<_>>())?;
        line.serialize_entry("winner", &all.outcome().and_then(|outcome| outcome.winner))?;
        line.serialize_entry("sees", &(0..all.side_count() as u8).map(sees).collect::<Vec<_>>())
    }

    fn snapshot(&self) -> Snapshot {
        scenes::snapshot(&BATTLE, setup::state(&self.battle), &self.visuals)
    }

    fn bounds(&self) -> Rect {
        self.visuals.frame
    }

    fn open_view(&mut self) -> Result<()> {
        self.visuals.prepare_saves();
        self.screen = Some(Screen::new(&self.battle, &self.visuals)?);
        Ok(())
    }

    fn draw_map(&self, canvas: &mut Canvas) {
        if let Some(screen) = &self.screen {
            screen.draw_map(canvas, &self.battle);
        }
    }

    fn play(&mut self, input: &Input, context: &mut SessionContext) {
        if let Some(screen) = &mut self.screen {
            screen.play(&mut self.battle, input, context);
        }
    }

    fn draw(&mut self, frame: &mut Frame, context: &mut SessionContext) {
        if let Some(screen) = &mut self.screen {
            screen.draw(frame, &self.battle, context);
        }
    }

    fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, context: &mut SessionContext) {
        if let Some(screen) = &mut self.screen {
            screen.draw_hud(frame, hud, &self.battle, context);
        }
    }

    fn summary(&self) -> String {
        let known = self.battle.known_to(Some(PLAYER));
        match known.sides() {
            Some(_) => {
                format!("{} after {}", result::title(known).trim_end_matches('!'), minutes(known.seconds_played()))
            }
            None => format!("An army of {} after {}", known.own().count(), minutes(known.seconds_played())),
        }
    }

    fn preview(&self) -> Option<View> {
        self.screen.as_ref().map(Screen::preview)
    }

    fn cancel(&mut self) -> bool {
        self.screen.as_mut().is_some_and(|screen| screen.cancel(&self.battle))
    }

    fn has_clock(&self) -> bool {
        !self.may_be_left()
    }

    fn sound(&mut self, speaker: &mut Speaker) {
        speaker.set_music(None);
        if let Some(screen) = &mut self.screen {
            screen.sound(speaker);
        }
    }

    fn may_be_left(&self) -> bool {
        self.screen.as_ref().is_some_and(Screen::has_ended)
    }
}
