//! An open window's frames: when each is due, drawing and presenting it, and recovery from a lost device.

use std::time::{Duration, Instant};

use fogline_map::error::Error;
use fogline_map::spans::{self, Span, span};
use glam::{UVec2, uvec2};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::controls::Controls;
use super::frame_callbacks::FrameCallbacks;
use super::platform::DesktopWindow;
use super::surface::Surface;
use super::window_keys::{Filtered, KeyFilter};
use super::{Driver, Game, Pacer, Present, WindowKey, WindowOptions};
use crate::gpu::view_of;
use crate::input::InputEvent;
use crate::render::Renderer;
use crate::timing::{CAP_WAIT, PRESENT_WAIT};
use crate::tools::{Pacing, Tools};

/// Not every platform says when a hidden window shows again, so it is asked this often.
const HIDDEN_POLL: Duration = Duration::from_millis(250);
const SURFACE_RETRY: Duration = Duration::from_millis(10);
/// How long a driver may take to start again.
const DEVICE_PATIENCE: Duration = Duration::from_secs(15);
/// The time between the frames of a window in the background. Many desktops never say that one is covered.
const BACKGROUND_FRAME: Duration = Duration::from_millis(50);

pub(super) struct OpenWindow {
    renderer: Renderer,
    surface: Surface,
    controls: Controls,
    desktop: DesktopWindow,
    /// The options as the window has them.
    applied: WindowOptions,
    key_filter: KeyFilter,
    tools: Tools,
    pacer: Option<Pacer>,
    callbacks: FrameCallbacks,
    millihertz: Option<u32>,
    /// The present mode, frame latency and refresh rate that were last logged.
    logged: Option<(Present, u32, Option<u32>)>,
    /// What the loop is doing between two frames: a span, and the one around that.
    phase: Option<(Option<Span>, Span)>,
    /// For how long the last frame kept the loop from reading events, until it next begins to.
    busy: Duration,
    /// The longest that the events which are being read can have waited for that.
    unread: Duration,
    size: UVec2,
    fullscreen: bool,
    occluded: bool,
    focused: bool,
    hovered: bool,
    last_frame: Option<Instant>,
    lost_at: Option<Instant>,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepads::Gamepads,
}

impl OpenWindow {
    pub(super) fn new(events: &ActiveEventLoop, options: &WindowOptions) -> Result<Self, Error> {
        let desktop = DesktopWindow::open(events, options)?;
        let surface = Surface::new(events.owned_display_handle(), desktop.window.clone(), options)?;
        let mut renderer = Renderer::new(&surface.gpu, surface.format());
        if let Some(keep) = options.backdrop {
            renderer.keep_backdrop(keep);
        }
        desktop.window.request_redraw();
        Ok(Self {
            tools: Tools::new(
                &mut renderer,
                options.profile.as_deref(),
                options.shaders.clone(),
                &options.screenshots,
            )?,
            pacer: options.fps_cap.map(Pacer::new),
            callbacks: FrameCallbacks::default(),
            millihertz: desktop.millihertz(),
            logged: None,
            phase: None,
            busy: Duration::ZERO,
            unread: Duration::ZERO,
            size: desktop.size(),
            fullscreen: options.fullscreen,
            occluded: false,
            focused: false,
            hovered: false,
            controls: Controls::new(desktop.window.clone()),
            applied: options.clone(),
            key_filter: KeyFilter::default(),
            last_frame: None,
            lost_at: None,
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepads::Gamepads::open(),
            renderer,
            surface,
            desktop,
        })
    }

    pub(super) fn begin_input(&mut self) {
        self.phase = None;
        self.phase = Some((None, span(spans::INPUT)));
        self.unread = std::mem::take(&mut self.busy);
    }

    /// The loop is about to sleep, until the cap or the desktop lets it draw again.
    pub(super) fn begin_sleep(&mut self) {
        self.begin_wait(if self.next_frame(Instant::now()).is_some() { CAP_WAIT } else { PRESENT_WAIT });
    }

    fn begin_wait(&mut self, cause: &'static str) {
        self.phase = None;
        let waiting = span(spans::WAITING);
        self.phase = Some((Some(span(cause)), waiting));
    }

    /// Gives an event to the window's own keys, the tools, or else the game.
    pub(super) fn send(&mut self, event: InputEvent, driver: &mut Driver) {
        match self.key_filter.filter(event, &driver.window.keys, driver.is_typing()) {
            Filtered::Taken(Some(key)) => return self.handle_key(key, &mut driver.window),
            Filtered::Taken(None) => return,
            Filtered::Passed => {}
        }
        self.renderer.profiler().note_input(self.unread);
        for event in self.tools.send(event) {
            driver.send(event);
        }
    }

    pub(super) fn request_redraw(&mut self) {
        self.desktop.window.request_redraw();
        self.callbacks.redraw_requested(Instant::now());
    }

    /// Whether frames must come faster than winit gives `RedrawRequested`.
    fn outruns_callbacks(&self) -> bool {
        self.desktop.is_wayland && self.surface.present != Present::Vsync
    }

