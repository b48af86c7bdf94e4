// Sprites whose colours come from a game's own `shade`, which is joined to this. The plain sprites, shapes and glyphs that are
// sorted among them go through it too, so that all are one draw.

struct Pixel {
    // The sprite's own colour here, before its tint.
    colour: vec4f,
    // In the world's pixels.
    world: vec2f,
    // From (0, 0) at the top left of the frame to (1, 1), and that frame's size in its own pixels.
    inside: vec2f,
    size: vec2f,
    // In seconds.
    time: f32,
    values: vec4f,
}

@group(3) @binding(0) var bilinear: sampler;

// In place of a region's level: the sprite has a material, and its tint is the index of a record. That has its values; its tint,
// flash, level and time; and its piece's part of the frame. Mirrored by `push_shaded` in the engine.
const SHADED = 7u << 24u;

struct Shaded {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail_and_time: vec3f,
    @location(4) world_and_inside: vec4f,
    // The whole frame's first texel in the atlas, and its size. That is 0 for what has no material.
    @location(5) texels: vec4f,
    @location(6) values: vec4f,
    @location(7) flash: vec4f,
}

fn shaded(vertex: u32, sent: Sprite) -> Shaded {
    var sprite = sent;
    var out: Shaded;
    if (sent.region.y & (SHAPE | SHADED)) == SHADED {
        // GLSL ES 3.0 has no `pack4x8unorm`.
        let bytes = vec4u(sent.tint * 255.0 + 0.5);
        let place = place_of(bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u));
        let look = textureLoad(records, place + vec2i(0, 1), 0);
        let piece = bitcast<vec4f>(textureLoad(records, place + vec2i(0, 2), 0));
        sprite.tint = unpack4x8unorm(look.x);
        sprite.region.y = (sent.region.y & ~SHADED) | (look.z << 24u);
        let region = unpack_region(sprite.region);
        let corner = vec2f(corner_of(vertex));
        let on_target = sprite.corner + corner.x * sprite.across + corner.y * sprite.down;
        let size = vec2f(region.size) / piece.zw;
        out.world_and_inside = vec4f((on_target - draw.origin) / draw.zoom, piece.xy + corner * piece.zw);
        out.texels = vec4f(vec2f(region.start) - piece.xy * size, size);
        out.values = bitcast<vec4f>(textureLoad(records, place, 0));
        out.flash = unpack4x8unorm(look.y);
        out.detail_and_time.z = f32(look.w) / 1000.0;
    }
    let plain = filtered(vertex, sprite);
    out.position = plain.position;
    out.point = plain.point;
    out.tint = plain.tint;
    out.bounds = plain.bounds;
    out.detail_and_time = vec3f(plain.detail, out.detail_and_time.z);
    return out;
}

@vertex
fn shaded_vertex(@builtin(vertex_index) vertex: u32, sent: General) -> Shaded {
    return shaded(vertex, unpack(sent));
}

@vertex
fn shaded_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> Shaded {
    return shaded(vertex, pulled(index));
}

var<private> current: Shaded;

// The sprite's own colour at another place of its frame. Outside that it is clear.
fn frame(inside: vec2f) -> vec4f {
    let point = vec3f(current.texels.xy + inside * current.texels.zw, current.point.z);
    let colour = sample_filtered(point, current.bounds, current.detail_and_time.xy);
    return select(unpremultiply(colour), vec4f(0.0), any(abs(inside - 0.5) > vec2f(0.5)));
}

// Its colour, and the light that its flash adds.
fn shaded_parts(in: Shaded) -> mat2x4f {
    if in.texels.z == 0.0 {
        return mat2x4f(colour_of(Filtered(in.position, in.point, in.tint, in.bounds, in.detail_and_time.xy)), vec4f(0.0));
    }
    current = in;
    let colour = unpremultiply(sample_filtered(in.point, in.bounds, in.detail_and_time.xy));
    let place = in.world_and_inside;
    let own = saturate(shade(Pixel(colour, place.xy, place.zw, in.texels.zw, in.detail_and_time.z, in.values)));
    // The flash comes premultiplied by its amount and by the tint's alpha.
    return mat2x4f(premultiply(own) * in.tint * vec4f(vec3f(1.0 - in.flash.a), 1.0), vec4f(in.flash.rgb * own.a, 0.0));
}

@fragment
fn shaded_fragment(in: Shaded) -> @location(0) vec4f {
    let parts = shaded_parts(in);
    return parts[0] + parts[1];
}
