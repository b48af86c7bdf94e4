//! Effects: a game's own fragment shader over a rectangle.

use std::path::Path;
use std::sync::Arc;

use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::map::Blend;
use fogline_map::picture::Picture;
use fogline_map::rect::Rect;
use glam::{Vec2, Vec4};

use super::layer::{Coverage, Draw, LayerContext, LayerRenderer, Shader, Variant};
use super::shading::{Shading, ShadingCache, Stage, Texture};
use super::{Target, Uniform};

const STAGE: Stage = Stage { name: "An effect", module: fogline_shaders::EFFECT, group: 1 };
/// The engine's textures, in the order of effect.wgsl.
const PICTURE: usize = 0;
const SOURCE: usize = 1;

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
/// | `source(inside)`, `source_size()` | the colour of the target that it is [`reading`](Self::reading), from (0, 0) to (1, 1), and that one's size in pixels |
/// | `sample(texture, inside)`, `texel(texture, at)` | a texture of its own: filtered, from (0, 0) to (1, 1), or one texel, repeating. A target's colours come premultiplied |
/// | `unpremultiply(colour)` | such a colour with its alpha divided out |
///
/// It may declare uniforms and textures, with no `@group` or `@binding`, which are [`set`](Self::set) by name. No name that it
/// declares clashes with the engine's.
///
/// ```
/// let dusk = "fn shade(pixel: Pixel) -> vec4f { return vec4f(0.1, 0.0, 0.3, pixel.inside.y * pixel.values.x); }";
/// let dusk = fogline_engine::Effect::new("dusk.wgsl", dusk)?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("post-processing", "shader"))]
pub struct Effect {
    shading: Shading,
    blend: Blend,
}

impl Effect {
    /// Checks the WGSL. `name` is only for errors, which also have the line.
    pub fn new(name: &str, wgsl: &str) -> Result<Self, FileError> {
        Shading::new(Path::new(name), wgsl, STAGE).map(Self::of)
    }

    /// Reads the WGSL from a file, and checks it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Shading::load(path.as_ref(), STAGE).map(Self::of)
    }

    fn of(shading: Shading) -> Self {
        Self { shading, blend: Blend::Normal }.with_picture(Picture::from_pixel(1, 1, [255; 4].into()))
    }

    /// Sets a texture, a uniform or a member of a uniform struct, for later draws. Until then each is zero. A wrong name or
    /// [type](Uniform) is an error.
    pub fn set(&mut self, name: &str, value: impl Into<Uniform>) -> Result<(), FileError> {
        self.shading.set(name, value.into())
    }

    /// This effect with a target as its `source`. It is cheap enough to call in each frame.
    #[must_use]
    pub fn reading(&self, target: &Target) -> Self {
        let mut effect = self.clone();
        effect.shading.set_texture(SOURCE, Texture::Target(target.clone()));
        effect
    }

    /// This effect with a picture to read, which must fit in a texture.
    #[must_use]
    pub fn with_picture(mut self, picture: impl Into<Arc<Picture>>) -> Self {
        self.shading.set_texture(PICTURE, Texture::Picture(picture.into()));
        self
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

pub(crate) struct EffectRenderer(ShadingCache<Shader>);

impl LayerRenderer for EffectRenderer {
    const NAME: &'static str = "effects";
    type Input<'a> = (&'a Effect, Rect, Vec4);
    type Uniforms = EffectUniforms;
    type Batch = wgpu::BindGroup;

    fn new(context: &mut LayerContext) -> Self {
        Self(ShadingCache::new(context.gpu()))
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.0.begin_frame();
    }

    fn queue(&mut self, context: &mut LayerContext, input: Self::Input<'_>) -> Result<Option<Draw<Self>>, Error> {
        let (effect, rect, values) = input;
        let (shader, group) =
            self.0.bind(context, &effect.shading, |_, descriptor, own| Shader::new(descriptor().group(own)))?;
        let pipeline = shader.pipeline(context, Variant { blend: Some(effect.blend), ..Variant::BLENDED })?;
        let uniforms = EffectUniforms {
            values: values.into(),
            target_corner: context.projection().to_target(rect.min),
            world_corner: rect.min,
            size: rect.size(),
            milliseconds: context.frame.milliseconds,
            padding: 0,
        };
        Ok(Some(context.draw(pipeline, 1, uniforms, group)))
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
        self.0.gpu_bytes()
    }
}
