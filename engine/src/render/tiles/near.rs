//! Fills dirty blocks on the GPU, with an instanced quad for each tile, or run of equal tiles, that reaches them.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::Area;
use glam::{DVec2, IVec2, U16Vec2, UVec2, Vec2};

use super::cache::Redraw;
use super::page::{Page, covered, texels_of};
use super::pool::FORMAT;
use super::stack::{Scale, Stack};
use super::{TileBatch, TileRenderer, TileSource, TileUniforms};
use crate::render::atlas::Region;
use crate::render::layer::{Draw, LayerContext, Shader, ShaderDescriptor, Variant};
use crate::render::quad::Quad;

const EXACT: Variant = Variant { prefix: "exact_", format: Some(FORMAT), ..Variant::BLENDED };
const FILTERED: Variant = Variant { prefix: "filtered_", ..EXACT };
const CLEAR: Variant = Variant { prefix: "clear_", blend: None, ..EXACT };

/// Mirrors `Tile` in tiles.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct TileInstance {
    pub(super) clip: [U16Vec2; 2],
    quad: Quad,
    region: Region,
    tint: Colour,
}

pub(super) struct NearFill {
    tile_shader: Shader,
    clear_shader: Shader,
}

impl NearFill {
    pub(super) fn new(context: &mut LayerContext) -> Self {
        let attributes = wgpu::vertex_attr_array![
            0 => Uint16x4, 1 => Float32x2, 2 => Float32x2, 3 => Float32x2, 4 => Uint32x2, 5 => Unorm8x4,
        ];
        let descriptor = || ShaderDescriptor::built_in(fogline_shaders::TILES).group(&context.atlas.binding.layout);
        let mut tile_shader = Shader::new(descriptor().instances(&attributes));
        let mut clear_shader = Shader::new(descriptor().instances(&attributes[..1]));
        tile_shader.warm_up(context, EXACT);
        tile_shader.warm_up(context, FILTERED);
        clear_shader.warm_up(context, CLEAR);
        Self { tile_shader, clear_shader }
    }

    /// The draw that clears some blocks, which lie in one texture.
    pub(super) fn clear(
        &mut self,
        context: &mut LayerContext,
        redraws: &[Redraw],
    ) -> Result<Option<Draw<TileRenderer>>, Error> {
        let pipeline = self.clear_shader.pipeline(context, CLEAR)?;
        for Redraw { slot, blocks, .. } in redraws {
            for (low, high) in blocks.rectangles().map(texels_of) {
                context.push_instance([low, high].map(|texel| (texel + slot.corner.as_ivec2()).as_u16vec2()));
            }
        }
        Ok(context.draw_pushed(pipeline, TileUniforms::default(), TileBatch::Clear))
    }

    /// The draw that puts the tiles of some of a stack's layers on those blocks.
    pub(super) fn tiles(
        &mut self,
        context: &mut LayerContext,
        (stack, layers): (&Stack, &[TileSource]),
        pages: &mut [Page],
        redraws: &[Redraw],
    ) -> Result<Option<Draw<TileRenderer>>, Error> {
        let Scale { texels, smooth } = stack.scale;
        let level = if smooth { (-texels.log2()).max(0.0) as u32 } else { 0 };
        let mut is_exact = smooth || texels.fract() == 0.0;
        for Redraw { page, slot, blocks } in redraws {
            for blocks in blocks.rectangles() {
                is_exact &= push_tiles(context, (stack, layers, level), &mut pages[*page], slot.corner, blocks);
            }
        }
        let pipeline = self.tile_shader.pipeline(context, if is_exact { EXACT } else { FILTERED })?;
        Ok(context.draw_pushed(pipeline, TileUniforms { level, ..Default::default() }, TileBatch::Tiles { is_exact }))
    }
}

/// Pushes the tiles on some blocks of a page that starts at `corner` of its texture. Says whether none needs filtering.
fn push_tiles(
    context: &mut LayerContext,
    (stack, layers, level): (&Stack, &[TileSource], u32),
    page: &mut Page,
    corner: UVec2,
    blocks: Area,
) -> bool {
    let (clip_low, clip_high) = texels_of(blocks);
    let (scale, mut is_exact) = (stack.scale, true);
    for layer in layers {
        // From the layer's own pixels to the page's texels.
        let origin = (layer.offset_at(scale.texels) * scale.texels).round() - page.origin();
        let to_layer = |texel: IVec2| (texel.as_dvec2() - origin) / scale.texels;
        layer.for_each_run((to_layer(clip_low), to_layer(clip_high)), |tile, run| {
            let to_page = |anchor: DVec2, from_anchor: Vec2| (anchor + from_anchor.as_dvec2()) * scale.texels + origin;
            let is_whole = |at: DVec2| at == at.as_ivec2().as_dvec2();
            let (shows, right_for) = tile.is_animated().then(|| tile.phase(stack.milliseconds)).unzip();
            let [across, down] = [tile.quad.across, tile.quad.down].map(|side| side * scale.texels as f32);
            // Draws the tile from the cell with one anchor to that with another, on its right.
            let mut push = |left: DVec2, right: DVec2| {
                let (low, high) = covered(to_page(left, tile.low), to_page(right, tile.high));
                let (low, high) = (low.max(clip_low), high.min(clip_high));
                if low.cmpge(high).any() {
                    return;
                }
                page.note_tile((low, high), right_for.clone());
                if shows != Some(false) {
                    let start = to_page(left, tile.quad.corner);
                    is_exact &= level < tile.exact_levels && is_whole(start);
                    context.push_instance(TileInstance {
                        clip: [low, high].map(|texel| (texel + corner.as_ivec2()).as_u16vec2()),
                        quad: Quad { corner: (start + corner.as_dvec2()).as_vec2(), across, down },
                        region: tile.region.with(Region::NEAREST, !scale.smooth).repeating(left != right),
                        tint: layer.key.tint,
                    });
                }
            };
            // Tiles that join end to end on whole texels are one quad, over which the picture repeats.
            let joins = run.count > 1
                && run.stride.abs() == DVec2::X * f64::from(tile.high.x - tile.low.x)
                && level < tile.exact_levels
                && is_whole(run.stride * scale.texels)
                && is_whole(to_page(run.first, tile.low));
            if joins {
                let last = run.first + run.stride * f64::from(run.count - 1);
                push(run.first.min(last), run.first.max(last));
            } else {
                run.anchors().for_each(|anchor| push(anchor, anchor));
            }
        });
    }
    is_exact
}
