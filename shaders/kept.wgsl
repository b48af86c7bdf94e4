// Kept sprites. An instance is an index, by which the vertex shader pulls a record of three texels and interpolates it.

// Mirrored by `KeptUniforms` in the engine.
struct KeptUniforms {
    // A point of the world near the view, and where it is on the target. Counting from it keeps large maps exact.
    camera: vec2f,
    camera_on_target: vec2f,
    // Two sets in each: a set's tick, and the share of that which is still to come.
    sets: array<vec4u, 8>,
    // Two bits for each set, with its `Lighting`.
    lightings: u32,
}

@group(0) @binding(1) var<uniform> kept: KeptUniforms;
@group(2) @binding(0) var records: texture_2d<u32>;

const BANK = 2048u;
// The set number of the frame's own sprites. Its entry in `sets` has the regions' flags to keep, and those to add.
const NOT_KEPT = 15u;
// In a kept region: the sprite goes to the nearest pixel.
const SNAPS = 1u << 31u;

fn place_of(record: u32) -> vec2i {
    return vec2i(vec2u(record % BANK, 3u * (record / BANK)));
}

fn pulled(index: u32) -> Sprite {
    let place = place_of(index & 0xfffffffu);
    let first = textureLoad(records, place, 0);
    let second = textureLoad(records, place + vec2i(0, 1), 0);
    let third = textureLoad(records, place + vec2i(0, 2), 0);
    let number = index >> 28u;
    if number == NOT_KEPT {
        return unpack(General(bitcast<vec2f>(first.xy), bitcast<vec2f>(first.zw), second.xy, second.zw, unpack4x8unorm(third.x)));
    }
    return kept_sprite(kept_position(first, clock_of(number)), second, bitcast<vec4f>(third));
}

fn clock_of(number: u32) -> vec2u {
    let pair = kept.sets[number / 2u];
    return select(pair.xy, pair.zw, number % 2u == 1u);
}

// `motion` is the position, the step and its tick.
fn kept_position(motion: vec4u, clock: vec2u) -> vec2f {
    let last_step = bitcast<vec2f>(vec2u(motion.z << 16u, motion.z & 0xffff0000u));
    let to_come = select(0.0, bitcast<f32>(clock.y), motion.w == clock.x);
    return kept.camera_on_target + (bitcast<vec2f>(motion.xy) - kept.camera - last_step * to_come) * draw.zoom;
}

// `look` is the region, the tint and the rotation.
fn kept_sprite(position: vec2f, look: vec4u, scale_and_anchor: vec4f) -> Sprite {
    let flags = (look.y & kept.sets[NOT_KEPT / 2u].z) | kept.sets[NOT_KEPT / 2u].w;
    let size = vec2f(unpack_region(look.xy).size) * scale_and_anchor.xy * draw.zoom;
    let region = vec2u(look.x, flags & ~SNAPS);
    return placed(position, size, scale_and_anchor.zw, bitcast<f32>(look.w), (flags & SNAPS) != 0u, region, unpack4x8unorm(look.z));
}

@vertex
fn exact_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> Exact {
    return exact(vertex, pulled(index));
}

@vertex
fn filtered_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> Filtered {
    return filtered(vertex, pulled(index));
}
