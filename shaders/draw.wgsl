// What every draw knows. Mirrored by `DrawUniform` in the engine.
struct Draw {
    target_size: vec2f,
    // Where `first_cell` starts on the target. The camera is taken off on the CPU, so that large maps do not tremble.
    origin: vec2f,
    cell_size: vec2u,
    first_cell: vec2u,
    grid_size: vec2u,
    zoom: f32,
    fog_clock: f32,
}

@group(0) @binding(0) var<uniform> draw: Draw;

// A quad with all its corners here costs no pixels. It is on the target, so that nothing has to be clipped.
const NOWHERE = vec4f(0.0, 0.0, 0.0, 1.0);

fn corner_of(vertex: u32) -> vec2u {
    return vec2u(vertex & 1u, (vertex >> 1u) & 1u);
}

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f(pixel / draw.target_size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

// Takes whole world pixels from `first_cell`, so that neighbours agree on their shared edge to the last bit.
fn grid_to_clip(world: vec2u) -> vec4f {
    return to_clip(draw.origin + vec2f(world) * draw.zoom);
}

fn turn(point: vec2f, axis: vec2f) -> vec2f {
    return point.x * axis + point.y * vec2f(-axis.y, axis.x);
}

fn premultiply(colour: vec4f) -> vec4f {
    return vec4f(colour.rgb * colour.a, colour.a);
}
