// A layer whose colours come from a game's own `shade`, which is joined to this.

struct Pixel {
    // In the world's pixels.
    world: vec2f,
    // From (0, 0) at the top left of the rectangle to (1, 1).
    inside: vec2f,
    // In seconds.
    time: f32,
    values: vec4f,
}

// Mirrored by `EffectUniforms` in the engine.
struct EffectUniforms {
    values: vec4f,
    target_corner: vec2f,
    world_corner: vec2f,
    size: vec2f,
    milliseconds: u32,
}

@group(0) @binding(1) var<uniform> effect_uniforms: EffectUniforms;
@group(1) @binding(0) var bilinear: sampler;
@group(1) @binding(1) var effect_picture: texture_2d<f32>;
@group(1) @binding(2) var effect_source: texture_2d<f32>;

// The texel of the effect's picture that holds this point. The picture repeats.
fn picture(at: vec2f) -> vec4f {
    return texel(effect_picture, at);
}

fn source(inside: vec2f) -> vec4f {
    return unpremultiply(sample(effect_source, inside));
}

fn source_size() -> vec2f {
    return vec2f(textureDimensions(effect_source));
}

struct EffectCorner {
    @builtin(position) position: vec4f,
    @location(0) inside: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> EffectCorner {
    let inside = vec2f(corner_of(index));
    return EffectCorner(to_clip(effect_uniforms.target_corner + inside * effect_uniforms.size * draw.zoom), inside);
}

@fragment
fn fragment(corner: EffectCorner) -> @location(0) vec4f {
    let world = effect_uniforms.world_corner + corner.inside * effect_uniforms.size;
    let time = f32(effect_uniforms.milliseconds) / 1000.0;
    return premultiply(saturate(shade(Pixel(world, corner.inside, time, effect_uniforms.values))));
}
