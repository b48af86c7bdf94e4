//! The game loop with no window in it: fixed ticks, then a frame that interpolates between the last two.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use fogline_map::spans::{self, span};

use super::clock::Clock;
use crate::input::{Input, InputEvent};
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
}

/// A [`Canvas`], with the time and the input of this frame.
///
/// The canvas's calls are reached through `Deref`, so their arguments cannot read the frame: take such a value first.
pub struct Frame<'a, 'renderer> {
    canvas: &'a mut Canvas<'renderer>,
    input: &'a Input,
    #[cfg(feature = "egui")]
    interface: &'a mut Interface,
    scale: f32,
    is_fullscreen: bool,
    seconds: f32,
    blend: f32,
    quit: bool,
    has_frozen: bool,
}

impl<'a> Frame<'a, '_> {
    /// The input since the last frame.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// The time since the last frame, with timing noise evened out. A stall counts as an eighth of a second.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The interpolation factor, from 0 to 1: how far to go from the state before the last tick to the state after it.
    #[doc(alias = "interpolation", alias = "alpha")]
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// Screen pixels for each point of an interface: 2 on most HiDPI displays.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Whether the window fills the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.is_fullscreen
    }

    /// Draws with no input, no time passing and a blend of 1, as for a game behind its pause menu. The clock of animated
    /// tiles and of effects stops for as long as each frame calls this.
    pub fn frozen(&mut self, draw: impl FnOnce(&mut Frame)) {
        let input = &Input::default();
        draw(&mut Frame {
            canvas: self.canvas,
            input,
            #[cfg(feature = "egui")]
            interface: self.interface,
            scale: self.scale,
            is_fullscreen: self.is_fullscreen,
            seconds: 0.0,
            blend: 1.0,
            quit: false,
            has_frozen: true,
        });
        self.has_frozen = true;
    }

    /// Sets the view for later calls. Unlike that of [`Canvas::set_view`], its argument may read the frame.
    pub fn set_view(&mut self, view: crate::render::View) {
        self.canvas.set_view(view);
    }

    /// Gives all that `draw` draws a name in the profiler, as [`Canvas::named`] does.
    pub fn named<T>(&mut self, name: &str, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.canvas.enter_name(name);
        let outcome = draw(self);
        self.canvas.leave_name(outer);
        outcome
    }

    /// Adds [egui](https://docs.rs/egui)'s windows and panels, which are drawn over all else. The game does not get the
    /// clicks and the wheel on them, nor what is typed into a field. It needs the feature `egui`, which is on by default.
    ///
    /// ```
    /// # use fogline_engine::{Frame, egui};
    /// # fn draw(frame: &mut Frame, speed: &mut f32) {
    /// frame.ui(|ui| egui::Window::new("Tuning").show(ui, |ui| ui.add(egui::Slider::new(speed, 0.0..=9.0))));
    /// # }
    /// ```
    #[cfg(feature = "egui")]
    pub fn ui<T>(&mut self, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
        self.interface.add(self.canvas.size(), self.scale, add)
    }

    /// Closes the window after this frame.
    pub fn quit(&mut self) {
        self.quit = true;
    }
}

impl<'renderer> Deref for Frame<'_, 'renderer> {
    type Target = Canvas<'renderer>;

    fn deref(&self) -> &Self::Target {
        self.canvas
    }
}

impl DerefMut for Frame<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.canvas
    }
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
    clock: Clock,
    time_shown: Duration,
    is_time_frozen: bool,
    tick_input: Input,
    frame_input: Input,
    wants_to_quit: bool,
    #[cfg(feature = "egui")]
    interface: Interface,
}

impl Default for Driver {
    fn default() -> Self {
        let (clock, time_shown, is_time_frozen, tick_input, frame_input) = Default::default();
        Self {
            scale: 1.0,
            fullscreen: false,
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
        InputEvent::of_window(event, self.scale).into_iter().for_each(|event| self.send(event));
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
        let mut frame = Frame {
            canvas,
            input: &self.frame_input,
            #[cfg(feature = "egui")]
            interface: &mut self.interface,
            scale: self.scale,
            is_fullscreen: self.fullscreen,
            seconds: shown.as_secs_f32(),
            blend: self.clock.blend(),
            quit: false,
            has_frozen: false,
        };
        game.draw(&mut frame);
        (self.wants_to_quit, self.is_time_frozen) = (self.wants_to_quit || frame.quit, frame.has_frozen);
        self.frame_input.forget_events();
        #[cfg(feature = "egui")]
        self.interface.finish(canvas, shown);
    }

    /// Whether the game has called [`Frame::quit`].
    pub fn wants_to_quit(&self) -> bool {
        self.wants_to_quit
    }
}
