//! Plays a recorded scene in any engine, and times its frames.

use std::time::{Duration, Instant};

use crate::{Film, Shot};

/// Of every engine's window, by which its picture is taken.
pub const TITLE: &str = "Fogline and its peers";
/// The shots that play before the timing starts.
pub const WARM_UP: usize = 8;
/// Before those, the first is shown for this long, and for as many frames, since shaders may compile in the background.
const SETTLING: Duration = Duration::from_secs(2);
/// A slow engine skips to the last shot after this long.
const ENOUGH: Duration = Duration::from_secs(3);
/// The last is shown for this many frames before the outcome is told, so that it has reached the screen.
const LAST_FRAMES: usize = 4;

/// What a run cost.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// The mean time from the start of one frame to that of the next.
    pub frame_ms: f64,
    /// The engine's own time on the CPU, for each frame.
    pub own_ms: f64,
    /// The most memory that the process has held, with the driver's.
    pub peak_mb: f64,
}

impl Outcome {
    /// Reads the line that a [`Player`] prints.
    pub fn parse(line: &str) -> Option<Self> {
        let mut figures = line.strip_prefix("outcome ")?.split(' ').map(|figure| figure.parse().ok());
        Some(Self { frame_ms: figures.next()??, own_ms: figures.next()??, peak_mb: figures.next()?? })
    }
}

/// Plays the film that the first argument names, prints its [`Outcome`], and then stays at the last shot.
pub struct Player {
    pub film: Film,
    /// When the first frame began, and how many have been drawn while settling.
    settling: Option<(Instant, usize)>,
    frame: usize,
    /// The time, and the engine's own, when the timed frames began.
    start: Option<(Instant, Duration)>,
    /// The same for each of them in milliseconds, once they are over.
    times: Option<[f64; 2]>,
}

impl Player {
    pub fn from_arguments() -> Self {
        let path = std::env::args_os().nth(1).expect("scripts/peers starts this program, with a film");
        let film = Film::load(path.as_ref()).expect("the film cannot be read");
        Self { film, settling: None, frame: 0, start: None, times: None }
    }

    /// Starts a frame. `own_time` is the engine's own time so far.
    pub fn advance(&mut self, own_time: impl FnOnce() -> Duration) {
        let (start, frames) = self.settling.get_or_insert((Instant::now(), 0));
        *frames += 1;
        if *frames <= WARM_UP || start.elapsed() < SETTLING {
            return;
        }
        self.frame += 1;
        let (shots, timed) = (self.film.shots.len(), self.frame.saturating_sub(WARM_UP));
        match (self.start, self.times) {
            (None, _) if self.frame == WARM_UP => self.start = Some((Instant::now(), own_time())),
            (Some((start, own_start)), None) if self.frame == shots || timed >= WARM_UP && start.elapsed() > ENOUGH => {
                let each = |time: Duration| time.as_secs_f64() * 1e3 / timed as f64;
                (self.times, self.frame) = (Some([start.elapsed(), own_time() - own_start].map(each)), shots);
            }
            (_, Some([frame, own])) if self.frame == shots + LAST_FRAMES => {
                println!("outcome {frame} {own} {}", peak_mb())
            }
            _ => {}
        }
    }

    pub fn shot(&self) -> &Shot {
        &self.film.shots[self.frame.min(self.film.shots.len() - 1)]
    }

    /// Whether the timed frames are over.
    pub fn is_done(&self) -> bool {
        self.times.is_some()
    }
}

fn peak_mb() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("the peers are measured on Linux");
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kibibytes.map(|kibibytes: f64| kibibytes * 1024.0 / 1e6).expect("the kernel does not tell the peak of memory")
}
