//! Particle emitters. A particle has no state: where it is follows from its number, its seed and the time.

mod timeline;

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glam::{Mat2, Vec2};

use crate::colour::Colour;
use crate::picture::Sheet;
#[doc(hidden)]
pub use timeline::Cohort;
use timeline::Timeline;

/// Makes particles, which the GPU moves. `Canvas::particles` draws them as they are at the canvas's time.
///
/// They are a function of that time and the seed, so they are the same at any frame rate, and stand still when it does. An
/// emitter has always been on, so smoke is already rising in the first frame. Lengths are in world pixels, and angles in
/// radians, clockwise from the right. Each particle takes its own value from a range.
///
/// ```
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Colour, Emitter, glam::vec2};
///
/// let sparks = Emitter::new(vec2(80.0, 60.0))
///     .rate(40.0)
///     .life(0.4..1.2)
///     .speed(30.0..70.0)
///     .aim(-90f32.to_radians(), 0.8)
///     .gravity(vec2(0.0, 40.0))
///     .sizes([3.0, 1.0])
///     .colours([Colour::hex(0xffe080), Colour::hex(0xff4000).faded(0.0)])
///     .additive();
/// ```
#[derive(Clone)]
#[doc(alias = "particle system")]
#[must_use]
pub struct Emitter {
    #[doc(hidden)]
    pub style: ParticleStyle,
    timeline: Timeline,
}

/// What all of an emitter's particles have in common.
#[derive(Clone)]
#[doc(hidden)]
pub struct ParticleStyle {
    /// The size of the box or the ellipse that they start in.
    pub area: Vec2,
    /// From the axes of that to the world.
    pub axes: Mat2,
    pub is_elliptic: bool,
    pub life: Range<f32>,
    pub speed: Range<f32>,
    pub direction: f32,
    pub spread: f32,
    pub gravity: Vec2,
    pub drag: f32,
    pub spin: Range<f32>,
    pub sway: f32,
    pub sizes: Vec<f32>,
    pub colours: Vec<Colour>,
    pub frames: Arc<[(Sheet, u32)]>,
    pub is_square: bool,
    pub adds: bool,
    pub glows: bool,
    pub is_landmark: bool,
    pub seed: u32,
}

impl Emitter {
    /// An emitter of soft white dots, in all directions. It makes none until it has a [`rate`](Self::rate) or [bursts](Self::burst).
    pub fn new(position: Vec2) -> Self {
        let style = ParticleStyle {
            area: Vec2::ZERO,
            axes: Mat2::IDENTITY,
            is_elliptic: false,
            life: 1.0..1.0,
            speed: 20.0..40.0,
            direction: 0.0,
            spread: TAU,
            gravity: Vec2::ZERO,
            drag: 0.0,
            spin: 0.0..0.0,
            sway: 0.0,
            sizes: vec![4.0],
            colours: vec![Colour::WHITE, Colour::WHITE.faded(0.0)],
            frames: Arc::default(),
            is_square: false,
            adds: false,
            glows: false,
            is_landmark: false,
            seed: 0,
        };
        Self { style, timeline: Timeline::new(position) }
    }

    fn styled(mut self, change: impl FnOnce(&mut ParticleStyle)) -> Self {
        change(&mut self.style);
        self
    }

    /// Makes this many particles a second, evenly spaced.
    pub fn rate(self, per_second: f32) -> Self {
        self.bursts(u32::from(per_second > 0.0), per_second.recip())
    }

    /// Makes `count` particles at once, again and again, in place of a rate.
    pub fn bursts(mut self, count: u32, every_seconds: f32) -> Self {
        self.timeline.set_rhythm(count, every_seconds.into());
        self
    }

    /// Starts them anywhere in a box about its position. With no height that is a line. A box of over 512 pixels with a
    /// rate is weather: only the part in view costs anything, and fog does not hide where it comes from.
    pub fn rect(self, size: Vec2) -> Self {
        self.styled(|style| (style.area, style.is_elliptic) = (size.abs(), false))
    }

    /// Starts them anywhere in an ellipse about its position.
    pub fn ellipse(self, size: Vec2) -> Self {
        self.styled(|style| (style.area, style.is_elliptic) = (size.abs(), true))
    }

    /// Turns its box or ellipse clockwise.
    pub fn turned(self, angle: f32) -> Self {
        self.styled(|style| style.axes = Mat2::from_angle(angle))
    }

    /// How many seconds they last.
    pub fn life(self, seconds: Range<f32>) -> Self {
        self.styled(|style| style.life = seconds)
    }

    /// How fast they start, in pixels a second.
    pub fn speed(self, speed: Range<f32>) -> Self {
        self.styled(|style| style.speed = speed)
    }

