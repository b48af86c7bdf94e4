//! What a window and a page share: the renderer on its surface, the developer tools, and the drawing of one frame.

use std::time::Duration;

use fogline_map::error::Error;
use web_time::Instant;

use super::surface::Surface;
use super::window_keys::{Filtered, KeyFilter};
use super::{Driver, Game, Pacer, WindowKey, WindowOptions};
use crate::gpu::{size_of_view, view_of};
use crate::input::InputEvent;
use crate::render::Renderer;
use crate::tools::{Pacing, Tools};

/// How long a driver may take to start again.
pub(super) const DEVICE_PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Presenter {
    pub(super) renderer: Renderer,
    pub(super) surface: Surface,
    pub(super) tools: Tools,
    pub(super) pacer: Option<Pacer>,
    pub(super) millihertz: Option<u32>,
    /// `None` after a pause, whose time the game must not get.
    pub(super) last_frame: Option<Instant>,
    key_filter: KeyFilter,
}

impl Presenter {
    pub(super) fn new(surface: Surface, options: &WindowOptions) -> Result<Self, Error> {
        let mut renderer = Renderer::new(&surface.gpu, surface.format());
        renderer.keep_backdrop(options.backdrop.unwrap_or(true));
        let (profile, shaders) = (options.profile.as_deref(), options.shaders.clone());
        let tools = Tools::new(&mut renderer, profile, shaders, &options.screenshots)?;
        let (pacer, key_filter) = (options.fps_cap.map(Pacer::new), KeyFilter::default());
        Ok(Self { renderer, surface, tools, pacer, millihertz: None, last_frame: None, key_filter })
    }

    /// Gives an event, which may have waited for `unread`, to the window's own keys, the tools, or else the game. Returns the
    /// window's key that it was, if any. Full screen is left to the caller.
    pub(super) fn send(&mut self, event: InputEvent, unread: Duration, driver: &mut Driver) -> Option<WindowKey> {
        match self.key_filter.filter(event, &driver.window.keys, driver.is_typing()) {
            Filtered::Taken(key) => key.inspect(|&key| self.handle_key(key, &mut driver.window)),
            Filtered::Passed => {
                self.renderer.profiler().note_input(unread);
                self.tools.send(event).into_iter().for_each(|event| driver.send(event));
                None
            }
        }
    }

    fn handle_key(&mut self, key: WindowKey, options: &mut WindowOptions) {
        match key {
            WindowKey::Fullscreen => {}
            WindowKey::Profiler => {
                #[cfg(feature = "egui")]
                self.tools.toggle_overlay(&mut self.renderer);
            }
            WindowKey::DebugViews => self.tools.next_debug_view(&mut self.renderer),
            WindowKey::PresentMode => {
                self.surface.switch_present();
                options.present = self.surface.present;
                self.tools.notify(format!("Present mode: {}", self.surface.present));
            }
            WindowKey::Screenshot => self.tools.want_screenshot(),
        }
    }

    /// Applies the options that differ from the `old`.
    pub(super) fn change(&mut self, old: &WindowOptions, new: &WindowOptions) {
        if (new.present, new.frame_latency) != (old.present, old.frame_latency) {
            self.surface.set_pacing(new.present, new.frame_latency);
        }
        if new.fps_cap != old.fps_cap {
            self.pacer = new.fps_cap.map(Pacer::new);
        }
        self.renderer.keep_backdrop(new.backdrop.unwrap_or(true));
    }

    pub(super) fn before_frame(&mut self) {
        if self.last_frame.is_none() {
            self.renderer.profiler().restart_frame();
        }
        self.tools.before_frame(&mut self.renderer);
    }

    /// Notes that a frame starts, and gives the time since the last.
    pub(super) fn start_frame(&mut self, now: Instant) -> Duration {
        self.pacer.iter_mut().for_each(|pacer| pacer.start_frame(now));
        self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last)
    }

    pub(super) fn draw(
        &mut self,
        onto: &wgpu::SurfaceTexture,
        elapsed: Duration,
        driver: &mut Driver,
        game: &mut impl Game,
    ) -> Result<(), Error> {
        let shown = if self.tools.is_frozen() { Duration::ZERO } else { driver.run_ticks(game, elapsed) };
        let pacing = Pacing {
            present: &self.surface.present,
            frame_latency: self.surface.frame_latency(),
            millihertz: self.millihertz,
            cap: self.pacer.map(|pacer| pacer.period()),
            present_key: driver.window.keys.switches(WindowKey::PresentMode).next(),
            debug_key: driver.window.keys.switches(WindowKey::DebugViews).next(),
        };
        let view = view_of(&onto.texture, "window");
        self.renderer.draw(&view, |canvas| {
            driver.draw(game, shown, canvas);
            self.tools.draw(canvas, driver.scale, pacing);
        })?;
        // A page takes its screenshots from its canvas.
        if !crate::web::IN_BROWSER && self.tools.screenshots.is_due() {
            // Not every window can be read back, so the frame is drawn again with no time passing.
            let shot = self.renderer.picture(size_of_view(&view), |canvas| {
                driver.draw(game, Duration::ZERO, canvas);
                self.tools.draw(canvas, driver.scale, pacing);
            })?;
            self.tools.screenshots.write(shot);
        }
        Ok(())
    }

    /// Goes on with the surface's new device.
    pub(super) fn recover(&mut self) {
        self.renderer.move_to(&self.surface.gpu, self.surface.format());
        self.last_frame = None;
        log::warn!("the graphics device was lost; going on with {}", self.surface.gpu.describe());
    }
}
