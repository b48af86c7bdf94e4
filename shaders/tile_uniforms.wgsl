// What the shaders of tile layers are given. Mirrored by `TileUniforms` in the engine.
struct TileUniforms {
    // For showing pages: the size of their texture, the pixels for each texel if over 1, and the colour behind them.
    texture_size: vec2f,
    sharpness: f32,
    background: u32,
    // For filling pages: the mip level of the atlas that has their scale.
    level: u32,
}

@group(0) @binding(1) var<uniform> layer: TileUniforms;
