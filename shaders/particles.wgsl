// Particles. They have no state: the vertex shader works out where each is from its number and its age.

// Mirrored by `Block` in the engine: particles of one emitter that were born at even steps of time and place.
struct Block {
    // Its emitter's first texel, and the seed of the first particle of the first beat.
    @location(0) emitter_and_seed: vec2u,
    // The block's first particle and the one past its last, counted from that; and how many are born in a beat.
    @location(1) range: vec3u,
    // For the first beat, its place on the target and its age; and how those change with each beat.
    @location(2) start: vec3f,
    @location(3) step: vec3f,
    @location(4) opacity: f32,
}

// Each emitter is a run of texels, mirrored by `Record` in the engine, and then the regions of its frames.
@group(2) @binding(0) var emitters: texture_2d<u32>;

// Whether any emitter of the draw has frames.
override PICTURES = false;

// Mirrored in the engine.
const TABLE_WIDTH = 1024u;
const FIRST_FRAME = 8u;
const ELLIPTIC = 1u;
const SQUARE = 2u;
const ADDS = 4u;
const GLOWS = 8u;
const TAU = 6.2831853;

fn words(index: u32) -> vec4u {
    return textureLoad(emitters, vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

fn numbers(index: u32) -> vec4f {
    return bitcast<vec4f>(words(index));
}

// Eight numbers from 0 to 1, by Jarzynski and Olano's pcg4d.
fn random(particle: u32, seed: u32) -> mat2x4f {
    var v = vec4u(particle, seed, particle ^ seed, 1u) * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> vec4u(16u);
    }
    return mat2x4f(vec4f(v & vec4u(0xffffu)) / 65536.0, vec4f(v >> vec4u(16u)) / 65536.0);
}

// The weights of up to four evenly spaced values, `along` of the way through them.
fn stops(count: u32, along: f32) -> vec4f {
    return saturate(1.0 - abs(vec4f(0.0, 1.0, 2.0, 3.0) - along * f32(count - 1u)));
}

// What multiplies the first velocity, and the gravity, to give the way gone.
fn travel(age: f32, drag: f32) -> vec2f {
    let x = drag * age;
    let second = select((x - 1.0 + exp(-x)) / max(x * x, 1e-6), 0.5 - x / 6.0 + x * x / 24.0, x < 0.1);
    return vec2f(1.0 - x * second, second * age) * age;
}

struct Particle {
    @builtin(position) position: vec4f,
    // A point of the atlas, or for a dot its offset in radii, and how sharp its edge is as a negative number.
    @location(0) point: vec3f,
    @location(1) colour: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail: vec2f,
}

struct Moved {
    corner: Particle,
    middle: vec4f,
    glows: bool,
}

fn moved(vertex: u32, block: Block) -> Moved {
    let emitter = block.emitter_and_seed.x;
    let life_and_speed = numbers(emitter);
    let aim_and_gravity = numbers(emitter + 1u);
    let drag_sway_and_spin = numbers(emitter + 2u);
    let sides = numbers(emitter + 5u);
    let counts = words(emitter + 6u);
    let seed_and_flags = words(emitter + 7u);
    let flags = seed_and_flags.y;

    let index = block.range.x + vertex / 4u;
    let dice = random(block.emitter_and_seed.y + index, seed_and_flags.x);
    let birth = block.start + f32(index / block.range.z) * block.step;
    let age = max(birth.z, 0.0);
    let along = age / max(mix(life_and_speed.x, life_and_speed.y, dice[0].x), 1e-6);

    let in_ellipse = 0.5 * sqrt(dice[1].x) * vec2f(cos(TAU * dice[1].y), sin(TAU * dice[1].y));
    let start = mat2x2f(sides.xy, sides.zw) * select(dice[1].xy - 0.5, in_ellipse, (flags & ELLIPTIC) != 0u);
    let heading = aim_and_gravity.x + aim_and_gravity.y * (dice[0].y - 0.5);
    let velocity = vec2f(cos(heading), sin(heading)) * mix(life_and_speed.z, life_and_speed.w, dice[0].z);
    let gone = travel(age, drag_sway_and_spin.x);
    let swing = sin(TAU * fract(dice[1].z + age * (0.2 + 0.3 * dice[1].w))) * min(2.0 * age, 1.0);
    let offset = start + velocity * gone.x + aim_and_gravity.zw * gone.y + vec2f(drag_sway_and_spin.y * swing, 0.0);
    let middle = birth.xy + offset * draw.zoom;

    let packed = words(emitter + 4u);
    let colours = mat4x4f(unpack4x8unorm(packed.x), unpack4x8unorm(packed.y), unpack4x8unorm(packed.z), unpack4x8unorm(packed.w));
    var colour = premultiply(colours * stops(counts.y, along)) * block.opacity;
    colour.a *= f32((flags & ADDS) == 0u);
    // One that is under a pixel and a half is drawn fainter in place of smaller, so that it does not twinkle.
    let width = dot(numbers(emitter + 3u), stops(counts.x, along)) * draw.zoom;
    var size = vec2f(max(width, 1.5));
    colour *= width * width / (size.x * size.x);

    let corner = vec2f(corner_of(vertex));
    var out: Particle;
    if PICTURES && counts.z > 0u {
        let region = unpack_region(words(emitter + FIRST_FRAME + min(u32(along * f32(counts.z)), counts.z - 1u)).xy);
        size.y *= f32(region.size.y) / f32(region.size.x);
        let filtering = filtering_for(region, vec2f(size.x, 0.0), vec2f(0.0, size.y));
        out = Particle(vec4f(0.0), atlas_point(region, corner), colour, filtering.bounds, filtering.detail);
    } else {
        // A square has a pixel more, for its soft edge.
        let is_square = (flags & SQUARE) != 0u;
        size += f32(is_square);
        out = Particle(vec4f(0.0), vec3f(2.0 * corner - 1.0, -select(0.25, size.x / 2.0, is_square)), colour, vec4f(0.0), vec2f(1.0, 0.0));
    }
    let spin = drag_sway_and_spin.zw;
    let angle = select(0.0, TAU * fract(dice[1].z + mix(spin.x, spin.y, dice[0].w) * age / TAU), any(spin != vec2f(0.0)));
    let is_alive = index < block.range.y && along < 1.0;
    let position = to_clip(middle + turn((corner - 0.5) * size, vec2f(cos(angle), sin(angle))));
    out.position = select(vec4f(2.0, 2.0, 0.0, 1.0), position, is_alive);
    return Moved(out, to_clip(middle), (flags & (ADDS | GLOWS)) != 0u);
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, block: Block) -> Particle {
    return moved(vertex, block).corner;
}

@vertex
fn lit_vertex(@builtin(vertex_index) vertex: u32, block: Block) -> Particle {
    var out = moved(vertex, block);
    out.corner.colour *= vec4f(select(light_at(ground_at(out.middle)), vec3f(1.0), out.glows), 1.0);
    return out.corner;
}

@fragment
fn fragment(in: Particle) -> @location(0) vec4f {
    let round = saturate(1.0 - dot(in.point.xy, in.point.xy));
    let square = saturate((abs(in.point.xy) - 1.0) * in.point.z);
    var shape = vec4f(select(round * round * (3.0 - 2.0 * round), square.x * square.y, in.point.z < -0.5));
    if PICTURES {
        shape = select(shape, sample_filtered(in.point, in.bounds, in.detail), in.point.z > 0.0);
    }
    return shape * in.colour;
}
