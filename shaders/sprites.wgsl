// Mirrored by `SpriteInstance` in the engine. Lengths are in target pixels.
struct Sprite {
    @location(0) centre: vec2f,
    // Negative along a flipped axis.
    @location(1) size: vec2f,
    @location(2) region: vec2u,
    @location(3) tint: vec4f,
    @location(4) rotation: f32,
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
    let position = to_clip(sprite.centre + (vec2f(corner) - 0.5) * sprite.size);
    return Exact(position, atlas_point(region, corner * region.size), premultiply(sprite.tint));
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
    let reach = turn((vec2f(corner) - 0.5) * sprite.size, vec2f(cos(sprite.rotation), sin(sprite.rotation)));
    let scale = abs(sprite.size) / vec2f(region.size);
    let filtering = filtering_for(region, min(scale.x, scale.y));
    let point = atlas_point(region, corner * region.size);
    let position = to_clip(sprite.centre + reach);
    return Filtered(position, point, premultiply(sprite.tint), filtering.bounds, filtering.detail);
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    return sample_filtered(in.point, in.bounds, in.detail) * in.tint;
}
