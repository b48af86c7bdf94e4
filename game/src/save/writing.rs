//! Work that writes files, and is over only when those are safe.

use std::thread::{self, JoinHandle};

use fogline_engine::files::Flush;
use fogline_engine::web::IN_BROWSER;

pub(super) enum Writing<T> {
    OnThread(JoinHandle<T>),
    /// A browser has no threads, so the work is done at once, and then the browser stores what it wrote.
    Storing(T, Flush),
}

impl<T: Send + 'static> Writing<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        if IN_BROWSER { Self::Storing(work(), Flush::start()) } else { Self::OnThread(thread::spawn(work)) }
    }

    pub fn is_finished(&self) -> bool {
        match self {
            Self::OnThread(thread) => thread.is_finished(),
            Self::Storing(_, flush) => flush.outcome().is_some(),
        }
    }

    /// What the work gave, and why its writes have been undone, if they have. A browser cannot be waited for, and tells the
    /// player itself of a later failure.
    pub fn wait(self) -> (T, Option<String>) {
        match self {
            Self::OnThread(thread) => (thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), None),
            Self::Storing(made, flush) => (made, flush.outcome().and_then(Result::err)),
        }
    }
}
