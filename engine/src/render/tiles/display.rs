//! Puts pages on the target: a textured quad for each part of one that has tiles.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{Area, Blend};
use glam::{DVec2, Vec2};

use super::block_mask::{BlockMask, bits};
use super::page::{BLOCK, Page};
use super::pool::Pool;
use super::stack::{Scale, Stack};
use super::{TileBatch, TileRenderer, TileUniforms};
use crate::render::layer::{Draw, LayerContext, Projection, SPECIAL_BLENDS, Shader, ShaderDescriptor, Variant};

/// Empty parts of a page are left out in squares of this many blocks. Smaller ones would cost more in quads than they save.
const SQUARE: u32 = 4;

/// How a page's texels become pixels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filter {
    Nearest,
    Bilinear,
    /// Enlarged texels stay square, and blend over one pixel only.
    Sharp,
}

/// Mirrors `Part` in pages.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct PartInstance {
    pixels: [Vec2; 2],
    texels: [Vec2; 2],
}

pub(super) struct Display {
    shader: Shader,
}

/// With no blend mode, the shader blends with the background colour itself, which is faster.
fn variant(filter: Filter, blend: Option<Blend>) -> Variant<'static> {
    let blend = blend.map(|blend| if SPECIAL_BLENDS.contains(&blend) { blend } else { Blend::Normal });
    let is_sharp = filter == Filter::Sharp || blend.is_some_and(|blend| blend != Blend::Normal);
    let flags = if blend.is_none() { &[("ON_BACKGROUND", true)][..] } else { &[] };
    Variant { blend, flags, prefix: if is_sharp { "sharp_" } else { "" }, format: None }
}

impl Display {
    pub(super) fn new(context: &mut LayerContext, pool: &Pool) -> Self {
        let descriptor = ShaderDescriptor::built_in(fogline_shaders::PAGES).group(&pool.binding.layout);
        let mut shader = Shader::new(descriptor.instances(&wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4]));
        for blend in [None, Some(Blend::Normal)].into_iter().chain(SPECIAL_BLENDS.map(Some)) {
            shader.warm_up(context, variant(Filter::Bilinear, blend));
            shader.warm_up(context, variant(Filter::Sharp, blend));
        }
        Self { shader }
    }

    /// Adds a draw for each texture of the pool that has any of `pages`.
    pub(super) fn show<'a>(
        &mut self,
        context: &mut LayerContext,
        (stack, scale): (&Stack, Scale),
        (pool, pages): (&Pool, impl Iterator<Item = &'a Page> + Clone),
        draws: &mut Vec<Draw<TileRenderer>>,
    ) -> Result<(), Error> {
        let projection = stack.projection;
        let pixels_per_texel = f64::from(projection.zoom) / scale.texels;
        let is_whole = pixels_per_texel.fract() == 0.0 && projection.origin.fract() == DVec2::ZERO;
        let filter = match pixels_per_texel {
            _ if !scale.smooth || is_whole && projection.turn.is_none() => Filter::Nearest,
            ..=1.0 => Filter::Bilinear,
            _ => Filter::Sharp,
        };
        let (low, high) = stack.cell_bounds(scale.texels);
        let edges =
            (filter != Filter::Nearest && projection.turn.is_none()).then_some([low, high].map(|at| at * scale.texels));
        let placement = Placement { projection, pixels_per_texel, edges };

        let pipeline = self.shader.pipeline(context, variant(filter, Some(stack.blend)))?;
        let (texture_size, sharpness) = (pool.texture_size.as_vec2(), pixels_per_texel.max(1.0) as f32);
        let uniforms = TileUniforms { texture_size, sharpness, ..Default::default() };
        let is_backmost = context.frame.draws_queued == 0 && stack.blend == Blend::Normal;
        for texture in 0..pool.textures.len() {
            for page in pages.clone() {
                if let Some(slot) = page.slot.filter(|slot| slot.texture == texture) {
                    placement.push_page(context, page, slot.corner.as_dvec2() - page.origin());
                }
            }
            let draw =
                context.draw_pushed(pipeline.clone(), uniforms, TileBatch::Pages { texture, filter, is_backmost });
            draws.extend(draw.map(|draw| Draw { projection, ..draw }));
        }
        Ok(())
    }

    /// Switches off blending where only the background is behind. A game may set that at any time in the frame.
    pub(super) fn lay_on(
        &mut self,
        context: &mut LayerContext,
        background: Colour,
        draws: &mut [Draw<TileRenderer>],
    ) -> Result<(), Error> {
        for draw in draws {
            if let TileBatch::Pages { filter, is_backmost: true, .. } = draw.batch {
                draw.pipeline = self.shader.pipeline(context, variant(filter, None))?;
                draw.uniforms.background = background.0;
            }
        }
        Ok(())
    }
}

