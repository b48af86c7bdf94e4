//! What a game draws with: a canvas, with the frame's time and input, the interface and the window.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use fogline_map::rect::Rect;
use glam::{UVec2, Vec2};

use super::WindowOptions;
use crate::input::Input;
use crate::render::{Canvas, Target};
#[cfg(feature = "egui")]
use crate::ui::Interface;

/// A gamepad's vibration, which [`Frame::rumble`] has asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The gamepad's number.
    pub gamepad: u8,
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub seconds: f32,
}

/// A [`Canvas`], with the time and the input of this frame.
///
/// The canvas's calls are reached through `Deref`, so their arguments cannot read the frame: take such a value first.
pub struct Frame<'a, 'renderer> {
    pub(super) canvas: &'a mut Canvas<'renderer>,
    pub(super) input: &'a Input,
    pub(super) dropped: &'a [PathBuf],
    #[cfg(feature = "egui")]
    pub(super) interface: &'a mut Interface,
    pub(super) window: &'a mut WindowOptions,
    pub(super) rumbles: &'a mut Vec<Rumble>,
    pub(super) state: FrameState,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FrameState {
    /// The window's size, and the corner of the current viewport in it.
    #[cfg_attr(not(feature = "egui"), expect(dead_code, reason = "only the interface needs it"))]
    pub(super) screen: UVec2,
    pub(super) corner: Vec2,
    pub(super) scale: f32,
    pub(super) is_fullscreen: bool,
    pub(super) seconds: f32,
    pub(super) blend: f32,
    pub(super) quit: bool,
    pub(super) has_frozen: bool,
}

impl<'a> Frame<'a, '_> {
    /// The input since the last frame.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// The files that the player has dropped on the window since the last frame, to [`read`](crate::files::read) or load.
    /// On Wayland there are none.
    #[doc(alias = "drag and drop")]
    pub fn dropped_files(&self) -> &'a [PathBuf] {
        self.dropped
    }

    /// The time since the last frame, with timing noise evened out. A stall counts as an eighth of a second.
    pub fn seconds(&self) -> f32 {
        self.state.seconds
    }

    /// The interpolation factor, from 0 to 1: how far to go from the state before the last tick to the state after it.
    #[doc(alias = "interpolation", alias = "alpha")]
    pub fn blend(&self) -> f32 {
        self.state.blend
    }

    /// Screen pixels for each point of an interface: 2 on most HiDPI displays.
    pub fn scale(&self) -> f32 {
        self.state.scale
    }

    /// Sets the [`scale`](Self::scale) for the rest of this frame, as for a player who wants a larger interface. Call it before
    /// the frame's first call of egui. Anything but a positive number is ignored.
    #[doc(alias = "interface scale", alias = "UI scale")]
    pub fn set_scale(&mut self, scale: f32) {
        if scale.is_normal() && scale > 0.0 {
            self.state.scale = scale;
        }
    }

    /// Whether the window fills the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.state.is_fullscreen
    }

    /// Draws with no input, no time passing and a blend of 1, as for a game behind its pause menu. The clock of animated
    /// tiles and of effects stops for as long as each frame calls this.
    pub fn frozen(&mut self, draw: impl FnOnce(&mut Frame)) {
        let input = &Input::default();
        draw(&mut Frame {
            canvas: self.canvas,
            input,
            dropped: &[],
            #[cfg(feature = "egui")]
            interface: self.interface,
            window: self.window,
            rumbles: self.rumbles,
            state: FrameState { seconds: 0.0, blend: 1.0, ..self.state },
        });
        self.state.has_frozen = true;
    }

    /// Draws in a rectangle of the screen as if that were all of it, as [`Canvas::viewport`] does. Cameras then fit that.
    ///
    /// ```
    /// # use fogline_engine::{Frame, Map, PixelCamera, glam::Vec2};
    /// # fn draw(frame: &mut Frame, map: &Map, cameras: &mut [PixelCamera; 2], players: [Vec2; 2]) {
    /// for (index, half) in frame.bounds().columns(2).enumerate() {
    ///     frame.viewport(half, |frame| {
    ///         frame.set_view(cameras[index].follow(players[index], frame));
    ///         frame.map(map);
    ///     });
    /// }
    /// # }
    /// ```
    #[doc(alias = "split screen")]
    pub fn viewport<T>(&mut self, rect: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, corner) = (self.canvas.enter_viewport(rect), self.state.corner);
        self.state.corner += rect.min.round();
        let outcome = draw(self);
        self.state.corner = corner;
        self.canvas.leave_viewport(outer);
        outcome
    }

    /// Draws to a target in place of the screen, as [`Canvas::draw_to`] does.
    pub fn draw_to<T>(&mut self, target: &Target, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.canvas.enter_target(target);
        let outcome = draw(self);
        self.canvas.leave_target(outer);
        outcome
    }

    /// Where the pointer is in the pixels of the current [viewport](Self::viewport), unless it is outside that.
    pub fn pointer(&self) -> Option<Vec2> {
        Some(self.input.pointer()? - self.state.corner).filter(|&at| self.bounds().contains(at))
    }

    /// Draws an effect, as [`Canvas::effect`] does. Unlike there, its arguments may read the frame.
    pub fn effect(&mut self, effect: &crate::render::Effect, rect: Rect, values: glam::Vec4) {
        self.canvas.effect(effect, rect, values);
    }

    /// The window's options. What you change in them takes effect after this frame, and they follow what the player changes.
    ///
    /// ```
    /// # use fogline_engine::{Cursor, Frame, Present};
    /// # fn draw(frame: &mut Frame) {
    /// let window = frame.window();
    /// (window.fullscreen, window.present, window.cursor) = (true, Present::Mailbox, Cursor::Hidden);
    /// # }
    /// ```
    pub fn window(&mut self) -> &mut WindowOptions {
        self.window
    }

    /// Vibrates the gamepad with this [number](Input::gamepads), if it can, at a `strength` from 0 to 1. That ends any earlier rumble.
    #[doc(alias("force feedback", "haptics"))]
    pub fn rumble(&mut self, gamepad: u8, strength: f32, seconds: f32) {
        self.rumbles.retain(|earlier| earlier.gamepad != gamepad);
        self.rumbles.push(Rumble { gamepad, strength, seconds });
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
    /// clicks and the wheel on them, nor the keys while a widget has the focus. [`UiSheets`](crate::UiSheets) gives it
    /// your sprites. It needs the feature `egui`, which is on by default.
    ///
    /// ```
    /// # use fogline_engine::{Frame, egui};
    /// # fn draw(frame: &mut Frame, speed: &mut f32) {
    /// frame.ui(|ui| egui::Window::new("Tuning").show(ui, |ui| ui.add(egui::Slider::new(speed, 0.0..=9.0))));
    /// # }
    /// ```
    #[cfg(feature = "egui")]
    pub fn ui<T>(&mut self, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
        self.interface.add(self.state.screen, self.state.scale, add)
    }

    /// Adds egui's widgets as [`ui`](Self::ui) does, for a player with only keys or a gamepad too. The first has the focus at once.
    /// The arrows, Tab, Enter, Space, the D-pad, the left stick and the south button work them, and do not reach the game. Esc and
    /// all else does, unless a text field has the focus.
    #[cfg(feature = "egui")]
    pub fn menu<T>(&mut self, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
        self.interface.add_menu(self.state.screen, self.state.scale, add)
    }

    /// Sets the font of egui's text, until it is set again. Call it before [`ui`](Self::ui).
    #[cfg(feature = "egui")]
    pub fn set_ui_font(&mut self, font: &crate::render::Font) {
        self.interface.set_font(font);
    }

    /// Closes the window after this frame.
    pub fn quit(&mut self) {
        self.state.quit = true;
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
