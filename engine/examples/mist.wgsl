// Banks of mist that drift. The first value is how thick they are.

fn billow(at: vec2f, seconds: f32) -> f32 {
    let wave = at + 0.8 * sin(at.yx * 1.3 + seconds * 0.4);
    return sin(wave.x + seconds * 0.5) * sin(wave.y * 1.7);
}

fn shade(pixel: Pixel) -> vec4f {
    // Whole pixels of the art, to match it.
    let at = floor(pixel.world);
    let depth = 0.65 * billow(at / 47.0, pixel.time) + 0.35 * billow(at.yx / 19.0, pixel.time);
    return vec4f(0.93, 0.95, 1.0, smoothstep(-0.35, 0.6, depth) * pixel.values.x);
}
