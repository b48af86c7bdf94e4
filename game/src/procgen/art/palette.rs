//! The indexed palette: a ramp of shades for each material.

use fogline_engine::{Colour, Grid, Picture};

/// A material: six shades, from cool shadow to warm light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ramp {
    Grass,
    Leaf,
    Pine,
    Bog,
    Water,
    Sand,
    Earth,
    Stone,
    Snow,
    Gold,
    Red,
    Blue,
    Ochre,
    Violet,
    Crimson,
}

const PALETTE: [[u32; 6]; 15] = [
    [0x2b5232, 0x3d6e38, 0x52883e, 0x659c44, 0x7bb04c, 0xa0c862],
    [0x16301f, 0x21492a, 0x2f6631, 0x458438, 0x69a542, 0x9cc85a],
    [0x0f2426, 0x163833, 0x1e4f40, 0x2b684b, 0x418457, 0x6aa468],
    [0x26362e, 0x364c39, 0x4a6040, 0x5f7446, 0x7a8850, 0xa0a464],
    [0x1c3f6b, 0x225283, 0x2a6a9a, 0x3888ae, 0x5cadc2, 0xc4e6e4],
    [0x7a6044, 0x9c7f55, 0xbb9e69, 0xd3b87e, 0xe4ce96, 0xf3e5ba],
    [0x2e1f1c, 0x4a3025, 0x6b472e, 0x8c623b, 0xab8250, 0xc8a46c],
    [0x292a3a, 0x42435a, 0x5e5e70, 0x807d86, 0xa39d9c, 0xc7c0b4],
    [0x5c6690, 0x8190b6, 0xa8b7d4, 0xcbd7e8, 0xe8eef5, 0xffffff],
    [0x5e3d1c, 0x8c5f22, 0xb5862b, 0xd6aa3a, 0xedcb55, 0xfbe98f],
    [0x3f1620, 0x6b2227, 0x98332d, 0xc04c36, 0xdd7247, 0xf2a468],
    [0x151c4a, 0x1e3180, 0x284db4, 0x3b72dc, 0x63a0f2, 0xa6d0ff],
    [0x47201c, 0x74321f, 0xa04826, 0xc46630, 0xe08c46, 0xf2b870],
    [0x2a1440, 0x47206b, 0x6b339c, 0x9352cc, 0xba80ec, 0xdfb8fa],
    [0x3c0c1c, 0x701024, 0xa41828, 0xd42c30, 0xf05448, 0xff8c78],
];

/// One colour of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Clear,
    /// Darkens what is under it.
    Shadow,
    Paint(Ramp, u8),
}

impl Ramp {
    /// The nearest shade, from 0 to 5.
    pub fn shade(self, level: f32) -> Ink {
        Ink::Paint(self, ((level + 0.5) as u8).min(5))
    }
}

impl Ink {
    pub fn darker(self, steps: u8) -> Self {
        match self {
            Self::Paint(ramp, level) => Self::Paint(ramp, level.saturating_sub(steps)),
            other => other,
        }
    }

    pub fn over(self, below: Self) -> Self {
        match (self, below) {
            (Self::Clear, _) => below,
            (Self::Shadow, Self::Paint(..)) => below.darker(1),
            _ => self,
        }
    }

    fn rgba(self) -> [u8; 4] {
        match self {
            Self::Clear => [0; 4],
            Self::Shadow => Colour::hex(PALETTE[Ramp::Pine as usize][0]).faded(0.35).0,
            Self::Paint(ramp, level) => Colour::hex(PALETTE[ramp as usize][usize::from(level)]).0,
        }
    }
}

pub fn to_picture(inks: &Grid<Ink>) -> Picture {
    let mut picture = Picture::new(inks.size().x, inks.size().y);
    picture.as_chunks_mut().0.iter_mut().zip(inks.values()).for_each(|(pixel, ink)| *pixel = ink.rgba());
    picture
}
