// A material: the sprite burns away, pixel by pixel. The first value is how far that has gone, from 0 to 1.

var<uniform> ember: vec3f;

fn shade(pixel: Pixel) -> vec4f {
    let grain = fract(sin(dot(floor(pixel.inside * pixel.size), vec2f(12.9, 78.2))) * 437.5);
    let left = grain - pixel.values.x;
    return vec4f(select(pixel.colour.rgb, ember, left < 0.3), pixel.colour.a * step(0.0, left));
}
