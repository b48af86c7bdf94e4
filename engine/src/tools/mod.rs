//! The developer tools of every window: the profiler's panel and trace, debug views, shader hot reloading, and screenshots.

#[cfg(feature = "text")]
mod banner;
#[cfg(feature = "egui")]
mod overlay;
mod screenshots;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::files::Watch;
use fogline_map::spans::span;
use web_time::Instant;

use crate::input::{InputEvent, Switch};
use crate::render::layer::source;
use crate::render::{Canvas, DebugView, Renderer};
use crate::timing::{OVERLAY, Timing, Trace};
#[cfg(feature = "egui")]
pub use overlay::Overlay;
use screenshots::Screenshots;

/// In the order of their key, each with its legend.
const DEBUG_VIEWS: [(DebugView, &str); 4] = [
    (DebugView::Off, ""),
    (DebugView::Overdraw, "Overdraw: dark red is drawn once, orange 4 times, yellow 10 and white 32."),
    (DebugView::Chunks, "Chunks of 32×32 cells that hold tiles."),
    (DebugView::Visibility, "Fog's texture: dark is unseen, grey explored, white visible and red fading."),
];
const NOTICE: Colour = Colour::hex(0x10141c);
const FAULT: Colour = Colour::hex(0x8c1d18);
const NOTICE_TIME: Duration = Duration::from_secs(2);

/// How a window's frames reach the display.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "egui"), expect(dead_code, reason = "only the panel shows it"))]
pub(crate) struct Pacing<'a> {
    pub(crate) present: &'a dyn Display,
    pub(crate) frame_latency: u32,
    pub(crate) millihertz: Option<u32>,
    /// The time between frames under a cap.
    pub(crate) cap: Option<Duration>,
    pub(crate) present_key: Option<Switch>,
    pub(crate) debug_key: Option<Switch>,
}

pub(crate) struct Tools {
    #[cfg(feature = "egui")]
    overlay: Overlay,
    shows_overlay: bool,
    /// With the number of the first frame that it lacks.
    trace: Option<(Trace, u64)>,
    debug_view: usize,
    shaders: Option<Shaders>,
    notice: Option<(String, Instant)>,
    pub(crate) screenshots: Screenshots,
}

struct Shaders {
    folder: PathBuf,
    watch: Watch,
    last_look: Instant,
    fault: Option<String>,
}

impl Tools {
    pub(crate) fn new(
        renderer: &mut Renderer,
        profile: Option<&Path>,
        shaders: Option<PathBuf>,
        screenshots: &Path,
    ) -> Result<Self, Error> {
        let trace = profile.map(|path| Trace::create(path, &renderer.gpu().describe())).transpose()?;
        let (trace, screenshots) = (trace.map(|trace| (trace, 0)), Screenshots::new(screenshots));
        let mut tools = Self {
            #[cfg(feature = "egui")]
            overlay: Overlay::new(Duration::ZERO),
            shows_overlay: false,
            trace,
            debug_view: 0,
            shaders: None,
            notice: None,
            screenshots,
        };
        if let Some(folder) = shaders {
            if source::fill_if_empty(&folder)? {
                log::info!("{}: it had no shaders, and now has copies of the built-in ones", folder.display());
            }
            let mut watch = Watch::default();
            watch.set_files(source::files_in(&folder).into_keys());
            renderer.load_shaders(&folder);
            tools.shaders = Some(Shaders { folder, watch, last_look: Instant::now(), fault: None });
        }
        tools.set_timing(renderer);
        Ok(tools)
    }

    #[cfg(feature = "egui")]
    pub(crate) fn toggle_overlay(&mut self, renderer: &mut Renderer) {
        self.shows_overlay ^= true;
        self.overlay.close(renderer.profiler());
        self.set_timing(renderer);
    }

    /// Returns what the game should get of an event.
    pub(crate) fn send(&mut self, event: InputEvent) -> impl IntoIterator<Item = InputEvent> + use<> {
        cfg_select! {
            feature = "egui" => self.overlay.send(event),
            _ => [event],
        }
    }

    /// Whether the panel has paused the game.
    pub(crate) fn is_frozen(&self) -> bool {
        cfg_select! {
            feature = "egui" => self.overlay.is_frozen(),
            _ => false,
        }
    }

