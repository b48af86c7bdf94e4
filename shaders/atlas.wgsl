// Sampling from the texture atlas, with no bleeding between regions.

@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var atlas_sampler: sampler;

const PAGE_SIDE = 2048.0;

// The flags that follow a region's size and level. Mirrored by `Region` in the engine.
const FLIPS = vec2u(1u << 27u, 1u << 28u);
const NEAREST = 1u << 29u;
const FIRM_EDGE = 1u << 31u;

struct Region {
    start: vec2u,
    size: vec2u,
    page: u32,
    coarsest_level: u32,
    is_nearest: bool,
}

// Packed by `Region::new` in the engine.
fn unpack_region(bits: vec2u) -> Region {
    let start = vec2u(bits.x, bits.x >> 11u) & vec2u(0x7ffu);
    let size = vec2u(bits.y, bits.y >> 12u) & vec2u(0xfffu);
    return Region(start, size, (bits.x >> 22u) & 0xffu, (bits.y >> 24u) & 7u, (bits.y & NEAREST) != 0u);
}

fn flips_of(bits: vec2u) -> vec2<bool> {
    return (vec2u(bits.y) & FLIPS) != vec2u(0u);
}

struct Filtering {
    // The samples stay inside these, so nothing bleeds in from the next region.
    bounds: vec4f,
    // How much to narrow the blend between texels, and the mip level.
    detail: vec2f,
    // Taken off the point, so that a pixel that lies just between two nearest texels takes the first, as in Tiled.
    bias: vec3f,
}

// `across` and `down` are the sides of the region's quad, in target pixels.
fn filtering_for(region: Region, across: vec2f, down: vec2f) -> Filtering {
    let scales = vec2f(length(across), length(down)) / vec2f(max(region.size, vec2u(1u)));
    let scale = select(min(scales.x, scales.y), 1e6, region.is_nearest);
    let level = clamp(-log2(max(scale, 1e-6)), 0.0, f32(region.coarsest_level));
    // A turned sprite's scale of 1 may come out a little less, which must not count as the next level.
    let inset = 0.5 * exp2(ceil(level - 1.0 / 512.0));
    let bounds = vec4f(vec2f(region.start) + inset, vec2f(region.start + region.size) - inset);
    return Filtering(bounds, vec2f(max(scale, 1.0), level), vec3f(vec2f(f32(region.is_nearest) / 256.0), 0.0));
}

// The texel at a place from (0, 0) to (1, 1) in a region, and its page, to pass to the fragment shader. No varying is flat:
// with one, Mesa's software driver draws a rectangle as two triangles, which makes sprites a third slower.
fn atlas_point(region: Region, place: vec2f) -> vec3f {
    return vec3f(vec2f(region.start) + place * vec2f(region.size), f32(region.page) + 0.5);
}

// For texels that cover whole pixels. The engine binds a nearest sampler.
fn sample_exact(point: vec3f) -> vec4f {
    return textureSample(atlas, atlas_sampler, point.xy / PAGE_SIDE, i32(point.z));
}

fn sample_filtered(point: vec3f, bounds: vec4f, detail: vec2f) -> vec4f {
    let inside = clamp(sharpen(point.xy, detail.x), bounds.xy, bounds.zw);
    return textureSampleLevel(atlas, atlas_sampler, inside / PAGE_SIDE, i32(point.z), detail.y);
}
