// Makes a lightmap. The sun and each light are added onto a few texels for each cell, and those are then resolved into patches.
//
// Shadows are analytic: a texel adds up the share of the light that each edge hides. Edges that meet add up to the whole, so no
// light gets between them.

// Mirrored by `LightUniforms` in the engine. The plane is the world, stretched so that lights are round in it.
struct LightUniforms {
    // The sun's colour over `BRIGHTEST`, and the length of its shadows on the plane.
    sun: vec4f,
    // From the plane to the ground.
    across: vec2f,
    down: vec2f,
    // The direction of the sun's shadows.
    shadow: vec2f,
    // The size of the texture of sums in cells, the texels along each cell, and the size of one on the plane.
    cells: vec2f,
    steps: f32,
    texel: f32,
    tip: f32,
}

@group(0) @binding(1) var<uniform> scene: LightUniforms;
// For each light, a range of entries for each of its sectors, and then those entries: edges, as four even 16-bit numbers.
// The lowest bit marks an edge that is no side of a cell, and so has to be antialiased.
@group(1) @binding(0) var shadow_lists: texture_2d<u32>;
// In place of that, to resolve. For each cell, `WALL` and a bit for each of the 3×3 about it that it takes light from.
@group(1) @binding(0) var masks: texture_2d<u32>;
@group(2) @binding(0) var sums: texture_2d<f32>;
@group(2) @binding(1) var bilinear: sampler;

// Whether it makes the lightmap of directions, for normal maps.
override DIRECTIONS = false;

// Mirrored in the engine.
const LIST_WIDTH = 2048u;
const WALL = 1u << 9u;
// A light's height over its radius, and how much wider the sun's penumbra gets along a shadow.
const HEIGHT = 0.2;
const SUN_SOFTNESS = 0.1;

