//! egui's meshes, as a kind of layer. egui-wgpu would need a pass of its own, which the profiler and the debug views do not
//! see, and would lose its textures with the device.

use std::ops::Range;

use egui::epaint::{ImageDelta, Mesh};
use egui::{ColorImage, ImageData, TextureFilter};
use fogline_map::error::Error;
use fogline_map::identity::{GpuCache, Identity};
use glam::{Vec2, uvec2, uvec3};

use super::layer::{Coverage, Draw, LayerContext, LayerRenderer, Shader, ShaderDescriptor, Variant};
use crate::gpu::binding::TextureBinding;
use crate::gpu::texture_bytes;

/// Mirrors `Triangle` in meshes.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Triangle {
    corners: [[Vec2; 2]; 3],
    colours: [egui::Color32; 3],
}

/// One of egui's textures, as a plain value.
pub(crate) struct MeshPicture {
    identity: Identity,
    image: ColorImage,
    is_filtered: bool,
    /// The rows that each change has touched.
    changes: Vec<Range<usize>>,
}

impl MeshPicture {
    /// Past this many changes it counts as a new picture, so that their list stays short.
    const MOST_CHANGES: usize = 1024;

    pub(crate) fn new(delta: &ImageDelta) -> Self {
        let ImageData::Color(image) = &delta.image;
        let is_filtered = delta.options.magnification == TextureFilter::Linear;
        Self { identity: Identity::default(), image: (**image).clone(), is_filtered, changes: Vec::new() }
    }

    pub(crate) fn patch(&mut self, [x, y]: [usize; 2], ImageData::Color(patch): &ImageData) {
        let width = self.image.width();
        let rows = self.image.pixels_mut().chunks_mut(width).skip(y);
        for (row, new) in rows.zip(patch.pixels().chunks(patch.width().max(1))) {
            row[x..][..new.len()].copy_from_slice(new);
        }
        self.changes.push(y..y + patch.height());
        if self.changes.len() > Self::MOST_CHANGES {
            (self.identity, self.changes) = Default::default();
        }
    }
}

pub(crate) struct MeshRenderer {
    shader: Shader,
    binding: TextureBinding,
    pictures: GpuCache<Resident>,
}

struct Resident {
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    /// How many of the picture's changes it has.
    seen: Option<usize>,
}

impl LayerRenderer for MeshRenderer {
    const NAME: &'static str = "egui";
    type Input<'a> = (&'a Mesh, &'a MeshPicture);
    type Uniforms = ();
    type Batch = wgpu::BindGroup;

    fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::colour(context.gpu(), "egui");
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x3];
        let descriptor = ShaderDescriptor::built_in(fogline_shaders::MESHES).group(&binding.layout);
        let mut shader = Shader::new(descriptor.instances(&attributes));
        shader.warm_up(context, Variant::BLENDED);
        Self { shader, binding, pictures: GpuCache::default() }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.pictures.take_orphans().for_each(drop);
    }

    fn queue(
        &mut self,
        context: &mut LayerContext,
        (mesh, picture): Self::Input<'_>,
    ) -> Result<Option<Draw<Self>>, Error> {
        let group = self.upload_changes(context, picture)?;
        for indices in mesh.indices.as_chunks::<3>().0 {
            let vertices = indices.map(|index| mesh.vertices[index as usize]);
            let corners = vertices.map(|vertex| bytemuck::cast([vertex.pos, vertex.uv]));
            context.push_instance(Triangle { corners, colours: vertices.map(|vertex| vertex.color) });
        }
        let pipeline = self.shader.pipeline(context, Variant::BLENDED)?;
        Ok(context.draw_pushed(pipeline, (), group))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.set_bind_group(1, &draw.batch, &[]);
        pass.draw(0..3, 0..draw.instances);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        for Triangle { corners, .. } in coverage.pushed() {
            coverage.add_convex(corners.map(|[position, _]| draw.projection.to_target(position)));
        }
    }

    fn gpu_bytes(&self) -> u64 {
        self.pictures.iter().map(|picture| texture_bytes(&picture.texture)).sum()
    }
}

impl MeshRenderer {
    fn upload_changes(&mut self, context: &mut LayerContext, picture: &MeshPicture) -> Result<wgpu::BindGroup, Error> {
        let [width, height] = picture.image.resolution();
        let size = uvec2(width as u32, height as u32);
        context.gpu().check_texture_size("egui's picture", size).map_err(Error::Size)?;
        let resident = self.pictures.get_or_insert_with(&picture.identity, || {
            let texture = context.gpu().texture("egui", wgpu::TextureFormat::Rgba8Unorm, size.extend(1), 1);
            Resident { group: self.binding.bind(context.gpu(), &texture, picture.is_filtered), texture, seen: None }
        });
        let dirty = match resident.seen.replace(picture.changes.len()) {
            Some(seen) => picture.changes[seen..].iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)),
            None => Some(0..height),
        };
        if let Some(rows) = dirty {
            let texels = &picture.image.pixels()[rows.start * width..rows.end * width];
            context.uploader.write_texels(&resident.texture, 0, uvec3(0, rows.start as u32, 0), size.x, texels);
        }
        Ok(resident.group.clone())
    }
}
