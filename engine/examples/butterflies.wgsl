// A butterfly for each instance: the vertex shader flies it, and the fragment shader draws its wings.

struct Flight {
    seconds: f32,
    range: f32,
}

@group(0) @binding(1) var<uniform> flight: Flight;

struct Corner {
    @builtin(position) position: vec4f,
    // From -1 to 1, with the head towards +x.
    @location(0) inside: vec2f,
    @location(1) colour: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) home: vec2f, @location(1) phase: f32, @location(2) colour: vec4f) -> Corner {
    let pace = vec2f(0.7, 1.1);
    let angles = pace * flight.seconds + phase * vec2f(1.0, 2.3);
    let heading = normalize(pace * cos(angles));
    let inside = vec2f(corner_of(index)) * 2.0 - 1.0;
    let flap = 0.7 + 0.3 * sin(18.0 * flight.seconds + phase);
    let world = home + flight.range * sin(angles) + turn(inside * vec2f(1.0, flap) * 6.0, heading);
    return Corner(world_to_clip(world), inside, colour);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    // The signed distance to two wings on each side.
    let at = vec2f(in.inside.x, abs(in.inside.y));
    let wings = min(distance(at, vec2f(0.25, 0.48)) - 0.46, distance(at, vec2f(-0.35, 0.35)) - 0.34);
    let dark = max(smoothstep(-0.16, -0.08, wings), 1.0 - smoothstep(0.06, 0.14, at.y));
    let colour = mix(in.colour.rgb, vec3f(0.15, 0.1, 0.12), dark);
    return premultiply(vec4f(colour, 1.0 - smoothstep(-0.04, 0.04, wings)));
}
