// Every shape is a turned box with round corners. Mirrored by `ShapeInstance` in the engine, in target pixels.
struct Shape {
    @location(0) centre: vec2f,
    @location(1) half_size: vec2f,
    @location(2) axis: vec2f,
    // The corners' radius, and the width of the outline or 0 to fill.
    @location(3) edge: vec2f,
    @location(4) colour: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) from_centre: vec2f,
    @location(1) @interpolate(flat, either) half_size_and_edge: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, shape: Shape) -> Varyings {
    // Half a pixel more, for the soft edge.
    let from_centre = (vec2f(corner_of(index)) * 2.0 - 1.0) * (shape.half_size + 0.5);
    let position = to_clip(shape.centre + turn(from_centre, shape.axis));
    return Varyings(position, from_centre, vec4f(shape.half_size, shape.edge), premultiply(shape.colour));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let half_size = in.half_size_and_edge.xy;
    let radius = in.half_size_and_edge.z;
    let outline = in.half_size_and_edge.w;
    let beyond = abs(in.from_centre) - half_size + radius;
    let depth = radius - length(max(beyond, vec2f(0.0))) - min(max(beyond.x, beyond.y), 0.0);
    // Taking off what lies past the far edge makes a shape thinner than a pixel fainter, not broken.
    let thickness = select(outline, 2.0 * min(half_size.x, half_size.y), outline == 0.0);
    return in.colour * (saturate(depth + 0.5) - saturate(depth - thickness + 0.5));
}
