//! Background loading: a game's map is generated and painted on a thread, since that takes many frames.

use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use fogline_engine::web::IN_BROWSER;

use super::{SendSession, Setup, Start, Started};

/// egui measures a new dialog in one frame, and shows it in the next.
const CURTAIN_FRAMES: u32 = 3;

/// A game that is being started, with its view. Dropping this abandons the work, which writes no file.
pub enum Loader {
    Working(JoinHandle<Result<Started<SendSession>>>),
    Done(Box<Result<Started>>),
    /// A browser has no threads. It loads in [`wait`](Self::wait), once these frames have shown that it is loading.
    Deferred(Box<Setup>, u32),
}

impl Loader {
    /// Loads on this thread.
    pub fn blocking(setup: &Setup) -> Self {
        Self::Done(setup.start().and_then(Started::with_view).into())
    }

    /// Loads on another thread, if the game can be sent back from one.
    pub fn in_background(setup: &Setup) -> Self {
        if IN_BROWSER {
            return Self::Deferred(setup.clone().into(), CURTAIN_FRAMES);
        }
        let Start::OnAnyThread(start) = setup.mode.start else { return Self::blocking(setup) };
        let setup = setup.clone();
        match thread::Builder::new().name("loader".into()).spawn(move || setup.start_by(start)?.with_view()) {
            Ok(thread) => Self::Working(thread),
            Err(error) => Self::Done(Err(error.into()).into()),
        }
    }

    pub fn count_frame(&mut self) {
        if let Self::Deferred(_, frames) = self {
            *frames = frames.saturating_sub(1);
        }
    }

    pub fn is_finished(&self) -> bool {
        match self {
            Self::Working(thread) => thread.is_finished(),
            Self::Done(_) => true,
            Self::Deferred(_, frames) => *frames == 0,
        }
    }

    /// A panic on the thread becomes an error, so that the games in play can still be saved.
    pub fn wait(self) -> Result<Started> {
        match self {
            Self::Working(thread) => Ok(thread.join().map_err(|_| anyhow!("its loader crashed"))??.into()),
            Self::Done(started) => *started,
            Self::Deferred(setup, _) => Self::blocking(&setup).wait(),
        }
    }
}
