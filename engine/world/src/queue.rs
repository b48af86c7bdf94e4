//! The event scheduler: a priority queue for each scope, run cooperatively until all is done or waits.
//!
//! An entry is a coroutine: an event and all that it goes on to. A step that belongs to another queue is sent there,
//! and the entry awaits it, so the steps of a sequence happen in their order wherever they run.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use crate::actor::{Actor, ActorId};
use crate::collision::Partner;
use crate::context::Invocation;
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

    /// The cause from the side of another actor, for whom `self` and `other` change.
    pub(crate) fn for_actor(&self, id: ActorId) -> Self {
        if self.actor == Some(id) {
            return self.clone();
        }
        let hitboxes = self.hitboxes.clone().filter(|_| self.other == Some(Partner::Actor(id)));
        let (other, hitboxes) = (self.actor.map(Partner::Actor), hitboxes.map(|[mine, theirs]| [theirs, mine]));
        Self { actor: Some(id), other, hitboxes, ..self.clone() }
    }
}

/// Entries by priority, and then by age.
#[derive(Default)]
pub(crate) struct Queue {
    entries: InlineDeque<Entry>,
    /// The tick in which it last stopped being empty. No entry is older.
    busy_since: u64,
}

/// The event that an entry is running.
struct Running {
    definition: Rc<Definition>,
    runs: u32,
    /// Its own state. `None` before its first run, and during each.
    event: Option<Box<dyn AnyEvent>>,
}

/// An event that has gone on to a list of steps.
struct Frame {
    definition: Rc<Definition>,
    steps: Call,
    begun: usize,
}

struct Entry {
    serial: u64,
    script: Rc<Script>,
    first: Rc<Definition>,
    cause: Cause,
    stack: Vec<Frame>,
    current: Option<Running>,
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
    /// The `chain` of the entry that is running, if any is.
    chain: Option<u32>,
    steps: u32,
    /// Each entry holds a clone, so the count is right however an entry goes.
    entry_count: Rc<()>,
}

impl Entry {
    /// The first event, and those that it is in the middle of.
    fn callers(&self) -> impl Iterator<Item = &Rc<Definition>> {
        [&self.first].into_iter().chain(self.stack.iter().map(|frame| &frame.definition))
    }

    fn events(&self) -> impl Iterator<Item = &Rc<Definition>> {
        self.callers().chain(self.current.iter().map(|running| &running.definition))
    }

    fn next_step(&mut self) -> Option<Rc<Definition>> {
        while self.stack.pop_if(|frame| frame.begun == frame.steps.0.len()).is_some() {}
        let frame = self.stack.last_mut()?;
        frame.begun += 1;
        self.script.events.get(&frame.steps.0[frame.begun - 1]).cloned()
    }

