//! Profiler spans of CPU time, and events. They are thread-local, so code at any depth can add one without being handed
//! anything.

mod forward;

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::marker::PhantomData;
use std::time::Duration;

use web_time::Instant;

#[doc(hidden)]
pub const INPUT: &str = "input";
#[doc(hidden)]
pub const TICKS: &str = "ticks";
#[doc(hidden)]
pub const BATCHING: &str = "batching";
#[doc(hidden)]
pub const UPLOAD: &str = "upload";
#[doc(hidden)]
pub const SUBMIT: &str = "submit";
#[doc(hidden)]
pub const WAITING: &str = "waiting";

/// The names of the engine's own spans, in the order of a frame.
pub const PHASES: [&str; 6] = [INPUT, TICKS, BATCHING, UPLOAD, SUBMIT, WAITING];

/// A stretch of work on the CPU or the GPU.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timed {
    /// On the CPU, one of [`PHASES`] or the name of a game's own span. On the GPU, the kind of layer.
    pub name: &'static str,
    /// When it began.
    pub start: Instant,
    /// How long it took.
    pub time: Duration,
}

impl Timed {
    /// Work that began at `start` and took `time`.
    pub fn new(name: &'static str, start: Instant, time: Duration) -> Self {
        Self { name, start, time }
    }

    /// When it ended.
    pub fn end(&self) -> Instant {
        self.start + self.time
    }
}

/// Something that happened once, such as the upload of a sheet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// When it happened.
    pub at: Instant,
    /// What it was, in a few words.
    pub what: String,
}

/// Later spans of a frame are dropped, so that a span in a hot loop cannot use up the memory.
const MOST_SPANS: usize = 1 << 16;
const MOST_EVENTS: usize = 64;

thread_local! {
    static LISTENERS: Cell<u32> = const { Cell::new(0) };
    static ENDED: RefCell<Vec<Timed>> = const { RefCell::new(Vec::new()) };
    static EVENTS: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) };
}

/// Times the code from here until the result is dropped. It counts on a thread whose profiler
/// is timing, and costs a few instructions anywhere else. It also goes to the `profiling` crate, for Tracy and puffin.
///
/// ```
/// # mod fogline_engine { pub use fogline_map::spans as profile; }
/// let _span = fogline_engine::profile::span("routes");
/// ```
pub fn span(name: &'static str) -> Span {
    Span { name, _forwarded: forward::open(name), start: (LISTENERS.get() > 0).then(Instant::now) }
}

/// Notes something that may make this frame slow, for the profiler's panel and trace. It is formatted only on a thread
/// whose profiler is timing. A frame keeps 64.
///
/// ```
/// # mod fogline_engine { pub use fogline_map::spans as profile; }
/// # let level = 2;
/// fogline_engine::profile::event(format_args!("loaded level {level}"));
/// ```
pub fn event(what: impl Display) {
    if LISTENERS.get() > 0 && EVENTS.with_borrow(Vec::len) < MOST_EVENTS {
        let event = Event { at: Instant::now(), what: what.to_string() };
        EVENTS.with_borrow_mut(|events| events.push(event));
    }
}

/// A guard that ends its span when it is dropped. [`span`] makes it.
#[must_use = "a span ends when it is dropped"]
pub struct Span {
    name: &'static str,
    start: Option<Instant>,
    _forwarded: Option<forward::Scope>,
}

impl Drop for Span {
    fn drop(&mut self) {
        let Some(start) = self.start else { return };
        let timed = Timed { name: self.name, start, time: start.elapsed() };
        ENDED.with_borrow_mut(|ended| {
            if ended.len() < MOST_SPANS || PHASES.contains(&self.name) && ended.len() < 2 * MOST_SPANS {
                ended.push(timed);
            }
        });
    }
}

/// While there is one, this thread's spans are kept.
#[doc(hidden)]
pub struct Listener(PhantomData<*const ()>);

impl Listener {
    #[doc(hidden)]
    pub fn new() -> Self {
        if LISTENERS.replace(LISTENERS.get() + 1) == 0 {
            ENDED.take();
            EVENTS.take();
        }
        Self(PhantomData)
    }

    /// The spans that have ended since the last call, in the order of their starts.
    pub fn take(&self) -> Vec<Timed> {
        let mut spans = ENDED.take();
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.time)));
        spans
    }

    /// The events since the last call.
    pub fn take_events(&self) -> Vec<Event> {
        EVENTS.take()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        LISTENERS.set(LISTENERS.get() - 1);
    }
}
