//! Each game's rules with no window, as `simulate` runs them.

use std::path::PathBuf;

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Rect};
use serde::Serialize;

use super::tag::{self, Field, Tag};
use super::war::{Board, Detail, War};
use crate::save::scenario::in_cells;
use crate::save::scene::{self, Looks, Scene};
use crate::save::slot::Slot;
use crate::sim::{Command, Digest, Unit};

pub trait Simulation {
    type Command;

    /// A refusal says why.
    fn apply(&mut self, command: Self::Command) -> Result<(), String>;
    fn tick(&mut self);
    /// A rule that it has met, and the first release lacked.
    fn changed_rule(&self) -> Option<&'static str> {
        None
    }

    fn digest(&self) -> Digest;
    /// The keys of a trace's line that follow `tick` and `hash`.
    fn trace(&self) -> impl Serialize;
    /// Gives the file to resume from.
    fn save(&self, slot: &mut Slot) -> Result<PathBuf>;
    /// The part of the world that a screenshot shows, and what draws that.
    fn frame(&self) -> Rect;
    fn painter(&self) -> Result<impl Fn(&mut Canvas)>;
}

/// A game's rules, and the looks of the scene that they are played on.
pub struct OnScene<Rules>(pub Rules, pub Looks);

#[derive(Serialize)]
struct TracedUnit {
    id: usize,
    at: [f64; 2],
    radius: f32,
    state: &'static str,
}

fn traced(units: impl Iterator<Item = (Vec2, &'static str)>) -> Vec<TracedUnit> {
    units
        .enumerate()
        .map(|(id, (at, state))| TracedUnit { id, at: at.as_dvec2().into(), radius: Unit::RADIUS, state })
        .collect()
}

impl Simulation for OnScene<War> {
    type Command = Command;

    fn apply(&mut self, command: Command) -> Result<(), String> {
        self.0.apply(&command).map_err(|_| match command {
            Command::Move(_, order) | Command::Queue(_, order) => format!("no route to {}", order.to),
            _ => "it is the last open cell".into(),
        })
    }

    fn tick(&mut self) {
        self.0.tick();
    }

    fn changed_rule(&self) -> Option<&'static str> {
        self.0.changed_rule()
    }

    fn digest(&self) -> Digest {
        self.0.digest()
    }

    fn trace(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Line {
            units: Vec<TracedUnit>,
            flags_left: usize,
        }
        let world = self.0.world();
        let units = world
            .units()
            .iter()
            .map(|unit| (in_cells(world.costs().lattice(), unit.position()), unit.activity().name()));
        Line { units: traced(units), flags_left: self.0.flags_left() }
    }

    fn save(&self, slot: &mut Slot) -> Result<PathBuf> {
        Ok(scene::save(&Scene { state: self.0.state(), looks: self.1.clone() }, slot)?)
    }

    fn frame(&self) -> Rect {
        self.1.frame
    }

    fn painter(&self) -> Result<impl Fn(&mut Canvas)> {
        let board = Board::new(&self.0, &self.1)?;
        Ok(move |canvas: &mut Canvas| {
            board.draw_land(canvas, &self.0, Detail::Whole);
            board.draw_figures(canvas, &self.0);
        })
    }
}

impl Simulation for OnScene<Tag> {
    type Command = tag::Command;

    fn apply(&mut self, command: tag::Command) -> Result<(), String> {
        Ok(self.0.apply(command)?)
    }

    fn tick(&mut self) {
        self.0.tick();
    }

    fn digest(&self) -> Digest {
        self.0.digest()
    }

    fn trace(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Line {
            units: Vec<TracedUnit>,
            round: u32,
            clock: u32,
        }
        let tag = &self.0;
        let states = tag.player.iter().map(|_| "player").chain(tag.agents.iter().map(|agent| agent.mood.name()));
        Line {
            units: traced(tag.walkers().map(|walker| walker.position()).zip(states)),
            round: tag.round,
            clock: tag.clock,
        }
    }

    fn save(&self, slot: &mut Slot) -> Result<PathBuf> {
        Ok(scene::save(&Scene { state: self.0.state(), looks: self.1.clone() }, slot)?)
    }

    fn frame(&self) -> Rect {
        self.1.frame
    }

    fn painter(&self) -> Result<impl Fn(&mut Canvas)> {
        let field = Field::new(&self.0, &self.1)?;
        Ok(move |canvas: &mut Canvas| {
            field.draw_ground(canvas, &self.0);
            field.draw_figures(canvas, &self.0, 0.0);
        })
    }
}
