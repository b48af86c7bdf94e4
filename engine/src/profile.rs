//! Where a frame's time goes.
//!
//! In a window, F3 shows it, and [`WindowOptions::profile`](crate::WindowOptions::profile) writes it to a file. Mark a
//! game's own work with [`span`] and [`event`], and its layers with [`Canvas::named`](crate::Canvas::named), and they show in
//! both. [`bench`](crate::bench) measures a game with no window. A program reads the same figures from the [`Profiler`]:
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

pub use fogline_map::spans::{Event, PHASES, Span, Timed, event, span};

pub use crate::timing::{
    BatchEnd, DrawCall, FrameProfile, FrameTimes, Latency, LayerCost, LayerMeans, Profiler, Stats, Timing, Trace,
};
#[cfg(feature = "egui")]
pub use crate::tools::Overlay;
