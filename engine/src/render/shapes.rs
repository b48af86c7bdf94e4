//! Lines, rectangles and circles, with soft edges.

use fogline_map::colour::Colour;
use glam::Vec2;

use super::batch::{Batch, DrawUniform, Geometry, Texture};
use super::pipeline::{Pipelines, Program, Shader, Variant};
use super::view::Projection;
use crate::gpu::GrowingBuffer;

/// How a rectangle or a circle is drawn. A [`Colour`] converts to a fill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Paint {
    colour: Colour,
    outline: f32,
    corner_radius: f32,
}

impl Paint {
    /// Covers the whole shape.
    pub const fn fill(colour: Colour) -> Self {
        Self::outline(colour, 0.0)
    }

    /// Covers a band of this width inside the shape's edge.
    pub const fn outline(colour: Colour, width: f32) -> Self {
        Self { colour, outline: width, corner_radius: 0.0 }
    }

    /// Rounds a rectangle's corners.
    pub const fn rounded(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self::fill(colour)
    }
}

/// Mirrors `Shape` in shapes.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct ShapeInstance {
    centre: Vec2,
    half_size: Vec2,
    axis: Vec2,
    corner_radius: f32,
    outline: f32,
    colour: Colour,
}

pub(super) struct Shapes {
    shader: Shader,
    pub(super) instances: Vec<ShapeInstance>,
    pub(super) buffer: GrowingBuffer,
    batched: usize,
}

impl Shapes {
    pub(super) fn new(pipelines: &mut Pipelines) -> Self {
        let instance =
            wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x2, 4 => Unorm8x4];
        let program = Program { instance: instance.into(), ..Program::new("shapes", fogline_shaders::SHAPES, &[]) };
        let buffer = GrowingBuffer::new(&pipelines.gpu, "shapes", wgpu::BufferUsages::VERTEX);
        Self { shader: pipelines.add(program, [Variant::BLENDED]), instances: Vec::new(), buffer, batched: 0 }
    }

    pub(super) fn begin_frame(&mut self) {
        self.instances.clear();
        self.batched = 0;
    }

    /// A box of `size` around `centre`, whose width lies along the unit vector `axis`.
    pub(super) fn push(&mut self, centre: Vec2, size: Vec2, axis: Vec2, paint: Paint, projection: Projection) {
        let centre = projection.apply(centre);
        let half_size = size.abs() * projection.zoom / 2.0;
        if projection.shows(centre, half_size.x * axis.abs() + half_size.y * axis.perp().abs() + 1.0) {
            let corner_radius = (paint.corner_radius * projection.zoom).min(half_size.min_element());
            let outline = paint.outline * projection.zoom;
            self.instances.push(ShapeInstance {
                centre,
                half_size,
                axis,
                corner_radius,
                outline,
                colour: paint.colour,
            });
        }
    }

    pub(super) fn push_line(&mut self, [from, to]: [Vec2; 2], width: f32, colour: Colour, projection: Projection) {
        let (axis, length) = (to - from).normalize_and_length();
        self.push(
            from.midpoint(to),
            Vec2::new(length + width, width),
            axis,
            Paint::fill(colour).rounded(width),
            projection,
        );
    }

    pub(super) fn batch(&mut self, variant: Variant, projection: Projection) -> Option<Batch> {
        let range = std::mem::replace(&mut self.batched, self.instances.len()) as u32..self.instances.len() as u32;
        (!range.is_empty()).then(|| Batch {
            layer: "shapes",
            shader: self.shader,
            variant,
            uniform: DrawUniform::plain(projection),
            texture: Texture::None,
            geometry: Geometry::Shapes(range),
        })
    }
}