    fn set_timing(&self, renderer: &mut Renderer) {
        renderer.profiler().set_timing(if self.is_profiling() { Timing::CpuAndGpu } else { Timing::Off });
    }

    pub(crate) fn is_profiling(&self) -> bool {
        self.shows_overlay || self.trace.is_some()
    }

    pub(crate) fn next_debug_view(&mut self, renderer: &mut Renderer) {
        self.debug_view = (self.debug_view + 1) % DEBUG_VIEWS.len();
        renderer.set_debug_view(DEBUG_VIEWS[self.debug_view].0);
    }

    /// A notice is no part of the game, so it goes before the picture is taken.
    pub(crate) fn want_screenshot(&mut self) {
        (self.screenshots.is_wanted, self.notice) = (true, None);
    }

    pub(crate) fn notify(&mut self, notice: String) {
        self.notice = Some((notice, Instant::now()));
    }

    /// Call it once the wait after the last frame has ended, which makes that frame whole.
    pub(crate) fn before_frame(&mut self, renderer: &mut Renderer) {
        let profiler = renderer.profiler();
        profiler.end_wait();
        if !self.is_profiling() {
            return;
        }
        let _span = span(OVERLAY);
        #[cfg(feature = "egui")]
        self.overlay.watch_for_spike(profiler);
        if let Some((trace, next)) = &mut self.trace {
            for frame in profiler.frames().filter(|frame| frame.number >= *next).collect::<Vec<_>>() {
                trace.add("frame", frame);
                *next = frame.number + 1;
            }
        }
    }

    pub(crate) fn after_frame(&mut self, renderer: &mut Renderer) {
        if let Some(news) = self.screenshots.news() {
            log::info!("{news}");
            self.notify(news);
        }
        let Some(shaders) = &mut self.shaders else { return };
        let is_due = shaders.last_look.elapsed() >= Watch::INTERVAL;
        if is_due {
            shaders.last_look = Instant::now();
        }
        let is_saved = is_due && shaders.watch.look();
        if is_saved {
            renderer.load_shaders(&shaders.folder);
        }
        let fault = renderer.shader_fault().map(ToString::to_string);
        if let Some(fault) = fault.as_ref().filter(|_| is_saved || fault != shaders.fault) {
            log::error!("{fault}");
        }
        shaders.fault = fault;
        if is_saved && shaders.fault.is_none() {
            self.notify("The shaders are reloaded".into());
        }
    }

    pub(crate) fn draw(&mut self, canvas: &mut Canvas, scale: f32, pacing: Pacing) {
        #[cfg(feature = "egui")]
        if self.shows_overlay {
            self.overlay.describe(canvas.size(), pacing);
            self.overlay.draw(canvas, scale);
        }
        self.notice.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);
        let fault = self.shaders.as_ref().and_then(|shaders| shaders.fault.as_deref());
        let notice = self.notice.as_ref().map(|(notice, _)| &notice[..]);
        let next = if self.debug_view + 1 == DEBUG_VIEWS.len() { "back to the game" } else { "next view" };
        let legend = DEBUG_VIEWS[self.debug_view].1;
        let (text, colour) = match (fault, notice, pacing.debug_key) {
            (Some(fault), ..) => (format!("{fault}\nThe last good shader is still in use."), FAULT),
            (None, Some(notice), _) => (notice.into(), NOTICE),
            _ if legend.is_empty() => return,
            (None, None, Some(key)) => (format!("{legend}  {key}: {next}"), NOTICE),
            (None, None, None) => (legend.into(), NOTICE),
        };
        cfg_select! {
            feature = "text" => banner::draw(canvas, scale, &text, colour),
            // Faults are in the log too.
            _ => _ = (canvas, scale, text, colour),
        }
    }

    /// Writes the trace, with the frames that were still on the GPU.
    pub(crate) fn finish(mut self, renderer: &mut Renderer) -> Result<(), Error> {
        if self.trace.is_some() && renderer.gpu().wait().is_ok() {
            renderer.profiler().collect();
            self.before_frame(renderer);
        }
        let Some((trace, _)) = self.trace else { return Ok(()) };
        if trace.is_full() {
            log::warn!("{}", Trace::FULL);
        }
        Ok(trace.finish()?)
    }
}
