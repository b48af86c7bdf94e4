//! The dust that hooves kick up. It goes by the ticks, so it is the same at any frame rate.

use std::time::Duration;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Emitter, TICKS_PER_SECOND};

const DUST: Colour = Colour::hex(0xe4ce96);
/// A rider makes a puff once in this many ticks. In a great host each makes fewer, so that a tick has at most the second.
const TICKS_PER_PUFF: usize = 5;
const MOST_PUFFS: usize = 32;

pub struct Dust {
    emitter: Emitter,
    ticks: u32,
}

impl Dust {
    /// `cell` is the side of a cell, in world pixels.
    pub fn new(cell: f32) -> Self {
        let emitter = Emitter::new(Vec2::ZERO)
            .ellipse(vec2(0.4, 0.2) * cell)
            .life(0.5..0.9)
            .speed(0.1 * cell..0.5 * cell)
            .gravity(vec2(0.0, -0.5 * cell))
            .drag(2.0)
            .sizes([0.2 * cell, 0.45 * cell, 0.55 * cell])
            .colours([DUST.faded(0.45), DUST.faded(0.25), DUST.faded(0.0)]);
        Self { emitter, ticks: 0 }
    }

    pub fn time(&self, blend: f32) -> Duration {
        Duration::from_secs_f64(f64::from(self.ticks) + f64::from(blend)) / TICKS_PER_SECOND
    }

    /// Takes the place of each rider that is on the move.
    pub fn tick(&mut self, riders: impl Iterator<Item = Vec2> + Clone) {
        self.ticks += 1;
        let period = TICKS_PER_PUFF.max(riders.clone().count().div_ceil(MOST_PUFFS));
        for hooves in riders.skip(self.ticks as usize % period).step_by(period) {
            self.raise(hooves, 2);
        }
    }

    pub fn raise(&mut self, at: Vec2, puffs: u32) {
        self.emitter.burst(self.time(1.0), at, puffs);
    }

    /// `more` is another emitter that goes by its clock.
    pub fn draw(&self, canvas: &mut Canvas, blend: f32, more: Option<&Emitter>) {
        let outer = canvas.time();
        canvas.set_time(self.time(blend));
        canvas.named("dust", |canvas| more.into_iter().chain([&self.emitter]).for_each(|own| canvas.particles(own)));
        canvas.set_time(outer);
    }
}
