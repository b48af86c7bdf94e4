//! A game that is made in Tiled, as a [`Session`]. The engine's `Stage` has its rules, and `StageView` its view.

use std::hash::{Hash, Hasher};

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::map::{Content, LayerInMap, Orientation};
use fogline_engine::world::{Command, Control, Partner};
use fogline_engine::{Canvas, Frame, Input, Key, Rect, Speaker, Switch, View, tell};
use serde::ser::SerializeMap;

use super::controls::{self, HITBOXES};
use super::{ENDING, PAUSE, Quest, Saved, TITLE, built_in};
use crate::games::context::Exit;
use crate::games::controls::{MENU, QUIT};
use crate::games::{Program, Session, SessionContext};
use crate::json_lines::Line;
use crate::save::{Snapshot, Step, in_cells};
use crate::sim::Digest;
use crate::ui::{Action, GOLD, Hud, RED, stopwatch};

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
        top.is_some_and(|level| self.controls_of(switch).any(|control| level.binds(control)))
    }

    fn controls_of(&self, switch: Switch) -> impl Iterator<Item = Control> {
        self.view.bindings.bindings().iter().filter(move |&&(_, own)| own == switch).map(|&(control, _)| control)
    }

    /// Whether this map of the built-in quest is open.
    fn is_on(&self, name: &str) -> bool {
        self.home.is_none() && self.stage.levels().iter().any(|level| level.map().path() == built_in(name))
    }

    fn follow_keys(&mut self, context: &mut SessionContext) {
        let keys = Some(&context.keys).filter(|_| self.stage.top().is_some_and(controls::has_hero));
        if keys != self.keys.as_ref() {
            self.keys = keys.cloned();
            let bindings = controls::bindings(keys);
            if bindings != self.view.bindings {
                // Or a key would come up as another control than it went down.
                self.pause(context);
                self.view.bindings = bindings;
            }
        }
    }

    /// Closes the quest's own menu as a player would, so that a recording does the same, and asks for the program's.
    fn swap_menus(&mut self, context: &mut SessionContext) {
        if let Some(escape) = Control::of(Key::Escape).filter(|_| self.is_on(PAUSE) && !context.is_replaying()) {
            self.carry_out(Command::Press(escape), context);
            self.carry_out(Command::Release(escape), context);
            context.exit = Some(if self.is_on(TITLE) { Exit::Title } else { Exit::Menu });
        }
    }

    fn time_the_run(&mut self, context: &mut SessionContext) {
        if self.is_on(TITLE) {
            self.run_ticks = Some(0);
        } else if !self.is_on(ENDING) {
            self.run_ticks = self.run_ticks.map(|ticks| ticks.saturating_add(1));
        } else if let Some(ticks) = self.run_ticks.take() {
            let verdict = match context.best_time {
                Some(best) if best <= ticks => format!(" Your best is {}.", stopwatch(best)),
                Some(_) => " Your best yet!".into(),
                None => String::new(),
            };
            context.announce(format!("Home in {}.{verdict}", stopwatch(ticks)), GOLD);
            context.enter_time(ticks);
        }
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
        self.follow_keys(context);
        self.swap_menus(context);
        for command in [self.view.commands(&self.stage, input), self.buttons.commands(input.touches())].concat() {
            self.carry_out(command, context);
        }
        let top_map = |quest: &Self| quest.stage.top().map(|level| level.map().path().to_owned());
        let before = std::mem::take(&mut self.has_pressed).then(|| top_map(self));
        self.stage.tick();
        // A key that leaves a title or opens a menu is not playing.
        context.has_acted |= before.is_some_and(|before| before == top_map(self));
        // A replay stays here: the game that the player went to has a recording of its own.
        let next_game = self.stage.attached::<Program>().and_then(|program| program.next_game.take());
        if let Some(mode) = next_game.filter(|_| !context.is_replaying()) {
            context.exit = Some(Exit::Game(mode));
        }
        self.time_the_run(context);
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
        self.view.shows_hitboxes ^= context.keys.pressed_unless(frame.input(), HITBOXES, is_taken);
        self.view.draw(frame, &self.stage);
        self.drawn = Some(frame.view());
    }

    fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, context: &mut SessionContext) {
        context.menu_button(frame, hud);
        match context.uses_touch() && !context.is_replaying() && self.stage.top().is_some_and(controls::has_hero) {
            true => self.buttons.show(frame),
            false => self.buttons.hide(),
        }
    }

    fn summary(&self) -> String {
        let Some(level) = self.stage.levels().first() else { return String::new() };
        let mut place = level.name().replace(['-', '_'], " ");
        place.get_mut(..1).map(str::make_ascii_uppercase);
        match self.stage.memory.variables.get("coins") {
            Some(coins) => format!("{place}, coins: {coins}"),
            None => place,
        }
    }

    fn preview(&self) -> Option<View> {
        let (centre, bounds) = (self.drawn?.centre, self.bounds());
        let hero = self.stage.top()?.named("hero").next().map(|hero| hero.position.y as f32);
        // A tall window looks at the sky.
        let y = hero.map_or(centre.y, |feet| centre.y.max(feet - 90.0).min(bounds.max.y - 180.0));
        Some(View::new(centre.with_y(y), 1.0))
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

    fn claims(&self, switch: Switch, action: Action, context: &SessionContext) -> bool {
        if action == MENU && self.home.is_none() {
            return false;
        }
        let was_used = self.controls_of(switch).any(|control| self.used_keys.contains(&control));
        self.top_map_binds(switch, context) || action == QUIT && was_used
    }
}
