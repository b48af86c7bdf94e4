//! The draws that show pages, on the frame or on other pages.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::light::Lighting;
use fogline_map::map::Blend;

use super::page::Page;
use super::placement::{Filter, Placement};
use super::pool::{FORMAT, Pool};
use super::stack::Stack;
use super::{TileBatch, TileRenderer, TileUniforms};
use crate::gpu::binding::TextureBinding;
use crate::render::layer::{Draw, LayerContext, SPECIAL_BLENDS, Shader, ShaderDescriptor, Variant};

const ONTO_PAGE: Variant = Variant { format: Some(FORMAT), ..Variant::OPAQUE };
const ON_BLACK: Variant = Variant { flags: &[("ON_BLACK", true)], ..Variant::OPAQUE };

pub(super) struct Display {
    shader: Shader,
    lit: Shader,
    is_lit_warm: bool,
}

fn filtered(variant: Variant, is_sharp: bool) -> Variant {
    Variant { prefix: if is_sharp { "sharp_" } else { "" }, ..variant }
}

/// The sharp filter with a tint. It also serves for all in the special blend modes, which saves pipelines.
fn tinted(blend: Blend) -> Variant<'static> {
    Variant { blend: Some(blend), flags: &[("TINTED", true)], prefix: "sharp_", format: None }
}

impl Display {
    pub(super) fn new(context: &mut LayerContext, binding: &TextureBinding) -> Self {
        let part = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];
        let descriptor = |module| ShaderDescriptor::built_in(module).group(&binding.layout).instances(&part);
        let (mut shader, lit) = (
            Shader::new(descriptor(fogline_shaders::PAGES)),
            Shader::new(descriptor(fogline_shaders::LIT_PAGES).lit()),
        );
        for blend in SPECIAL_BLENDS.into_iter().chain([Blend::Normal]) {
            shader.warm_up(context, tinted(blend));
        }
        for variant in [Variant::BLENDED, ON_BLACK, ONTO_PAGE] {
            shader.warm_up(context, filtered(variant, false));
            shader.warm_up(context, filtered(variant, true));
        }
        Self { shader, lit, is_lit_warm: false }
    }

    pub(super) fn warm_up_lit(&mut self, context: &mut LayerContext) {
        if !std::mem::replace(&mut self.is_lit_warm, true) {
            let plain =
                [Variant::BLENDED, ON_BLACK].into_iter().flat_map(|own| [filtered(own, false), filtered(own, true)]);
            for variant in plain.chain([tinted(Blend::Normal)]) {
                _ = self.pipeline(context, variant, true);
            }
        }
    }

    fn pipeline(
        &mut self,
        context: &mut LayerContext,
        variant: Variant,
        is_lit: bool,
    ) -> Result<wgpu::RenderPipeline, Error> {
        match (is_lit, variant.prefix) {
            (false, _) => self.shader.pipeline(context, variant),
            (true, "") => self.lit.pipeline(context, Variant { prefix: "lit_", ..variant }),
            (true, _) => self.lit.pipeline(context, Variant { prefix: "lit_sharp_", ..variant }),
        }
    }

    /// Adds a draw onto the frame for each texture of the pool that has any of `pages`.
    pub(super) fn onto_frame<'a>(
        &mut self,
        context: &mut LayerContext,
        (stack, placement): (&Stack, Placement),
        (pool, pages): (&Pool, impl Iterator<Item = &'a Page> + Clone),
        draws: &mut Vec<Draw<TileRenderer>>,
    ) -> Result<(), Error> {
        let is_plain = (stack.blend, stack.tint) == (Blend::Normal, Colour::WHITE);
        let variant =
            if is_plain { filtered(Variant::BLENDED, placement.filter == Filter::Sharp) } else { tinted(stack.blend) };
        let is_backmost = is_plain && context.frame.draws_queued == 0 && context.frame.surfaces.target().is_none();
        for texture in 0..pool.textures.len() {
            placement.for_each_part(pages.clone(), texture, |part| context.push_instance(part));
            if let Some(draw) = self.draw_pushed(context, (variant, is_backmost), &placement, pool, texture)? {
                let uniforms = TileUniforms { tint: stack.tint.0, ..draw.uniforms };
                draws.push(Draw { projection: stack.projection, uniforms, ..draw });
            }
        }
        Ok(())
    }

    /// A draw of the pushed parts, which lie in one texture of `pool`, onto a page of another pool.
    pub(super) fn onto_page(
        &mut self,
        context: &mut LayerContext,
        placement: &Placement,
        pool: &Pool,
        texture: usize,
    ) -> Result<Option<Draw<TileRenderer>>, Error> {
        self.draw_pushed(
            context,
            (filtered(ONTO_PAGE, placement.filter == Filter::Sharp), false),
            placement,
            pool,
            texture,
        )
    }

    fn draw_pushed(
        &mut self,
        context: &mut LayerContext,
        (variant, is_backmost): (Variant, bool),
        placement: &Placement,
        pool: &Pool,
        texture: usize,
    ) -> Result<Option<Draw<TileRenderer>>, Error> {
        let (texture, is_sharp) = (&pool.textures[texture], placement.filter == Filter::Sharp);
        let group = if placement.filter == Filter::Nearest { &texture.nearest } else { &texture.bilinear }.clone();
        let (texel_size, sharpness) = (pool.texture_size.as_vec2().recip(), placement.pixels_per_texel.max(1.0) as f32);
        let is_lit = variant.format.is_none() && context.frame.lighting != Lighting::Off;
        let lightmap = context.frame.lightmap(variant.blend.unwrap_or_default()).filter(|_| is_lit);
        let pipeline = self.pipeline(context, variant, lightmap.is_some())?;
        Ok(context
            .draw_pushed(
                pipeline,
                TileUniforms { texel_size, sharpness, ..Default::default() },
                TileBatch::Pages { group, is_sharp, is_backmost },
            )
            .map(|draw| Draw { lightmap, ..draw }))
    }

    /// Switches off blending for the draws that have only a black background behind them.
    pub(super) fn lay_on_black(
        &mut self,
        context: &mut LayerContext,
        draws: &mut [Draw<TileRenderer>],
    ) -> Result<(), Error> {
        for draw in draws {
            if let TileBatch::Pages { is_sharp, is_backmost: true, .. } = draw.batch {
                draw.pipeline = self.pipeline(context, filtered(ON_BLACK, is_sharp), draw.lightmap.is_some())?;
            }
        }
        Ok(())
    }
}
