//! Software blitting of thumbnails, in premultiplied alpha.

use fogline_map::picture::mipmap::Texel;
use glam::{DVec2, IVec2};

use super::thumbnail::Thumbnail;

/// A texel that lies just between two of a thumbnail takes the first, as in Tiled.
const TIE: f64 = 1.0 / 256.0;

/// Blends a thumbnail of `N` by `N` texels onto those from `first` on, in a picture of this width.
#[inline(always)]
pub(super) fn blit_square<const N: usize>(thumbnail: &Thumbnail, texels: &mut [Texel], first: usize, width: usize) {
    for (row, front) in thumbnail.texels.as_chunks::<N>().0[..N].iter().enumerate() {
        let back: &mut [Texel; N] = texels[first + row * width..].first_chunk_mut().expect("it lies in the picture");
        *back = if thumbnail.is_opaque { *front } else { std::array::from_fn(|x| over(front[x], back[x])) };
    }
}

/// Blends a thumbnail that lies from `start` to `end` onto the texels from `low` to `high`, by its nearest texels.
pub(super) fn blit(
    thumbnail: &Thumbnail,
    (start, end): (DVec2, DVec2),
    (low, high): (IVec2, IVec2),
    tint: Option<Texel>,
    (texels, width): (&mut [Texel], usize),
) {
    const FRACTION: u32 = 16;
    let (rows, columns) = (low.y as usize..high.y as usize, low.x as usize..high.x as usize);
    let (stride, first) = (thumbnail.size.x as usize, low.as_dvec2() + 0.5 - start);
    let is_opaque = thumbnail.is_opaque && tint.is_none();
    let blend = |front: Texel, back: Texel| {
        if is_opaque { front } else { over(tint.map_or(front, |tint| multiply(front, tint)), back) }
    };
    if end - start == thumbnail.size.as_dvec2() {
        let first = first.as_ivec2();
        let mut from = first.y as usize * stride + first.x as usize;
        for row in rows {
            for (texel, &front) in texels[row * width..][columns.clone()].iter_mut().zip(&thumbnail.texels[from..]) {
                *texel = blend(front, *texel);
            }
            from += stride;
        }
        return;
    }
    let step = thumbnail.size.as_dvec2() / (end - start);
    let [step, first] = [step, first * step - TIE].map(|length| (length * f64::from(1 << FRACTION)).as_ivec2());
    let (last, mut y) = (thumbnail.size.as_ivec2() - 1, first.y);
    for row in rows {
        let (source, mut x) = (&thumbnail.texels[(y >> FRACTION).clamp(0, last.y) as usize * stride..], first.x);
        for texel in &mut texels[row * width..][columns.clone()] {
            *texel = blend(source[(x >> FRACTION).clamp(0, last.x) as usize], *texel);
            x = x.wrapping_add(step.x);
        }
        y = y.wrapping_add(step.y);
    }
}

fn multiply(a: Texel, b: Texel) -> Texel {
    std::array::from_fn(|channel| ((u16::from(a[channel]) * u16::from(b[channel]) + 127) / 255) as u8)
}

/// Premultiplied blending, of two channels in each multiplication.
#[inline]
fn over(front: Texel, back: Texel) -> Texel {
    const EVEN: u32 = 0x00ff_00ff;
    let shown = |channels: u32| {
        let product = (channels & EVEN) * u32::from(255 - front[3]) + 0x0080_0080;
        (product + (product >> 8 & EVEN)) >> 8 & EVEN
    };
    let back = u32::from_le_bytes(back);
    (u32::from_le_bytes(front) + (shown(back) | shown(back >> 8) << 8)).to_le_bytes()
}
