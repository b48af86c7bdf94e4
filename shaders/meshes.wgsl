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

@vertex
fn vertex(@builtin(vertex_index) index: u32, triangle: Triangle) -> Varyings {
    let corner = select(select(triangle.c, triangle.b, index == 1u), triangle.a, index == 0u);
    return Varyings(world_to_clip(corner.xy), corner.zw, unpack4x8unorm(triangle.colours[index]));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.colour * textureSample(picture, picture_sampler, in.uv);
}
