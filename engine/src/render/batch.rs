//! The record of one draw.

use std::ops::Range;

use fogline_map::colour::Colour;
use fogline_map::map::{Cell, Layout};
use glam::{DVec2, IVec2, UVec2, Vec2};

use super::pipeline::{Shader, Variant};
use super::view::{Projection, Turn};

/// The corner and the size of the part of the target that a draw may touch.
pub(super) type Clip = [UVec2; 2];

/// Mirrors `Draw` in draw.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct DrawUniform {
    pub(super) target_size: Vec2,
    pub(super) turn_axis: Vec2,
    pub(super) turn_shift: Vec2,
    pub(super) origin: Vec2,
    pub(super) first_cell: IVec2,
    pub(super) grid_size: UVec2,
    pub(super) steps: [IVec2; 3],
    pub(super) moves: [Vec2; 3],
    pub(super) zoom: f32,
    pub(super) tint: Colour,
    pub(super) clock: u32,
    pub(super) lattice: u32,
}

impl DrawUniform {
    /// For instances that are already in target pixels.
    pub(super) fn plain(projection: Projection) -> Self {
        let Turn { axis: turn_axis, shift: turn_shift, real_size: target_size } =
            projection.turn.unwrap_or(Turn { axis: Vec2::X, shift: Vec2::ZERO, real_size: projection.target_size });
        Self { target_size, turn_axis, turn_shift, zoom: projection.zoom, ..bytemuck::Zeroable::zeroed() }
    }

    /// For quads that are given in columns and rows from `first`.
    pub(super) fn grid(projection: Projection, layout: &Layout, first: Cell, grid_size: UVec2) -> Self {
        let (cells, first_cell) = (layout.cell_space(), first.coordinates());
        let origin = projection.apply(cells.transform_point2(first_cell.as_dvec2()));
        let moves = [cells.x_axis, cells.y_axis, DVec2::ZERO].map(|along| along.as_vec2());
        Self { origin, first_cell, grid_size, moves, ..Self::plain(projection) }
    }
}

/// One draw call, recorded before the pass begins.
pub(super) struct Batch {
    /// The name that the draw's GPU time is booked to.
    pub(super) layer: &'static str,
    pub(super) shader: Shader,
    pub(super) variant: Variant,
    pub(super) uniform: DrawUniform,
    pub(super) texture: Texture,
    pub(super) geometry: Geometry,
}

/// What is bound as group 1.
#[derive(Clone, PartialEq)]
pub(super) enum Texture {
    None,
    /// Looked up when the pass is recorded, because the atlas may still grow.
    Atlas {
        filtered: bool,
    },
    Own(wgpu::BindGroup),
}

pub(super) enum Geometry {
    /// This many, which the shader places by their number.
    Quads(u32),
    /// This many quads, whose pixels read their cells from the buffers in group 2.
    Chunks(u32, wgpu::BindGroup),
    /// Columns and rows of cells, read from the buffers in group 2.
    TileRows(UVec2, wgpu::BindGroup),
    Sprites(Range<u32>),
    PlainSprites(Range<u32>),
    Shapes(Range<u32>),
    FogRuns(Range<u32>),
}
