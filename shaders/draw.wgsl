// The prelude of every module: the view, and helpers. Binding 1 of group 0 is for each layer's own uniforms.

// Mirrored by `ViewUniform` in the engine.
struct Draw {
    target_size: vec2f,
    // For a rotated view or a viewport. Otherwise they are (1, 0) and 0, which change no bit.
    turn_axis: vec2f,
    turn_shift: vec2f,
    // Where the world's origin is on the target.
    origin: vec2f,
    zoom: f32,
}

@group(0) @binding(0) var<uniform> draw: Draw;

fn corner_of(vertex: u32) -> vec2u {
    return vec2u(vertex & 1u, (vertex >> 1u) & 1u);
}

fn whole_target(index: u32) -> vec4f {
    return vec4f(vec2f(corner_of(index)) * 2.0 - 1.0, 0.0, 1.0);
}

fn to_clip(pixel: vec2f) -> vec4f {
    let turned = turn(pixel, draw.turn_axis) + draw.turn_shift;
    return vec4f(turned / draw.target_size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn world_to_clip(world: vec2f) -> vec4f {
    return to_clip(draw.origin + world * draw.zoom);
}

fn turn(point: vec2f, axis: vec2f) -> vec2f {
    return point.x * axis + point.y * vec2f(-axis.y, axis.x);
}

fn premultiply(colour: vec4f) -> vec4f {
    return vec4f(colour.rgb * colour.a, colour.a);
}

// Replaces a draw's fragment shader in the overdraw view. Added up, it goes from dark red through yellow to white.
@fragment
fn overdraw_fragment() -> @location(0) vec4f {
    return vec4f(64.0, 24.0, 8.0, 0.0) / 255.0;
}
