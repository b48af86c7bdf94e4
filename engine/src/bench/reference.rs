//! Fixed work that is timed around each turn. It shows how fast the machine was just then, which a comparison allows for.

use std::hint::black_box;
use std::time::Duration;

use fogline_map::error::Error;
use fogline_map::picture::Picture;
use fogline_map::rect::Rect;
use glam::{UVec2, Vec2, Vec4, uvec2};
use web_time::Instant;

use super::Spread;
use crate::gpu::Gpu;
use crate::render::{Effect, Offscreen};
use crate::timing::Timing;

const SIZE: UVec2 = uvec2(1024, 512);
const SHADER: &str = "fn shade(pixel: Pixel) -> vec4f { return picture(pixel.world) + 0.25; }";
const TRIES: usize = 3;

/// The reference's times, in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) cpu: f64,
    pub(super) gpu: f64,
}

pub(super) struct Reference {
    screen: Offscreen,
    effect: Effect,
    /// The end of one turn is the start of the next.
    last: Option<Pace>,
}

impl Reference {
    pub(super) fn new(gpu: &Gpu) -> Result<Self, Error> {
        let effect = Effect::new("reference", SHADER)?.with_picture(Picture::new(SIZE.x, SIZE.y));
        let mut reference = Self { screen: Offscreen::new(gpu), effect, last: None };
        reference.measure()?;
        Ok(reference)
    }

    /// Runs a turn, and gives the mean of the paces before and after it.
    pub(super) fn around(&mut self, turn: impl FnOnce() -> Result<(), Error>) -> Result<Pace, Error> {
        let before = self.last.map_or_else(|| self.measure(), Ok)?;
        turn()?;
        let after = self.measure()?;
        self.last = Some(after);
        Ok(Pace { cpu: before.cpu.midpoint(after.cpu), gpu: before.gpu.midpoint(after.gpu) })
    }

    fn measure(&mut self) -> Result<Pace, Error> {
        self.screen.renderer().profiler().set_timing(Timing::CpuAndGpu);
        let times: Result<Vec<_>, _> = (0..TRIES).map(|_| self.draw()).collect();
        self.screen.renderer().profiler().set_timing(Timing::Off);
        Ok(Pace { cpu: cpu_pace(), gpu: Spread::of(times?).p50 })
    }

    /// The GPU's time, or without timestamps, the frame's.
    fn draw(&mut self) -> Result<Duration, Error> {
        let (start, whole) = (Instant::now(), Rect::new(Vec2::ZERO, SIZE.as_vec2()));
        self.screen.draw(SIZE, |canvas| canvas.effect(&self.effect, whole, Vec4::ZERO))?;
        self.screen.renderer().gpu().wait()?;
        let (time, profiler) = (start.elapsed(), self.screen.renderer().profiler());
        profiler.collect();
        Ok(profiler.frames().last().and_then(|frame| frame.gpu_time("effects")).unwrap_or(time))
    }
}

/// The milliseconds that it takes to sort some numbers.
pub(super) fn cpu_pace() -> f64 {
    let sort = |_| {
        let start = Instant::now();
        let mut numbers: Vec<u32> =
            (0..1u32 << 14).map(|index| index.wrapping_mul(0x9e37_79b9).rotate_left(index)).collect();
        black_box(&mut numbers).sort_unstable();
        start.elapsed()
    };
    Spread::of((0..TRIES).map(sort)).p50
}
