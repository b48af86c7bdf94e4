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

pub use fogline_map::spans::{PHASES, Span, Timed, span};

pub use crate::timing::{FrameProfile, FrameTimes, Profiler, Stats, Timing, Trace};
pub use crate::tools::Overlay;
