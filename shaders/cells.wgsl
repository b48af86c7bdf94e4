// What the making and the reading of a lightmap have in common.

// The light that a texel of 1 stands for. Mirrored in the engine.
const BRIGHTEST = 4.0;

// A direction is kept as three shares of the light, one for each of these, since a texel cannot be negative.
const LOBES = mat3x2f(1.0, 0.0, -0.5, 0.8660254, -0.5, -0.8660254);

// The square or hexagon that holds a place on the ground. Mirrors `Ground::axial_at` in the engine.
fn cell_at(ground: vec2f, tip: f32) -> vec2f {
    let cell = floor(ground);
    let part = ground - cell - 0.5;
    let is_past = abs(mix(part.yx, part, 2.0 * tip)) > vec2f(tip);
    let is_longer = vec2(abs(part.x) > abs(part.y), abs(part.x) <= abs(part.y));
    return cell + select(vec2f(0.0), sign(part), is_past & is_longer);
}
