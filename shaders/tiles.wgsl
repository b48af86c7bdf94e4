// An instance is one row of the cells in view, so tiles are drawn in their order across chunk borders.

struct Cell {
    anchor: vec2f,
    quad: u32,
}

// Mirrors `VisibleCells` in the engine.
fn cell_of(vertex: u32, row: u32) -> Cell {
    let counts = vec3i(vec3u(vertex >> 2u, row & 1u, row >> 1u));
    let cell = layer.first_cell + counts.x * layer.column_step + counts.y * layer.row_step + counts.z * layer.two_row_step;
    let anchor = mat3x2f(layer.column_move, layer.row_move, layer.two_row_move) * vec3f(counts);
    return Cell(anchor, quad_in(slot_of(vec2u(cell) / CHUNK_SIDE), vec2u(cell) % CHUNK_SIDE));
}

struct Exact {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
}

@vertex
fn exact_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> Exact {
    let cell = cell_of(vertex, row);
    let bits = quads[cell.quad].whole_corners[vertex & 3u];
    let place = vec2i(vec2u(bits.x << 16u, bits.x)) >> vec2u(16u);
    let point = vec3i(vec3u(bits.y & 0xfffu, (bits.y >> 12u) & 0xfffu, bits.y >> 24u));
    return Exact(offset_to_clip(cell.anchor + vec2f(place)), vec3f(point) + vec3f(0.0, 0.0, 0.5));
}

@fragment
fn exact_fragment(in: Exact) -> @location(0) vec4f {
    return tinted(sample_exact(in.point));
}

struct Filtered {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) bounds: vec4f,
    @location(2) detail: vec2f,
}

@vertex
fn filtered_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> Filtered {
    let cell = cell_of(vertex, row);
    let quad = &quads[cell.quad];
    let corner = corner_of(vertex);
    let region = unpack_region(quad.region);
    let world = cell.anchor + quad.corner + f32(corner.x) * quad.across + f32(corner.y) * quad.down;
    let filtering = filtering_for(region, quad.across * draw.zoom, quad.down * draw.zoom);
    return Filtered(offset_to_clip(world), atlas_point(region, corner * region.size), filtering.bounds, filtering.detail);
}

@fragment
fn filtered_fragment(in: Filtered) -> @location(0) vec4f {
    return tinted(sample_filtered(in.point, in.bounds, in.detail));
}
