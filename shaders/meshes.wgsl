// egui's meshes. An instance is a triangle, and its colours are premultiplied.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

// Each corner has its position and then its texture coordinates. Mirrored by `Triangle` in the engine.
struct Triangle {
    @location(0) a: vec4f,
    @location(1) b: vec4f,
    @location(2) c: vec4f,
    @location(3) colours: vec3u,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) colour: vec4f,
}

fn corner_of_triangle(index: u32, triangle: Triangle) -> Varyings {
    let corner = select(select(triangle.c, triangle.b, index == 1u), triangle.a, index == 0u);
    return Varyings(world_to_clip(corner.xy), corner.zw, unpack4x8unorm(triangle.colours[index]));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, triangle: Triangle) -> Varyings {
    return corner_of_triangle(index, triangle);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.colour * textureSample(picture, picture_sampler, in.uv);
}

// For a frame of a sheet: a piece of it in the atlas, and where that starts in the frame. Mirrored by `PieceUniforms` in the engine.
struct Piece {
    region: vec2u,
    start: vec2f,
    frame_size: vec2f,
}

@group(0) @binding(1) var<uniform> piece: Piece;

@vertex
fn atlas_vertex(@builtin(vertex_index) index: u32, triangle: Triangle) -> Varyings {
    return corner_of_triangle(index, triangle);
}

@fragment
fn atlas_fragment(in: Varyings) -> @location(0) vec4f {
    let region = unpack_region(piece.region);
    let place = (in.uv * piece.frame_size - piece.start) / vec2f(region.size);
    let pixels = inverseSqrt(max(dpdx(place) * dpdx(place) + dpdy(place) * dpdy(place), vec2f(1e-12)));
    let filtering = filtering_for(region, vec2f(pixels.x, 0.0), vec2f(0.0, pixels.y));
    let colour = sample_filtered(atlas_point(region, place), filtering.bounds, filtering.detail);
    return select(in.colour * colour, vec4f(0.0), any(abs(place - 0.5) > vec2f(0.5)));
}
