//! The sprite shader's pipelines. All are compiled with the renderer, and each draw takes the cheapest that will do.

use fogline_map::error::Error;
use fogline_map::map::Blend;

use super::brush::Brush;
use super::instance::Traits;
use crate::render::atlas::SurfaceMaps;
use crate::render::layer::{LayerContext, SPECIAL_BLENDS, Shader, ShaderDescriptor, Variant};
use crate::render::shading::ShadingCache;

/// Where the vertex shader finds its instances.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Plain,
    General,
    /// In a texture, by their indices.
    Kept,
}

pub(super) struct Pipelines {
    /// By their forms: with no lights, and under them. The second are compiled when lights are first drawn.
    shaders: [Shader; 3],
    lit: [Shader; 3],
    is_lit_warm: bool,
    /// For the general and the kept form, and then the same under lights. Each is compiled when it is first drawn.
    pub(super) materials: ShadingCache<[Shader; 4]>,
    records: wgpu::BindGroupLayout,
}

/// How one draw is shaded.
pub(super) struct Choice {
    pub(super) pipeline: wgpu::RenderPipeline,
    /// Whether it samples the nearest texel.
    pub(super) is_nearest: bool,
    pub(super) material: Option<wgpu::BindGroup>,
    pub(super) lightmap: Option<usize>,
}

const GENERAL_INSTANCE: [wgpu::VertexAttribute; 5] =
    wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Uint32x2, 3 => Uint32x2, 4 => Unorm8x4];

const PLAIN_INSTANCE: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![0 => Sint16x2, 1 => Uint32x2, 2 => Unorm8x4];
const FOOT: wgpu::VertexAttribute =
    wgpu::VertexAttribute { format: wgpu::VertexFormat::Float32, offset: 0, shader_location: 5 };

fn kept(descriptor: ShaderDescriptor) -> ShaderDescriptor {
    descriptor.vertex("kept_vertex").instances(&wgpu::vertex_attr_array![0 => Uint32])
}

impl Pipelines {
    pub(super) fn new(context: &mut LayerContext, records: &wgpu::BindGroupLayout) -> Self {
        let descriptor = |module| ShaderDescriptor::built_in(module).group(&context.atlas.binding.layout);
        let plain = descriptor(fogline_shaders::SPRITES).vertex("plain_vertex").instances(&PLAIN_INSTANCE);
        let general = descriptor(fogline_shaders::SPRITES).instances(&GENERAL_INSTANCE);
        let lit = || descriptor(fogline_shaders::LIT_SPRITES).lit();
        let lit = [
            lit().vertex("lit_plain_vertex").instances(&PLAIN_INSTANCE).second_buffer(FOOT),
            lit().vertex("lit_vertex").instances(&GENERAL_INSTANCE).second_buffer(FOOT),
            kept(lit().group(records)).vertex("lit_kept_vertex"),
        ];
        let kept = kept(descriptor(fogline_shaders::KEPT).group(records));
        let mut shaders = [plain, general, kept].map(Shader::new);
        for (shader, variants) in shaders.iter_mut().zip([&PLAIN[..], &GENERAL, &KEPT]) {
            for &variant in variants {
                shader.warm_up(context, variant);
            }
        }
        for blend in SPECIAL_BLENDS {
            shaders[Form::General as usize].warm_up(context, Variant { blend: Some(blend), ..STYLED });
        }
        Self {
            shaders,
            lit: lit.map(Shader::new),
            is_lit_warm: false,
            materials: ShadingCache::new(context.gpu()),
            records: records.clone(),
        }
    }

    pub(super) fn warm_up_lit(&mut self, context: &mut LayerContext) {
        if !std::mem::replace(&mut self.is_lit_warm, true) {
            for shader in &mut self.lit {
                for variant in [EXACT, STYLED, FLAT] {
                    shader.warm_up(context, variant);
                }
            }
        }
    }

