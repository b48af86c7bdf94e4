//! The logger that a game gets unless it has set one of its own.

use fogline_map::tell;
use log::{Level, LevelFilter, Log, Metadata, Record};

/// Sends the engine's messages and wgpu's warnings to standard error, unless a logger has been set.
///
/// The engine prints nothing itself: all goes through the `log` crate. [`run`](crate::run) calls this, so to have the
/// messages elsewhere, set your logger before that. A program with no window calls it itself.
pub fn log_to_stderr() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata) -> bool {
        let least = match metadata.target() {
            target if target.starts_with("fogline") => Level::Info,
            target if target.starts_with("wgpu") => Level::Warn,
            _ => Level::Error,
        };
        metadata.level() <= least
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        match record.level() {
            _ if !record.target().starts_with("fogline") => tell!("warning: {}: {}", record.target(), record.args()),
            Level::Error => tell!("error: {}", record.args()),
            Level::Warn => tell!("warning: {}", record.args()),
            _ => tell!("{}", record.args()),
        }
    }

    fn flush(&self) {}
}
