//! Signals that ask the process to end: Ctrl-C, `SIGTERM` and `SIGHUP`.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use crate::files::remove_unfinished_and;

/// A closing terminal sends its signal twice. Only one that comes later than this means "end now".
const SAME_REQUEST: Duration = Duration::from_secs(2);

struct InterruptState {
    /// Whoever ends the program in good order, while somebody does.
    listener: Option<Box<dyn FnOnce() + Send>>,
    asked_at: Option<Instant>,
}

static STATE: Mutex<InterruptState> = Mutex::new(InterruptState { listener: None, asked_at: None });

fn state() -> MutexGuard<'static, InterruptState> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, Ctrl-C, `SIGTERM` and `SIGHUP` remove the temporary files of unfinished
/// [`StagedFile`](crate::files::StagedFile)s before they end the process. `run` calls this itself.
pub fn clean_up_on_interrupt() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(install);
}

/// While it lives, a signal calls a listener, and does not end the process.
pub struct Deferral(());

impl Deferral {
    pub fn to(listener: impl FnOnce() + Send + 'static) -> Self {
        state().listener = Some(Box::new(listener));
        clean_up_on_interrupt();
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        state().listener = None;
    }
}

fn handle(end_process: impl FnOnce()) {
    let mut state = state();
    if let Some(listener) = state.listener.take() {
        state.asked_at = Some(Instant::now());
        listener();
    } else if state.asked_at.is_none_or(|asked| asked.elapsed() > SAME_REQUEST) {
        remove_unfinished_and(end_process);
    }
}

#[cfg(unix)]
fn install() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // A signal that `nohup` ignores, or that the program handles itself, is left as it is. Only Linux tells which.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let masks = status.lines().filter_map(|line| line.strip_prefix("SigIgn:").or(line.strip_prefix("SigCgt:")));
    let taken = masks.filter_map(|mask| u64::from_str_radix(mask.trim(), 16).ok()).fold(0, |all, mask| all | mask);
    let free = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| taken >> (signal - 1) & 1 == 0);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(free) {
        std::thread::spawn(move || {
            for signal in signals.forever() {
                handle(|| _ = signal_hook::low_level::emulate_default_handler(signal));
            }
        });
    }
}

#[cfg(windows)]
fn install() {
    const ENDED_BY_CTRL_C: i32 = 0xC000_013A_u32 as i32;
    // It fails where the program has a handler of its own.
    _ = ctrlc::set_handler(|| handle(|| std::process::exit(ENDED_BY_CTRL_C)));
}