    /// The plain form has no blend modes and no materials.
    pub(super) fn get(
        &mut self,
        context: &mut LayerContext,
        (form, traits, has_flat): (Form, Traits, bool),
        brush: &Brush,
    ) -> Result<Choice, Error> {
        let blend = if brush.blend == Blend::Normal { context.frame.blend } else { brush.blend };
        let lightmap = context.frame.lightmap(blend);
        let per_pixel = if context.frame.surface_maps == SurfaceMaps::None { FLAT } else { SURFACES };
        if let Some(material) = &brush.material {
            let (shaders, group) = self.materials.bind(context, material, |context, descriptor, own| {
                let descriptor = || descriptor().group(&context.atlas.binding.layout).group(&self.records).group(own);
                let general = || descriptor().instances(&GENERAL_INSTANCE);
                [general(), kept(descriptor()), general().lit().second_buffer(FOOT), kept(descriptor()).lit()]
                    .map(Shader::new)
            })?;
            let (first, variant) = match lightmap {
                Some(_) => (2, Variant { prefix: "lit_shaded_", ..per_pixel }),
                None => (0, Variant { blend: Some(blend), prefix: "shaded_", ..STYLED }),
            };
            let pipeline = shaders[first + usize::from(form == Form::Kept)].pipeline(context, variant)?;
            return Ok(Choice { pipeline, is_nearest: false, material: Some(group), lightmap });
        }
        let is_exact = traits.is_exact && context.projection().turn.is_none();
        if lightmap.is_some() {
            let is_simple = is_exact && traits.all_pictures && traits.is_unstyled;
            let variant = if has_flat || per_pixel == SURFACES {
                per_pixel
            } else if is_simple {
                EXACT
            } else {
                STYLED
            };
            let pipeline = self.lit[form as usize].pipeline(context, variant)?;
            return Ok(Choice { pipeline, is_nearest: variant == EXACT, material: None, lightmap });
        }
        let variant = match form {
            Form::General | Form::Kept if blend != Blend::Normal || !traits.is_unstyled => {
                Variant { blend: Some(blend), ..STYLED }
            }
            Form::General if traits.all_shapes => SHAPES,
            Form::General if !traits.all_pictures && is_exact => MIXED_EXACT,
            _ if !traits.all_pictures => MIXED,
            Form::Kept if is_exact => EXACT,
            Form::Kept => FILTERED,
            Form::Plain if !is_exact => FILTERED,
            _ => match (is_exact, traits.is_tinted(), traits.is_opaque()) {
                (true, false, true) => Variant { blend: None, ..UNTINTED },
                (true, false, false) => UNTINTED,
                (true, true, _) => EXACT,
                (false, _, true) => Variant { blend: None, ..FILTERED },
                (false, _, false) => FILTERED,
            },
        };
        let is_nearest = variant.prefix == EXACT.prefix || variant == MIXED_EXACT;
        Ok(Choice {
            pipeline: self.shaders[form as usize].pipeline(context, variant)?,
            is_nearest,
            material: None,
            lightmap,
        })
    }
}

const EXACT: Variant = Variant { prefix: "exact_", ..Variant::BLENDED };
const UNTINTED: Variant = Variant { flags: &[("TINTED", false)], ..EXACT };
const FILTERED: Variant = Variant { prefix: "filtered_", ..Variant::BLENDED };
const MIXED: Variant = Variant { flags: &[("SHAPES", true)], ..FILTERED };
const STYLED: Variant = Variant { flags: &[("SHAPES", true), ("STYLES", true)], ..FILTERED };
const FLAT: Variant = Variant { prefix: "surface_", ..STYLED };
const SURFACES: Variant = Variant { flags: &[("SHAPES", true), ("STYLES", true), ("SURFACES", true)], ..FLAT };
const MIXED_EXACT: Variant = Variant { flags: &[("SHAPES", true), ("FILTERED", false)], ..FILTERED };
const SHAPES: Variant = Variant { flags: &[("SHAPES", true), ("PICTURES", false)], ..FILTERED };

const PLAIN: [Variant; 4] = [Variant { blend: None, ..UNTINTED }, UNTINTED, EXACT, FILTERED];
const GENERAL: [Variant; 9] =
    [PLAIN[0], UNTINTED, EXACT, Variant { blend: None, ..FILTERED }, FILTERED, MIXED, MIXED_EXACT, SHAPES, STYLED];
const KEPT: [Variant; 4] = [EXACT, FILTERED, MIXED, STYLED];