    /// Sends them out in a cone about `direction`. `spread` is its whole angle.
    pub fn aim(self, direction: f32, spread: f32) -> Self {
        self.styled(|style| (style.direction, style.spread) = (direction, spread))
    }

    /// What is added to their velocity in a second. It also serves for wind.
    pub fn gravity(self, gravity: Vec2) -> Self {
        self.styled(|style| style.gravity = gravity)
    }

    /// Slows them: with a drag of 1, to 37% of their speed in a second.
    pub fn drag(self, drag: f32) -> Self {
        self.styled(|style| style.drag = drag.max(0.0))
    }

    /// Turns them, in radians a second, from a random angle.
    pub fn spin(self, spin: Range<f32>) -> Self {
        self.styled(|style| style.spin = spin)
    }

    /// Swings them to the left and right by this many pixels, as snow and embers drift.
    pub fn sway(self, sway: f32) -> Self {
        self.styled(|style| style.sway = sway)
    }

    /// Their width over their life: one to four values, evenly spaced from birth to death.
    pub fn sizes<const N: usize>(self, sizes: [f32; N]) -> Self {
        const { assert!(1 <= N && N <= 4, "a particle has one to four sizes") };
        self.styled(|style| style.sizes = sizes.into())
    }

    /// Their colour over their life: one to four values, evenly spaced from birth to death. It tints a picture.
    pub fn colours<const N: usize>(self, colours: [Colour; N]) -> Self {
        const { assert!(1 <= N && N <= 4, "a particle has one to four colours") };
        self.styled(|style| style.colours = colours.into())
    }

    /// Shows these frames of a sheet in turn over their life, in place of a dot. It sets their size to a frame's.
    pub fn frames(self, sheet: &Sheet, frames: impl IntoIterator<Item = u32>) -> Self {
        let frames = frames.into_iter().map(|frame| (sheet.clone(), frame)).collect();
        self.styled(|style| style.frames = frames).sizes([sheet.frame_size().x as f32])
    }

    /// Draws squares in place of soft dots, which suits pixel art.
    pub fn square(self) -> Self {
        self.styled(|style| style.is_square = true)
    }

    /// Adds their colour to what is behind them. Such particles glow.
    pub fn additive(self) -> Self {
        self.styled(|style| style.adds = true)
    }

    /// Keeps their own colour in the dark. Otherwise they are lit, inside `Canvas::lit`.
    pub fn glowing(self) -> Self {
        self.styled(|style| style.glows = true)
    }

    /// Shows it under fog wherever the ground has been explored. Otherwise particles show only while the cell that they came from
    /// is in sight.
    pub fn landmark(self) -> Self {
        self.styled(|style| style.is_landmark = true)
    }

    /// Emitters with different seeds make different particles.
    pub fn seed(self, seed: u32) -> Self {
        self.styled(|style| style.seed = seed)
    }

    /// Has it start switched off.
    pub fn off(mut self) -> Self {
        self.timeline.clear();
        self
    }

    /// Where it is now.
    pub fn position(&self) -> Vec2 {
        self.timeline.position
    }

    /// Whether it is making particles.
    pub fn is_on(&self) -> bool {
        self.timeline.is_on()
    }

    /// Starts or stops its rate at this time. Particles that have been made live on.
    pub fn switch(&mut self, time: Duration, is_on: bool) {
        self.timeline.forget(time.as_secs_f64() - self.longest_life());
        self.timeline.switch(time.as_secs_f64(), is_on);
    }

    /// Makes `count` particles at once, at this time and place. One emitter can serve all the explosions of a game.
    pub fn burst(&mut self, time: Duration, position: Vec2, count: u32) {
        self.timeline.forget(time.as_secs_f64() - self.longest_life());
        self.timeline.burst(time.as_secs_f64(), position, count);
    }

    /// Moves it, so that it arrives at this time. Its particles stay behind, as a trail. Call it in each tick or frame.
    pub fn move_to(&mut self, time: Duration, position: Vec2) {
        self.timeline.forget(time.as_secs_f64() - self.longest_life());
        self.timeline.move_to(time.as_secs_f64(), position);
    }

    #[doc(hidden)]
    pub fn longest_life(&self) -> f64 {
        self.style.life.start.max(self.style.life.end).into()
    }

    /// Whether it has a rate, which can be shared out among parts of its box.
    #[doc(hidden)]
    pub fn is_steady(&self) -> bool {
        self.timeline.per_beat == 1
    }

    /// The particles that may be alive at this time, at a share of its rate.
    #[doc(hidden)]
    pub fn cohorts(&self, time: Duration, share: f64) -> impl Iterator<Item = Cohort> {
        self.timeline.cohorts(time.as_secs_f64(), self.longest_life(), share)
    }
}
