//! Making test pictures, and comparing pictures.

use fogline_map::glam::UVec2;
use fogline_map::image::Rgba;
use fogline_map::{Picture, Sheet};

use crate::Random;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

pub fn paint(width: u32, height: u32, mut colour: impl FnMut(u32, u32) -> [u8; 4]) -> Picture {
    Picture::from_fn(width, height, |x, y| Rgba(colour(x, y)))
}

/// Random opaque pixels, so that any shift, flip or rotation shows.
pub fn noise(width: u32, height: u32, seed: u64) -> Picture {
    let mut random = Random::new(seed);
    paint(width, height, |_, _| (random.bits() as u32 | 0xff00_0000).to_le_bytes())
}

/// A sheet with a square frame of each colour.
pub fn swatches(side: u32, colours: &[[u8; 4]]) -> Sheet {
    let picture = paint(side * colours.len() as u32, side, |x, _| colours[(x / side) as usize]);
    Sheet::cut(picture, UVec2::splat(side)).unwrap()
}

pub fn is_near(a: [u8; 4], b: [u8; 4], tolerance: u8) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

/// Allows a difference of 1, since adapters may round a blend either way.
#[track_caller]
pub fn assert_pixel(picture: &Picture, (x, y): (u32, u32), expected: [u8; 4]) {
    assert!(is_near(picture[(x, y)].0, expected, 1), "({x}, {y}) is {:?}, not {expected:?}", picture[(x, y)].0);
}

#[track_caller]
pub fn assert_same(found: &Picture, expected: &Picture, tolerance: u8, case: impl std::fmt::Display) {
    assert_eq!(found.dimensions(), expected.dimensions(), "{case}");
    let mut wrong = found.enumerate_pixels().filter(|&(x, y, pixel)| !is_near(pixel.0, expected[(x, y)].0, tolerance));
    if let Some((x, y, pixel)) = wrong.next() {
        panic!("{case}: ({x}, {y}) is {:?}, not {:?}, and {} more differ", pixel.0, expected[(x, y)].0, wrong.count());
    }
}

/// Allows a few pixels to differ, since adapters rasterise edges and round differently.
#[track_caller]
pub fn assert_alike(found: &Picture, expected: &Picture, case: impl std::fmt::Display) {
    assert_eq!(found.dimensions(), expected.dimensions(), "{case}");
    let wrong = found.pixels().zip(expected.pixels()).filter(|(a, b)| !is_near(a.0, b.0, 4)).count();
    assert!(wrong <= found.pixels().len() / 5000, "{case}: {wrong} pixels differ");
}

/// The bounding box (left, top, right, bottom, inclusive) of the pixels that are not black.
pub fn lit_bounds(picture: &Picture) -> [u32; 4] {
    let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 != BLACK);
    lit.fold([u32::MAX, u32::MAX, 0, 0], |[l, t, r, b], (x, y, _)| [l.min(x), t.min(y), r.max(x), b.max(y)])
}
