// Shows the cached pages of tile layers under lights.

struct LitVaryings {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) ground: vec2f,
}

@vertex
fn lit_vertex(@builtin(vertex_index) index: u32, part: Part) -> LitVaryings {
    let position = to_clip(corner_in(part.pixels, index));
    return LitVaryings(position, corner_in(part.texels, index) * layer.texel_size, ground_at(position));
}

@fragment
fn lit_fragment(in: LitVaryings) -> @location(0) vec4f {
    return lit(sample_page(in.point), light_at(in.ground), in.position.xy);
}

@vertex
fn lit_sharp_vertex(@builtin(vertex_index) index: u32, part: Part) -> LitVaryings {
    let position = to_clip(corner_in(part.pixels, index));
    return LitVaryings(position, corner_in(part.texels, index), ground_at(position));
}

@fragment
fn lit_sharp_fragment(in: LitVaryings) -> @location(0) vec4f {
    return lit(sample_page(sharpen(in.point, layer.sharpness) * layer.texel_size), light_at(in.ground), in.position.xy);
}
