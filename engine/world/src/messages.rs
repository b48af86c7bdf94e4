//! Run-time faults, kept without repeats until the game takes them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use fogline_map::files::FileError;

/// It takes messages through a shared reference, since evaluating a formula may give one.
#[derive(Default)]
pub(crate) struct Messages {
    waiting: RefCell<Vec<FileError>>,
    told_once: RefCell<BTreeSet<String>>,
}

impl Messages {
    /// Adds a message, unless it repeats the last that is waiting.
    pub(crate) fn tell(&self, message: FileError) {
        let mut waiting = self.waiting.borrow_mut();
        if waiting.last().is_none_or(|last| last.cause != message.cause) {
            waiting.push(message);
        }
    }

    /// For a limit, which may be met again in every tick.
    pub(crate) fn tell_once(&self, message: FileError) {
        if self.told_once.borrow_mut().insert(message.to_string()) {
            self.tell(message);
        }
    }

    pub(crate) fn take(&self) -> Vec<FileError> {
        self.waiting.take()
    }
}
