//! Checks that the engines draw the same picture.

use fogline::bench::SceneName;
use fogline_engine::Picture;
use fogline_engine::image::imageops;

use crate::Case;

/// Blending in linear light, and other ways to round and to soften the fog, stay under this.
pub const MOST_DIFFERENCE: f64 = 4.0;

/// The mean difference of two pictures' channels, from 0 to 255.
pub fn difference(case: &Case, one: &Picture, other: &Picture) -> f64 {
    if one.dimensions() != other.dimensions() {
        return 255.0;
    }
    // From afar the peers pick one texel of each tile where Fogline averages them, so only means can agree.
    let block = match case.scene {
        SceneName::Overview => 12,
        // Their filters blur enlarged texels, and bleed between frames.
        SceneName::Units | SceneName::Turned100k => 4,
        // bevy_lit lights a sprite pixel by pixel, and its penumbras have another shape.
        _ if case.has_lights() => 24,
        _ if case.zoom != 1.0 => 4,
        _ => 1,
    };
    let [one, other] =
        [one, other].map(|picture| imageops::thumbnail(picture, one.width() / block, one.height() / block));
    let channels =
        one.pixels().zip(other.pixels()).flat_map(|(a, b)| (0..3).map(|channel| a[channel].abs_diff(b[channel])));
    channels.map(f64::from).sum::<f64>() / f64::from(3 * one.width() * one.height())
}

/// Under lights, Bevy is given the colours as if they were linear, so that it adds and multiplies the same numbers as Fogline. This
/// undoes the encoding that its window then applies.
pub fn decode_srgb(picture: &mut Picture) {
    for channel in picture.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]) {
        let encoded = f32::from(*channel) / 255.0;
        let linear = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
        *channel = (255.0 * linear).round() as u8;
    }
}
