// What every way of drawing a tile layer is given. Mirrored by `TileUniforms` in the engine.
struct TileUniforms {
    // Where `first_cell` is on the target. The CPU subtracts the camera in f64, so that large maps do not jitter.
    origin: vec2f,
    first_cell: vec2i,
    grid_size: vec2u,
    // The strides to the next cell of a row, to the second row and to the third: in cells, and in world pixels.
    column_step: vec2i,
    row_step: vec2i,
    two_row_step: vec2i,
    column_move: vec2f,
    row_move: vec2f,
    two_row_move: vec2f,
    tint: u32,
    milliseconds: u32,
    // For small tiles: the chunks in a row of the view, and the coarsest mip level that all the tiles have.
    chunks_across: u32,
    coarsest_level: u32,
}

@group(0) @binding(1) var<uniform> layer: TileUniforms;

override TINTED = false;

// Takes world pixels from `first_cell`. Whole ones are exact, so neighbours agree on their shared edge to the last bit.
fn offset_to_clip(offset: vec2f) -> vec4f {
    return to_clip(layer.origin + offset * draw.zoom);
}

fn cells_to_clip(cells: vec2f) -> vec4f {
    return offset_to_clip(cells.x * layer.column_move + cells.y * layer.row_move);
}

fn tinted(colour: vec4f) -> vec4f {
    if TINTED {
        return colour * premultiply(unpack4x8unorm(layer.tint));
    }
    return colour;
}
