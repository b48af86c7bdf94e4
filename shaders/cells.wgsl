// A tile layer in storage buffers: chunks of cells, each with an index into the table of tile quads.

override ANIMATED = false;

const CHUNK_SIDE = 32u;

// How a tile is drawn, with its flips and its tileset's settings worked in. Mirrored by `TileQuad` in the engine.
struct TileQuad {
    // From the cell's anchor to the picture's top left corner, and its two sides from there, in world pixels.
    corner: vec2f,
    across: vec2f,
    down: vec2f,
    region: vec2u,
    // An animation's frames follow each other. Each shows until this many milliseconds into the period.
    until: u32,
    period: u32,
    // For pictures on whole pixels, each corner again in a quarter of the loads: its place, and its texel and page.
    whole_corners: array<vec2u, 4>,
}

// Each chunk's place in `chunks`. Empty chunks share the first.
@group(2) @binding(0) var<storage> slots: array<u32>;
// Each cell's place in `quads`. The first has no size.
@group(2) @binding(1) var<storage> chunks: array<u32>;
@group(2) @binding(2) var<storage> quads: array<TileQuad>;

fn slot_of(chunk: vec2u) -> u32 {
    let is_inside = all(chunk < layer.grid_size);
    return select(0u, slots[select(0u, chunk.y * layer.grid_size.x + chunk.x, is_inside)], is_inside);
}

fn quad_in(slot: u32, in_chunk: vec2u) -> u32 {
    var index = chunks[(slot * CHUNK_SIDE + in_chunk.y) * CHUNK_SIDE + in_chunk.x];
    if ANIMATED {
        let time = layer.milliseconds % quads[index].period;
        while quads[index].until <= time {
            index++;
        }
    }
    return index;
}
