use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, uvec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use super::surface::Surface;
use super::tools::{Pacing, Tools};
use super::{Driver, Game, InputEvent, Key, Pacer, WindowOptions, unattended};
use crate::gpu::view_of;
use crate::profile::{self, Span, span};
use crate::{Error, Renderer, tell};

/// Not every platform says when a hidden window shows again, so it is asked this often.
const HIDDEN_POLL: Duration = Duration::from_millis(250);
const SURFACE_RETRY: Duration = Duration::from_millis(10);
/// How long a driver may take to start again.
const DEVICE_PATIENCE: Duration = Duration::from_secs(15);

/// Plays `game` in a window until it is closed. Call it once, on the main thread.
///
/// F3 shows the [profiler](profile), F4 the [debug views](crate::DebugView), F6 switches the present mode, F11 full
/// screen, and F12 takes a screenshot. The game does not hear of those keys. While the window is minimised or has no size,
/// the game is paused and the loop sleeps. If the GPU's device is lost, another is opened and the game goes on.
///
/// With the environment variable `FOGLINE_PICTURE` set to a file, there is no window. Each word of `FOGLINE_KEYS`, such
/// as `ArrowUp KeyA Wait Move:80,60 Click:80,60 RightClick:80,60`, takes a quarter of a second. The game runs for a second
/// more, and its last frame is written to that file as a PNG.
pub fn run(options: WindowOptions, game: &mut impl Game) -> Result<(), Error> {
    if let Some(path) = std::env::var_os(unattended::PICTURE).filter(|path| !path.is_empty()) {
        return unattended::run(&options, game, path.as_ref());
    }
    // winit panics where X11's keyboard library is missing, which is common on a fresh machine.
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    if std::env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty()) {
        if std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
            return Err(Error::NoDisplay("there is no display".into()));
        }
        if xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(Error::NoDisplay("libxkbcommon-x11 is missing".into()));
        }
    }
    let events = EventLoop::new().map_err(no_display)?;
    let mut app = App { options, game, driver: Driver::default(), open: None, outcome: Ok(()) };
    let ended = events.run_app(&mut app);
    app.outcome.and(ended.map_err(no_display))
}

fn no_display(error: impl ToString) -> Error {
    let message = error.to_string();
    // winit puts the place in its own source before the cause.
    let cause = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map(|(_, cause)| cause);
    Error::NoDisplay(cause.unwrap_or(&message).into())
}

struct App<'a, G> {
    options: WindowOptions,
    game: &'a mut G,
    driver: Driver,
    open: Option<OpenWindow>,
    outcome: Result<(), Error>,
}

struct OpenWindow {
    renderer: Renderer,
    surface: Surface,
    window: Arc<Window>,
    tools: Tools,
    pacer: Option<Pacer>,
    millihertz: Option<u32>,
    /// What the loop is doing between two frames.
    phase: Option<Span>,
    size: UVec2,
    occluded: bool,
    focused: bool,
    alt_held: bool,
    last_frame: Option<Instant>,
    lost_at: Option<Instant>,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepads::Gamepads,
}

impl OpenWindow {
    fn new(events: &ActiveEventLoop, options: &WindowOptions) -> Result<Self, Error> {
        let mut size = options.size;
        if let Some(monitor) = events.primary_monitor().filter(|monitor| monitor.size().width > 0) {
            let room: (u32, u32) = monitor.size().to_logical::<u32>(monitor.scale_factor()).into();
            size = size.min(UVec2::from(room) * 9 / 10);
        }
        let attributes = Window::default_attributes()
            .with_title(&options.title)
            .with_inner_size(LogicalSize::new(size.x.max(1), size.y.max(1)))
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
        let surface = Surface::new(events.owned_display_handle(), window.clone(), options.present)?;
        let mut renderer = Renderer::new(&surface.gpu, surface.format());
        options.backdrop.into_iter().for_each(|keep| renderer.keep_backdrop(keep));
        window.request_redraw();
        Ok(Self {
            tools: Tools::new(options, &mut renderer)?,
            pacer: options.fps_cap.map(Pacer::new),
            millihertz: millihertz_of(&window),
            phase: None,
            size: size_of(&window),
            occluded: false,
            focused: false,
            alt_held: false,
            last_frame: None,
            lost_at: None,
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepads::Gamepads::open(),
            renderer,
            surface,
            window,
        })
    }

    fn enter(&mut self, phase: &'static str) {
        self.phase = None;
        self.phase = Some(span(phase));
    }

    /// Draws a frame if one is due, and waits until the display can take the next. Gives when to wake, if not at once.
    ///
    /// All waiting comes after a frame, and the loop then reads the input that came meanwhile. The next frame therefore
    /// starts from input that is fresh, not a refresh old.
    fn redraw(&mut self, driver: &mut Driver, game: &mut impl Game) -> Result<Option<Instant>, Error> {
        // Asking costs a round trip on X11, and a window with the focus is not minimised.
        let minimised = !self.focused && self.window.is_minimized() == Some(true);
        let now = Instant::now();
        if minimised || self.occluded || self.size.min_element() == 0 {
            self.last_frame = None;
            return Ok(Some(now + HIDDEN_POLL));
        }
        if let Some(due) = self.pacer.and_then(|pacer| pacer.wait_until(now)) {
            return Ok(Some(due));
        }
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(|event| {
            if self.focused {
                driver.send(event)
            }
        });
        self.phase = None;
        let drawn = self.surface.take_held().map(|texture| self.draw(&texture, now, driver, game).map(|()| texture));
        self.enter(profile::WAITING);
        if let Some(texture) = drawn.transpose()? {
            self.window.pre_present_notify();
            self.surface.gpu.queue.present(texture);
        }
        self.tools.after_frame(&mut self.renderer);
        if !driver.wants_to_quit() && !self.surface.hold(self.size)? {
            return Ok(Some(Instant::now() + SURFACE_RETRY));
        }
        let wake = self.pacer.and_then(|pacer| pacer.wait_until(Instant::now()));
        if wake.is_none() {
            self.window.request_redraw();
        }
        Ok(wake)
    }

