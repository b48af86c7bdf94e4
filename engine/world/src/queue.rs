//! Each scope's queue of events, and the running of them all.
//!
//! An entry is an event and all that it goes on to. A step that belongs to another queue is sent there, and the entry
//! waits for it, so the steps of a sequence happen in their order wherever they run.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use crate::actor::{Actor, ActorId};
use crate::collision::Partner;
use crate::context::Turn;
use crate::event::{AnyEvent, Anywhere, Call, Scope, Status};
use crate::inline_deque::InlineDeque;
use crate::keys::Control;
use crate::level::Level;
use crate::script::{Definition, Script, Target};
use crate::stage::Stage;

/// Past any of these, events are taken to trigger each other for ever.
const MOST_STEPS_AT_ONCE: u32 = 100_000;
const MOST_STEPS_IN_A_TICK: u32 = 2_000_000;
const LONGEST_CHAIN: u32 = 200;
const LONGEST_QUEUE: usize = 2_000;
const MOST_IN_ALL_QUEUES: usize = 1_000_000;

/// Whose queue. Maps go by their serial numbers, and attached scopes by their places.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Actor(u64, ActorId),
    Level(u64),
    Game,
    Attached(usize),
}

/// Why an event runs.
#[derive(Clone, PartialEq)]
pub(crate) struct Cause {
    pub(crate) level: u64,
    pub(crate) actor: Option<ActorId>,
    pub(crate) other: Option<Partner>,
    pub(crate) hitboxes: Option<[Rc<str>; 2]>,
    pub(crate) key: Option<Control>,
}

impl Cause {
    pub(crate) fn of(level: u64, actor: Option<ActorId>) -> Self {
        Self { level, actor, other: None, hitboxes: None, key: None }
    }

    /// As another actor sees it.
    pub(crate) fn for_actor(&self, id: ActorId) -> Self {
        if self.actor == Some(id) {
            return self.clone();
        }
        let hitboxes = self.hitboxes.clone().filter(|_| self.other == Some(Partner::Actor(id)));
        let (other, hitboxes) = (self.actor.map(Partner::Actor), hitboxes.map(|[mine, theirs]| [theirs, mine]));
        Self { actor: Some(id), other, hitboxes, ..self.clone() }
    }
}

/// By priority, and then by age.
#[derive(Default)]
pub(crate) struct Queue {
    entries: InlineDeque<Entry>,
    /// The tick in which it last stopped being empty. No entry is older.
    busy_since: u64,
}

/// The event that runs, how often it has, and its own state, which it gets at its first run and is out while it runs.
type Current = (Rc<Definition>, u32, Option<Box<dyn AnyEvent>>);

struct Entry {
    serial: u64,
    script: Rc<Script>,
    first: Rc<Definition>,
    cause: Cause,
    /// The events that have gone on to others, each with those and how many of them have begun.
    outer: Vec<(Rc<Definition>, Call, usize)>,
    current: Option<Current>,
    queued_in: u64,
    ran_in: Option<u64>,
    /// How many entries have led to it within one tick.
    chain: u32,
    /// Alive until the step that it has sent elsewhere is over.
    awaits: Weak<Owner>,
    /// Who waits for this one.
    awaited_by: Option<Rc<Owner>>,
    _counted: Rc<()>,
}

#[derive(Default)]
pub(crate) struct Schedule {
    tick: u64,
    serials: u64,
    awake: VecDeque<Owner>,
    /// That of the entry that is running, if any is.
    chain: Option<u32>,
    steps: u32,
    /// Each entry holds a clone, so the count is right however an entry goes.
    entry_count: Rc<()>,
}

impl Entry {
    fn events(&self) -> impl Iterator<Item = &Rc<Definition>> {
        let outer = self.outer.iter().map(|(definition, ..)| definition);
        [&self.first].into_iter().chain(outer).chain(self.current.iter().map(|(definition, ..)| definition))
    }

