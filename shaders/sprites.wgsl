// Sprites, glyphs and shapes: an instanced quad for each.

override TINTED = true;
// What a draw holds, and whether its pictures need filtering.
override PICTURES = true;
override SHAPES = false;
override FILTERED = true;
// Whether any of its sprites adds light or flashes.
override STYLES = false;

// In the first word of a region: the sprite adds light. With `SILHOUETTE` in the second, that is its tint wherever it is opaque,
// which is how a flash is drawn. Mirrored by `Region::adding` in the engine.
const ADDS = 1u << 31u;
const SILHOUETTE = 1u << 30u;

// Lengths are in target pixels.
struct Sprite {
    // Where the picture's top left corner is, and its two sides from there. shapes.wgsl says what a shape has here.
    corner: vec2f,
    across: vec2f,
    down: vec2f,
    region: vec2u,
    tint: vec4f,
}

// A sprite as it is sent, mirrored by `Instance` in the engine. If it is `TURNED`, its first three are its position, its
// size, and its anchor and angle.
struct General {
    @location(0) corner: vec2f,
    @location(1) across: vec2f,
    @location(2) down: vec2u,
    @location(3) region: vec2u,
    @location(4) tint: vec4f,
}

const TURNED = 1u << 30u;
const ANCHOR_PARTS = 16384.0;
const RADIANS_PER_PART = 6.2831853 / 4294967296.0;

// Mirrors `quad_of` in the engine. With `snaps` its corner goes to the nearest pixel.
fn placed(position: vec2f, size: vec2f, anchor: vec2f, angle: f32, snaps: bool, region: vec2u, tint: vec4f) -> Sprite {
    let axis = select(vec2f(cos(angle), sin(angle)), vec2f(1.0, 0.0), angle == 0.0);
    let sides = mat2x2f(axis * size.x, vec2f(-axis.y, axis.x) * size.y);
    let corner = position - sides * anchor;
    let flips = vec2f(flips_of(region));
    let signs = 1.0 - 2.0 * flips;
    return Sprite(select(corner, floor(corner + 0.5), snaps) + sides * flips, sides[0] * signs.x, sides[1] * signs.y, region, tint);
}

fn unpack(sent: General) -> Sprite {
    if (sent.region.x & TURNED) != 0u && (sent.region.y & SHAPE) == 0u {
        let angle = f32(bitcast<i32>(sent.down.y)) * RADIANS_PER_PART;
        return placed(sent.corner, sent.across, signed_halves(sent.down.x) / ANCHOR_PARTS, angle, false, sent.region, sent.tint);
    }
    return Sprite(sent.corner, sent.across, bitcast<vec2f>(sent.down), sent.region, sent.tint);
}

// Mirrored by `PlainInstance` in the engine: a sprite that is neither scaled nor turned, on a whole pixel.
struct Plain {
    @location(0) corner: vec2i,
    @location(1) region: vec2u,
    @location(2) tint: vec4f,
}

fn widen(plain: Plain) -> Sprite {
    let size = vec2f(unpack_region(plain.region).size) * draw.zoom;
    let flips = flips_of(plain.region);
    let sides = select(size, -size, flips);
    let corner = vec2f(plain.corner) + select(vec2f(0.0), size, flips);
    return Sprite(corner, vec2f(sides.x, 0.0), vec2f(0.0, sides.y), plain.region, plain.tint);
}

fn sprite_to_clip(sprite: Sprite, corner: vec2u) -> vec4f {
    return to_clip(sprite.corner + f32(corner.x) * sprite.across + f32(corner.y) * sprite.down);
}

struct Exact {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
}

fn exact(vertex: u32, sprite: Sprite) -> Exact {
    let corner = corner_of(vertex);
    let region = unpack_region(sprite.region);
    return Exact(sprite_to_clip(sprite, corner), atlas_point(region, vec2f(corner)), premultiply(sprite.tint));
}

@vertex
fn exact_vertex(@builtin(vertex_index) vertex: u32, sent: General) -> Exact {
    return exact(vertex, Sprite(sent.corner, sent.across, bitcast<vec2f>(sent.down), sent.region, sent.tint));
}

@vertex
fn exact_plain_vertex(@builtin(vertex_index) vertex: u32, plain: Plain) -> Exact {
    return exact(vertex, widen(plain));
}

@fragment
fn exact_fragment(in: Exact) -> @location(0) vec4f {
    return sample_exact(in.point) * select(vec4f(1.0), in.tint, TINTED);
}

struct Filtered {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail: vec2f,
}

fn filtered(vertex: u32, sprite: Sprite) -> Filtered {
    if SHAPES && (sprite.region.y & SHAPE) != 0u {
        return shape(vertex, sprite);
    }
    let corner = corner_of(vertex);
    let region = unpack_region(sprite.region);
    let filtering = filtering_for(region, sprite.across, sprite.down);
    let point = atlas_point(region, vec2f(corner)) - filtering.bias;
    var tint = premultiply(sprite.tint);
    // A premultiplied colour with no alpha adds to what is behind it.
    if STYLES && (sprite.region.x & ADDS) != 0u {
        tint.a = select(0.0, -1.0, (sprite.region.y & SILHOUETTE) != 0u);
    }
    return Filtered(sprite_to_clip(sprite, corner), point, tint, filtering.bounds, filtering.detail);
}

@vertex
fn filtered_vertex(@builtin(vertex_index) vertex: u32, sent: General) -> Filtered {
    return filtered(vertex, unpack(sent));
}

@vertex
fn filtered_plain_vertex(@builtin(vertex_index) vertex: u32, plain: Plain) -> Filtered {
    return filtered(vertex, widen(plain));
}

fn colour_of(in: Filtered) -> vec4f {
    var colour = vec4f(0.0);
    if PICTURES && FILTERED {
        colour = sample_filtered(in.point, in.bounds, in.detail);
    } else if PICTURES {
        colour = sample_exact(in.point);
    }
    if SHAPES {
        colour = select(colour, vec4f(coverage(in.point.xy, in.bounds)), in.detail.x < 0.0);
    }
    if STYLES {
        return select(colour, colour.aaaa, in.tint.a < -0.5) * max(in.tint, vec4f(0.0));
    }
    return colour * in.tint;
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    return colour_of(in);
}
