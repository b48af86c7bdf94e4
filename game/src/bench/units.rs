//! How the benchmarks' sprites look when they are turned, and the bars and labels of `units`.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Rect, Sheet, Sprite, TextStyle};

use crate::sim::Random;

const TINTS: [Colour; 4] = [Colour::hex(0xffffff), Colour::hex(0xffc0a0), Colour::hex(0xa0ffc0), Colour::hex(0xa0c0ff)];

/// One sprite of `turned-100k` or `units`.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Figure {
    /// Its rotation in the first frame.
    pub rotation: f32,
    /// Its scale, which is 1 on average.
    pub scale: f32,
    /// Its tint.
    pub tint: Colour,
    /// The number on its label, which has two digits.
    pub health: u8,
}

impl Figure {
    /// How far each turns in a frame.
    pub const SPIN: f32 = 0.02;
    /// The colour of a health bar.
    pub const BAR: Colour = Colour::hex(0x40d040);
    /// The style of a label.
    pub const LABEL: TextStyle = TextStyle::new(9.0, Colour::WHITE);
    /// From a unit's middle to the corner of its label.
    pub const TO_LABEL: Vec2 = vec2(-6.0, 6.0);

    pub(super) fn random(random: &mut Random) -> Self {
        let (rotation, scale) = (random.between(0.0, std::f32::consts::TAU), random.between(0.75, 1.25));
        Self { rotation, scale, tint: *random.pick(&TINTS), health: 10 + random.below(90) as u8 }
    }

    /// Its sprite, when all have turned by `spin`.
    #[inline]
    pub fn sprite(self, frame: u32, at: Vec2, spin: f32) -> Sprite {
        Sprite::new(frame, at).rotation(self.rotation + spin).scale(Vec2::splat(self.scale)).tint(self.tint)
    }

    /// Its health bar, if its middle is `at`.
    pub fn bar(self, at: Vec2) -> Rect {
        Rect::new(at - vec2(8.0, 11.0), vec2(0.16 * f32::from(self.health), 2.0))
    }

    /// Draws it in the way that a game's loop over its units would.
    pub fn draw_unit(self, canvas: &mut Canvas, sheet: &Sheet, (frame, at): (u32, Vec2), spin: f32) {
        canvas.sprite(sheet, self.sprite(frame, at, spin));
        canvas.rect(self.bar(at), Self::BAR);
        let digits = [b'0' + self.health / 10, b'0' + self.health % 10];
        canvas.text(str::from_utf8(&digits).unwrap_or_default(), at + Self::TO_LABEL, Self::LABEL);
    }
}
