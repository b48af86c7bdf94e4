//! An open window's frames: when each is due, drawing and presenting it, and recovery from a lost device.

use std::time::Duration;

use fogline_map::error::Error;
use fogline_map::spans::{self, Span, span};
use glam::{UVec2, uvec2};
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::controls::Controls;
use super::frame_callbacks::FrameCallbacks;
use super::platform::DesktopWindow;
use crate::app::presenter::{DEVICE_PATIENCE, Presenter};
use crate::app::surface::Surface;
use crate::app::{Driver, Game, Present, WindowKey, WindowOptions};
use crate::input::InputEvent;
use crate::timing::{CAP_WAIT, PRESENT_WAIT};

/// Not every platform says when a hidden window shows again, so it is asked this often.
const HIDDEN_POLL: Duration = Duration::from_millis(250);
const SURFACE_RETRY: Duration = Duration::from_millis(10);
/// The time between the frames of a window in the background. Many desktops never say that one is covered.
const BACKGROUND_FRAME: Duration = Duration::from_millis(50);

pub(super) struct OpenWindow {
    screen: Presenter,
    controls: Controls,
    desktop: DesktopWindow,
    /// The options as the window has them.
    applied: WindowOptions,
    callbacks: FrameCallbacks,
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
    lost_at: Option<Instant>,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepads::Gamepads,
}

impl OpenWindow {
    pub(super) fn new(events: &ActiveEventLoop, options: &WindowOptions) -> Result<Self, Error> {
        let desktop = DesktopWindow::open(events, options)?;
        // Without the display's handle, GL finds no adapter for a window.
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(events.owned_display_handle()));
        let surface = Surface::new(crate::gpu::instance(descriptor), desktop.window.clone(), options);
        let mut screen = Presenter::new(pollster::block_on(surface)?, options)?;
        screen.millihertz = desktop.millihertz();
        desktop.window.request_redraw();
        Ok(Self {
            callbacks: FrameCallbacks::default(),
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
            lost_at: None,
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepads::Gamepads::open(),
            screen,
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

    pub(super) fn send(&mut self, event: InputEvent, driver: &mut Driver) {
        match self.screen.send(event, self.unread, driver) {
            Some(WindowKey::Fullscreen) => self.desktop.set_fullscreen(!self.desktop.is_fullscreen(), &driver.window),
            Some(WindowKey::PresentMode) => self.applied.present = driver.window.present,
            _ => {}
        }
    }

    pub(super) fn request_redraw(&mut self) {
        self.desktop.window.request_redraw();
        self.callbacks.redraw_requested(Instant::now());
    }

    /// Whether frames must come faster than winit gives `RedrawRequested`.
    fn outruns_callbacks(&self) -> bool {
        self.desktop.is_wayland && self.screen.surface.present != Present::Vsync
    }

    /// Whether to draw now, though no `RedrawRequested` has come.
    pub(super) fn take_due_frame(&mut self) -> bool {
        self.outruns_callbacks() && self.callbacks.take_due_frame(Instant::now())
    }

    pub(super) fn release_surface(&mut self) {
        self.screen.surface.release();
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
                return self.screen.millihertz = self.desktop.millihertz();
            }
            WindowEvent::Occluded(occluded) => return self.occluded = occluded,
            WindowEvent::CursorMoved { .. } => return self.hovered = true,
            WindowEvent::CursorLeft { .. } => return self.hovered = false,
            _ => return,
        }
        self.screen.millihertz = self.desktop.millihertz();
        self.fullscreen = self.desktop.is_fullscreen();
    }

    /// When the next frame is due, if not now.
    fn next_frame(&self, now: Instant) -> Option<Instant> {
        let is_in_background = !self.focused && !self.hovered && !self.screen.tools.is_profiling();
        let throttled = self.screen.last_frame.filter(|_| is_in_background).map(|last| last + BACKGROUND_FRAME);
        throttled.filter(|&due| due > now).max(self.screen.pacer.and_then(|pacer| pacer.wait_until(now)))
    }

    #[cfg(feature = "gamepad")]
    fn read_gamepads(&mut self, driver: &mut Driver) {
        let is_listening = self.focused && self.screen.last_frame.is_some();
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
            self.screen.last_frame = None;
            return Ok(Some(now + HIDDEN_POLL));
        }
        if let Some(due) = self.next_frame(now) {
            return Ok(Some(due));
        }
        #[cfg(feature = "gamepad")]
        self.read_gamepads(driver);
        self.phase = None;
        self.screen.before_frame();
        let held = self.screen.surface.take_held(self.size)?;
        let drawn = held.map(|texture| self.draw(&texture, now, driver, game).map(|()| texture));
        self.begin_wait(PRESENT_WAIT);
        if let Some(texture) = drawn.transpose()? {
            self.screen.renderer.profiler().note_present();
            self.desktop.window.pre_present_notify();
            self.screen.surface.gpu.queue.present(texture);
            profiling::finish_frame!();
        }
        self.screen.tools.after_frame(&mut self.screen.renderer);
        if !driver.wants_to_quit() && !self.screen.surface.hold(self.size)? {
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
            (self.screen.surface.present, self.screen.surface.frame_latency(), self.screen.millihertz);
        if self.screen.tools.is_profiling() && self.logged.replace(pacing) != Some(pacing) {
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
        driver.scale = self.desktop.window.scale_factor() as f32;
        driver.fullscreen = self.fullscreen;
        #[cfg(feature = "egui")]
        self.controls.before_frame(driver);
        let elapsed = self.screen.start_frame(now);
        self.screen.draw(onto, elapsed, driver, game)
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
        self.screen.change(old, new);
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
        match pollster::block_on(self.screen.surface.reopen()) {
            Ok(()) => {
                self.screen.recover();
                self.lost_at = None;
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
        options.present = self.screen.surface.present;
        if !options.fullscreen && !window.is_maximized() && self.size.min_element() > 0 {
            options.size = (self.size.as_dvec2() / window.scale_factor()).round().as_uvec2();
        }
        (self.applied.fullscreen, self.applied.present, self.applied.size) =
            (options.fullscreen, options.present, options.size);
    }

    /// Writes the profile, if one was asked for.
    pub(super) fn close(mut self) -> Result<(), Error> {
        self.screen.tools.finish(&mut self.screen.renderer)
    }
}
