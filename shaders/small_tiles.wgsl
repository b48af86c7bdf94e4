// A layer whose tiles fill their cells. An instance is a chunk, and each pixel finds its own cell in that, so the cost
// follows the pixels.

struct Varyings {
    @builtin(position) position: vec4f,
    // The place in the chunk, in cells, and the chunk's slot.
    @location(0) point: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    // `first_cell` is the first of a chunk.
    let in_view = vec2u(instance % layer.chunks_across, instance / layer.chunks_across);
    let slot = slot_of(vec2u(layer.first_cell) / CHUNK_SIDE + in_view);
    let corner = select(vec2u(0u), corner_of(index), slot != 0u);
    let position = cells_to_clip(vec2f((in_view + corner) * CHUNK_SIDE));
    return Varyings(position, vec3f(vec2f(corner * CHUNK_SIDE), f32(slot) + 0.5));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let cell = clamp(floor(in.point.xy), vec2f(0.0), vec2f(f32(CHUNK_SIDE - 1u)));
    let bits = quads[quad_in(u32(i32(in.point.z)), vec2u(vec2i(cell)))].region;
    let region = unpack_region(bits);
    let size = vec2f(layer.column_move.x, layer.row_move.y);
    let flipped = select(in.point.xy - cell, 1.0 - (in.point.xy - cell), flips_of(bits));
    let texel = select(flipped, flipped.yx, (bits.y & TRANSPOSED) != 0u) * size;

    let level = clamp(-log2(draw.zoom), 0.0, f32(layer.coarsest_level));
    let inset = 0.5 * exp2(ceil(level));
    let point = vec2f(vec2i(region.start)) + clamp(texel, vec2f(inset), size - inset);
    let colour = textureSampleLevel(atlas, atlas_sampler, point / PAGE_SIDE, i32(region.page), level);
    return select(vec4f(0.0), tinted(colour), region.size.x != 0u);
}
