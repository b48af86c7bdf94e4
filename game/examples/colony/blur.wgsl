// The first post effect: the brightest parts of the scene, spread out.

fn shade(pixel: Pixel) -> vec4f {
    var light = vec3f(0.0);
    for (var tap = 0.0; tap < 12.0; tap += 1.0) {
        // A sunflower's spiral covers a disc evenly.
        let offset = vec2f(cos(2.4 * tap), sin(2.4 * tap)) * sqrt(tap + 0.5) * 0.005;
        light += max(source(pixel.inside + offset * vec2f(source_size().y / source_size().x, 1.0)).rgb - 0.7, vec3f(0.0));
    }
    return vec4f(light / 7.0, 1.0);
}