    fn draw(
        &mut self,
        onto: &wgpu::SurfaceTexture,
        now: Instant,
        driver: &mut Driver,
        game: &mut impl Game,
    ) -> Result<(), Error> {
        let last_frame = self.last_frame.replace(now);
        if last_frame.is_none() {
            self.renderer.profiler().restart_frame();
        }
        self.pacer.iter_mut().for_each(|pacer| pacer.start_frame(now));
        driver.scale = self.window.scale_factor() as f32;
        driver.fullscreen = self.window.fullscreen().is_some();
        let shown = driver.run_ticks(game, last_frame.map_or(Duration::ZERO, |last| now - last));
        let cap = self.pacer.map(|pacer| pacer.period());
        let pacing = Pacing { present: self.surface.present, millihertz: self.millihertz, cap };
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

    /// Takes the keys that are the window's own, and says whether this is one.
    fn takes(&mut self, key: Key) -> bool {
        match key {
            Key::F11 | Key::Enter | Key::NumpadEnter if key == Key::F11 || self.alt_held => {
                self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))))
            }
            Key::F3 => self.tools.toggle_overlay(&mut self.renderer),
            Key::F4 if !self.alt_held => self.tools.next_debug_view(&mut self.renderer),
            Key::F6 => {
                self.surface.switch_present();
                self.tools.notify(format!("Present mode: {}", self.surface.present));
            }
            Key::F12 => self.tools.want_screenshot(),
            _ => return false,
        }
        true
    }

    /// A frame, or if the device has been lost, a try at another. One may take a while to come back.
    fn redraw_or_recover(&mut self, driver: &mut Driver, game: &mut impl Game) -> Result<Option<Instant>, Error> {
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
                tell!("warning: the graphics device was lost; going on with {}", self.surface.gpu.describe());
            }
            Err(error) if self.lost_at.is_some_and(|since| since.elapsed() > DEVICE_PATIENCE) => return Err(error),
            Err(_) => {}
        }
        Ok(Some(Instant::now() + if self.lost_at.is_some() { HIDDEN_POLL } else { SURFACE_RETRY }))
    }

    /// What is to be remembered of it. The size of a window that fills the screen is not its own.
    fn describe(&self, options: &mut WindowOptions) {
        (options.fullscreen, options.present) = (self.window.fullscreen().is_some(), self.surface.present);
        if !options.fullscreen && !self.window.is_maximized() && self.size.min_element() > 0 {
            options.size = (self.size.as_dvec2() / self.window.scale_factor()).round().as_uvec2();
        }
    }
}

fn size_of(window: &Window) -> UVec2 {
    uvec2(window.inner_size().width, window.inner_size().height)
}

fn millihertz_of(window: &Window) -> Option<u32> {
    window.current_monitor()?.refresh_rate_millihertz().filter(|&rate| rate > 0)
}

impl<G: Game> App<'_, G> {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        events.exit();
    }
}

impl<G: Game> ApplicationHandler for App<'_, G> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match &self.open {
            Some(open) => open.window.request_redraw(),
            None => match OpenWindow::new(events, &self.options) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.fail(events, error),
            },
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = &mut self.open {
            open.surface.release();
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        let Some(open) = &mut self.open else { return };
        open.enter(profile::INPUT);
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        self.open.iter_mut().for_each(|open| open.enter(profile::WAITING));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        let driver = &mut self.driver;
        match event {
            WindowEvent::RedrawRequested => match open.redraw_or_recover(driver, self.game) {
                Err(error) => return self.fail(events, error),
                Ok(_) if driver.wants_to_quit() => events.exit(),
                Ok(wake) => events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)),
            },
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Resized(size) => open.size = uvec2(size.width, size.height),
            WindowEvent::Moved(_) => open.millihertz = millihertz_of(&open.window),
            WindowEvent::ScaleFactorChanged { .. } => open.size = size_of(&open.window),
            WindowEvent::Occluded(occluded) => open.occluded = occluded,
            WindowEvent::Focused(focused) => (open.focused, open.alt_held) = (focused, open.alt_held && focused),
            WindowEvent::ModifiersChanged(modifiers) => open.alt_held = modifiers.state().alt_key(),
            _ => {}
        }
        if matches!(event, WindowEvent::Resized(_)) {
            open.describe(&mut self.options);
        }
        let input = InputEvent::of_window(&event, self.driver.scale);
        if !matches!(input.first(), Some(&InputEvent::KeyDown(key)) if open.takes(key)) {
            input.into_iter().for_each(|event| self.driver.send(event));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go while the connection to the display is still open.
        if let Some(mut open) = self.open.take() {
            open.describe(&mut self.options);
            self.options.store().unwrap_or_else(|error| tell!("warning: the window's settings are not kept. {error}"));
            let written = open.tools.finish(&mut open.renderer);
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(written);
        }
    }
}
