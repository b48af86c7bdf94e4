//! Arrows in flight, sparks and dust.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Emitter};

use super::figures::Figures;
use crate::games::battle::rules::{Arrow, Happening, Knowledge};
use crate::games::dust::Dust;
use crate::games::map_view::MapView;
use crate::ui::{INK, PAPER};

const SPARK: Colour = Colour::hex(0xffe9a8);
/// In a tick, so that a great battle costs no more.
const MOST_BURSTS: usize = 24;
/// In cells: where an arrow leaves the bow, and how high it climbs for each cell that it flies.
const SHOULDER: f32 = 0.5;
const ARC: f32 = 0.2;

pub struct Effects {
    dust: Dust,
    sparks: Emitter,
}

impl Effects {
    pub fn new(cell: f32) -> Self {
        let sparks = Emitter::new(Vec2::ZERO)
            .life(0.15..0.35)
            .speed(1.0 * cell..3.0 * cell)
            .gravity(vec2(0.0, 6.0 * cell))
            .drag(3.0)
            .sizes([0.09 * cell, 0.04 * cell])
            .colours([Colour::WHITE, SPARK, SPARK.faded(0.0)])
            .square()
            .glowing();
        Self { dust: Dust::new(cell), sparks }
    }

    /// Call it after each tick.
    pub fn follow(&mut self, known: Knowledge, ground: &MapView, figures: &Figures) {
        self.dust.tick(figures.galloping());
        let now = self.dust.time(1.0);
        for event in known.events().filter(|event| event.what != Happening::Shot).take(MOST_BURSTS) {
            let (sparks, dust) = match event.what {
                Happening::Blow => (4, 0),
                Happening::Charge | Happening::BrokenCharge => (12, 9),
                Happening::ArrowHit => (2, 0),
                Happening::Fall { .. } => (0, 6),
                _ => continue,
            };
            let feet = ground.visuals.layout.to_world(event.at);
            self.sparks.burst(now, feet - Vec2::Y * 0.45 * ground.cell, sparks);
            self.dust.raise(feet, dust);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, blend: f32) {
        self.dust.draw(canvas, blend, Some(&self.sparks));
    }
}

/// `pixel` is a screen pixel, in the world.
pub fn draw_arrows(canvas: &mut Canvas, known: Knowledge, ground: &MapView, blend: f32, pixel: f32) {
    let (cell, layout, visible) = (ground.cell, &ground.visuals.layout, canvas.view().visible(canvas.size()));
    let width = (0.032 * cell).max(pixel);
    for &Arrow { from, to, shot_at, lands_at, .. } in known.arrows() {
        let (length, share) =
            (from.distance(to), ((known.tick() - shot_at) as f32 + blend - 1.0) / (lands_at - shot_at) as f32);
        let [tail, head] = [share - 0.42 / length.max(1.0), share].map(|share| {
            let (share, shadow) = (share.clamp(0.0, 1.0), layout.to_world(from.lerp(to, share.clamp(0.0, 1.0))));
            (
                shadow,
                shadow - Vec2::Y * cell * (SHOULDER * (1.0 - 0.5 * share) + 4.0 * ARC * length * share * (1.0 - share)),
            )
        });
        if visible.grown(3.0 * cell).contains(head.0) {
            canvas.line(tail.0, head.0, width, INK.faded(0.25));
            canvas.line(tail.1, head.1, 2.2 * width, INK.faded(0.6));
            canvas.line(tail.1, head.1, width, PAPER);
        }
    }
}
