// Copies between textures, and the blend modes that read what is behind them. The scissor says where.

// Mirrored by `CopyUniforms` in the engine.
struct CopyUniforms {
    // The texels to copy, and the pixel that the first goes to.
    start: vec2f,
    size: vec2f,
    corner: vec2f,
    // How many texels each way make a pixel: a power of two.
    step: f32,
    // The blend mode, in the order of `BACKDROP_BLENDS` in the engine.
    mode: u32,
}

@group(0) @binding(1) var<uniform> copy: CopyUniforms;
@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(2) @binding(0) var backdrop: texture_2d<f32>;

@vertex
fn copy_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return whole_target(index);
}

// A box filter, with a bilinear sample for each four texels.
@fragment
fn copy_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let taps = max(copy.step / 2.0, 1.0);
    let first = (position.xy - copy.corner) * copy.step - (taps - 1.0);
    var sum = vec4f(0.0);
    for (var y = 0.0; y < taps; y += 1.0) {
        for (var x = 0.0; x < taps; x += 1.0) {
            let texel = copy.start + clamp(first + 2.0 * vec2f(x, y), vec2f(0.5), copy.size - 0.5);
            sum += textureSampleLevel(source, bilinear, texel / vec2f(textureDimensions(source)), 0.0);
        }
    }
    return sum / (taps * taps);
}

fn hard_light(behind: vec3f, own: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - behind) * (1.0 - own), 2.0 * behind * own, own <= vec3f(0.5));
}

fn soft_light(behind: vec3f, own: vec3f) -> vec3f {
    let lightest = select(sqrt(behind), ((16.0 * behind - 12.0) * behind + 4.0) * behind, behind <= vec3f(0.25));
    return behind + (2.0 * own - 1.0) * select(lightest - behind, behind * (1.0 - behind), own <= vec3f(0.5));
}

// The blend functions of the W3C's Compositing and Blending, on colours that are not premultiplied.
fn mixed(behind: vec3f, own: vec3f) -> vec3f {
    let least = vec3f(1e-6);
    switch copy.mode {
        case 0u: { return hard_light(own, behind); }
        case 1u: { return min(behind, own); }
        case 2u: { return max(behind, own); }
        case 3u: { return saturate(behind / max(1.0 - own, least)); }
        case 4u: { return 1.0 - saturate((1.0 - behind) / max(own, least)); }
        case 5u: { return hard_light(behind, own); }
        case 6u: { return soft_light(behind, own); }
        default: { return abs(behind - own); }
    }
}

@vertex
fn blend_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return whole_target(index);
}

@fragment
fn blend_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let own = textureLoad(source, vec2i(position.xy), 0);
    let behind = textureLoad(backdrop, vec2i(position.xy), 0);
    let both = mixed(saturate(behind.rgb / max(behind.a, 1e-6)), saturate(own.rgb / max(own.a, 1e-6)));
    return own * (1.0 - behind.a) + behind * (1.0 - own.a) + vec4f(both, 1.0) * own.a * behind.a;
}