    /// An event that calls itself as its last step reuses its frame, as in a tail call, so a loop takes no memory.
    fn go_on(&mut self, definition: Rc<Definition>, steps: Call) {
        let spent = self.stack.iter().enumerate().rev().take_while(|(_, frame)| frame.begun == frame.steps.0.len());
        if let Some((again, _)) = spent.filter(|(_, frame)| Rc::ptr_eq(&frame.definition, &definition)).last() {
            self.stack.truncate(again);
        }
        self.stack.push(Frame { definition, steps, begun: 0 });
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
            entry.stack.iter().for_each(|frame| (frame.begun as u64).hash(state));
            (entry.cause.actor, entry.current.as_ref().map(|running| running.runs)).hash(state);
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
            Owner::Attached(index) => Some(&mut self.attached.get_mut(index)?.queue),
        }
    }

    fn entry(&mut self, owner: Owner, serial: u64) -> Option<&mut Entry> {
        self.queue_of(owner)?.entries.iter_mut().find(|entry| entry.serial == serial)
    }

    fn is_paused(&self, owner: Owner) -> bool {
        let (Owner::Actor(serial, _) | Owner::Level(serial)) = owner else { return false };
        self.top().is_none_or(|top| top.serial != serial)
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

    /// Starts a callback of the cause's actor, or without one, of its map.
    pub(crate) fn trigger(&mut self, call: &Call, cause: Cause) {
        let owner = cause.actor.map_or(Owner::Level(cause.level), |id| Owner::Actor(cause.level, id));
        self.start(call, owner, cause);
    }

    /// Queues each of some events by itself, as `from` starts them.
    pub(crate) fn start(&mut self, call: &Call, from: Owner, cause: Cause) {
        let Some(script) = self.level(cause.level).map(|level| level.script.clone()) else { return };
        for definition in call.0.iter().filter_map(|name| script.events.get(name)).filter(|own| !own.is_disabled.get())
        {
            for (owner, cause) in self.destinations(definition, from, &cause) {
                self.enqueue(&script, definition, owner, cause, None);
            }
        }
    }

    /// The queues that an event goes to.
    fn destinations(&self, definition: &Definition, from: Owner, cause: &Cause) -> Vec<(Owner, Cause)> {
        let causes = match (&definition.target, cause.other) {
            (Target::Other, Some(Partner::Actor(id))) => vec![cause.for_actor(id)],
            (Target::Other, _) => Vec::new(),
            (Target::Named(name), _) => {
                let actors = self.level(cause.level).into_iter().flat_map(|level| level.named(name));
                actors.map(|actor| cause.for_actor(actor.id)).collect()
            }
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
            _ => self.attached.iter().position(|own| own.name == scope).map(Owner::Attached),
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
        let Schedule { serials: serial, tick, .. } = self.schedule;
        let chain = self.schedule.chain.map_or(0, |chain| chain + 1);
        let counted = self.schedule.entry_count.clone();
        let Some(queue) = self.queue_of(owner).filter(|_| !first.is_disabled.get()) else { return };
        // A callback that fires in every tick must not pile up copies of an event that lasts.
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
            return self.disable(std::slice::from_ref(first));
        } else if queue.entries.len() >= LONGEST_QUEUE || Rc::strong_count(&counted) > MOST_IN_ALL_QUEUES {
            first.is_disabled.set(true);
            let limits = format!("{LONGEST_QUEUE} in a queue, or {MOST_IN_ALL_QUEUES} in all");
            let name = &first.name;
            let cause = format!(
                "events trigger each other for ever ({name}), or pile up past the limit of {limits}, so this one is stopped"
            );
            return self.messages.tell(first.place.completed(cause));
        }
        let entry = Entry {
            serial,
            script: script.clone(),
            first: first.clone(),
            cause,
            stack: Vec::new(),
            current: Some(Running { definition: first.clone(), runs: 0, event: None }),
            queued_in: tick,
            ran_in: None,
            chain,
            awaits: Weak::new(),
            awaited_by,
            _counted: counted,
        };
        queue.entries.insert_behind(entry, |other| other.first.priority >= first.priority);
        self.schedule.awake.push_back(owner);
    }

    /// Breaks an infinite loop: disables the last of the events in it, and reports that once.
    fn disable(&mut self, events: &[Rc<Definition>]) {
        let Some(last) = events.last().filter(|last| !last.is_disabled.replace(true)) else { return };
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

    /// Runs what is due, and what that starts, until all is done or waits. Inside an event, it does nothing.
    pub(crate) fn run_pending(&mut self) {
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

    /// Takes an entry as far as it goes in this tick, and returns whether there is more to come.
    fn run(&mut self, owner: Owner, serial: u64) -> bool {
        for steps in 0.. {
            self.schedule.steps = self.schedule.steps.saturating_add(1);
            let (tick, is_paused) = (self.schedule.tick, self.is_paused(owner));
            let is_runaway = steps > MOST_STEPS_AT_ONCE || self.schedule.steps > MOST_STEPS_IN_A_TICK;
            let Some(entry) = self.entry(owner, serial) else { break };
            if is_runaway || entry.stack.len() > LONGEST_CHAIN as usize {
                let events: Vec<_> = entry.callers().cloned().collect();
                self.disable(&events);
                break;
            } else if is_paused {
                return true;
            }
            let cause = entry.cause.clone();
            let Some(Running { definition, runs, event }) = &mut entry.current else {
                let Some(step) = entry.next_step().filter(|step| !step.is_disabled.get()) else { break };
                if self.begin_step(owner, serial, step, cause) {
                    return true;
                }
                continue;
            };
            let mut event = event.take().unwrap_or_else(|| definition.event.fresh());
            let (definition, runs) = (definition.clone(), *runs);
            let status = event.run(Invocation { stage: self, owner, cause: &cause, runs, place: &definition.place });
            let Some(entry) = self.entry(owner, serial) else { break };
            entry.current = None;
            match status {
                Status::Done => {}
                Status::Then(steps) => entry.go_on(definition, steps),
                Status::Running => {
                    entry.current = Some(Running { definition, runs: runs.saturating_add(1), event: Some(event) });
                    entry.ran_in = Some(tick);
                    return true;
                }
            }
        }
        false
    }

    /// Returns whether the step has gone to another queue, so that the entry must wait.
    fn begin_step(&mut self, owner: Owner, serial: u64, step: Rc<Definition>, cause: Cause) -> bool {
        let destinations = self.destinations(&step, owner, &cause);
        let Some(entry) = self.entry(owner, serial) else { return false };
        if matches!(&destinations[..], [(to, same)] if *to == owner && *same == cause) {
            entry.current = Some(Running { definition: step, runs: 0, event: None });
            return false;
        }
        let (script, receipt) = (entry.script.clone(), Rc::new(owner));
        entry.awaits = Rc::downgrade(&receipt);
        for (to, cause) in destinations {
            self.enqueue(&script, &step, to, cause, Some(receipt.clone()));
        }
        Rc::strong_count(&receipt) > 1
    }
}