fn ground_to_clip(ground: vec2f) -> vec4f {
    return vec4f(ground / scene.cells * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn on_ground(plane: vec2f) -> vec2f {
    return plane.x * scene.across + plane.y * scene.down;
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// The share of a round light that lies before a line across it, from -½ to ½.
fn share(across: f32) -> f32 {
    let x = clamp(across, -1.0, 1.0);
    return x * (0.75 - 0.25 * x * x);
}

fn stored(colour: vec3f, to_light: vec2f) -> vec3f {
    if DIRECTIONS {
        return max(max(colour.r, colour.g), colour.b) * (1.0 + to_light * LOBES) / 2.0;
    }
    return colour;
}

fn sunlight() -> vec3f {
    return stored(scene.sun.rgb, -0.7 * scene.shadow);
}

@vertex
fn sun_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return whole_target(index);
}

@fragment
fn sun_fragment() -> @location(0) vec4f {
    return vec4f(sunlight(), 0.0);
}

// Points are across the sun's rays and along them.
struct Shade {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) ends: vec4f,
}

// An instance is an edge, whose shadow is taken off the sun's light.
@vertex
fn shade_vertex(@builtin(vertex_index) index: u32, @location(0) ends: vec4f) -> Shade {
    let axes = mat2x2f(vec2f(scene.shadow.y, -scene.shadow.x), scene.shadow);
    let a = ends.xy * axes;
    let b = ends.zw * axes;
    let spare = scene.texel + SUN_SOFTNESS * scene.sun.w;
    let point = corner_in(vec4f(min(a, b) - vec2f(spare, scene.texel), max(a, b) + vec2f(spare, scene.sun.w)), index);
    return Shade(ground_to_clip(on_ground(axes * point)), point, vec4f(a, b));
}

@fragment
fn shade_fragment(in: Shade) -> @location(0) vec4f {
    let across = in.point.x - in.ends.xz;
    let along = in.point.y - in.ends.yw;
    let width = 0.7 * scene.texel + SUN_SOFTNESS * clamp(along, vec2f(0.0), vec2f(scene.sun.w));
    let hidden = saturate(share(across.y / width.y) - share(across.x / width.x));
    let depth = mix(along.y, along.x, saturate(across.y / max(across.y - across.x, 1e-6)));
    let within = saturate(depth / scene.texel + 1.0) * (1.0 - smoothstep(0.6, 1.0, depth / scene.sun.w));
    return vec4f(sunlight() * (hidden * within), 0.0);
}

// Mirrored by `LightInstance` in the engine.
struct Light {
    // Its place on the ground; its radius on the plane; and that of its flame, as a share of that.
    @location(0) place: vec4f,
    // Over `BRIGHTEST`, and the size of an edge's unit as a share of the radius.
    @location(1) colour_and_unit: vec4f,
    // The cone's axis, the cosine at its edge, and how fast it brightens from there.
    @location(2) cone: vec4f,
    // Its first sector in the lists, and their number.
    @location(3) sectors: vec2u,
}

struct Lighting {
    @builtin(position) position: vec4f,
    // In radii: from the light; the flame's radius; and the side of a texel.
    @location(0) offset: vec4f,
    @location(1) colour_and_unit: vec4f,
    @location(2) cone: vec4f,
    @location(3) @interpolate(flat, either) sectors: vec2u,
}

@vertex
fn light_vertex(@builtin(vertex_index) index: u32, light: Light) -> Lighting {
    let offset = vec2f(corner_of(index)) * 2.0 - 1.0;
    let position = ground_to_clip(light.place.xy + on_ground(offset * light.place.z));
    return Lighting(position, vec4f(offset, light.place.w, scene.texel / light.place.z), light.colour_and_unit, light.cone, light.sectors);
}

fn entry(index: u32) -> vec2u {
    return textureLoad(shadow_lists, vec2u(index % LIST_WIDTH, index / LIST_WIDTH), 0).xy;
}

// Rises with the angle, from 0 to 4. Mirrors `pseudo_angle` in the engine.
fn pseudo_angle(direction: vec2f) -> f32 {
    let part = direction.x / max(abs(direction.x) + abs(direction.y), 1e-9);
    return select(1.0 - part, 3.0 + part, direction.y < 0.0);
}

// The share of a light at the origin that an edge hides from a point. `scale` is the point's distance over the flame's radius.
// The shadow sets in over the distance `onset`.
fn hidden_by(first: vec2f, second: vec2f, point: vec2f, scale: f32, onset: f32) -> f32 {
    let a = point - first;
    let b = point - second;
    // How far each end is towards the light and to one side, both times the light's distance.
    let light = dot(point, point);
    let ahead = vec2f(dot(a, point), dot(b, point));
    let aside = vec2f(perp_dot(point, a), perp_dot(point, b));
    // The edge is clipped to what lies between the point and the light. At the point, it hides all of its own side.
    let at_light = (aside.x * (ahead.y - light) + aside.y * (light - ahead.x)) * sign(ahead.y - ahead.x) * 1e12;
    let before_light = select(vec2f(1.0, -1.0), aside * scale / max(ahead, vec2f(1e-12)), ahead > vec2f(0.0));
    let ends = select(before_light, vec2f(at_light), ahead > vec2f(light));
    // How far the point is behind the edge, or where the light grazes that, a quarter of the way that it has gone past.
    let slant = min(length(a - b), 4.0 * abs(aside.x - aside.y) * inverseSqrt(light + 1e-12));
    let behind = saturate(perp_dot(b, a) / (slant * onset + 1e-20));
    return select(0.0, saturate(share(ends.x) - share(ends.y)) * behind, max(ahead.x, ahead.y) > 0.0);
}

@fragment
fn light_fragment(in: Lighting) -> @location(0) vec4f {
    let point = in.offset.xy;
    let squared = dot(point, point);
    let distance = sqrt(squared);
    let left = saturate(1.0 - squared);
    let in_cone = saturate((dot(point, in.cone.xy) / max(distance, 1e-6) - in.cone.z) * in.cone.w);
    let strength = left * left / (1.0 + 2.0 * squared) * in_cone * in_cone * (3.0 - 2.0 * in_cone);

    let sector = u32(pseudo_angle(point) * 0.25 * f32(in.sectors.y)) & (in.sectors.y - 1u);
    let range = entry(in.sectors.x + sector);
    let scale = distance / in.offset.z;
    var hidden = select(1.0, 0.0, strength > 0.0);
    for (var index = range.x; index < range.y && hidden < 0.998; index++) {
        let edge = entry(index);
        let ends = vec4f(signed_halves(edge.x & ~1u), signed_halves(edge.y)) * in.colour_and_unit.w;
        hidden += hidden_by(ends.xy, ends.zw, point, scale, select(1e-9, in.offset.w, (edge.x & 1u) != 0u));
    }
    let colour = in.colour_and_unit.rgb * (strength * saturate(1.0 - hidden / 0.998));
    return vec4f(stored(colour, -point * inverseSqrt(squared + HEIGHT * HEIGHT)), 0.0);
}

@vertex
fn resolve_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return whole_target(index);
}

