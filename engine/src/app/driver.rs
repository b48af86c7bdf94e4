//! The game loop with no window in it: fixed ticks, then a frame that interpolates between the last two.

use std::path::PathBuf;
use std::time::Duration;

use fogline_map::spans::{self, span};

use super::clock::Clock;
use super::frame::FrameState;
use super::{Frame, Rumble, WindowOptions};
use crate::input::{FirstFinger, Input, InputEvent};
use crate::render::Canvas;
#[cfg(feature = "egui")]
use crate::ui::Interface;

/// A game: rules that run at a fixed rate, and a picture that is drawn as often as the display can show it.
pub trait Game {
    /// Runs the rules for a sixtieth of a second.
    fn tick(&mut self, input: &Input) {
        let _ = input;
    }

    /// Draws a frame. The camera, and anything else that is not part of the rules, moves here.
    fn draw(&mut self, frame: &mut Frame);

    /// The place to save. [`run`](crate::run) calls it once, however the game ends: by [`Frame::quit`], the window's
    /// button, Cmd-Q, Ctrl-C, `SIGTERM`, `SIGHUP` or an error. After Cmd-Q on macOS, `run` never returns.
    ///
    /// A crash does not reach it, nor does the death of an X server, on which Xlib ends the process. So save now and then too.
    fn on_exit(&mut self) {}

    /// The place to save in a browser, where a page that closes never reaches [`on_exit`](Self::on_exit). It is called when the
    /// page is hidden, or [is being left](WindowOptions::confirms_leaving). The game may go on afterwards.
    fn on_suspend(&mut self) {}
}

/// Runs a [`Game`] on the time and input that it is given. [`run`](crate::run) feeds it from a window; a test or a
/// tool can feed it anything.
///
/// ```
/// use fogline_engine::{Driver, Frame, Game, Input, InputEvent, Key};
///
/// struct Counter(u32);
///
/// impl Game for Counter {
///     fn tick(&mut self, input: &Input) {
///         self.0 += u32::from(input.pressed(Key::Space));
///     }
///
///     fn draw(&mut self, _: &mut Frame) {}
/// }
///
/// let (mut driver, mut game) = (Driver::default(), Counter(0));
/// driver.send(InputEvent::KeyDown(Key::Space));
/// (0..3).for_each(|_| driver.tick(&mut game));
/// assert_eq!(game.0, 1);
/// ```
pub struct Driver {
    /// What [`Frame::scale`] reports.
    pub scale: f32,
    /// What [`Frame::is_fullscreen`] reports.
    pub fullscreen: bool,
    /// What [`Frame::window`] gives, and changes.
    pub window: WindowOptions,
    rumbles: Vec<Rumble>,
    dropped: Vec<PathBuf>,
    first_finger: FirstFinger,
    clock: Clock,
    time_shown: Duration,
    is_time_frozen: bool,
    tick_input: Input,
    frame_input: Input,
    wants_to_quit: bool,
    #[cfg(feature = "egui")]
    pub(super) interface: Interface,
}

impl Default for Driver {
    fn default() -> Self {
        let (clock, time_shown, is_time_frozen, tick_input, frame_input) = Default::default();
        Self {
            scale: 1.0,
            fullscreen: false,
            window: WindowOptions::new(""),
            rumbles: Vec::new(),
            dropped: Vec::new(),
            first_finger: FirstFinger::default(),
            clock,
            time_shown,
            is_time_frozen,
            tick_input,
            frame_input,
            wants_to_quit: false,
            #[cfg(feature = "egui")]
            interface: Default::default(),
        }
    }
}

impl Driver {
    /// Keeps an event for the next tick and the next frame.
    pub fn send(&mut self, event: InputEvent) {
        self.deliver(event);
        for event in self.first_finger.as_mouse(event) {
            if self.window.touch_is_mouse {
                self.deliver(event);
            }
        }
    }

    fn deliver(&mut self, event: InputEvent) {
        let events = cfg_select! {
            feature = "egui" => self.interface.send(event),
            _ => [event],
        };
        for event in events {
            self.tick_input.apply(event);
            self.frame_input.apply(event);
        }
    }

    /// Keeps an event of a winit loop of your own for the next tick and the next frame.
    pub fn send_window_event(&mut self, event: &winit::event::WindowEvent) {
        #[cfg(feature = "egui")]
        if let winit::event::WindowEvent::Ime(ime) = event {
            self.interface.send_ime(ime);
        }
        if let winit::event::WindowEvent::DroppedFile(path) = event {
            self.drop_file(path);
        }
        InputEvent::of_window(event, self.scale).into_iter().for_each(|event| self.send(event));
    }

    /// Keeps a file that the player has dropped, for the next frame.
    pub fn drop_file(&mut self, path: impl Into<PathBuf>) {
        self.dropped.push(path.into());
    }

    /// Runs one tick, whatever the time.
    pub fn tick(&mut self, game: &mut impl Game) {
        game.tick(&self.tick_input);
        self.tick_input.forget_events();
    }

    /// Runs the ticks that are due after `elapsed`, then draws.
    pub fn frame(&mut self, game: &mut impl Game, elapsed: Duration, canvas: &mut Canvas) {
        let shown = self.run_ticks(game, elapsed);
        self.draw(game, shown, canvas);
    }

    /// Runs the ticks that are due, and returns the smoothed frame time.
    pub(crate) fn run_ticks(&mut self, game: &mut impl Game, elapsed: Duration) -> Duration {
        let (shown, ticks) = self.clock.advance(elapsed);
        let _span = (ticks > 0).then(|| span(spans::TICKS));
        (0..ticks).for_each(|_| self.tick(game));
        self.time_shown += shown * u32::from(!self.is_time_frozen);
        shown
    }

    pub(crate) fn draw(&mut self, game: &mut impl Game, shown: Duration, canvas: &mut Canvas) {
        canvas.set_time(self.time_shown);
        (self.tick_input.screen, self.frame_input.screen) = (canvas.size(), canvas.size());
        let state = FrameState {
            screen: canvas.size(),
            scale: self.scale,
            is_fullscreen: self.fullscreen,
            seconds: shown.as_secs_f32(),
            blend: self.clock.blend(),
            ..FrameState::default()
        };
        let mut frame = Frame {
            canvas,
            input: &self.frame_input,
            dropped: &self.dropped,
            #[cfg(feature = "egui")]
            interface: &mut self.interface,
            window: &mut self.window,
            rumbles: &mut self.rumbles,
            state,
        };
        game.draw(&mut frame);
        (self.wants_to_quit, self.is_time_frozen) = (self.wants_to_quit || frame.state.quit, frame.state.has_frozen);
        self.frame_input.forget_events();
        self.dropped.clear();
        #[cfg(feature = "egui")]
        self.interface.finish(canvas, shown);
    }

    /// The rumbles that the game has asked for since the last call: the latest for each gamepad.
    pub fn take_rumbles(&mut self) -> Vec<Rumble> {
        std::mem::take(&mut self.rumbles)
    }

    /// Whether one of egui's text fields has the keys.
    pub(super) fn is_typing(&self) -> bool {
        cfg_select! {
            feature = "egui" => self.interface.is_typing(),
            _ => false,
        }
    }

    /// Whether the game has called [`Frame::quit`].
    pub fn wants_to_quit(&self) -> bool {
        self.wants_to_quit
    }
}
