//! The fixed tick: input, callbacks, movement and collisions, in that order.

use std::rc::Rc;

use fogline_map::files::FileError;

use crate::actor::Actor;
use crate::collision::{MOST_HITS, Partner};
use crate::event::Call;
use crate::keys::Control;
use crate::queue::Cause;
use crate::script::Callbacks;
use crate::stage::{Command, Stage};

impl Stage {
    /// Runs the top map for a sixtieth of a second: keys, `on_tick`, `on_idle`, and then movement and `on_collision`.
    pub fn tick(&mut self) {
        let commands = std::mem::take(&mut self.commands);
        let Some(level) = self.levels.last_mut() else { return };
        let (serial, script) = (level.serial, level.script.clone());
        level.ticks = level.ticks.saturating_add(1);
        for actor in &mut level.actors {
            actor.previous = actor.position;
            actor.animation.ticks = actor.animation.ticks.saturating_add(1);
            if let Some((tileset, _)) = actor.tile().and_then(|tile| level.map.tileset_of(tile)) {
                actor.find_frame(tileset);
            }
        }
        self.begin_tick();
        for &command in &commands {
            self.dispatch_pointer(serial, command);
        }
        self.dispatch_keys(&script.callbacks, Cause::of(serial, None), &commands);
        let any_prefab = |has: fn(&Callbacks) -> bool| script.prefab_callbacks.iter().any(|callbacks| has(callbacks));
        if any_prefab(Callbacks::has_keys) {
            let actors = self.levels.last().into_iter().flat_map(|level| &level.actors);
            let bound = actors.filter(|actor| !actor.is_dying && actor.callbacks.has_keys());
            for (id, callbacks) in bound.map(|actor| (actor.id, actor.callbacks.clone())).collect::<Vec<_>>() {
                self.dispatch_keys(&callbacks, Cause::of(serial, Some(id)), &commands);
            }
        }
        self.trigger(&script.callbacks.tick, Cause::of(serial, None));
        self.call_actors(serial, |actor| Some(&actor.callbacks.tick));
        if any_prefab(|callbacks| !callbacks.idle.0.is_empty()) {
            self.call_actors(serial, |actor| actor.queue.is_empty().then_some(&actor.callbacks.idle));
        }

        if let Some(level) = self.levels.last_mut().filter(|level| level.serial == serial) {
            level.collide();
            if let Some(fault) = level.fault.take() {
                self.messages.tell_once(fault);
            }
            if level.collider.has_overflowed {
                let limit = format!("a tick is past the limit of {MOST_HITS} hits");
                let cause = format_args!("so many actors overlap that {limit}; the rest are left out");
                self.messages.tell_once(FileError::new(level.map.path(), cause));
            }
            self.report_hits(serial);
            self.run_pending();
        }
        if let Some(level) = self.levels.last_mut() {
            level.follow_with_light();
        }
        if let Some(level) = self.level_mut(serial) {
            level.remove_dead();
        }
    }

    /// Starts a callback on each living actor that has it, unless an event has changed the top map.
    fn call_actors(&mut self, serial: u64, callback: impl Fn(&Actor) -> Option<&Call>) {
        let actors = self.top().filter(|level| level.serial == serial).into_iter().flat_map(|level| &level.actors);
        let due = |actor: &Actor| {
            Some((actor.id, callback(actor).filter(|call| !call.0.is_empty() && !actor.is_dying)?.clone()))
        };
        for (id, call) in actors.filter_map(due).collect::<Vec<_>>() {
            self.trigger(&call, Cause::of(serial, Some(id)));
        }
        self.run_pending();
    }

    fn dispatch_pointer(&mut self, serial: u64, command: Command) {
        let Some(level) = self.levels.last_mut() else { return };
        if let Command::Point(id) = command {
            level.pointed_at = id;
        }
        let pointed_at = level.pointed_at.and_then(|id| level.actor(id));
        let Some(actor) = pointed_at.filter(|actor| !actor.is_dying) else { return };
        let (id, prefab) = (actor.id, actor.prefab.clone());
        let call = match command {
            Command::Point(_) => &prefab.callbacks.point,
            Command::Press(Control::CLICK) => &prefab.callbacks.activate,
            _ => return,
        };
        self.trigger(call, Cause::of(serial, Some(id)));
    }

    fn dispatch_keys(&mut self, callbacks: &Callbacks, cause: Cause, commands: &[Command]) {
        for (when, bindings) in callbacks.keys.iter().enumerate() {
            for (controls, call) in bindings {
                // A tap that is over before the tick still counts as held for it.
                let is_held = |key: &Control| self.held.contains(key) || commands.contains(&Command::Press(*key));
                let stroke = |command: &Command| match (when, *command) {
                    (0, Command::Press(key)) | (2, Command::Release(key)) => controls.contains(&key).then_some(key),
                    _ => None,
                };
                let held = controls.iter().copied().find(is_held).filter(|_| when == 1);
                for key in commands.iter().filter_map(stroke).chain(held) {
                    self.trigger(call, Cause { key: Some(key), ..cause.clone() });
                }
            }
        }
    }

    fn report_hits(&mut self, serial: u64) {
        let Some(level) = self.top() else { return };
        let mut calls = Vec::new();
        for hit in level.hits() {
            let mut call = |call: &Call, id, other, [mine, theirs]: [&Rc<str>; 2]| {
                if !call.0.is_empty() {
                    let hitboxes = Some([mine.clone(), theirs.clone()]);
                    let cause = Cause { other: Some(other), hitboxes, ..Cause::of(serial, Some(id)) };
                    calls.push((call.clone(), cause));
                }
            };
            let [mine, theirs] = &hit.hitboxes;
            if let Some(own) = level.actor(hit.actor) {
                call(&own.callbacks.collision, hit.actor, hit.partner, [mine, theirs]);
            }
            match hit.partner {
                Partner::Actor(id) if let Some(other) = level.actor(id) => {
                    call(&other.callbacks.collision, id, Partner::Actor(hit.actor), [theirs, mine]);
                }
                Partner::Tile { tile, .. } if let Some(own) = level.script.tile_calls.get(&tile.id()) => {
                    call(own, hit.actor, hit.partner, [mine, theirs]);
                }
                _ => {}
            }
        }
        for (call, cause) in calls {
            self.trigger(&call, cause);
        }
    }
}
