//! Lights. Each call of [`Canvas::lit`](crate::Canvas::lit) gets a lightmap, which is fixed to the grid of the world and made
//! before the frame's own pass. Tiles, sprites and particles read it as they are drawn.

mod calls;
mod grid;
mod lightmap;
mod scene;
mod shadows;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::light::Lights;
use fogline_map::rect::Rect;
use fogline_map::sight::FogLayer;
use glam::{Vec2, Vec4};

use super::atlas::SurfaceMaps;
use super::layer::{
    Coverage, Draw, LayerContext, LayerRenderer, LightmapBinding, Lit, Passes, Projection, Scissor, Shader,
    ShaderDescriptor, Variant,
};
use crate::gpu::binding::TextureBinding;
use crate::gpu::{DataTexture, GrowingBuffer};
use grid::{LightUniforms, LightmapUniforms};
use lightmap::{FORMAT, Lightmap};
use scene::Scene;
use shadows::{LIST_WIDTH, LightInstance, Shadows};

/// The light that a texel of 1 stands for. Mirrored in cells.wgsl.
const BRIGHTEST: f32 = 4.0;
/// Lightmaps are given back after this many frames out of use.
const FRAMES_TO_KEEP: u32 = 120;

/// Lights, where their world's origin is, and any part of that world to which they keep.
pub(crate) type LightInput<'a> = (&'a Lights, Vec2, Option<Rect>);

pub(crate) enum LightBatch {
    Sun,
    /// From this instance on.
    Shades(usize),
    Lights(usize),
    /// The masks and the sums.
    Resolve([wgpu::BindGroup; 2]),
}

pub(crate) struct LightRenderer {
    shaders: Shaders,
    /// For textures of integers, and of sums.
    bindings: [TextureBinding; 2],
    /// The first `used` of each are this frame's.
    scenes: Vec<Scene>,
    lightmaps: Vec<Lightmap>,
    used: usize,
    shadows: Shadows,
    lists: DataTexture,
    /// For the edges that the sun casts shadows from, and for the lights.
    buffers: [GrowingBuffer; 2],
}

struct Shaders {
    sun: Shader,
    shades: Shader,
    lights: Shader,
    resolve: Shader,
}

impl Shaders {
    fn pipelines(
        &mut self,
        context: &mut LayerContext,
        is_directions: bool,
    ) -> Result<[wgpu::RenderPipeline; 4], Error> {
        let flags = &[("DIRECTIONS", is_directions)];
        let variant = |prefix, blend| Variant { blend, flags, prefix, format: Some(FORMAT) };
        let add = Some(fogline_map::map::Blend::Add);
        Ok([
            self.sun.pipeline(context, variant("sun_", None))?,
            self.shades.pipeline(context, variant("shade_", add))?,
            self.lights.pipeline(context, variant("light_", add))?,
            self.resolve.pipeline(context, variant("resolve_", None))?,
        ])
    }
}

impl LayerRenderer for LightRenderer {
    const NAME: &'static str = "light";
    type Input<'a> = LightInput<'a>;
    type Uniforms = LightUniforms;
    type Batch = LightBatch;

    fn new(context: &mut LayerContext) -> Self {
        let gpu = context.gpu();
        let integers =
            TextureBinding::new(gpu, "shadows", wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let sums = TextureBinding::colour(gpu, "sums of light");
        let descriptor = || ShaderDescriptor::built_in(fogline_shaders::LIGHTS);
        let light = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x2];
        let shaders = Shaders {
            sun: Shader::new(descriptor()),
            shades: Shader::new(descriptor().instances(&wgpu::vertex_attr_array![0 => Float32x4]).subtracting()),
            lights: Shader::new(descriptor().group(&integers.layout).instances(&light)),
            resolve: Shader::new(descriptor().group(&integers.layout).group(&sums.layout)),
        };
        Self {
            shaders,
            lists: DataTexture::new(gpu, &integers, wgpu::TextureFormat::Rg32Uint, LIST_WIDTH),
            buffers: ["shadows of the sun", "lights"].map(|label| GrowingBuffer::new(gpu, label)),
            bindings: [integers, sums],
            scenes: Vec::new(),
            lightmaps: Vec::new(),
            used: 0,
            shadows: Shadows::default(),
        }
    }

    fn begin_frame(&mut self, context: &mut LayerContext) {
        self.used = 0;
        for lightmap in &mut self.lightmaps {
            lightmap.frames_unused += 1;
        }
        while self.lightmaps.pop_if(|lightmap| lightmap.frames_unused > FRAMES_TO_KEEP).is_some() {}
        self.scenes.truncate(self.lightmaps.len());
        context.lightmaps.truncate(self.lightmaps.len());
    }

