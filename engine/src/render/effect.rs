//! Layers that a game writes in WGSL.

use std::path::Path;
use std::sync::Arc;

use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::identity::{GpuCache, Identity};
use fogline_map::map::Blend;
use fogline_map::picture::{self, Picture};
use fogline_map::rect::Rect;
use glam::{UVec3, Vec2, Vec4};

use super::batch::{Batch, DrawUniform, Geometry, Texture};
use super::binding::TextureBinding;
use super::pipeline::{Pipelines, Program, Shader, Variant};
use super::{Canvas, Renderer, source};
use crate::gpu::{Uploader, texture_bytes};

/// A layer of your own: a WGSL function that gives the colour of each pixel in a rectangle. [`Canvas::effect`] draws it
/// among the other layers, in one draw.
///
/// The function is `fn shade(pixel: Pixel) -> vec4f`, and its alpha is not premultiplied. It can read:
///
/// | | |
/// | --- | --- |
/// | `pixel.world` | the place, in the world's pixels |
/// | `pixel.inside` | the same, from (0, 0) at the top left of the rectangle to (1, 1) |
/// | `pixel.time` | the time that animated tiles show, in seconds |
/// | `pixel.values` | the four numbers that it is drawn with |
/// | `picture(at)` | the texel of its [picture](Self::with_picture) that holds `at`, a `vec2f`. The picture repeats |
///
/// ```
/// let dusk = "fn shade(pixel: Pixel) -> vec4f { return vec4f(0.1, 0.0, 0.3, pixel.inside.y * pixel.values.x); }";
/// let dusk = fogline_engine::Effect::new("dusk.wgsl", dusk)?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Effect {
    identity: Identity,
    place: FileError,
    wgsl: Arc<str>,
    picture: Arc<Picture>,
    blend: Blend,
}

impl Effect {
    /// Checks the WGSL. `name` is only for errors, which also have the line.
    pub fn new(name: &str, wgsl: &str) -> Result<Self, FileError> {
        let wgsl = source::with_effect(Path::new(name), wgsl)?.into();
        let picture = Picture::from_pixel(1, 1, [255; 4].into()).into();
        Ok(Self { identity: Identity::default(), place: FileError::new(name, ""), wgsl, picture, blend: Blend::Normal })
    }

    /// The same with a picture to read, which must fit in a texture.
    #[must_use]
    pub fn with_picture(self, picture: impl Into<Arc<Picture>>) -> Self {
        Self { identity: Identity::default(), picture: picture.into(), ..self }
    }

    /// The same with another way to mix with what is behind it, such as adding light.
    #[must_use]
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    fn variant(&self) -> Variant {
        Variant { blend: Some(self.blend), ..Variant::BLENDED }
    }
}

pub(super) struct Effects {
    binding: TextureBinding,
    copies: GpuCache<(Shader, wgpu::BindGroup, u64)>,
}

impl Effects {
    pub(super) fn new(pipelines: &Pipelines) -> Self {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let binding = TextureBinding::new(&pipelines.gpu, "effect", sample_type, wgpu::TextureViewDimension::D2);
        Self { binding, copies: GpuCache::default() }
    }

    pub(super) fn free_dropped(&mut self, pipelines: &mut Pipelines) {
        self.copies.take_orphans().for_each(|(shader, ..)| pipelines.release(shader));
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.copies.iter().map(|(.., bytes)| bytes).sum()
    }

    fn copy_of(
        &mut self,
        effect: &Effect,
        uploader: &mut Uploader,
        pipelines: &mut Pipelines,
    ) -> Result<(Shader, wgpu::BindGroup), Error> {
        if let Some((shader, group, _)) = self.copies.get_mut(&effect.identity) {
            return Ok((*shader, group.clone()));
        }
        let size = picture::size(&effect.picture);
        uploader.gpu.check_texture_size("its picture", size).map_err(|cause| effect.place.completed(cause))?;
        let texture = uploader.gpu.texture("effect", wgpu::TextureFormat::Rgba8Unorm, size.extend(1), 1);
        uploader.write_texels(&texture, 0, UVec3::ZERO, size.x, effect.picture.as_raw().as_chunks::<4>().0);
        let program =
            Program { text: Some(effect.wgsl.clone()), ..Program::new("effect", &[], &[&self.binding.layout]) };
        let shader = pipelines.add_own(program, effect.variant(), &effect.place)?;
        let group = self.binding.bind(&uploader.gpu, &texture, false);
        self.copies.get_or_insert_with(&effect.identity, || (shader, group.clone(), texture_bytes(&texture)));
        Ok((shader, group))
    }
}

impl Canvas<'_> {
    /// Draws an effect over a rectangle of the world. It reads `values` as `pixel.values`.
    pub fn effect(&mut self, effect: &Effect, rect: Rect, values: Vec4) {
        self.collect(None);
        let Renderer { uploader, pipelines, effects, .. } = self.renderer;
        let uniform = DrawUniform {
            origin: self.projection.apply(rect.min),
            moves: [rect.size(), rect.min, Vec2::ZERO],
            steps: bytemuck::cast([values.x, values.y, values.z, values.w, 0.0, 0.0]),
            clock: self.milliseconds,
            ..DrawUniform::plain(self.projection)
        };
        let batch = effects.copy_of(effect, uploader, pipelines).map(|(shader, group)| {
            let (variant, texture, geometry) = (effect.variant(), Texture::Own(group), Geometry::Quads(1));
            Some(Batch { layer: "effects", shader, variant, uniform, texture, geometry })
        });
        self.add(batch);
    }
}
