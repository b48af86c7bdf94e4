// Helpers for textured quads.

// A vertex's corner of the rectangle from `rect.xy` to `rect.zw`.
fn corner_in(rect: vec4f, vertex: u32) -> vec2f {
    return select(rect.xy, rect.zw, corner_of(vertex) != vec2u(0u));
}

// Sharp bilinear filtering: moves a point so that enlarged texels stay square, and blend over one pixel only.
fn sharpen(texel: vec2f, pixels_per_texel: f32) -> vec2f {
    let edge = floor(texel + 0.5);
    return edge + clamp((texel - edge) * pixels_per_texel, vec2f(-0.5), vec2f(0.5));
}

fn signed_halves(bits: u32) -> vec2f {
    return vec2f(bitcast<vec2i>(vec2u(bits << 16u, bits)) >> vec2u(16u));
}
