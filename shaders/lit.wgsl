// Reading the lightmap, for all that is drawn under lights.
//
// The lightmap has a patch of texels for each cell, and nothing is filtered across two patches. So the light changes at a wall's
// exact edge, however few the texels are.

// Mirrored by `LightmapUniforms` in the engine.
struct Lightmap {
    ambient: vec4f,
    // From clip space to the ground, in cells from the first of the lightmap.
    across: vec2f,
    down: vec2f,
    middle: vec2f,
    last_cell: vec2f,
    texel_size: vec2f,
    // A patch has one texel more than this each way.
    steps: f32,
    tip: f32,
}

@group(0) @binding(2) var<uniform> lightmap: Lightmap;
@group(0) @binding(3) var light_sampler: sampler;
@group(0) @binding(4) var light_colours: texture_2d<f32>;
@group(0) @binding(5) var light_directions: texture_2d<f32>;
// Laid out as the atlas is. Mirrored by `Frames::surface` in the engine.
@group(0) @binding(6) var surfaces: texture_2d_array<f32>;

fn ground_at(clip: vec4f) -> vec2f {
    return lightmap.middle + clip.x * lightmap.across + clip.y * lightmap.down;
}

fn lightmap_point(ground: vec2f) -> vec2f {
    let cell = clamp(cell_at(ground, lightmap.tip), vec2f(0.0), lightmap.last_cell);
    let inside = saturate((ground - cell - 0.5) * (0.5 / (1.0 - lightmap.tip)) + 0.5);
    return (cell * (lightmap.steps + 1.0) + 0.5 + inside * lightmap.steps) * lightmap.texel_size;
}

// All but the ambient light.
fn direct_light(point: vec2f) -> vec3f {
    return textureSampleLevel(light_colours, light_sampler, point, 0.0).rgb * BRIGHTEST;
}

fn light_at(ground: vec2f) -> vec3f {
    return lightmap.ambient.rgb + direct_light(lightmap_point(ground));
}

// Lights a premultiplied colour. Noise of under one level, which is fixed to the world, keeps dark gradients from banding.
fn lit(colour: vec4f, light: vec3f, pixel: vec2f) -> vec4f {
    let noise = fract(dot(pixel - draw.origin, vec2f(0.75487767, 0.56984029))) - 0.5;
    return vec4f(min(colour.rgb * light + noise * (0.96 / 255.0) * colour.a, vec3f(colour.a)), colour.a);
}
