//! Where a frame's time goes.
//!
//! In a window, F3 shows it, and [`WindowOptions::profile`](crate::WindowOptions::profile) writes it to a file. Mark a
//! game's own work with [`span`], and it shows in both. A program reads the same figures from the [`Profiler`]:
//!
//! ```
//! use fogline_engine::profile::{Timing, span};
//! use fogline_engine::{Colour, Gpu, Offscreen, glam::{uvec2, vec2}};
//!
//! let mut screen = Offscreen::new(&Gpu::noop()?);
//! screen.renderer().profiler().set_timing(Timing::Cpu);
//! screen.draw(uvec2(640, 360), |canvas| {
//!     let _span = span("the sun");
//!     canvas.circle(vec2(80.0, 60.0), 24.0, Colour::WHITE);
//! })?;
//! let frame = screen.renderer().profiler().frames().last().unwrap();
//! assert_eq!(frame.stats.draws, 1);
//! assert!(frame.cpu.iter().any(|span| span.name == "the sun"));
//! # Ok::<(), fogline_engine::Error>(())
//! ```

mod frame;
mod overlay;
mod profiler;
mod spans;
mod timer;
mod trace;

pub use frame::{FrameProfile, FrameTimes, Stats, Timed};
pub use overlay::Overlay;
pub use profiler::{Profiler, Timing};
pub use spans::{Span, span};
pub use trace::Trace;

pub(crate) const INPUT: &str = "input";
pub(crate) const TICKS: &str = "ticks";
pub(crate) const BATCHING: &str = "batching";
pub(crate) const UPLOAD: &str = "upload";
pub(crate) const SUBMIT: &str = "submit";
pub(crate) const WAITING: &str = "waiting";

/// The names of the engine's own spans, in the order of a frame.
pub const PHASES: [&str; 6] = [INPUT, TICKS, BATCHING, UPLOAD, SUBMIT, WAITING];

/// The layer that the profiler's own panel is booked to.
pub(crate) const OVERLAY: &str = "overlay";
