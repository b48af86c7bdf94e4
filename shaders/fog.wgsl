// Fog of war from a visibility texture. An instance is a run of cells with fog, so clear ground costs nothing.
//
// On a square grid, a small pass first works out each cell's alpha, so that a pixel needs only one bilinear sample.

// Mirrored by `FogUniforms` in the engine.
struct FogUniforms {
    // Where `first_cell` is on the target, and the world pixels from a cell to the next column and the next row.
    origin: vec2f,
    column_move: vec2f,
    row_move: vec2f,
    first_cell: vec2i,
    grid_size: vec2u,
    clock: f32,
    lattice: u32,
    // For the alphas: the size of their texture, and how many cells each way one of its texels stands for.
    alphas_size: vec2f,
    stride: f32,
    colour: u32,
}

@group(0) @binding(1) var<uniform> fog: FogUniforms;

// For the debug view of the texture itself.
override RAW = false;

// Mirrored by `FogLayer` in the engine. A texel holds the cell's visibility (2 bits), the alpha that it had
// when that last changed (8 bits), and the clock at that moment (22 bits).
@group(1) @binding(0) var visibility: texture_2d<u32>;
// In place of that, for `smooth_fragment`. The first texel is for the cell before `first_cell`.
@group(1) @binding(0) var alphas: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

const UNSEEN = 0u;
const EXPLORED = 1u;
const FADE_STEPS = 64.0;

// The bits of `fog.lattice`.
const BY_COLUMNS = 1u;
const EVEN = 2u;
const HEXAGONS = 4u;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) cell: vec2f,
}

// `cell` counts from `first_cell`.
fn corner_of_run(index: u32, start_and_size: vec4f) -> Varyings {
    let in_view = start_and_size.xy + vec2f(corner_of(index)) * start_and_size.zw;
    let world = in_view.x * fog.column_move + in_view.y * fog.row_move;
    return Varyings(to_clip(fog.origin + world * draw.zoom), in_view);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) start_and_size: vec4f) -> Varyings {
    let corner = corner_of_run(index, start_and_size);
    return Varyings(corner.position, vec2f(fog.first_cell) + corner.cell);
}

fn alpha_of(texels: vec4u) -> vec4f {
    let state = texels & vec4u(3u);
    let settled = select(select(vec4f(0.0), vec4f(128.0), state == vec4u(EXPLORED)), vec4f(255.0), state == vec4u(UNSEEN));
    let before = vec4f(vec4i((texels >> vec4u(2u)) & vec4u(0xffu)));
    let progress = saturate((fog.clock - vec4f(vec4i(texels >> vec4u(10u)))) / FADE_STEPS);
    return mix(before, settled, progress) / 255.0;
}

fn by_rows(point: vec2f) -> vec2f {
    return select(point, point.yx, (fog.lattice & BY_COLUMNS) != 0u);
}

// Staggered cells lie on straight lines that run diagonally. `axial` counts along those, as `Lattice::axial` does.
fn texel_at(axial: vec2f) -> u32 {
    let row = axial.x + axial.y;
    let column = axial.x - floor((row + f32((fog.lattice & EVEN) == 0u)) / 2.0);
    return textureLoad(visibility, clamp(vec2i(by_rows(vec2f(column, row))), vec2i(0), vec2i(fog.grid_size) - 1), 0).x;
}

fn staggered_alpha(cell: vec2f) -> f32 {
    let at = by_rows(cell) - vec2f(select(0.5, 1.0, (fog.lattice & EVEN) != 0u), 0.5);
    let axial = at.y / 2.0 + vec2f(at.x, -at.x);
    let first = floor(axial);
    let part = axial - first;
    let texels = vec4u(texel_at(first), texel_at(first + vec2f(1.0, 0.0)), texel_at(first + vec2f(0.0, 1.0)), texel_at(first + 1.0));
    var shares = vec2f(1.0 - part.x, part.x).xyxy * vec2f(1.0 - part.y, part.y).xxyy;
    if (fog.lattice & HEXAGONS) != 0u {
        // Only the three nearest cells count.
        let past = part.x + part.y - 1.0;
        shares = vec4f(max(-past, 0.0), part - max(past, 0.0), max(past, 0.0));
    }
    return dot(alpha_of(texels), shares * shares) / dot(shares, shares);
}

// Each texel as it is: dark, grey or white by its visibility, and red while it fades.
fn raw_colour(cell: vec2f) -> vec4f {
    let texel = textureLoad(visibility, clamp(vec2i(floor(cell)), vec2i(0), vec2i(fog.grid_size) - 1), 0).x;
    let grey = 0.1 + 0.45 * f32(texel & 3u);
    let is_fading = fog.clock - f32(texel >> 10u) < FADE_STEPS;
    return vec4f(select(vec3f(grey), vec3f(1.0, vec2f(0.5 * grey)), is_fading), 1.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    if RAW {
        return raw_colour(in.cell);
    }
    return premultiply(unpack4x8unorm(fog.colour)) * staggered_alpha(in.cell);
}

@vertex
fn resolve_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return whole_target(index);
}

@fragment
fn resolve_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let cell = fog.first_cell + vec2i(floor((position.xy - 1.0) * fog.stride));
    let texel = textureLoad(visibility, clamp(cell, vec2i(0), vec2i(fog.grid_size) - 1), 0).x;
    return premultiply(unpack4x8unorm(fog.colour)) * alpha_of(vec4u(texel)).x;
}

// `cell` is in texels of the alphas, from the middle of the first.
@vertex
fn smooth_vertex(@builtin(vertex_index) index: u32, @location(0) start_and_size: vec4f) -> Varyings {
    let corner = corner_of_run(index, start_and_size);
    return Varyings(corner.position, corner.cell / fog.stride + 0.5);
}

@fragment
fn smooth_fragment(in: Varyings) -> @location(0) vec4f {
    // A smoothstep between the cells' centres is flat at each, so the cell's own value holds there.
    let first = floor(in.cell);
    let part = in.cell - first;
    let point = first + 0.5 + part * part * (3.0 - 2.0 * part);
    return textureSample(alphas, bilinear, point * (1.0 / fog.alphas_size));
}
