// A layer whose tiles fill their cells. An instance is a chunk, and each pixel finds its own cell in that, so the cost
// follows the pixels.

struct Varyings {
    @builtin(position) position: vec4f,
    // The place in the chunk, in cells, and the chunk's slot.
    @location(0) point: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    // `first_cell` starts a chunk, and `row_step` counts the chunks in view.
    let in_view = vec2u(instance % u32(draw.row_step.x), instance / u32(draw.row_step.x));
    let slot = slot_of(vec2u(draw.first_cell) / CHUNK_SIDE + in_view);
    let corner = select(vec2u(0u), corner_of(index), slot != 0u);
    let position = cells_to_clip(vec2f((in_view + corner) * CHUNK_SIDE));
    return Varyings(position, vec3f(vec2f(corner * CHUNK_SIDE), f32(slot) + 0.5));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let cell = clamp(floor(in.point.xy), vec2f(0.0), vec2f(f32(CHUNK_SIDE - 1u)));
    let bits = looks[look_in(u32(i32(in.point.z)), vec2u(vec2i(cell)))].region;
    let region = unpack_region(bits);
    let size = vec2f(draw.column_move.x, draw.row_move.y);
    let flipped = select(in.point.xy - cell, 1.0 - (in.point.xy - cell), flips_of(bits));
    let texel = select(flipped, flipped.yx, (bits.y & TRANSPOSED) != 0u) * size;

    // `lattice` is the coarsest mip level, which all the tiles share.
    let level = clamp(-log2(draw.zoom), 0.0, f32(draw.lattice));
    let inset = 0.5 * exp2(ceil(level));
    let point = vec2f(vec2i(region.start)) + clamp(texel, vec2f(inset), size - inset);
    let colour = textureSampleLevel(atlas, atlas_sampler, point / PAGE_SIDE, i32(region.page), level);
    return select(vec4f(0.0), tinted(colour), region.size.x != 0u);
}
