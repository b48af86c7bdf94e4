//! The sprite shader's pipelines. All are compiled with the renderer, and each draw takes the cheapest that will do.

use fogline_map::error::Error;

use super::instance::Traits;
use crate::render::layer::{LayerContext, SPECIAL_BLENDS, Shader, ShaderDescriptor, Variant};

/// Where the vertex shader finds its instances.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Plain,
    General,
    /// In a texture, by their indices.
    Kept,
}

pub(super) struct Pipelines {
    /// By their forms.
    shaders: [Shader; 3],
}

impl Pipelines {
    pub(super) fn new(context: &mut LayerContext, records: &wgpu::BindGroupLayout) -> Self {
        let descriptor = |module| ShaderDescriptor::built_in(module).group(&context.atlas.binding.layout);
        let plain = descriptor(fogline_shaders::SPRITES)
            .vertex("plain_vertex")
            .instances(&wgpu::vertex_attr_array![0 => Sint16x2, 1 => Uint32x2, 2 => Unorm8x4]);
        let general = descriptor(fogline_shaders::SPRITES).instances(
            &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Uint32x2, 3 => Uint32x2, 4 => Unorm8x4],
        );
        let kept = descriptor(fogline_shaders::KEPT)
            .vertex("kept_vertex")
            .group(records)
            .instances(&wgpu::vertex_attr_array![0 => Uint32]);
        let mut shaders = [plain, general, kept].map(Shader::new);
        for (shader, variants) in shaders.iter_mut().zip([&PLAIN[..], &GENERAL, &KEPT]) {
            for &variant in variants {
                shader.warm_up(context, variant);
            }
        }
        for blend in SPECIAL_BLENDS {
            shaders[Form::General as usize].warm_up(context, Variant { blend: Some(blend), ..MIXED });
        }
        Self { shaders }
    }

    /// The pipeline, and whether it samples the nearest texel. Only the general form has the special blend modes.
    pub(super) fn get(
        &mut self,
        context: &mut LayerContext,
        form: Form,
        traits: Traits,
    ) -> Result<(wgpu::RenderPipeline, bool), Error> {
        let is_exact = traits.is_exact && context.projection().turn.is_none();
        let variant = match (form, context.frame.blend) {
            (Form::General, blend) if SPECIAL_BLENDS.contains(&blend) => Variant { blend: Some(blend), ..MIXED },
            (Form::General, _) if traits.all_shapes => SHAPES,
            (Form::General, _) if !traits.all_pictures && is_exact => MIXED_EXACT,
            _ if !traits.all_pictures => MIXED,
            (Form::Kept, _) if is_exact => EXACT,
            (Form::Kept, _) => FILTERED,
            (Form::Plain, _) if !is_exact => FILTERED,
            _ => match (is_exact, traits.is_tinted(), traits.is_opaque()) {
                (true, false, true) => Variant { blend: None, ..UNTINTED },
                (true, false, false) => UNTINTED,
                (true, true, _) => EXACT,
                (false, _, true) => Variant { blend: None, ..FILTERED },
                (false, _, false) => FILTERED,
            },
        };
        let is_nearest = variant.prefix == EXACT.prefix || variant == MIXED_EXACT;
        Ok((self.shaders[form as usize].pipeline(context, variant)?, is_nearest))
    }
}

const EXACT: Variant = Variant { prefix: "exact_", ..Variant::BLENDED };
const UNTINTED: Variant = Variant { flags: &[("TINTED", false)], ..EXACT };
const FILTERED: Variant = Variant { prefix: "filtered_", ..Variant::BLENDED };
const MIXED: Variant = Variant { flags: &[("SHAPES", true)], ..FILTERED };
const MIXED_EXACT: Variant = Variant { flags: &[("SHAPES", true), ("FILTERED", false)], ..FILTERED };
const SHAPES: Variant = Variant { flags: &[("SHAPES", true), ("PICTURES", false)], ..FILTERED };

const PLAIN: [Variant; 4] = [Variant { blend: None, ..UNTINTED }, UNTINTED, EXACT, FILTERED];
const GENERAL: [Variant; 8] =
    [PLAIN[0], UNTINTED, EXACT, Variant { blend: None, ..FILTERED }, FILTERED, MIXED, MIXED_EXACT, SHAPES];
const KEPT: [Variant; 3] = [EXACT, FILTERED, MIXED];