    fn queue(&mut self, context: &mut LayerContext, input: LightInput) -> Result<Option<Draw<Self>>, Error> {
        if self.used == self.scenes.len() {
            self.scenes.push(Scene::default());
            self.lightmaps.push(Lightmap::default());
            context.lightmaps.push(LightmapBinding::new(context.gpu(), size_of::<LightmapUniforms>()));
        }
        let distant = self.scenes[self.used].begin(context, input);
        context.frame.lit = Some(Lit { lightmap: self.used, distant });
        self.used += 1;
        Ok(None)
    }

    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        if self.used == 0 {
            return Ok(());
        }
        self.shadows.clear();
        for (scene, lightmap) in self.scenes.iter_mut().zip(&mut self.lightmaps).take(self.used) {
            lightmap.plan(context, &self.bindings, scene, &mut self.shadows)?;
        }
        self.lists.fill(&mut context.uploader, &mut self.shadows.lists);
        self.buffers[0].fill(&mut context.uploader, &self.shadows.shades);
        self.buffers[1].fill(&mut context.uploader, &self.shadows.lights);
        for index in 0..self.used {
            self.record(context, passes, index)?;
        }
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        match &draw.batch {
            LightBatch::Sun => {}
            LightBatch::Shades(first) => self.buffers[0].bind(pass, (first * size_of::<[Vec2; 2]>()) as u64),
            LightBatch::Lights(first) => {
                self.buffers[1].bind(pass, (first * size_of::<LightInstance>()) as u64);
                pass.set_bind_group(1, &self.lists.group, &[]);
            }
            LightBatch::Resolve([masks, sums]) => {
                pass.set_bind_group(1, masks, &[]);
                pass.set_bind_group(2, sums, &[]);
            }
        }
        pass.draw(0..4, 0..draw.instances);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        let LightUniforms { across, down, steps, .. } = draw.uniforms;
        match draw.batch {
            LightBatch::Sun | LightBatch::Resolve(_) => {
                coverage.add_pixels(draw.scissor.size.as_dvec2().element_product())
            }
            LightBatch::Shades(_) => {}
            LightBatch::Lights(first) => {
                for light in &self.shadows.lights[first..][..draw.instances as usize] {
                    let [across, down] = [across, down].map(|side| side * light.radius * steps);
                    coverage.add_quad(light.place * steps - across - down, 2.0 * across, 2.0 * down);
                }
            }
        }
    }

    fn gpu_bytes(&self) -> u64 {
        let buffers = self.buffers.iter().map(GrowingBuffer::size);
        buffers.chain(self.lightmaps.iter().map(Lightmap::gpu_bytes)).sum::<u64>() + self.lists.gpu_bytes()
    }
}

impl LightRenderer {
    /// Dims or drops what is not in sight, in the scenes that have this view.
    pub(crate) fn hide(&mut self, fog: &FogLayer, projection: Projection) {
        for scene in &mut self.scenes[..self.used] {
            scene.hide(fog, projection);
        }
    }

    fn record(&mut self, context: &mut LayerContext, passes: &mut Passes, index: usize) -> Result<(), Error> {
        let planes = if context.frame.surface_maps == SurfaceMaps::Normals { 2 } else { 1 };
        for plane in 0..planes {
            let [sun, shades, lights, resolve] = self.shaders.pipelines(context, plane == 1)?;
            let lightmap = &self.lightmaps[index];
            let (plan, textures) = (&lightmap.plan, &lightmap.planes[plane]);
            let draw = |pipeline, instances: usize, batch, size| Draw {
                scissor: Scissor { corner: glam::UVec2::ZERO, size },
                projection: Projection::identity(size),
                ..context.draw(pipeline, instances as u32, plan.uniforms, batch)
            };
            let [sums_size, patches_size] = plan.sizes;
            let sums = [
                draw(sun, usize::from(plan.uniforms.sun != Vec4::ZERO), LightBatch::Sun, sums_size),
                draw(shades, plan.shades.len(), LightBatch::Shades(plan.shades.start), sums_size),
                draw(lights, plan.lights.len(), LightBatch::Lights(plan.lights.start), sums_size),
            ];
            let groups = [lightmap.masks_group(), textures.sums_group.clone()];
            let resolve = [draw(resolve, 1, LightBatch::Resolve(groups), patches_size)];
            passes.render(context, self, &textures.sums, Some(Colour::BLACK), &sums);
            passes.render(context, self, &textures.patches, None, &resolve);
        }
        let [colours, directions] = [0, planes - 1].map(|plane| self.lightmaps[index].planes[plane].patches.texture());
        let LayerContext { lightmaps, atlas, uploader, .. } = context;
        lightmaps[index].set_textures([colours, directions, atlas.surfaces.as_ref().unwrap_or(&atlas.texture)]);
        uploader.write(&lightmaps[index].uniforms, 0, &[self.lightmaps[index].plan.reading]);
        Ok(())
    }
}
