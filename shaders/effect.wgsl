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

@group(1) @binding(0) var effect_picture: texture_2d<f32>;

// The texel of the effect's picture that holds this point. The picture repeats.
fn picture(at: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(effect_picture));
    return textureLoad(effect_picture, vec2i(min(floor(at - size * floor(at / size)), size - 1.0)), 0);
}

struct EffectCorner {
    @builtin(position) position: vec4f,
    @location(0) inside: vec2f,
}

// Of `Draw`, `row_move` is the rectangle's corner in the world, `column_move` its size, and two steps hold the values.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> EffectCorner {
    let inside = vec2f(corner_of(index));
    return EffectCorner(world_to_clip(inside * draw.column_move), inside);
}

@fragment
fn fragment(corner: EffectCorner) -> @location(0) vec4f {
    let world = draw.row_move + corner.inside * draw.column_move;
    let values = bitcast<vec4f>(vec4i(draw.column_step, draw.row_step));
    return premultiply(saturate(shade(Pixel(world, corner.inside, f32(draw.clock) / 1000.0, values))));
}
