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

// In the first word of a region: the picture repeats past its quad, for a run of equal tiles.
const REPEATS = 1u << 31u;

struct Exact {
    @builtin(position) position: vec4f,
    // The place in the picture, and the page of the atlas.
    @location(0) place: vec3f,
    // The picture's first texel and its size, at the mip level.
    @location(1) region: vec4f,
    @location(2) tint: vec4f,
}

@vertex
fn exact_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> Exact {
    let corner = corner_in(vec4f(tile.clip), index);
    let region = unpack_region(tile.region);
    let place = vec3f(in_picture(tile, corner), f32(region.page) + 0.5);
    return Exact(to_clip(corner), place, vec4f(vec4u(region.start, region.size) >> vec4u(layer.level)), premultiply(tile.tint));
}

@fragment
fn exact_fragment(in: Exact) -> @location(0) vec4f {
    let texel = in.region.xy + fract(in.place.xy) * in.region.zw;
    return textureLoad(atlas, vec2i(texel), i32(in.place.z), i32(layer.level)) * in.tint;
}

struct Filtered {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail: vec2f,
    // The place in the picture, and that picture's size if it repeats.
    @location(4) place_and_period: vec4f,
    // Whether it is turned, and how much its edge is made firmer.
    @location(5) turned_and_gain: vec2f,
}

@vertex
fn filtered_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> Filtered {
    let corner = corner_in(vec4f(tile.clip), index);
    let region = unpack_region(tile.region);
    let place = in_picture(tile, corner);
    let filtering = filtering_for(region, tile.across, tile.down);
    let period = select(vec2f(0.0), vec2f(region.size), (tile.region.x & REPEATS) != 0u);
    let is_firm = (tile.region.y & FIRM_EDGE) != 0u && filtering.detail.y > 0.0;
    let turned_and_gain = vec2f(f32(tile.across.x * tile.across.y != 0.0), select(1.0, 2.0, is_firm));
    let point = atlas_point(region, place) - filtering.bias;
    return Filtered(to_clip(corner), point, premultiply(tile.tint), filtering.bounds, filtering.detail, vec4f(place, period), turned_and_gain);
}

// Two half-covered edges, one over the other, would let a quarter of the background through.
fn firm_edge(colour: vec4f, gain: f32) -> vec4f {
    return colour * min(gain, 1.0 / max(colour.a, 0.01));
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    let place = in.place_and_period.xy;
    let point = in.point - vec3f(floor(place) * in.place_and_period.zw, 0.0);
    let colour = firm_edge(sample_filtered(point, in.bounds, in.detail), in.turned_and_gain.y);
    // A turned tile does not fill its box.
    return select(colour * in.tint, vec4f(0.0), in.turned_and_gain.x > 0.5 && any(abs(place - 0.5) > vec2f(0.5)));
}

@vertex
fn clear_vertex(@builtin(vertex_index) index: u32, @location(0) clip: vec4u) -> @builtin(position) vec4f {
    return to_clip(corner_in(vec4f(clip), index));
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return vec4f(0.0);
}
