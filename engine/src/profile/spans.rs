//! Spans of CPU time. They are kept for each thread, so that code at any depth can add one without being handed anything.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::time::Instant;

use super::Timed;

/// Later spans of a frame are dropped, so that a span in a hot loop cannot use up the memory.
const MOST_SPANS: usize = 1 << 16;

thread_local! {
    static LISTENERS: Cell<u32> = const { Cell::new(0) };
    static ENDED: RefCell<Vec<Timed>> = const { RefCell::new(Vec::new()) };
}

/// Times the code from here until the result is dropped. It counts on a thread whose [`Profiler`](super::Profiler)
/// is timing, and costs a few instructions anywhere else.
///
/// ```
/// let _span = fogline_engine::profile::span("routes");
/// ```
pub fn span(name: &'static str) -> Span {
    Span { name, start: (LISTENERS.get() > 0).then(Instant::now), on_this_thread: PhantomData }
}

/// Made by [`span`].
#[must_use = "a span ends when it is dropped"]
pub struct Span {
    name: &'static str,
    start: Option<Instant>,
    on_this_thread: PhantomData<*const ()>,
}

impl Drop for Span {
    fn drop(&mut self) {
        let Some(start) = self.start else { return };
        let timed = Timed { name: self.name, start, time: start.elapsed() };
        ENDED.with_borrow_mut(|ended| {
            if ended.len() < MOST_SPANS || super::PHASES.contains(&self.name) && ended.len() < 2 * MOST_SPANS {
                ended.push(timed);
            }
        });
    }
}

/// While there is one, this thread's spans are kept.
pub(super) struct Listener(PhantomData<*const ()>);

impl Listener {
    pub(super) fn new() -> Self {
        if LISTENERS.replace(LISTENERS.get() + 1) == 0 {
            ENDED.take();
        }
        Self(PhantomData)
    }

    /// The spans that have ended since the last call, in the order of their starts.
    pub(super) fn take(&self) -> Vec<Timed> {
        let mut spans = ENDED.take();
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.time)));
        spans
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        LISTENERS.set(LISTENERS.get() - 1);
    }
}
