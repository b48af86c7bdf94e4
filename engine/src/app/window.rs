use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, uvec2, vec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, MouseScrollDelta, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use super::surface::Surface;
use super::tools::{Pacing, Tools};
use super::{Driver, Game, InputEvent, Key, Pacer, Present};
use crate::gpu::view_of;
use crate::profile::{self, Span, span};
use crate::{Error, Renderer};

/// How far a touchpad scrolls for one notch of a wheel, in points.
const POINTS_PER_NOTCH: f32 = 40.0;
/// Not every platform says when a hidden window shows again, so it is asked this often.
const HIDDEN_POLL: Duration = Duration::from_millis(250);
const SURFACE_RETRY: Duration = Duration::from_millis(10);

/// How the window opens.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WindowOptions {
    /// The window's title.
    pub title: String,
    /// Its size in points, when it is not full screen. It is cut down to fit the monitor.
    pub size: UVec2,
    /// Whether it starts in borderless full screen. F11 and Alt+Enter switch.
    pub fullscreen: bool,
    /// When frames go to the display. F6 switches.
    pub present: Present,
    /// The most frames to draw in a second.
    pub fps_cap: Option<NonZeroU32>,
    /// A file to write a [`Trace`](profile::Trace) of the frames to, when the window closes.
    pub profile: Option<PathBuf>,
    /// A folder of WGSL files to draw with, which are read again whenever one is saved. If it has none of the engine's,
    /// it is given copies.
    pub shaders: Option<PathBuf>,
    /// In place of the renderer's own choice of whether to [keep a backdrop](Renderer::keep_backdrop).
    pub backdrop: Option<bool>,
}

impl WindowOptions {
    /// A window of 1280×720 with vsync.
    pub fn new(title: impl Into<String>) -> Self {
        let (fullscreen, present, fps_cap, profile, shaders, backdrop) = Default::default();
        Self { title: title.into(), size: uvec2(1280, 720), fullscreen, present, fps_cap, profile, shaders, backdrop }
    }
}

/// Plays `game` in a window until it is closed. Call it once, on the main thread.
///
/// F3 shows the [profiler](profile), F4 the [debug views](crate::DebugView), and F6 switches the present mode. The game
/// does not hear of those keys, nor of F11. While the window is minimised or has no size, the game is paused and the loop sleeps.
pub fn run(options: WindowOptions, game: &mut impl Game) -> Result<(), Error> {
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
        drawn.map(drop)
    }

    fn key(&mut self, driver: &mut Driver, event: &KeyEvent, synthetic: bool) {
        let PhysicalKey::Code(key) = event.physical_key else { return };
        if !event.state.is_pressed() {
            return driver.send(InputEvent::KeyUp(key));
        }
        // A synthetic press is a key that was already down when the focus came, such as the Tab of Alt+Tab.
        if event.repeat || synthetic {
            return;
        }
        if key == Key::F11 || (self.alt_held && matches!(key, Key::Enter | Key::NumpadEnter)) {
            return self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
        }
        match key {
            Key::F3 => return self.tools.toggle_overlay(&mut self.renderer),
            Key::F4 if !self.alt_held => return self.tools.next_debug_view(&mut self.renderer),
            Key::F6 => {
                self.surface.switch_present();
                return self.tools.notify(format!("Present mode: {}", self.surface.present));
            }
            _ => driver.send(InputEvent::KeyDown(key)),
        }
        let letters = event.text.iter().flat_map(|text| text.chars()).filter(|letter| !letter.is_control());
        letters.for_each(|letter| driver.send(InputEvent::Typed(letter)));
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
            WindowEvent::RedrawRequested => match open.redraw(driver, self.game) {
                Err(error) => self.fail(events, error),
                Ok(_) if driver.wants_to_quit() => events.exit(),
                Ok(wake) => events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)),
            },
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Resized(size) => open.size = uvec2(size.width, size.height),
            WindowEvent::Moved(_) => open.millihertz = millihertz_of(&open.window),
            WindowEvent::ScaleFactorChanged { .. } => open.size = size_of(&open.window),
            WindowEvent::Occluded(occluded) => open.occluded = occluded,
            WindowEvent::Focused(focused) => {
                open.focused = focused;
                if !focused {
                    open.alt_held = false;
                    driver.send(InputEvent::FocusLost);
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => open.alt_held = modifiers.state().alt_key(),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => open.key(driver, &event, is_synthetic),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                driver.send(InputEvent::ButtonDown(button))
            }
            WindowEvent::MouseInput { button, .. } => driver.send(InputEvent::ButtonUp(button)),
            WindowEvent::CursorMoved { position, .. } => {
                driver.send(InputEvent::PointerMoved(vec2(position.x as f32, position.y as f32)))
            }
            WindowEvent::CursorLeft { .. } => driver.send(InputEvent::PointerLeft),
            WindowEvent::MouseWheel { delta, .. } => driver.send(InputEvent::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / (POINTS_PER_NOTCH * driver.scale),
            })),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go while the connection to the display is still open.
        if let Some(OpenWindow { tools, mut renderer, .. }) = self.open.take() {
            let written = tools.finish(&mut renderer);
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(written);
        }
    }
}
