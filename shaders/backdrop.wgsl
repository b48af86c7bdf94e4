// The kept texture wraps round at its edges, so the screen is up to four pieces of it, an instance each.

@group(1) @binding(0) var kept: texture_2d<f32>;
@group(1) @binding(1) var nearest: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) piece: u32) -> Varyings {
    // `first_cell` is the texel at the screen's top left, and `grid_size` the texture's size.
    let size = vec2f(draw.grid_size);
    let wrapped = vec2f(corner_of(piece));
    let texel = vec2f(corner_of(index)) * size;
    let start = wrapped * size - vec2f(draw.first_cell);
    let pixel = clamp(start + texel, vec2f(0.0), draw.target_size);
    return Varyings(to_clip(pixel), (pixel - start) / size);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureSample(kept, nearest, in.uv);
}
