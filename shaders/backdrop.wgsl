// Copies the scroll cache to the screen. Its texture wraps round, so the screen is up to four pieces, an instance each.

@group(1) @binding(0) var kept: texture_2d<f32>;
@group(1) @binding(1) var nearest: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) piece: u32) -> Varyings {
    // `first_cell` is the texel at the screen's top left, and `grid_size` the texture's size.
    let size = vec2f(layer.grid_size);
    let wrapped = vec2f(corner_of(piece));
    let texel = vec2f(corner_of(index)) * size;
    let start = wrapped * size - vec2f(layer.first_cell);
    let pixel = clamp(start + texel, vec2f(0.0), draw.target_size);
    return Varyings(to_clip(pixel), (pixel - start) / size);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureSample(kept, nearest, in.uv);
}

// Clears the part of the cache that is inside the scissor.
@vertex
fn clear_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(corner_of(index)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return premultiply(unpack4x8unorm(layer.tint));
}