/// Where a level's texels go on the target.
struct Placement {
    projection: Projection,
    pixels_per_texel: f64,
    /// The corners of the box around the cells, in texels. Filtering stops there, so that maps which touch show no seam.
    edges: Option<[DVec2; 2]>,
}

/// A stretch of one axis.
#[derive(Clone, Copy)]
struct Span {
    pixels: [f64; 2],
    texels: [f64; 2],
}

impl Placement {
    /// `to_texture` is added to a texel of the level to give its place in the pool's texture.
    fn push_page(&self, context: &mut LayerContext, page: &Page, to_texture: DVec2) {
        // A page shows from the middle of its first block to that of its last, where the next takes over.
        let all = Area::from(page.blocks.size - 1);
        // Slanted quads leave pinholes between them unless they meet corner to corner.
        let parts = if self.projection.turn.is_some() {
            BlockMask::of(all)
        } else {
            squares(page.occupied) & BlockMask::of(all)
        };
        for part in parts.rectangles() {
            let low = page.origin() + (part.first.coordinates().as_dvec2() + 0.5) * f64::from(BLOCK);
            let high = low + (part.size * BLOCK).as_dvec2();
            for y in self.spans(1, low.y, high.y) {
                for x in self.spans(0, low.x, high.x) {
                    context.push_instance(PartInstance {
                        pixels: [0, 1].map(|end| DVec2::new(x.pixels[end], y.pixels[end]).as_vec2()),
                        texels: [0, 1].map(|end| (DVec2::new(x.texels[end], y.texels[end]) + to_texture).as_vec2()),
                    });
                }
            }
        }
    }

    /// The whole pixels of the target that show the texels from `low` to `high`. Within half a texel of an edge, they
    /// show only the texel on their own side of it.
    fn spans(&self, axis: usize, low: f64, high: f64) -> impl Iterator<Item = Span> {
        let origin = self.projection.origin[axis];
        let limit = f64::from(self.projection.target_size[axis]);
        let edges = self.edges.iter().flatten().map(move |edge| edge[axis]);
        // Each cut ends a span. One that is beside an edge has the texel that it shows.
        let cuts = edges.filter(move |&edge| edge > low - 1.0 && edge < high + 1.0).flat_map(|edge| {
            let nearest = (edge - 0.5).ceil();
            [(nearest - 0.5, None), (edge, Some(nearest - 0.5)), (nearest + 0.5, Some(nearest + 0.5))]
        });
        let mut start = low;
        cuts.chain([(high, None)]).filter_map(move |(cut, fixed)| {
            let end = cut.clamp(start, high);
            let ends = [std::mem::replace(&mut start, end), end];
            let pixels = ends.map(|texel| (origin + texel * self.pixels_per_texel - 0.5).ceil().clamp(0.0, limit));
            let texels = pixels.map(|pixel| fixed.unwrap_or((pixel - origin) / self.pixels_per_texel));
            (pixels[0] < pixels[1]).then_some(Span { pixels, texels })
        })
    }
}

/// The squares that touch an occupied block. They lie half a block down and to the right of the blocks.
fn squares(occupied: BlockMask) -> BlockMask {
    let mut squares = BlockMask::default();
    for (first, rows) in (0..).step_by(SQUARE as usize).zip(squares.0.chunks_mut(SQUARE as usize)) {
        let band = occupied.0[first..].iter().take(SQUARE as usize + 1).fold(0, |any, row| any | row | row >> 1);
        let columns = (0..u32::BITS).step_by(SQUARE as usize).map(|left| bits(left..left + SQUARE));
        rows.fill(columns.filter(|square| band & square != 0).sum());
    }
    squares
}
