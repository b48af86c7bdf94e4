//! Lines, rectangles and circles. Each is a rounded box, anti-aliased by its signed distance.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use glam::Vec2;

use super::layer::{Draw, LayerContext, LayerRenderer, Projection, Shader, ShaderDescriptor, Variant};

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
pub(crate) struct ShapeInstance {
    centre: Vec2,
    half_size: Vec2,
    axis: Vec2,
    corner_radius: f32,
    outline: f32,
    colour: Colour,
}

impl ShapeInstance {
    /// A box of `size` around `centre` in the world, whose width lies along the unit vector `axis`.
    pub(crate) fn new(centre: Vec2, size: Vec2, axis: Vec2, paint: Paint, projection: Projection) -> Self {
        let half_size = size.abs() * projection.zoom / 2.0;
        let corner_radius = (paint.corner_radius * projection.zoom).min(half_size.min_element());
        let outline = paint.outline * projection.zoom;
        Self { centre: projection.to_target(centre), half_size, axis, corner_radius, outline, colour: paint.colour }
    }

    pub(crate) fn line([from, to]: [Vec2; 2], width: f32, colour: Colour, projection: Projection) -> Self {
        let (axis, length) = (to - from).normalize_and_length();
        Self::new(
            from.midpoint(to),
            Vec2::new(length + width, width),
            axis,
            Paint::fill(colour).rounded(width),
            projection,
        )
    }
}

pub(crate) struct ShapeRenderer {
    shader: Shader,
}

impl LayerRenderer for ShapeRenderer {
    const NAME: &'static str = "shapes";
    type Input<'a> = ShapeInstance;
    type Uniforms = ();
    type Batch = ();

    fn new(context: &mut LayerContext) -> Self {
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x2, 4 => Unorm8x4];
        let mut shader = Shader::new(ShaderDescriptor::built_in(fogline_shaders::SHAPES).instances(&attributes));
        shader.warm_up(context, Variant::BLENDED);
        Self { shader }
    }

    fn queue(&mut self, context: &mut LayerContext, shape: ShapeInstance) -> Result<Option<Draw<Self>>, Error> {
        let ShapeInstance { centre, half_size, axis, .. } = shape;
        if context.projection().shows(centre, half_size.x * axis.abs() + half_size.y * axis.perp().abs() + 1.0) {
            context.push_instance(shape);
        }
        Ok(None)
    }

    fn end_batch(&mut self, context: &mut LayerContext) -> Result<Option<Draw<Self>>, Error> {
        let pipeline = self.shader.pipeline(context, Variant::BLENDED)?;
        Ok(context.draw_pushed(pipeline, (), ()))
    }
}
