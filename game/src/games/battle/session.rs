//! A battle as a [`Session`]: input becomes commands, and what a side knows becomes a frame.

use anyhow::Result;
use fogline_engine::{Canvas, Frame, Input, Rect};
use serde::ser::SerializeMap;

use super::rules::Battle;
use super::{BATTLE, setup};
use crate::games::{Session, SessionContext, scenes};
use crate::json_lines::Line;
use crate::save::scene::SceneVisuals;
use crate::save::{Snapshot, Step};
use crate::sim::{Digest, Unit};

pub struct BattleSession {
    battle: Battle,
    visuals: SceneVisuals,
}

impl BattleSession {
    pub fn new(battle: Battle, visuals: SceneVisuals) -> Self {
        Self { battle, visuals }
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
        Ok(())
    }
    fn draw_map(&self, canvas: &mut Canvas) {
        crate::games::map_view::MapView::new(&self.visuals).unwrap().draw(
            canvas,
            crate::games::map_view::Detail::Whole,
            |_, _| {},
        )
    }
    fn play(&mut self, _: &Input, _: &mut SessionContext) {}
    fn draw(&mut self, _: &mut Frame, _: &mut SessionContext) {}
    fn has_clock(&self) -> bool {
        true
    }
}
