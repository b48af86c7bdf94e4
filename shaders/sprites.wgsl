// Mirrored by `SpriteInstance` in the engine. Lengths are in target pixels.
struct Sprite {
    // Where the picture's top left corner is, and its two sides from there.
    @location(0) corner: vec2f,
    @location(1) across: vec2f,
    @location(2) down: vec2f,
    @location(3) region: vec2u,
    @location(4) tint: vec4f,
}

fn sprite_to_clip(sprite: Sprite, corner: vec2u) -> vec4f {
    return to_clip(sprite.corner + f32(corner.x) * sprite.across + f32(corner.y) * sprite.down);
}

struct Exact {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
}

@vertex
fn exact_vertex(@builtin(vertex_index) vertex: u32, sprite: Sprite) -> Exact {
    let corner = corner_of(vertex);
    let region = unpack_region(sprite.region);
    return Exact(sprite_to_clip(sprite, corner), atlas_point(region, corner * region.size), premultiply(sprite.tint));
}

@fragment
fn exact_fragment(in: Exact) -> @location(0) vec4f {
    return sample_exact(in.point) * in.tint;
}

struct Filtered {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail: vec2f,
}

@vertex
fn filtered_vertex(@builtin(vertex_index) vertex: u32, sprite: Sprite) -> Filtered {
    let corner = corner_of(vertex);
    let region = unpack_region(sprite.region);
    let filtering = filtering_for(region, sprite.across, sprite.down);
    let point = atlas_point(region, corner * region.size);
    return Filtered(sprite_to_clip(sprite, corner), point, premultiply(sprite.tint), filtering.bounds, filtering.detail);
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    return sample_filtered(in.point, in.bounds, in.detail) * in.tint;
}
