// Helpers for a game's own effects and materials. Each of those binds the sampler `bilinear`.

// A texture's colour at a place from (0, 0) to (1, 1), filtered. Past the edge it is that of the edge.
fn sample(own: texture_2d<f32>, inside: vec2f) -> vec4f {
    return textureSampleLevel(own, bilinear, inside, 0.0);
}

// The texel that holds a point. The texture repeats.
fn texel(own: texture_2d<f32>, at: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(own));
    return textureLoad(own, vec2i(min(floor(at - size * floor(at / size)), size - 1.0)), 0);
}

// Light that has been added over nothing has no alpha, and takes that of its brightest channel.
fn unpremultiply(colour: vec4f) -> vec4f {
    let alpha = max(max(colour.r, colour.g), max(colour.b, colour.a));
    return vec4f(colour.rgb / max(alpha, 1e-6), alpha);
}
