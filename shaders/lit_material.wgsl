// Sprites with a material, under lights. What `shade` gives is lit as any sprite is.

struct LitShaded {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail_and_time: vec3f,
    @location(4) world_and_inside: vec4f,
    @location(5) texels: vec4f,
    @location(6) values: vec4f,
    @location(7) flash: vec4f,
    @location(8) place: vec4f,
    @location(9) axes: vec4f,
}

fn lit_shaded(vertex: u32, sprite: Sprite, foot: f32) -> LitShaded {
    let s = shaded(vertex, sprite);
    let own = placing(sprite, foot, s.position);
    return LitShaded(
        s.position, s.point, s.tint, s.bounds, s.detail_and_time, s.world_and_inside, s.texels, s.values, s.flash, own.place, own.axes
    );
}

@vertex
fn lit_shaded_vertex(@builtin(vertex_index) vertex: u32, sent: General, @location(5) foot: f32) -> LitShaded {
    return lit_shaded(vertex, unpack(sent), foot);
}

@vertex
fn lit_shaded_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> LitShaded {
    return lit_shaded(vertex, pulled(index), kept_foot(index));
}

@fragment
fn lit_shaded_fragment(in: LitShaded) -> @location(0) vec4f {
    let parts = shaded_parts(
        Shaded(in.position, in.point, in.tint, in.bounds, in.detail_and_time, in.world_and_inside, in.texels, in.values, in.flash)
    );
    let plain = Filtered(in.position, in.point, in.tint, in.bounds, in.detail_and_time.xy);
    return lit_surface(parts[0], plain, Placing(in.place, in.axes)) + parts[1];
}
