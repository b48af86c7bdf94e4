//! Effects: a game's own fragment shader over a rectangle.

use std::path::Path;
use std::sync::Arc;

use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::identity::{GpuCache, Identity};
use fogline_map::map::Blend;
use fogline_map::picture::{self, Picture};
use fogline_map::rect::Rect;
use glam::{UVec3, Vec2, Vec4};

use super::layer::source::{Sources, Wgsl};
use super::layer::{Coverage, Draw, LayerContext, LayerRenderer, Shader, ShaderDescriptor, Variant};
use crate::gpu::binding::TextureBinding;
use crate::gpu::texture_bytes;

/// A layer of your own: a WGSL function that gives the colour of each pixel in a rectangle. [`Canvas::effect`](crate::Canvas::effect)
/// draws it among the other layers, in one draw.
///
/// The function is `fn shade(pixel: Pixel) -> vec4f`, and its alpha is not premultiplied. It can read:
///
/// | | |
/// | --- | --- |
/// | `pixel.world` | the place, in the world's pixels |
/// | `pixel.inside` | the place, from (0, 0) at the top left of the rectangle to (1, 1) |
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
    wgsl: Wgsl,
    picture: Arc<Picture>,
    blend: Blend,
}

impl Effect {
    /// Checks the WGSL. `name` is only for errors, which also have the line.
    pub fn new(name: &str, wgsl: &str) -> Result<Self, FileError> {
        let wgsl = Wgsl::own(Path::new(name), wgsl, fogline_shaders::EFFECT);
        wgsl.validate(&Sources::default()).map_err(|fault| match fault.path == Path::new(name) {
            true => fault,
            false => {
                FileError::new(name, format_args!("{}. An effect needs `fn shade(pixel: Pixel) -> vec4f`", fault.cause))
            }
        })?;
        let picture = Picture::from_pixel(1, 1, [255; 4].into()).into();
        Ok(Self { identity: Identity::default(), wgsl, picture, blend: Blend::Normal })
    }

    /// This effect with a picture to read, which must fit in a texture.
    #[must_use]
    pub fn with_picture(self, picture: impl Into<Arc<Picture>>) -> Self {
        Self { identity: Identity::default(), picture: picture.into(), ..self }
    }

    /// This effect with another way to mix with what is behind it, such as adding light.
    #[must_use]
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }
}

/// Mirrors `EffectUniforms` in effect.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct EffectUniforms {
    values: [f32; 4],
    target_corner: Vec2,
    world_corner: Vec2,
    size: Vec2,
    milliseconds: u32,
    padding: u32,
}

pub(crate) struct EffectRenderer {
    binding: TextureBinding,
    effects: GpuCache<Resident>,
}

struct Resident {
    shader: Shader,
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
}

impl LayerRenderer for EffectRenderer {
    const NAME: &'static str = "effects";
    type Input<'a> = (&'a Effect, Rect, Vec4);
    type Uniforms = EffectUniforms;
    type Batch = wgpu::BindGroup;

    fn new(context: &mut LayerContext) -> Self {
        Self { binding: TextureBinding::colour(context.gpu(), "effect"), effects: GpuCache::default() }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.effects.take_orphans().for_each(drop);
    }

    fn queue(&mut self, context: &mut LayerContext, input: Self::Input<'_>) -> Result<Option<Draw<Self>>, Error> {
        let (effect, rect, values) = input;
        let size = picture::size(&effect.picture);
        let fits = context.gpu().check_texture_size("its picture", size);
        fits.map_err(|cause| FileError::new(effect.wgsl.path(&context.sources), cause))?;
        let resident = self.effects.get_or_insert_with(&effect.identity, || {
            let texture = context.gpu().texture("effect", wgpu::TextureFormat::Rgba8Unorm, size.extend(1), 1);
            context.uploader.write_texels(&texture, 0, UVec3::ZERO, size.x, effect.picture.as_raw().as_chunks::<4>().0);
            let shader = Shader::new(ShaderDescriptor::of(effect.wgsl.clone()).group(&self.binding.layout));
            Resident { shader, group: self.binding.bind(context.gpu(), &texture, false), texture }
        });
        let pipeline = resident.shader.pipeline(context, Variant { blend: Some(effect.blend), ..Variant::BLENDED })?;
        let uniforms = EffectUniforms {
            values: values.into(),
            target_corner: context.projection().to_target(rect.min),
            world_corner: rect.min,
            size: rect.size(),
            milliseconds: context.frame.milliseconds,
            padding: 0,
        };
        Ok(Some(context.draw(pipeline, 1, uniforms, resident.group.clone())))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.set_bind_group(1, &draw.batch, &[]);
        pass.draw(0..4, 0..1);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        let EffectUniforms { target_corner, size, .. } = draw.uniforms;
        coverage.add_box(target_corner, target_corner + size * draw.projection.zoom);
    }

    fn gpu_bytes(&self) -> u64 {
        self.effects.iter().map(|effect| texture_bytes(&effect.texture)).sum()
    }
}
