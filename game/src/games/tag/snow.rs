//! Snow that falls on the field, seen from above: a flake drifts with the wind, and shrinks as it falls away.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Emitter, Rect, View};

use crate::procgen::art::CELL;

const FLAKES_PER_CELL_AND_SECOND: f32 = 0.16;
/// In screen pixels. From farther off, the flakes would be only a haze.
const SMALLEST_CELL: f32 = 7.0;
/// It falls this many cells past the field.
const MARGIN: f32 = 60.0;
/// White does not show on snow, so each flake has a blue rim.
const RIM: Colour = Colour::hex(0x8190b6);

pub struct Snow {
    /// In the pixels of the game's own art, whatever the size of the map's cells.
    emitters: [Emitter; 2],
    scale: f32,
}

impl Snow {
    /// `cell` is the side of a cell of `field`, in world pixels.
    pub fn new(field: Rect, cell: f32) -> Self {
        let (scale, cells) = (cell / CELL as f32, field.size() / cell + 2.0 * MARGIN);
        let flakes = |offset: Vec2, size: f32, colour: Colour| {
            Emitter::new(field.centre() / scale + offset)
                .rect(cells * CELL as f32)
                .rate(FLAKES_PER_CELL_AND_SECOND * cells.element_product())
                .life(2.5..4.5)
                .speed(14.0..34.0)
                .aim(1.15, 0.6)
                .sway(7.0)
                .sizes([size + 3.0, size + 1.0, size])
                .colours([colour.faded(0.0), colour, colour, colour.faded(0.0)])
        };
        Self { emitters: [flakes(vec2(0.5, 0.8), 6.5, RIM.faded(0.6)), flakes(Vec2::ZERO, 5.0, Colour::WHITE)], scale }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let view = canvas.view();
        if view.zoom * self.scale * CELL as f32 >= SMALLEST_CELL {
            canvas.set_view(View::new(view.centre / self.scale, view.zoom * self.scale).turned(view.rotation));
            self.emitters.iter().for_each(|emitter| canvas.particles(emitter));
            canvas.set_view(view);
        }
    }
}
