//! Fills dirty blocks on the GPU, with an instanced quad for each tile that reaches them.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::Area;
use glam::{IVec2, U16Vec2, UVec2};

use super::cache::Redraw;
use super::page::{BLOCK, Page, covered};
use super::pool::FORMAT;
use super::stack::{Scale, Stack};
use super::{TileBatch, TileRenderer, TileUniforms};
use crate::render::atlas::Region;
use crate::render::layer::{Draw, LayerContext, Projection, Scissor, Shader, ShaderDescriptor, Variant};
use crate::render::quad::Quad;

const EXACT: Variant = Variant { prefix: "exact_", format: Some(FORMAT), ..Variant::BLENDED };
const FILTERED: Variant = Variant { prefix: "filtered_", ..EXACT };
const CLEAR: Variant = Variant { prefix: "clear_", blend: None, ..EXACT };

/// Mirrors `Tile` in tiles.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct TileInstance {
    clip: [U16Vec2; 2],
    quad: Quad,
    region: Region,
    tint: Colour,
}

pub(super) struct NearFill {
    tile_shader: Shader,
    clear_shader: Shader,
}

/// The first texel of some blocks, and the one past their last.
pub(super) fn texels_of(blocks: Area) -> (IVec2, IVec2) {
    let texels = blocks.of_blocks(BLOCK);
    (texels.first.coordinates(), texels.last().coordinates() + 1)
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

    /// The draws that clear some blocks and put their tiles on them. All lie in one texture, of `size`.
    pub(super) fn draws(
        &mut self,
        context: &mut LayerContext,
        (stack, scale): (&Stack, Scale),
        pages: &mut [Page],
        redraws: &[Redraw],
        size: UVec2,
    ) -> Result<impl Iterator<Item = Draw<TileRenderer>> + use<>, Error> {
        let level = if scale.smooth { (-scale.texels.log2()).max(0.0) as u32 } else { 0 };
        let uniforms = TileUniforms { level, ..Default::default() };

        let pipeline = self.clear_shader.pipeline(context, CLEAR)?;
        for Redraw { slot, blocks, .. } in redraws {
            for (low, high) in blocks.rectangles().map(texels_of) {
                context.push_instance([low, high].map(|texel| (texel + slot.corner.as_ivec2()).as_u16vec2()));
            }
        }
        let clear = context.draw_pushed(pipeline, uniforms, TileBatch::Tiles { is_exact: true });

        let mut is_exact = scale.smooth || scale.texels.fract() == 0.0;
        for Redraw { page, slot, blocks } in redraws {
            for blocks in blocks.rectangles() {
                is_exact &= push_tiles(context, (stack, scale, level), &mut pages[*page], slot.corner, blocks);
            }
        }
        let pipeline = self.tile_shader.pipeline(context, if is_exact { EXACT } else { FILTERED })?;
        let tiles = context.draw_pushed(pipeline, uniforms, TileBatch::Tiles { is_exact });

        let (projection, scissor) = (Projection::identity(size), Scissor { corner: UVec2::ZERO, size });
        Ok([clear, tiles].into_iter().flatten().map(move |draw| Draw { projection, scissor, ..draw }))
    }
}

/// Pushes the tiles on some blocks of a page that starts at `corner` of its texture. Says whether none needs filtering.
fn push_tiles(
    context: &mut LayerContext,
    (stack, scale, level): (&Stack, Scale, u32),
    page: &mut Page,
    corner: UVec2,
    blocks: Area,
) -> bool {
    let (clip_low, clip_high) = texels_of(blocks);
    let mut is_exact = true;
    for layer in &stack.layers {
        // From the layer's own pixels to the page's texels.
        let origin = (layer.offset_at(scale.texels) * scale.texels).round() - page.origin();
        let to_layer = |texel: IVec2| (texel.as_dvec2() - origin) / scale.texels;
        layer.for_each_quad((to_layer(clip_low), to_layer(clip_high)), |anchor, tile| {
            let to_page = |from_anchor: glam::Vec2| (anchor + from_anchor.as_dvec2()) * scale.texels + origin;
            let (low, high) = covered(to_page(tile.low), to_page(tile.high));
            let (low, high) = (low.max(clip_low), high.min(clip_high));
            if low.cmpge(high).any() {
                return;
            }
            let (shows, right_for) = tile.is_animated().then(|| tile.phase(stack.milliseconds)).unzip();
            page.note_tile((low, high), right_for);
            if shows == Some(false) {
                return;
            }
            let start = to_page(tile.quad.corner);
            is_exact &= level < tile.exact_levels && start == start.as_ivec2().as_dvec2();
            let [across, down] = [tile.quad.across, tile.quad.down].map(|side| side * scale.texels as f32);
            context.push_instance(TileInstance {
                clip: [low, high].map(|texel| (texel + corner.as_ivec2()).as_u16vec2()),
                quad: Quad { corner: (start + corner.as_dvec2()).as_vec2(), across, down },
                region: tile.region.with(Region::NEAREST, !scale.smooth),
                tint: layer.key.tint,
            });
        });
    }
    is_exact
}