    fn next_step(&mut self) -> Option<Rc<Definition>> {
        loop {
            let (_, steps, begun) = self.outer.last_mut()?;
            let Some(name) = steps.0.get(*begun) else {
                self.outer.pop();
                continue;
            };
            *begun += 1;
            return self.script.events.get(name).cloned();
        }
    }

    /// An event that comes round to itself as its last step starts afresh, so a loop takes no room.
    fn go_on(&mut self, definition: Rc<Definition>, steps: Call) {
        let spent = self.outer.iter().rev().take_while(|(_, steps, begun)| *begun == steps.0.len()).count();
        let again =
            (self.outer.len() - spent..self.outer.len()).find(|&index| Rc::ptr_eq(&self.outer[index].0, &definition));
        self.outer.truncate(again.unwrap_or(usize::MAX));
        self.outer.push((definition, steps, 0));
    }
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl Hash for Queue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for entry in self.entries.iter() {
            entry.events().for_each(|definition| definition.name.hash(state));
            entry.outer.iter().for_each(|(.., begun)| (*begun as u64).hash(state));
            (entry.cause.actor, entry.current.as_ref().map(|(_, runs, _)| runs)).hash(state);
        }
    }
}

impl Stage {
    pub(crate) fn level(&self, serial: u64) -> Option<&Level> {
        self.levels.iter().rfind(|level| level.serial == serial)
    }

    pub(crate) fn level_mut(&mut self, serial: u64) -> Option<&mut Level> {
        self.levels.iter_mut().rfind(|level| level.serial == serial)
    }

    fn queue_of(&mut self, owner: Owner) -> Option<&mut Queue> {
        match owner {
            Owner::Actor(serial, id) => Some(&mut self.level_mut(serial)?.actor_mut(id)?.queue),
            Owner::Level(serial) => Some(&mut self.level_mut(serial)?.queue),
            Owner::Game => Some(&mut self.queue),
            Owner::Attached(index) => Some(&mut self.attached.get_mut(index)?.2),
        }
    }

    fn entry(&mut self, owner: Owner, serial: u64) -> Option<&mut Entry> {
        self.queue_of(owner)?.entries.iter_mut().find(|entry| entry.serial == serial)
    }

