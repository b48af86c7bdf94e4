// What the shaders of tile layers are given. Mirrored by `TileUniforms` in the engine.
struct TileUniforms {
    // For showing pages: a texel's share of their texture, and its pixels if over 1.
    texel_size: vec2f,
    sharpness: f32,
    // For filling pages: the mip level of the atlas that has their scale.
    level: u32,
    // For showing the pages of a layer that is fading.
    tint: u32,
}

@group(0) @binding(1) var<uniform> layer: TileUniforms;