    /// Whether to draw now, though no `RedrawRequested` has come.
    pub(super) fn take_due_frame(&mut self) -> bool {
        self.outruns_callbacks() && self.callbacks.take_due_frame(Instant::now())
    }

    pub(super) fn release_surface(&mut self) {
        self.surface.release();
    }

    /// Keeps up with what the desktop does to the window.
    pub(super) fn follow(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Resized(size) => self.size = uvec2(size.width, size.height),
            WindowEvent::ScaleFactorChanged { .. } => self.size = self.desktop.size(),
            WindowEvent::Moved(_) => {}
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                // On Wayland a hidden window gets no frames, and so has not been reading them.
                #[cfg(feature = "gamepad")]
                self.gamepads.read(false);
            }
            WindowEvent::RedrawRequested if self.desktop.is_wayland => {
                self.callbacks.redraw_granted();
                // No event comes when the window enters a monitor, which is only after its first frame. Asking costs no
                // round trip.
                return self.millihertz = self.desktop.millihertz();
            }
            WindowEvent::Occluded(occluded) => return self.occluded = occluded,
            WindowEvent::CursorMoved { .. } => return self.hovered = true,
            WindowEvent::CursorLeft { .. } => return self.hovered = false,
            _ => return,
        }
        self.millihertz = self.desktop.millihertz();
        self.fullscreen = self.desktop.is_fullscreen();
    }

    /// When the next frame is due, if not now.
    fn next_frame(&self, now: Instant) -> Option<Instant> {
        let is_in_background = !self.focused && !self.hovered && !self.tools.is_profiling();
        let throttled = self.last_frame.filter(|_| is_in_background).map(|last| last + BACKGROUND_FRAME);
        throttled.filter(|&due| due > now).max(self.pacer.and_then(|pacer| pacer.wait_until(now)))
    }

    #[cfg(feature = "gamepad")]
    fn read_gamepads(&mut self, driver: &mut Driver) {
        let is_listening = self.focused && self.last_frame.is_some();
        self.gamepads.read(is_listening);
        for event in self.gamepads.take_events() {
            self.send(event, driver);
        }
        if !is_listening {
            // A release may have been left out.
            driver.send(InputEvent::PadLost);
        }
    }

    /// Draws a frame if one is due, and waits until the display can take the next. Gives when to wake, if not at once.
    ///
    /// All waiting comes after a frame, and the loop then reads the input that came meanwhile. The next frame therefore
    /// starts from input that is fresh, not a refresh old.
    fn redraw(&mut self, driver: &mut Driver, game: &mut impl Game) -> Result<Option<Instant>, Error> {
        let now = Instant::now();
        // A window with the focus is not hidden, which spares the round trips.
        if !self.focused && self.desktop.is_hidden() || self.occluded || self.size.min_element() == 0 {
            self.last_frame = None;
            return Ok(Some(now + HIDDEN_POLL));
        }
        if let Some(due) = self.next_frame(now) {
            return Ok(Some(due));
        }
        #[cfg(feature = "gamepad")]
        self.read_gamepads(driver);
        self.phase = None;
        if self.last_frame.is_none() {
            self.renderer.profiler().restart_frame();
        }
        self.tools.before_frame(&mut self.renderer);
        let held = self.surface.take_held(self.size)?;
        let drawn = held.map(|texture| self.draw(&texture, now, driver, game).map(|()| texture));
        self.begin_wait(PRESENT_WAIT);
        if let Some(texture) = drawn.transpose()? {
            self.renderer.profiler().note_present();
            self.desktop.window.pre_present_notify();
            self.surface.gpu.queue.present(texture);
            profiling::finish_frame!();
        }
        self.tools.after_frame(&mut self.renderer);
        if !driver.wants_to_quit() && !self.surface.hold(self.size)? {
            return Ok(Some(Instant::now() + SURFACE_RETRY));
        }
        self.log_pacing();
        self.busy = now.elapsed();
        let now = Instant::now();
        // A request that winit holds back would not wake the loop.
        let wake = self.next_frame(now).or(self.outruns_callbacks().then_some(now));
        if wake.is_none() {
            self.request_redraw();
        }
        Ok(wake)
    }

    /// A profile's times mean little without the pacing that they were taken under.
    fn log_pacing(&mut self) {
        let pacing @ (present, latency, millihertz) =
            (self.surface.present, self.surface.frame_latency(), self.millihertz);
        if self.tools.is_profiling() && self.logged.replace(pacing) != Some(pacing) {
            let rate = millihertz.map_or("unknown".into(), |rate| format!("{:.0} Hz", f64::from(rate) / 1e3));
            let pacing = format!("present mode {present}, frame latency {latency}, refresh rate {rate}");
            log::info!("{pacing}");
            spans::event(pacing);
        }
    }

    fn draw(
        &mut self,
        onto: &wgpu::SurfaceTexture,
        now: Instant,
        driver: &mut Driver,
        game: &mut impl Game,
    ) -> Result<(), Error> {
        let last_frame = self.last_frame.replace(now);
        self.pacer.iter_mut().for_each(|pacer| pacer.start_frame(now));
        driver.scale = self.desktop.window.scale_factor() as f32;
        driver.fullscreen = self.fullscreen;
        #[cfg(feature = "egui")]
        self.controls.before_frame(driver);
        let elapsed = last_frame.map_or(Duration::ZERO, |last| now - last);
        let shown = if self.tools.is_frozen() { Duration::ZERO } else { driver.run_ticks(game, elapsed) };
        let cap = self.pacer.map(|pacer| pacer.period());
        let pacing = Pacing {
            present: &self.surface.present,
            frame_latency: self.surface.frame_latency(),
            millihertz: self.millihertz,
            cap,
            present_key: driver.window.keys.switches(WindowKey::PresentMode).next(),
            debug_key: driver.window.keys.switches(WindowKey::DebugViews).next(),
        };
        let drawn = self.renderer.draw(&view_of(&onto.texture, "window"), |canvas| {
            driver.draw(game, shown, canvas);
            self.tools.draw(canvas, driver.scale, pacing);
        });
        if drawn.is_ok() && self.tools.screenshots.is_due() {
            // Not every window can be read back, so the frame is drawn again with no time passing.
            let shot = self.renderer.picture(self.size, |canvas| {
                driver.draw(game, Duration::ZERO, canvas);
                self.tools.draw(canvas, driver.scale, pacing);
            })?;
            self.tools.screenshots.write(shot);
        }
        drawn.map(drop)
    }

    fn handle_key(&mut self, key: WindowKey, options: &mut WindowOptions) {
        match key {
            WindowKey::Fullscreen => self.desktop.set_fullscreen(!self.desktop.is_fullscreen(), options),
            WindowKey::Profiler => {
                #[cfg(feature = "egui")]
                self.tools.toggle_overlay(&mut self.renderer);
            }
            WindowKey::DebugViews => self.tools.next_debug_view(&mut self.renderer),
            WindowKey::PresentMode => {
                self.surface.switch_present();
                (options.present, self.applied.present) = (self.surface.present, self.surface.present);
                self.tools.notify(format!("Present mode: {}", self.surface.present));
            }
            WindowKey::Screenshot => self.tools.want_screenshot(),
        }
    }

    /// Does what the last frame has asked of the window and the gamepads.
    pub(super) fn serve(&mut self, events: &ActiveEventLoop, driver: &mut Driver) {
        self.controls.after_frame(events, driver, self.focused);
        #[cfg(feature = "gamepad")]
        for rumble in driver.take_rumbles() {
            self.gamepads.rumble(rumble);
        }
        let (old, new) = (&self.applied, &driver.window);
        if old == new {
            return;
        }
        self.controls.change(&self.desktop, old, new);
        if new.size != old.size {
            // Wayland resizes at once, and sends no event.
            self.size = self.desktop.size();
        }
        if (new.present, new.frame_latency) != (old.present, old.frame_latency) {
            self.surface.set_pacing(new.present, new.frame_latency);
        }
        if new.fps_cap != old.fps_cap {
            self.pacer = new.fps_cap.map(Pacer::new);
        }
        self.renderer.keep_backdrop(new.backdrop.unwrap_or(true));
        self.applied = new.clone();
    }

    /// Draws a frame, or if the device has been lost, tries to open another. A driver may take a while to restart.
    pub(super) fn redraw_or_recover(
        &mut self,
        driver: &mut Driver,
        game: &mut impl Game,
    ) -> Result<Option<Instant>, Error> {
        if self.lost_at.is_none() {
            match self.redraw(driver, game) {
                Err(Error::DeviceLost) => self.lost_at = Some(Instant::now()),
                outcome => return outcome,
            }
        }
        match self.surface.reopen() {
            Ok(()) => {
                self.renderer.move_to(&self.surface.gpu, self.surface.format());
                (self.lost_at, self.last_frame) = (None, None);
                log::warn!("the graphics device was lost; going on with {}", self.surface.gpu.describe());
            }
            Err(error) if self.lost_at.is_some_and(|since| since.elapsed() > DEVICE_PATIENCE) => return Err(error),
            Err(_) => {}
        }
        Ok(Some(Instant::now() + if self.lost_at.is_some() { HIDDEN_POLL } else { SURFACE_RETRY }))
    }

    pub(super) fn list_monitors(&self, options: &mut WindowOptions) {
        options.monitors = self.desktop.monitor_names();
    }

    /// Copies the state that is remembered into `options`. The size counts only if it is not full screen or maximised.
    pub(super) fn update_options(&mut self, options: &mut WindowOptions) {
        let window = &self.desktop.window;
        options.fullscreen = self.desktop.is_fullscreen();
        options.present = self.surface.present;
        if !options.fullscreen && !window.is_maximized() && self.size.min_element() > 0 {
            options.size = (self.size.as_dvec2() / window.scale_factor()).round().as_uvec2();
        }
        (self.applied.fullscreen, self.applied.present, self.applied.size) =
            (options.fullscreen, options.present, options.size);
    }

    /// Writes the profile, if one was asked for.
    pub(super) fn close(mut self) -> Result<(), Error> {
        self.tools.finish(&mut self.renderer)
    }
}
