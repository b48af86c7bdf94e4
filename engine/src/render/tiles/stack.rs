//! A stack: tile layers that follow each other under one view, and so are composited into one picture. It picks their LOD.

use fogline_map::colour::Colour;
use fogline_map::map::Blend;
use glam::{DVec2, Vec2};

use super::layer::{Bounds, TileSource};
use super::quad_table::cell_area;
use crate::render::layer::Projection;

/// For a cell of fewer texels than this, a quad costs more to send than the texels cost to composite on the CPU.
pub(super) const SMALL_AREA: f64 = 40.0;
/// The coarsest and the finest scale, as powers of two.
const SCALES: (f64, f64) = (-24.0, 6.0);

/// How finely a level shows the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    /// Texels for each world pixel: a power of two, or without smoothing, the zoom.
    pub(super) texels: f64,
    pub(super) smooth: bool,
}

pub(super) struct Stack {
    /// From the back. None is blank.
    pub(super) layers: Vec<TileSource>,
    pub(super) projection: Projection,
    pub(super) parallax: Vec2,
    pub(super) blend: Blend,
    /// For its pages as they are shown.
    pub(super) tint: Colour,
    pub(super) milliseconds: u32,
    /// What it is being composited at.
    pub(super) scale: Scale,
}

impl Scale {
    /// The coarsest with a texel for each pixel or more. At twice that, a bilinear sample equals a texel of the next, so
    /// zooming does not pop. Tiles that are `exact` have no more to show past a texel for each world pixel.
    pub(super) fn for_zoom(zoom: f32, smooth: bool, exact: bool) -> Self {
        let finest = if exact { 0.0 } else { SCALES.1 };
        let texels = if smooth { f64::from(zoom).log2().ceil().clamp(SCALES.0, finest).exp2() } else { zoom.into() };
        Self { texels, smooth }
    }

    /// Whether the layer's cells are small enough to composite on the CPU.
    pub(super) fn is_far(self, layer: &TileSource) -> bool {
        cell_area(&layer.layout) * self.texels * self.texels < SMALL_AREA
    }
}

impl Stack {
    pub(super) fn scale_at(&self, zoom: f32) -> Scale {
        let is_exact = |layer: &TileSource| layer.extent.is_exact && layer.key.offset.fract() == Vec2::ZERO;
        Scale::for_zoom(zoom, self.scale.smooth, self.layers.iter().all(is_exact))
    }

    /// The box that its tiles may cover.
    pub(super) fn bounds(&self) -> Bounds {
        self.union(|layer| layer.bounds_of(layer.tiles.used))
    }

    /// The box around its cells that have had a tile.
    pub(super) fn cell_bounds(&self) -> Bounds {
        self.union(|layer| {
            let cells = layer.layout.bounds(layer.tiles.used);
            (cells.min.as_dvec2(), cells.max.as_dvec2())
        })
    }

    fn union(&self, bounds: impl Fn(&TileSource) -> Bounds) -> Bounds {
        self.layers.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), layer| {
            let (own, offset) = (bounds(layer), layer.offset_at(self.scale.texels));
            (low.min(own.0 + offset), high.max(own.1 + offset))
        })
    }

    pub(super) fn has_chunks_in(&self, (low, high): Bounds) -> bool {
        let scale = self.scale.texels;
        self.layers
            .iter()
            .any(|layer| layer.has_chunks_in((low - layer.offset_at(scale), high - layer.offset_at(scale))))
    }
}
