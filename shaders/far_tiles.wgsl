// A whole layer as one quad, textured with the mean colour of each cell.

@group(1) @binding(0) var means: texture_2d<f32>;
@group(1) @binding(1) var means_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(corner_of(index));
    return Varyings(cells_to_clip(corner * vec2f(layer.grid_size)), corner);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return tinted(textureSample(means, means_sampler, in.uv));
}
