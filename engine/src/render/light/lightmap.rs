//! One lightmap's textures, and the plan for filling them in this frame.

use std::ops::Range;

use fogline_map::error::Error;
use fogline_map::rect::Rect;
use glam::{UVec2, UVec3, Vec3};

use super::grid::{LightGrid, LightUniforms, LightmapUniforms};
use super::scene::Scene;
use super::shadows::Shadows;
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Gpu, size_of_view, texture_bytes, texture_descriptor};
use crate::render::atlas::SurfaceMaps;
use crate::render::layer::LayerContext;

/// Every adapter can blend into this and filter it. Up to four times white, a step is one level of the picture.
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgb10a2Unorm;

/// The most lights on a pixel, as a mean over the view.
const MOST_OVERLAP: f32 = 2048.0;

#[derive(Default)]
pub(super) struct Lightmap {
    /// For the colours, and with normal maps for the directions too.
    pub(super) planes: Vec<Plane>,
    masks: Option<(wgpu::Texture, wgpu::BindGroup)>,
    /// What that holds and its width, and room for the next.
    uploaded: (Vec<u16>, u32),
    scratch: Vec<u16>,
    steps: u32,
    pub(super) plan: Plan,
    pub(super) frames_unused: u32,
}

pub(super) struct Plane {
    pub(super) sums: wgpu::TextureView,
    pub(super) sums_group: wgpu::BindGroup,
    pub(super) patches: wgpu::TextureView,
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) uniforms: LightUniforms,
    pub(super) reading: LightmapUniforms,
    /// The parts of the sums and of the patches that are used.
    pub(super) sizes: [UVec2; 2],
    pub(super) shades: Range<usize>,
    pub(super) lights: Range<usize>,
}

/// With room to spare, so that a view that moves or zooms seldom needs another texture.
fn roomy(gpu: &Gpu, needed: UVec2) -> UVec2 {
    (needed + needed / 8).map(|side| side.next_multiple_of(32).min(gpu.max_texture_side()))
}

impl Plane {
    fn new(gpu: &Gpu, binding: &TextureBinding, sizes: [UVec2; 2]) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let [sums, patches] = sizes
            .map(|size| gpu.device.create_texture(&texture_descriptor("lightmap", FORMAT, size.extend(1), 1, usage)));
        let sums_group = binding.bind(gpu, &sums, true);
        Self {
            sums: sums.create_view(&Default::default()),
            sums_group,
            patches: patches.create_view(&Default::default()),
        }
    }

    fn sizes(&self) -> [UVec2; 2] {
        [&self.sums, &self.patches].map(size_of_view)
    }
}

impl Lightmap {
    /// Chooses the grid, adds the scene's instances to `shadows`, and uploads the masks.
    pub(super) fn plan(
        &mut self,
        context: &mut LayerContext,
        [integers, colours]: &[TextureBinding; 2],
        scene: &mut Scene,
        shadows: &mut Shadows,
    ) -> Result<(), Error> {
        let Some(setting) = scene.setting.take() else { return Ok(()) };
        let (projection, ground, gpu) = (setting.projection, setting.occluders.ground, context.gpu().clone());
        let reach = context.frame.lit_reach.min(projection.target_size.max_element() / 2.0);
        let mut shown = projection.visible().grown(reach / projection.zoom);
        if let Some(bounds) = setting.bounds {
            shown = Rect { min: shown.min.clamp(bounds.min, bounds.max), max: shown.max.clamp(bounds.min, bounds.max) };
        }
        // A wall in view takes its light from the cell before it.
        let cell = ground.to_world.matrix2.abs().mul_vec2(glam::DVec2::ONE).max_element() as f32;
        let near = shown.grown(2.0 * cell);
        let overlap = |position, radius: f32| {
            let own = Rect::around(position, 2.0 * radius / ground.stretch);
            (own.max.min(near.max) - own.min.max(near.min)).max(glam::Vec2::ZERO).element_product()
        };
        scene.lamps.retain(|lamp| lamp.colour != Vec3::ZERO && overlap(lamp.position, lamp.radius) > 0.0);
        let lit_area: f32 = scene.lamps.iter().map(|lamp| overlap(lamp.position, lamp.radius)).sum();
        if lit_area > MOST_OVERLAP * near.size().element_product() {
            return Err(Error::Size(format!("the lights cover the view more than the limit of {MOST_OVERLAP} times")));
        }
        let grid = match scene.lamps.is_empty() && setting.sun.is_none() {
            true => LightGrid::dark(&setting),
            false => LightGrid::new(&setting, shown, lit_area, self.steps, gpu.max_texture_side()),
        };
        (self.steps, self.frames_unused) = (grid.steps, 0);

        let (sizes, planes) = (grid.sizes(), if context.frame.surface_maps == SurfaceMaps::Normals { 2 } else { 1 });
        let held = self.planes.first().map_or([UVec2::ZERO; 2], Plane::sizes);
        let held = [0, 1].map(|index| {
            if held[index].cmpge(sizes[index]).all() { held[index] } else { held[index].max(roomy(&gpu, sizes[index])) }
        });
        self.planes.retain(|plane| plane.sizes() == held);
        while self.planes.len() < planes {
            fogline_map::spans::event(format_args!("made a lightmap of {}×{}", held[1].x, held[1].y));
            self.planes.push(Plane::new(&gpu, colours, held));
        }
        grid.masks(&setting.occluders, &mut self.scratch);
        self.upload_masks(context, integers, grid.cell_count());

        let (uniforms, reading) = grid.uniforms(&setting, held);
        let (shades, lights) = shadows.add(scene, &setting, &grid, near)?;
        self.plan = Plan { uniforms, reading, sizes, shades, lights };
        Ok(())
    }

    fn upload_masks(&mut self, context: &mut LayerContext, binding: &TextureBinding, size: UVec2) {
        if self.masks.take_if(|(texture, _)| texture.width() < size.x || texture.height() < size.y).is_some() {
            self.uploaded.0.clear();
        }
        let (texture, _) = self.masks.get_or_insert_with(|| {
            let texture =
                context.gpu().texture("walls", wgpu::TextureFormat::R16Uint, roomy(context.gpu(), size).extend(1), 1);
            let group = binding.bind(context.gpu(), &texture, false);
            (texture, group)
        });
        if (&self.scratch, size.x) != (&self.uploaded.0, self.uploaded.1) {
            context.uploader.write_texels(texture, 0, UVec3::ZERO, size.x, &self.scratch);
            std::mem::swap(&mut self.scratch, &mut self.uploaded.0);
            self.uploaded.1 = size.x;
        }
    }

    pub(super) fn masks_group(&self) -> wgpu::BindGroup {
        self.masks.as_ref().expect("it has been planned").1.clone()
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        let planes = self.planes.iter().flat_map(|plane| [plane.sums.texture(), plane.patches.texture()]);
        planes.chain(self.masks.as_ref().map(|(texture, _)| texture)).map(texture_bytes).sum()
    }
}