    fn is_paused(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Actor(serial, _) | Owner::Level(serial) if self.top().is_none_or(|top| top.serial != serial))
    }

    /// Wakes every queue that has something in it.
    pub(crate) fn begin_tick(&mut self) {
        (self.schedule.tick, self.schedule.steps) = (self.schedule.tick + 1, 0);
        if let Some(level) = self.levels.last() {
            let busy = level.actors.iter().filter(|actor| !actor.queue.is_empty());
            self.schedule.awake.push_back(Owner::Level(level.serial));
            self.schedule.awake.extend(busy.map(|actor| Owner::Actor(level.serial, actor.id)));
        }
        self.schedule.awake.extend((0..self.attached.len()).map(Owner::Attached).chain([Owner::Game]));
    }

    /// Queues each of some events by itself, as `from` starts them.
    pub(crate) fn start(&mut self, call: &Call, from: Owner, cause: Cause) {
        let Some(script) = self.level(cause.level).map(|level| level.script.clone()) else { return };
        for definition in call.0.iter().filter_map(|name| script.events.get(name)).filter(|own| !own.is_stopped.get()) {
            for (owner, cause) in self.addresses(definition, from, &cause) {
                self.enqueue(&script, definition, owner, cause, None);
            }
        }
    }

    /// The queues that an event goes to.
    fn addresses(&self, definition: &Definition, from: Owner, cause: &Cause) -> Vec<(Owner, Cause)> {
        let causes = match (&definition.target, cause.other) {
            (Target::Other, Some(Partner::Actor(id))) => vec![cause.for_actor(id)],
            (Target::Other, _) => Vec::new(),
            (Target::Named(name), _) => self
                .level(cause.level)
                .iter()
                .flat_map(|level| level.named(name))
                .map(|actor| cause.for_actor(actor.id))
                .collect(),
            _ => vec![cause.clone()],
        };
        let scope = match &definition.target {
            Target::Scope(scope) => scope,
            Target::Other | Target::Named(_) if definition.scope == Anywhere::NAME => Actor::NAME,
            _ => definition.scope,
        };
        let owner = |cause: &Cause| match scope {
            Anywhere::NAME => Some(from),
            Actor::NAME => cause.actor.map(|id| Owner::Actor(cause.level, id)),
            Level::NAME => Some(Owner::Level(cause.level)),
            Stage::NAME => Some(Owner::Game),
            _ => self.attached.iter().position(|(name, ..)| *name == scope).map(Owner::Attached),
        };
        causes.into_iter().filter_map(|cause| Some((owner(&cause)?, cause))).collect()
    }

    fn enqueue(
        &mut self,
        script: &Rc<Script>,
        first: &Rc<Definition>,
        owner: Owner,
        cause: Cause,
        awaited_by: Option<Rc<Owner>>,
    ) {
        self.schedule.serials += 1;
        let (serial, tick, chain) =
            (self.schedule.serials, self.schedule.tick, self.schedule.chain.map_or(0, |chain| chain + 1));
        let counted = self.schedule.entry_count.clone();
        let Some(queue) = self.queue_of(owner).filter(|_| !first.is_stopped.get()) else { return };
        // Or each tick would add another while it lasts.
        let is_same = |entry: &Entry| {
            entry.queued_in < tick
                && Rc::ptr_eq(&entry.first, first)
                && entry.cause == cause
                && entry.awaited_by.is_none()
        };
        if queue.is_empty() {
            queue.busy_since = tick;
        }
        if awaited_by.is_none() && queue.busy_since < tick && queue.entries.iter().any(is_same) {
            return;
        } else if chain > LONGEST_CHAIN {
            return self.stop_for_good(std::slice::from_ref(first));
        } else if queue.entries.len() >= LONGEST_QUEUE || Rc::strong_count(&counted) > MOST_IN_ALL_QUEUES {
            first.is_stopped.set(true);
            let limits = format!("{LONGEST_QUEUE} in a queue, or {MOST_IN_ALL_QUEUES} in all");
            let name = &first.name;
            let cause = format!(
                "events trigger each other for ever ({name}), or pile up past the limit of {limits}, so this one is stopped"
            );
            return self.messages.tell(first.place.completed(cause));
        }
        let (script, current) = (script.clone(), Some((first.clone(), 0, None)));
        let (first, outer, awaits) = (first.clone(), Vec::new(), Weak::new());
        let priority = first.priority;
        let entry = Entry {
            serial,
            script,
            first,
            cause,
            outer,
            current,
            queued_in: tick,
            ran_in: None,
            chain,
            awaits,
            awaited_by,
            _counted: counted,
        };
        queue.entries.insert_behind(entry, |other| other.first.priority >= priority);
        self.schedule.awake.push_back(owner);
    }

    /// Stops the last of some events that have led to each other, and says so once.
    fn stop_for_good(&mut self, events: &[Rc<Definition>]) {
        let Some(last) = events.last().filter(|last| !last.is_stopped.replace(true)) else { return };
        let mut names: Vec<&str> = events.iter().map(|definition| &*definition.name).collect();
        names.sort_unstable();
        names.dedup();
        let cause = format!("events trigger each other for ever ({}), so this one is stopped", names.join(", "));
        self.messages.tell(last.place.completed(cause));
    }

    /// Drops the entries that `is_doomed` by any of their events, and wakes whoever waited for them.
    pub(crate) fn cancel(&mut self, owner: Owner, is_doomed: impl Fn(&Definition) -> bool) {
        let Some(queue) = self.queue_of(owner) else { return };
        let mut waiting: Vec<Owner> = Vec::new();
        queue.entries.retain(|entry| {
            let is_dropped = entry.events().any(|definition| is_doomed(definition));
            waiting.extend(entry.awaited_by.as_deref().filter(|_| is_dropped));
            !is_dropped
        });
        self.schedule.awake.extend(waiting);
    }

    /// Drops an entry that is over, and wakes whoever waited for it.
    fn end_entry(&mut self, owner: Owner, serial: u64) {
        let ended = self.queue_of(owner).and_then(|queue| queue.entries.take(|entry| entry.serial == serial));
        self.schedule.awake.extend(ended.and_then(|entry| entry.awaited_by).as_deref());
    }

    /// Runs what is due, and what that starts, until all is done or waits. An event that calls this leaves it to its caller.
    pub(crate) fn settle(&mut self) {
        while self.schedule.chain.is_none()
            && let Some(owner) = self.schedule.awake.pop_front()
        {
            while let Some((serial, chain)) = self.next_due(owner) {
                self.schedule.chain = Some(chain);
                if !self.run(owner, serial) {
                    self.end_entry(owner, serial);
                }
                self.schedule.chain = None;
            }
        }
    }

    fn next_due(&mut self, owner: Owner) -> Option<(u64, u32)> {
        let (tick, is_paused) = (self.schedule.tick, self.is_paused(owner));
        let is_due = |entry: &Entry| entry.ran_in != Some(tick) && entry.awaits.strong_count() == 0;
        let queue = self.queue_of(owner).filter(|_| !is_paused)?;
        let entry =
            queue.entries.iter().find(|entry| is_due(entry) || entry.events().any(|definition| definition.holds))?;
        is_due(entry).then_some((entry.serial, if entry.queued_in == tick { entry.chain } else { 0 }))
    }

    /// Takes an entry as far as it goes in this tick, and says whether there is more to come.
    fn run(&mut self, owner: Owner, serial: u64) -> bool {
        for steps in 0.. {
            self.schedule.steps = self.schedule.steps.saturating_add(1);
            let (tick, is_paused) = (self.schedule.tick, self.is_paused(owner));
            let is_runaway = steps > MOST_STEPS_AT_ONCE || self.schedule.steps > MOST_STEPS_IN_A_TICK;
            let Some(entry) = self.entry(owner, serial) else { break };
            if is_runaway || entry.outer.len() > LONGEST_CHAIN as usize {
                let events: Vec<_> =
                    [&entry.first].into_iter().chain(entry.outer.iter().map(|(own, ..)| own)).cloned().collect();
                self.stop_for_good(&events);
                break;
            } else if is_paused {
                return true;
            }
            let cause = entry.cause.clone();
            let Some((definition, runs, event)) = &mut entry.current else {
                let Some(step) = entry.next_step().filter(|step| !step.is_stopped.get()) else { break };
                if self.begin_step(owner, serial, step, cause) {
                    return true;
                }
                continue;
            };
            let mut event = event.take().unwrap_or_else(|| definition.event.fresh());
            let (definition, runs) = (definition.clone(), *runs);
            let status = event.run(Turn { stage: self, owner, cause: &cause, runs, place: &definition.place });
            let Some(entry) = self.entry(owner, serial) else { break };
            entry.current = None;
            match status {
                Status::Done => {}
                Status::Then(steps) => entry.go_on(definition, steps),
                Status::Running => {
                    (entry.current, entry.ran_in) =
                        (Some((definition, runs.saturating_add(1), Some(event))), Some(tick));
                    return true;
                }
            }
        }
        false
    }

    /// Says whether the step has gone to another queue, so that the entry must wait.
    fn begin_step(&mut self, owner: Owner, serial: u64, step: Rc<Definition>, cause: Cause) -> bool {
        let addresses = self.addresses(&step, owner, &cause);
        let Some(entry) = self.entry(owner, serial) else { return false };
        if matches!(&addresses[..], [(to, same)] if *to == owner && *same == cause) {
            entry.current = Some((step, 0, None));
            return false;
        }
        let (script, receipt) = (entry.script.clone(), Rc::new(owner));
        entry.awaits = Rc::downgrade(&receipt);
        addresses.into_iter().for_each(|(to, cause)| self.enqueue(&script, &step, to, cause, Some(receipt.clone())));
        Rc::strong_count(&receipt) > 1
    }
}
