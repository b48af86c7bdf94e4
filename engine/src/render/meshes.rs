//! egui's meshes, as a kind of layer. egui-wgpu would need a pass of its own, which the profiler and the debug views do not
//! see, and would lose its textures with the device.

use std::ops::Range;

use egui::epaint::{ImageDelta, Mesh};
use egui::{ColorImage, ImageData, TextureFilter};
use fogline_map::error::Error;
use fogline_map::identity::{GpuCache, Identity};
use fogline_map::picture::Sheet;
use glam::{Vec2, uvec2, uvec3};

use super::atlas::{AtlasGroups, Region};
use super::layer::{Coverage, Draw, LayerContext, LayerRenderer, Passes, Shader, ShaderDescriptor, Variant};
use super::sprites::placeholder;
use super::{Canvas, Sprite};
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

pub(crate) enum MeshTexture<'a> {
    Picture(&'a MeshPicture),
    Frame(&'a Sheet, u32),
}

/// What one draw reads: a texture of egui's, or a piece of the atlas.
pub(crate) enum MeshSource<'a> {
    Picture(&'a MeshPicture),
    Piece(PieceUniforms),
}

/// Mirrors `Piece` in meshes.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct PieceUniforms {
    region: Region,
    start: Vec2,
    frame_size: Vec2,
}

impl Canvas<'_> {
    pub(crate) fn draw_mesh(&mut self, mesh: &Mesh, texture: MeshTexture) {
        let (sheet, Sprite { frame, .. }) = match texture {
            MeshTexture::Picture(picture) => return self.layer::<MeshRenderer>((mesh, MeshSource::Picture(picture))),
            MeshTexture::Frame(sheet, frame) => placeholder::if_missing(sheet, Sprite::new(frame, Vec2::ZERO)),
        };
        let context = &mut self.renderer.context;
        let placed = context.atlas.place(&mut context.uploader, sheet);
        let Some(packed) = self.check(placed) else { return };
        for (start, region) in packed.pieces(frame) {
            let piece = PieceUniforms { region, start: start.as_vec2(), frame_size: sheet.bounds(frame).1.as_vec2() };
            self.layer::<MeshRenderer>((mesh, MeshSource::Piece(piece)));
        }
    }
}

pub(crate) struct MeshRenderer {
    shader: Shader,
    atlas_shader: Shader,
    atlas: AtlasGroups,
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
    type Input<'a> = (&'a Mesh, MeshSource<'a>);
    type Uniforms = PieceUniforms;
    /// `None` for the atlas.
    type Batch = Option<wgpu::BindGroup>;

    fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::colour(context.gpu(), "egui");
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x3];
        let reading = |layout| {
            Shader::new(ShaderDescriptor::built_in(fogline_shaders::MESHES).group(layout).instances(&attributes))
        };
        let (mut shader, atlas_shader) = (reading(&binding.layout), reading(&context.atlas.binding.layout));
        shader.warm_up(context, Variant::BLENDED);
        Self { shader, atlas_shader, atlas: context.atlas.groups.clone(), binding, pictures: GpuCache::default() }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.pictures.take_orphans().for_each(drop);
    }

    fn queue(
        &mut self,
        context: &mut LayerContext,
        (mesh, source): Self::Input<'_>,
    ) -> Result<Option<Draw<Self>>, Error> {
        let (pipeline, uniforms, group) = match source {
            MeshSource::Picture(picture) => (
                self.shader.pipeline(context, Variant::BLENDED)?,
                PieceUniforms::default(),
                Some(self.upload_changes(context, picture)?),
            ),
            MeshSource::Piece(piece) => {
                (self.atlas_shader.pipeline(context, Variant { prefix: "atlas_", ..Variant::BLENDED })?, piece, None)
            }
        };
        for indices in mesh.indices.as_chunks::<3>().0 {
            let vertices = indices.map(|index| mesh.vertices[index as usize]);
            let corners = vertices.map(|vertex| bytemuck::cast([vertex.pos, vertex.uv]));
            context.push_instance(Triangle { corners, colours: vertices.map(|vertex| vertex.color) });
        }
        Ok(context.draw_pushed(pipeline, uniforms, group))
    }

    fn prepare(&mut self, context: &mut LayerContext, _: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        match &draw.batch {
            Some(group) => pass.set_bind_group(1, group, &[]),
            None => self.atlas.bind(pass, false),
        }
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
