// Shapes, which share the sprites' instances and varyings. A negative `detail` tells the fragment shader that it has one.

// In the second word of a region this marks a shape, and in the first too, a triangle. Mirrored in the engine.
const SHAPE = 1u << 31u;

fn shape(vertex: u32, sprite: Sprite) -> Filtered {
    let colour = premultiply(sprite.tint);
    if (sprite.region.x & SHAPE) != 0u {
        // A triangle has its three corners, and a bit for each that has the colour. The quad's other half is empty.
        let index = min(vertex, 2u);
        let at = select(select(sprite.down, sprite.across, index == 1u), sprite.corner, index == 0u);
        let covered = f32((sprite.region.x >> index) & 1u);
        return Filtered(to_clip(at), vec3f(0.0), colour * covered, vec4f(2.0, 2.0, 0.0, 0.0), vec2f(-1.0, 0.0));
    }
    // A rounded box has its centre, its axis and its half size, then its radius and the width of its outline or 0 to fill.
    let half_size = sprite.down;
    let edge = bitcast<vec2f>(sprite.region & vec2u(~SHAPE));
    // Half a pixel more, for the soft edge.
    let from_centre = (vec2f(corner_of(vertex)) * 2.0 - 1.0) * (half_size + 0.5);
    let position = to_clip(sprite.corner + turn(from_centre, sprite.across));
    return Filtered(position, vec3f(from_centre, 0.0), colour, vec4f(half_size, edge), vec2f(-1.0, 0.0));
}

// The share of a pixel that a rounded box covers, from its signed distance.
fn coverage(from_centre: vec2f, half_size_and_edge: vec4f) -> f32 {
    let half_size = half_size_and_edge.xy;
    let radius = half_size_and_edge.z;
    let outline = half_size_and_edge.w;
    let beyond = abs(from_centre) - half_size + radius;
    let depth = radius - length(max(beyond, vec2f(0.0))) - min(max(beyond.x, beyond.y), 0.0);
    // Taking off what lies past the far edge makes a shape thinner than a pixel fainter, not broken.
    let thickness = select(outline, 2.0 * min(half_size.x, half_size.y), outline == 0.0);
    return saturate(depth + 0.5) - saturate(depth - thickness + 0.5);
}
