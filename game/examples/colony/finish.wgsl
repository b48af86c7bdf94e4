// The second post effect: the scene with its bloom, and darker corners. The first value is how much bloom there is.

var bloom: texture_2d<f32>;

fn shade(pixel: Pixel) -> vec4f {
    let colour = source(pixel.inside).rgb + sample(bloom, pixel.inside).rgb * pixel.values.x;
    let from_middle = pixel.inside - 0.5;
    return vec4f(colour * (1.04 - 0.8 * dot(from_middle, from_middle)), 1.0);
}