// Pulls a point towards a cell's middle until it is within `share` of the way to its outline.
fn within_cell(point: vec2f, share: f32) -> vec2f {
    if scene.tip == 0.5 {
        return clamp(point, vec2f(-0.5 * share), vec2f(0.5 * share));
    }
    let past = abs(mix(point.yx, point, 2.0 * scene.tip)) / scene.tip;
    return point * (share / max(max(max(past.x, past.y), abs(point.x - point.y)), share));
}

fn is_joined(mask: u32, step: vec2f) -> bool {
    let place = vec2u(clamp(step, vec2f(-1.0), vec2f(1.0)) + 1.0);
    return ((mask >> (place.x + 3u * place.y)) & 1u) != 0u;
}

// A bilinear sample that leaves out the texels of walls, and of cells that touch this one only between two walls.
fn on_floor(cell: vec2f, inside: vec2f, mask: u32) -> vec3f {
    let is_open = is_joined(mask, cell_at(inside + 0.5, scene.tip));
    let texel = (cell + 0.5 + select(within_cell(inside, 1.0), inside, is_open)) * scene.steps - 0.5;
    let first = floor(texel);
    let part = texel - first;
    var sum = vec4f(0.0);
    for (var index = 0u; index < 4u; index++) {
        let corner = vec2f(corner_of(index));
        let weights = mix(1.0 - part, part, corner) + 1e-3;
        let step = cell_at((first + corner + 0.5) / scene.steps, scene.tip) - cell;
        sum += vec4f(textureLoad(sums, vec2i(first + corner), 0).rgb, 1.0) * select(0.0, weights.x * weights.y, is_joined(mask, step));
    }
    return sum.rgb / max(sum.a, 1e-9);
}

// A wall has the sun on its top, and is as bright as the floor before the brightest of its faces.
fn on_wall(cell: vec2f, inside: vec2f, mask: u32) -> vec3f {
    let inset = max(1.0 - select(2.4, 1.0, scene.tip == 0.5) / scene.steps, 1e-3);
    var brightest = sunlight();
    for (var faces = select(0u, mask - WALL, mask >= WALL); faces != 0u; faces &= faces - 1u) {
        // The exponent of the lowest bit. WebGL2 cannot count bits.
        let bit = (bitcast<u32>(f32(faces & ~(faces - 1u))) >> 23u) - 127u;
        let row = floor((f32(bit) + 0.5) / 3.0);
        let step = vec2f(f32(bit) - 3.0 * row, row) - 1.0;
        let ground = cell + step + 0.5 + within_cell(inside - step, inset);
        brightest = max(brightest, textureSampleLevel(sums, bilinear, ground / scene.cells, 0.0).rgb);
    }
    return brightest;
}

// The sums have a border of one cell, which has no patch.
@fragment
fn resolve_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let own = floor(position.xy / (scene.steps + 1.0));
    let inside = ((position.xy - 0.5 - own * (scene.steps + 1.0)) / scene.steps - 0.5) * 2.0 * (1.0 - scene.tip);
    let mask = textureLoad(masks, vec2i(own), 0).x;
    return vec4f(select(on_floor(own + 1.0, inside, mask), on_wall(own + 1.0, inside, mask), mask >= WALL), 1.0);
}
