// Shows the cached pages of composited tile layers.

@group(1) @binding(0) var pages: texture_2d<f32>;
@group(1) @binding(1) var pages_sampler: sampler;

// Whether only a black background is behind them, so that the pipeline need not blend.
override ON_BLACK = false;
override TINTED = false;

// A rectangle of the target, and the one of the texture that it shows. Mirrored by `Part` in the engine.
struct Part {
    @location(0) pixels: vec4f,
    @location(1) texels: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, part: Part) -> Varyings {
    return Varyings(to_clip(corner_in(part.pixels, index)), corner_in(part.texels, index) * layer.texel_size);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return sample_page(in.point);
}

@vertex
fn sharp_vertex(@builtin(vertex_index) index: u32, part: Part) -> Varyings {
    return Varyings(to_clip(corner_in(part.pixels, index)), corner_in(part.texels, index));
}

@fragment
fn sharp_fragment(in: Varyings) -> @location(0) vec4f {
    return sample_page(sharpen(in.point, layer.sharpness) * layer.texel_size);
}

fn sample_page(uv: vec2f) -> vec4f {
    let colour = textureSample(pages, pages_sampler, uv);
    if TINTED {
        return colour * premultiply(unpack4x8unorm(layer.tint));
    }
    return vec4f(colour.rgb, select(colour.a, 1.0, ON_BLACK));
}
