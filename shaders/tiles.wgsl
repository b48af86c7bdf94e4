// An instance is one row of the cells in view, so tiles are drawn in reading order across chunk borders.

const CHUNK_SIDE = 32u;

// Each chunk's place in `chunks`. Empty chunks share the first.
@group(2) @binding(0) var<storage> slots: array<u32>;
// Each cell's frame plus one, or 0.
@group(2) @binding(1) var<storage> chunks: array<u32>;
// Each frame's place in the atlas, after an empty one.
@group(2) @binding(2) var<storage> regions: array<vec2u>;

struct Corner {
    position: vec4f,
    point: vec3f,
    region: Region,
}

fn tile_corner(vertex: u32, row: u32) -> Corner {
    let in_view = vec2u(vertex >> 2u, row);
    let cell = draw.first_cell + in_view;
    let chunk = cell / CHUNK_SIDE;
    let in_chunk = cell % CHUNK_SIDE;
    let slot = slots[chunk.y * ((draw.grid_size.x + CHUNK_SIDE - 1u) / CHUNK_SIDE) + chunk.x];
    let tile = chunks[(slot * CHUNK_SIDE + in_chunk.y) * CHUNK_SIDE + in_chunk.x];
    let region = unpack_region(regions[tile]);
    let reach = corner_of(vertex) * region.size;
    let position = select(grid_to_clip(in_view * draw.cell_size + reach), NOWHERE, tile == 0u);
    return Corner(position, atlas_point(region, reach), region);
}

struct Exact {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
}

@vertex
fn exact_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> Exact {
    let corner = tile_corner(vertex, row);
    return Exact(corner.position, corner.point);
}

@fragment
fn exact_fragment(in: Exact) -> @location(0) vec4f {
    return sample_exact(in.point);
}

struct Filtered {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) bounds: vec4f,
    @location(2) detail: vec2f,
}

@vertex
fn filtered_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> Filtered {
    let corner = tile_corner(vertex, row);
    let filtering = filtering_for(corner.region, draw.zoom);
    return Filtered(corner.position, corner.point, filtering.bounds, filtering.detail);
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    return sample_filtered(in.point, in.bounds, in.detail);
}
