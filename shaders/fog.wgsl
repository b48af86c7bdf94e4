// An instance is a run of chunks with fog in them. Where all is visible, nothing is drawn.

// Mirrored by `FogLayer` in the engine. A texel holds the cell's visibility (2 bits), the alpha that it had
// when that last changed (8 bits), and the clock at that moment (22 bits).
@group(1) @binding(0) var visibility: texture_2d<u32>;
@group(1) @binding(1) var nearest: sampler;

const UNSEEN = 0u;
const EXPLORED = 1u;
const FADE_STEPS = 64.0;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) cell: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) start_and_size: vec4u) -> Varyings {
    let in_view = start_and_size.xy + corner_of(index) * start_and_size.zw;
    return Varyings(grid_to_clip(in_view * draw.cell_size), vec2f(draw.first_cell + in_view));
}

fn alpha_of(texels: vec4u) -> vec4f {
    let state = texels & vec4u(3u);
    let settled = select(select(vec4f(0.0), vec4f(128.0), state == vec4u(EXPLORED)), vec4f(255.0), state == vec4u(UNSEEN));
    let before = vec4f(vec4i((texels >> vec4u(2u)) & vec4u(0xffu)));
    let progress = saturate((draw.fog_clock - vec4f(vec4i(texels >> vec4u(10u)))) / FADE_STEPS);
    return mix(before, settled, progress) / 255.0;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let nearest_corner = floor(in.cell + 0.5);
    // Bottom left, bottom right, top right, top left.
    let alpha = alpha_of(textureGather(0, visibility, nearest, nearest_corner / vec2f(draw.grid_size)));
    // Flat at each cell's centre, so the cell's own value holds there.
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), in.cell + 0.5 - nearest_corner);
    let columns = mix(alpha.wz, alpha.xy, blend.y);
    return vec4f(0.0, 0.0, 0.0, mix(columns.x, columns.y, blend.x));
}
