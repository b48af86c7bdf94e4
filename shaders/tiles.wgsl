// Draws tiles onto the dirty blocks of cached pages: an instanced quad for each.

// Mirrored by `TileInstance` in the engine. Lengths are in texels of the pages' texture.
struct Tile {
    // The corners of the rectangle to draw: the part of the tile's box that is dirty.
    @location(0) clip: vec4u,
    // Where the picture's top left corner is, and its two sides from there.
    @location(1) corner: vec2f,
    @location(2) across: vec2f,
    @location(3) down: vec2f,
    @location(4) region: vec2u,
    @location(5) tint: vec4f,
}

// A point of the page in the tile's picture, from (0, 0) to (1, 1).
fn in_picture(tile: Tile, point: vec2f) -> vec2f {
    let offset = point - tile.corner;
    let inverse = mat2x2f(tile.down.y, -tile.across.y, -tile.down.x, tile.across.x);
    return inverse * offset / (tile.across.x * tile.down.y - tile.across.y * tile.down.x);
}

struct Exact {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
}

@vertex
fn exact_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> Exact {
    let corner = corner_in(vec4f(tile.clip), index);
    let point = atlas_point(unpack_region(tile.region), in_picture(tile, corner));
    return Exact(to_clip(corner), vec3f(point.xy / f32(1u << layer.level), point.z), premultiply(tile.tint));
}

@fragment
fn exact_fragment(in: Exact) -> @location(0) vec4f {
    return textureLoad(atlas, vec2i(in.point.xy), i32(in.point.z), i32(layer.level)) * in.tint;
}

struct Filtered {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail: vec2f,
    // The place in a turned tile's picture, and how much its edge is made firmer.
    @location(4) inside_and_gain: vec3f,
}

@vertex
fn filtered_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> Filtered {
    let corner = corner_in(vec4f(tile.clip), index);
    let region = unpack_region(tile.region);
    let place = in_picture(tile, corner);
    let filtering = filtering_for(region, tile.across, tile.down);
    let is_turned = tile.across.x * tile.across.y != 0.0;
    let is_firm = (tile.region.y & FIRM_EDGE) != 0u && filtering.detail.y > 0.0;
    let inside_and_gain = vec3f(select(vec2f(0.5), place, is_turned), select(1.0, 2.0, is_firm));
    let point = atlas_point(region, place) - filtering.bias;
    return Filtered(to_clip(corner), point, premultiply(tile.tint), filtering.bounds, filtering.detail, inside_and_gain);
}

// Two half-covered edges, one over the other, would let a quarter of the background through.
fn firm_edge(colour: vec4f, gain: f32) -> vec4f {
    return colour * min(gain, 1.0 / max(colour.a, 0.01));
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    let colour = firm_edge(sample_filtered(in.point, in.bounds, in.detail), in.inside_and_gain.z);
    return select(vec4f(0.0), colour * in.tint, all(abs(in.inside_and_gain.xy - 0.5) <= vec2f(0.5)));
}

@vertex
fn clear_vertex(@builtin(vertex_index) index: u32, @location(0) clip: vec4u) -> @builtin(position) vec4f {
    return to_clip(corner_in(vec4f(clip), index));
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return vec4f(0.0);
}
