// A layer whose tiles fill their cells, as one quad. Each pixel finds its own cell, so the cost follows the pixels.

struct Varyings {
    @builtin(position) position: vec4f,
    // From `first_cell`.
    @location(0) cells: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    // `row_step` is the quad's size in cells.
    let cells = vec2f(corner_of(index)) * vec2f(draw.row_step);
    return Varyings(cells_to_clip(cells), cells);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let cell = clamp(floor(in.cells), vec2f(0.0), vec2f(draw.row_step - 1));
    let look = look_in(vec2u(draw.first_cell + vec2i(cell)));
    let bits = looks[look].region;
    let region = unpack_region(bits);
    let size = vec2f(draw.column_move.x, draw.row_move.y);
    let flipped = select(in.cells - cell, 1.0 - (in.cells - cell), flips_of(bits));
    let texel = select(flipped, flipped.yx, (bits.y & TRANSPOSED) != 0u) * size;

    // `lattice` is the coarsest mip level, which all the tiles share.
    let level = clamp(-log2(draw.zoom), 0.0, f32(draw.lattice));
    let inset = 0.5 * exp2(ceil(level));
    let point = vec2f(vec2i(region.start)) + clamp(texel, vec2f(inset), size - inset);
    let colour = textureSampleLevel(atlas, atlas_sampler, point / PAGE_SIDE, i32(region.page), level);
    return select(vec4f(0.0), tinted(colour), region.size.x != 0u);
}
