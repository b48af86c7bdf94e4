//! Mipmaps by a box filter, in premultiplied alpha: the only form that averages without dark fringes.

use glam::UVec2;

pub type Texel = [u8; 4];

pub fn premultiply([r, g, b, a]: [u8; 4]) -> Texel {
    let scale = |channel: u8| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

pub fn unpremultiply([r, g, b, a]: Texel) -> [u8; 4] {
    if a == 0 || a == 255 {
        return [r, g, b, a];
    }
    let scale = |channel: u8| ((u16::from(channel) * 255 + u16::from(a / 2)) / u16::from(a)).min(255) as u8;
    [scale(r), scale(g), scale(b), a]
}

/// The next mip level of a block whose sides are even.
pub fn halve(texels: &[Texel], size: UVec2) -> Vec<Texel> {
    let width = size.x as usize;
    let mut halved = Vec::with_capacity(texels.len() / 4);
    for rows in texels.chunks_exact(2 * width) {
        let (upper, lower) = rows.split_at(width);
        halved.extend(upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0).map(|([a, b], [c, d])| {
            std::array::from_fn(|i| {
                ((u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]) + 2) / 4) as u8
            })
        }));
    }
    halved
}
