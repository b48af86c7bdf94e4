//! A game that is made in Tiled, as a [`Session`]. The engine's `Stage` has its rules, and `StageView` its view.

use std::hash::{Hash, Hasher};

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::map::{Content, LayerInMap, Orientation};
use fogline_engine::world::{Command, Control, Partner};
use fogline_engine::{Canvas, Frame, Input, Rect, Speaker, Switch, View, tell};
use serde::ser::SerializeMap;

use super::{Quest, Saved, ShowHitboxes, TITLE, built_in};
use crate::games::{Program, Session, SessionContext, ShellAction};
use crate::json_lines::Line;
use crate::save::{Snapshot, Step, in_cells};
use crate::sim::Digest;
use crate::ui::RED;

impl Quest {
    /// Carries out and records one of the player's commands.
    fn carry_out(&mut self, command: Command, context: &mut SessionContext) {
        if context.is_replaying() {
            return;
        }
        if let (Command::Press(control), [level]) = (command, self.stage.levels())
            && level.map().path() != built_in(TITLE)
        {
            self.has_pressed |= control == Control::CLICK || level.binds(control);
            self.used_keys.extend(level.binds(control).then_some(control));
        }
        self.stage.apply(command);
        context.record(command);
    }

    fn top_map_binds(&self, switch: Switch, context: &SessionContext) -> bool {
        let top = self.stage.top().filter(|_| !context.is_replaying());
        top.zip(Control::of(switch)).is_some_and(|(level, control)| level.binds(control))
    }
}

impl Session for Quest {
    fn apply(&mut self, step: &Step) -> Result<(), String> {
        step.for_quest().map(|command| self.stage.apply(command))
    }

    fn tick(&mut self) {
        self.stage.tick();
        for message in self.stage.take_messages() {
            tell!("{message}");
        }
    }

    fn changed_rule(&self) -> Option<&'static str> {
        let level = self.stage.top().filter(|_| self.home.is_some())?;
        let has_odd_hexagons =
            matches!(level.map().layout().orientation(), Orientation::Hexagonal { side, .. } if side % 2 == 1);
        let is_shifted = |placed: LayerInMap| {
            let has_objects = matches!(placed.layer.content, Content::Objects(_));
            has_objects && placed.parallax != Vec2::ONE && placed.offset != Vec2::ZERO
        };
        let hits_wall = level.hits().iter().any(|hit| matches!(hit.partner, Partner::Wall { .. }));
        if hits_wall || !level.has_only_tile_shapes() {
            Some("wall layers, wall objects, `blocked` and `weight` now decide what is solid")
        } else if has_odd_hexagons {
            Some("hexagons with an odd side are now laid out as in Tiled 1.10.1")
        } else if level.map().all_layers().any(is_shifted) {
            Some("the offset of a layer with parallax is no longer in its actors' positions")
        } else {
            None
        }
    }

    fn digest(&self) -> Digest {
        struct Mixer(Digest);
        impl Hasher for Mixer {
            fn write(&mut self, bytes: &[u8]) {
                let word = |chunk: &[u8]| chunk.iter().fold(0u64, |word, &byte| word << 8 | u64::from(byte));
                self.0 = bytes.chunks(8).map(word).fold(self.0, Digest::and);
            }

            fn write_usize(&mut self, number: usize) {
                self.write_u64(number as u64);
            }

            fn finish(&self) -> u64 {
                self.0.0
            }
        }
        let mut mixer = Mixer(Digest::default());
        self.stage.hash(&mut mixer);
        mixer.0
    }

    fn trace(&self, line: &mut Line) -> serde_json::Result<()> {
        #[derive(serde::Serialize)]
        struct TracedActor<'a> {
            at: [f64; 2],
            id: u32,
            name: &'a str,
            state: &'a str,
        }
        let units = self.stage.top().into_iter().flat_map(|level| {
            let layout = level.map().layout();
            level.actors().iter().map(|actor| {
                let at = in_cells(layout.lattice(), layout.to_ground(actor.position.as_vec2()));
                TracedActor { at: at.as_dvec2().into(), id: actor.id().0, name: actor.name(), state: actor.animation() }
            })
        });
        let stack: Vec<_> = self.stage.levels().iter().map(|level| level.name()).collect();
        line.serialize_entry("units", &units.collect::<Vec<_>>())?;
        line.serialize_entry("stack", &stack)?;
        line.serialize_entry("vars", &self.stage.memory.variables)
    }

    fn snapshot(&self) -> Snapshot {
        let saved = self.latest.as_ref().unwrap_or(&Saved::of(self)).sendable();
        Box::new(move |slot| saved.write_in(slot))
    }

    fn bounds(&self) -> Rect {
        let map = self.stage.top().map(|level| level.map());
        map.map_or(Rect::new(Vec2::ZERO, Vec2::ONE), |map| map.layout().bounds(map.area()))
    }

    fn open_view(&mut self) -> Result<()> {
        self.latest = Some(Saved::of(self));
        Ok(())
    }

    fn draw_map(&self, canvas: &mut Canvas) {
        if let Some(level) = self.stage.top() {
            canvas.level(&self.stage, level, 1.0);
        }
    }

    fn play(&mut self, input: &Input, context: &mut SessionContext) {
        for command in self.view.commands(&self.stage, input) {
            self.carry_out(command, context);
        }
        let top_map = |quest: &Self| quest.stage.top().map(|level| level.map().path().to_owned());
        let before = std::mem::take(&mut self.has_pressed).then(|| top_map(self));
        self.stage.tick();
        // A key that leaves a title or opens a menu is not playing.
        context.has_acted |= before.is_some_and(|before| before == top_map(self));
        // A replay stays here: the game that the player went to has a recording of its own.
        let next_game = self.stage.attached::<Program>().and_then(|program| program.next_game.take());
        context.next_game = next_game.filter(|_| !context.is_replaying());
        for message in self.stage.take_messages() {
            tell!("{message}");
            context.announce(message.to_string(), RED);
        }
        if self.stage.top().is_some() {
            self.latest = Some(Saved::of(self));
        }
    }

    fn draw(&mut self, frame: &mut Frame, context: &mut SessionContext) {
        if self.stage.top().is_none() {
            frame.quit();
        }
        let is_taken = |switch| self.top_map_binds(switch, context);
        self.view.shows_hitboxes ^= self.keys.pressed_unless(frame.input(), ShowHitboxes, is_taken);
        self.view.draw(frame, &self.stage);
        let screen = frame.size().as_vec2() / frame.scale();
        frame.set_view(View::from_corner(frame.scale(), frame.size()));
        context.draw_notice(frame, screen, screen.x);
    }

    fn has_clock(&self) -> bool {
        true
    }

    fn sound(&mut self, speaker: &mut Speaker) {
        speaker.follow(&mut self.stage);
    }

    fn pause(&mut self, context: &mut SessionContext) {
        for key in self.stage.held().collect::<Vec<_>>() {
            self.carry_out(Command::Release(key), context);
        }
    }

    fn claims(&self, switch: Switch, action: ShellAction, context: &SessionContext) -> bool {
        let was_used = Control::of(switch).is_some_and(|control| self.used_keys.contains(&control));
        self.top_map_binds(switch, context) || action == ShellAction::Quit && was_used
    }
}
