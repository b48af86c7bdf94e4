//! Debug views: overdraw, chunk borders and the raw fog texture.

use fogline_map::colour::Colour;
use fogline_map::map::{Area, CHUNK_SIDE, VisibleCells};
use glam::{DVec2, Vec2};

use super::Canvas;
use super::layer::{Projection, Scissor};
use super::tiles::TileDraw;
use crate::timing::BatchEnd;

const BORDER: Colour = Colour::hex(0x30f0ff);
/// Closer borders than this, in screen pixels, would hide the map.
const SMALLEST_CHUNK: f64 = 6.0;

/// What a [`Renderer`](super::Renderer) shows of its own work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// Nothing: the frame as it is.
    #[default]
    Off,
    /// How often each pixel is drawn. Each time adds 64 to its red, 24 to its green and 8 to its blue.
    Overdraw,
    /// The frame, and over it the borders of the chunks that hold tiles.
    Chunks,
    /// The fog's texture in place of the fog: dark where unseen, grey where explored, white where visible, and red
    /// while a cell fades.
    Visibility,
}

/// A line to draw over the finished frame.
pub(crate) struct Border([Vec2; 2], Projection, Scissor);

impl Canvas<'_> {
    pub(crate) fn note_chunk_borders(&mut self, draw: TileDraw, visible: VisibleCells) {
        let scissor = self.state().scissor;
        let cells = draw.layout.cell_space();
        let side = cells.x_axis.length().min(cells.y_axis.length()) * f64::from(CHUNK_SIDE);
        if side * f64::from(draw.projection.zoom) < SMALLEST_CHUNK {
            return;
        }
        for chunk in draw.tiles.chunks_in(visible.area()) {
            let first = Area::from(chunk).of_blocks(CHUNK_SIDE).first.coordinates().as_dvec2();
            let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO]
                .map(|corner| cells.transform_point2(first + corner * f64::from(CHUNK_SIDE)).as_vec2());
            self.borders.extend(corners.array_windows().map(|&ends| Border(ends, draw.with_offset(), scissor)));
        }
    }

    pub(crate) fn draw_chunk_borders(&mut self) {
        let borders = std::mem::take(&mut self.borders);
        let before = (self.state().projection, self.state().scissor);
        for (width, colour) in [(4.0, Colour::BLACK), (2.0, BORDER)] {
            for &Border(ends, projection, scissor) in &borders {
                self.change(|state| &mut state.projection, projection, BatchEnd::View);
                self.change(|state| &mut state.scissor, scissor, BatchEnd::Clip);
                self.line_under(projection, ends, width / projection.zoom, colour);
            }
        }
        self.end_batch(BatchEnd::Frame);
        (self.state().projection, self.state().scissor) = before;
    }
}
