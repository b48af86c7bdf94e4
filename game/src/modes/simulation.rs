//! Each game's rules with no window, as `simulate` runs them.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Rect};

use super::tag::{self, Field, Tag};
use super::war::{Board, Detail, War};
use crate::saves::Slot;
use crate::scenario::in_cells;
use crate::scene::{self, Looks, Scene};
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

    /// One line of JSON.
    fn write_trace(&self, out: &mut impl Write, tick: u64) -> io::Result<()>;
    /// Gives the file to resume from.
    fn save(&self, slot: &mut Slot) -> Result<PathBuf>;
    /// The part of the world that a screenshot shows, and what draws that.
    fn frame(&self) -> Rect;
    fn painter(&self) -> Result<impl Fn(&mut Canvas)>;
}

/// A game's rules, and the looks of the scene that they are played on.
pub struct OnScene<Rules>(pub Rules, pub Looks);

/// The start of a line: all but the keys that are the game's own.
fn write_units<'a>(
    out: &mut impl Write,
    tick: u64,
    hash: Digest,
    units: impl Iterator<Item = (Vec2, &'a str)>,
) -> io::Result<()> {
    write!(out, r#"{{"tick": {tick}, "hash": "{:016x}", "units": ["#, hash.0)?;
    for (id, (at, state)) in units.enumerate() {
        let (comma, at, radius) = (if id == 0 { "" } else { ", " }, at.as_dvec2().to_array(), Unit::RADIUS);
        write!(out, r#"{comma}{{"id": {id}, "at": {at:?}, "radius": {radius}, "state": "{state}"}}"#)?;
    }
    write!(out, "]")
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

    fn write_trace(&self, out: &mut impl Write, tick: u64) -> io::Result<()> {
        let (world, lattice) = (self.0.world(), self.0.world().costs().lattice());
        let units = world.units().iter().map(|unit| (in_cells(lattice, unit.position()), unit.activity().name()));
        write_units(out, tick, self.0.digest(), units)?;
        writeln!(out, r#", "flags_left": {}}}"#, self.0.flags_left())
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

    fn write_trace(&self, out: &mut impl Write, tick: u64) -> io::Result<()> {
        let tag = &self.0;
        let states = tag.player.iter().map(|_| "player").chain(tag.agents.iter().map(|agent| agent.mood.name()));
        write_units(out, tick, tag.digest(), tag.walkers().map(|walker| walker.position()).zip(states))?;
        writeln!(out, r#", "round": {}, "clock": {}}}"#, tag.round, tag.clock)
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
