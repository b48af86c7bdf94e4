// Sprites under lights. Each comes with its foot: the y on the target at which it stands, or one of the two marks below.
//
// A sprite that stands takes one sample of the lightmap, as its tint. Only a draw that has flat sprites, glow maps or normal maps
// reads the lightmap for each pixel.

// Mirrored by `Foot` in the engine.
const FLAT = 1e30;
const UNLIT = -1e30;
const BY_LIGHTING = array(0.0, FLAT, UNLIT);

// Whether any sheet has a glow map or a normal map.
override SURFACES = false;
// How much a normal map shades.
const RELIEF = 1.6;

fn is_unlit(sprite: Sprite, foot: f32) -> bool {
    return foot <= UNLIT || ((sprite.region.x & ADDS) != 0u && (sprite.region.y & SHAPE) == 0u);
}

fn ground_under(sprite: Sprite, foot: f32) -> vec2f {
    return ground_at(to_clip(vec2f(sprite.corner.x + (sprite.across.x + sprite.down.x) / 2.0, foot)));
}

fn under_light(sprite: Sprite, foot: f32) -> vec4f {
    return vec4f(select(light_at(ground_under(sprite, foot)), vec3f(1.0), is_unlit(sprite, foot)), 1.0);
}

fn kept_foot(index: u32) -> f32 {
    let place = place_of(index & 0xfffffffu);
    let number = index >> 28u;
    if number == NOT_KEPT {
        return bitcast<f32>(textureLoad(records, place + vec2i(0, 2), 0).y);
    }
    let lighting = (kept.lightings >> (2u * number)) & 3u;
    // Just above its position, so that it stands in the cell that it is drawn in.
    let y = kept_position(textureLoad(records, place, 0), clock_of(number)).y - draw.zoom / 2.0;
    return select(BY_LIGHTING[lighting], y, lighting == 0u);
}

fn standing_exact(vertex: u32, sprite: Sprite, foot: f32) -> Exact {
    var out = exact(vertex, sprite);
    out.tint *= under_light(sprite, foot);
    return out;
}

fn standing_filtered(vertex: u32, sprite: Sprite, foot: f32) -> Filtered {
    var out = filtered(vertex, sprite);
    out.tint *= under_light(sprite, foot);
    return out;
}

@vertex
fn exact_lit_vertex(@builtin(vertex_index) vertex: u32, sent: General, @location(5) foot: f32) -> Exact {
    return standing_exact(vertex, unpack(sent), foot);
}

@vertex
fn exact_lit_plain_vertex(@builtin(vertex_index) vertex: u32, plain: Plain, @location(5) foot: f32) -> Exact {
    return standing_exact(vertex, widen(plain), foot);
}

@vertex
fn exact_lit_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> Exact {
    return standing_exact(vertex, pulled(index), kept_foot(index));
}

@vertex
fn filtered_lit_vertex(@builtin(vertex_index) vertex: u32, sent: General, @location(5) foot: f32) -> Filtered {
    return standing_filtered(vertex, unpack(sent), foot);
}

@vertex
fn filtered_lit_plain_vertex(@builtin(vertex_index) vertex: u32, plain: Plain, @location(5) foot: f32) -> Filtered {
    return standing_filtered(vertex, widen(plain), foot);
}

@vertex
fn filtered_lit_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> Filtered {
    return standing_filtered(vertex, pulled(index), kept_foot(index));
}

// What a pixel needs to find its own light.
struct Placing {
    // Its place on the ground, and 1 if it is lit and if it is a picture.
    place: vec4f,
    // The directions of its picture's x and y.
    axes: vec4f,
}

fn placing(sprite: Sprite, foot: f32, position: vec4f) -> Placing {
    let ground = select(ground_under(sprite, foot), ground_at(position), abs(foot) >= FLAT);
    let is_picture = (sprite.region.y & SHAPE) == 0u;
    let axes = vec4f(sprite.across / max(length(sprite.across), 1e-6), sprite.down / max(length(sprite.down), 1e-6));
    return Placing(vec4f(ground, f32(!is_unlit(sprite, foot)), f32(is_picture)), axes);
}

fn lit_surface(colour: vec4f, in: Filtered, own: Placing) -> vec4f {
    let point = lightmap_point(own.place.xy);
    var direct = direct_light(point);
    var glow = 0.0;
    if SURFACES {
        let inside = clamp(sharpen(in.point.xy, in.detail.x), in.bounds.xy, in.bounds.zw) / PAGE_SIDE;
        let surface = textureSampleLevel(surfaces, atlas_sampler, inside, i32(in.point.z), in.detail.y) * own.place.w;
        let slope = (surface.xy - surface.a * (128.0 / 255.0)) * 2.0;
        let lobes = textureSampleLevel(light_directions, light_sampler, point, 0.0).rgb;
        let to_light = 2.0 * (LOBES * lobes) / max(lobes.x + lobes.y + lobes.z, 0.02);
        let facing = dot(slope.x * own.axes.xy + slope.y * own.axes.zw, to_light);
        direct *= max(sqrt(saturate(1.0 - dot(slope, slope))) + RELIEF * facing, 0.0);
        glow = surface.b;
    }
    let light = lightmap.ambient.rgb + direct;
    return select(colour, lit(colour, mix(light, max(light, vec3f(1.0)), glow), in.position.xy), own.place.z > 0.5);
}

struct Surface {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) tint: vec4f,
    @location(2) bounds: vec4f,
    @location(3) detail: vec2f,
    @location(4) place: vec4f,
    @location(5) axes: vec4f,
}

fn with_surface(vertex: u32, sprite: Sprite, foot: f32) -> Surface {
    let plain = filtered(vertex, sprite);
    let own = placing(sprite, foot, plain.position);
    return Surface(plain.position, plain.point, plain.tint, plain.bounds, plain.detail, own.place, own.axes);
}

@vertex
fn surface_lit_vertex(@builtin(vertex_index) vertex: u32, sent: General, @location(5) foot: f32) -> Surface {
    return with_surface(vertex, unpack(sent), foot);
}

@vertex
fn surface_lit_plain_vertex(@builtin(vertex_index) vertex: u32, plain: Plain, @location(5) foot: f32) -> Surface {
    return with_surface(vertex, widen(plain), foot);
}

@vertex
fn surface_lit_kept_vertex(@builtin(vertex_index) vertex: u32, @location(0) index: u32) -> Surface {
    return with_surface(vertex, pulled(index), kept_foot(index));
}

@fragment
fn surface_fragment(in: Surface) -> @location(0) vec4f {
    let plain = Filtered(in.position, in.point, in.tint, in.bounds, in.detail);
    return lit_surface(colour_of(plain), plain, Placing(in.place, in.axes));
}
