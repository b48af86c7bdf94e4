// What every draw knows. Mirrored by `DrawUniform` in the engine.
struct Draw {
    target_size: vec2f,
    // For a turned view. Otherwise they are (1, 0) and 0, which change no bit.
    turn_axis: vec2f,
    turn_shift: vec2f,
    // Where `first_cell` is on the target. The camera is taken off on the CPU, so that large maps do not tremble.
    origin: vec2f,
    first_cell: vec2i,
    grid_size: vec2u,
    // From the first cell to the next of its row, to the second row and to the third: in cells, and in world pixels.
    column_step: vec2i,
    row_step: vec2i,
    two_row_step: vec2i,
    column_move: vec2f,
    row_move: vec2f,
    two_row_move: vec2f,
    zoom: f32,
    tint: u32,
    // Milliseconds for tiles, and for fog the bits of an `f32`.
    clock: u32,
    lattice: u32,
}

@group(0) @binding(0) var<uniform> draw: Draw;

// Each of these costs time, so a pipeline has only those that its draw needs. Mirrored by `Variant` in the engine.
override ANIMATED = false;
override TINTED = false;
override NEAREST = false;
override STAGGERED = false;
override RAW = false;

fn corner_of(vertex: u32) -> vec2u {
    return vec2u(vertex & 1u, (vertex >> 1u) & 1u);
}

fn to_clip(pixel: vec2f) -> vec4f {
    let turned = turn(pixel, draw.turn_axis) + draw.turn_shift;
    return vec4f(turned / draw.target_size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

// Takes world pixels from `first_cell`. Whole ones are exact, so neighbours agree on their shared edge to the last bit.
fn world_to_clip(world: vec2f) -> vec4f {
    return to_clip(draw.origin + world * draw.zoom);
}

fn cells_to_clip(cells: vec2f) -> vec4f {
    return world_to_clip(cells.x * draw.column_move + cells.y * draw.row_move);
}

fn tinted(colour: vec4f) -> vec4f {
    if TINTED {
        return colour * premultiply(unpack4x8unorm(draw.tint));
    }
    return colour;
}

fn turn(point: vec2f, axis: vec2f) -> vec2f {
    return point.x * axis + point.y * vec2f(-axis.y, axis.x);
}

fn premultiply(colour: vec4f) -> vec4f {
    return vec4f(colour.rgb * colour.a, colour.a);
}

// In place of a draw's own fragment shader. Added up, it goes from dark red through orange and yellow to white.
@fragment
fn overdraw_fragment() -> @location(0) vec4f {
    return vec4f(64.0, 24.0, 8.0, 0.0) / 255.0;
}
