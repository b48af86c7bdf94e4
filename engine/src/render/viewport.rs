//! Viewports: a part of the screen that acts as a whole one, for split screen.

use fogline_map::rect::Rect;
use glam::{IVec2, UVec2, uvec2};

use super::layer::{Lit, Scissor};
use super::{Canvas, View};
use crate::timing::BatchEnd;

/// Which piece of a canvas lies where on its target. The canvas overhangs the target when a picture is too large for one texture.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub(crate) canvas_size: UVec2,
    /// The piece, in the canvas's pixels.
    pub(crate) start: UVec2,
    pub(crate) extent: UVec2,
    /// Where that starts on the target.
    pub(crate) corner: UVec2,
    pub(crate) target_size: UVec2,
}

/// The state to go back to after a viewport.
pub(crate) struct OuterViewport {
    viewport: Viewport,
    view: View,
    scissor: Scissor,
    sorts_all: bool,
    lit: Option<Lit>,
}

impl Viewport {
    pub(crate) fn whole(target: &wgpu::TextureView) -> Self {
        let size = uvec2(target.texture().width(), target.texture().height());
        Self::piece(size, UVec2::ZERO, size)
    }

    pub(crate) fn piece(canvas_size: UVec2, start: UVec2, size: UVec2) -> Self {
        Self { canvas_size, start, extent: size, corner: UVec2::ZERO, target_size: size }
    }

    /// The part of the target that holds a rectangle of the canvas.
    pub(super) fn scissor(self, rect: Option<Rect>) -> Scissor {
        let in_piece = |at: glam::Vec2| (at.round() - self.start.as_vec2()).as_uvec2().min(self.extent);
        let [low, high] = rect.map_or([UVec2::ZERO, self.extent], |rect| [rect.min, rect.max].map(in_piece));
        Scissor { corner: self.corner + low, size: high.saturating_sub(low) }
    }

    /// The viewport whose canvas is a rectangle of this one's.
    fn within(self, rect: Rect) -> Self {
        let Scissor { corner, size } = self.scissor(Some(rect));
        let start = self.start.as_ivec2().saturating_sub(rect.min.round().as_ivec2()).max(IVec2::ZERO).as_uvec2();
        Self { canvas_size: (rect.max.round() - rect.min.round()).as_uvec2(), start, extent: size, corner, ..self }
    }
}

impl Canvas<'_> {
    /// Draws in a rectangle of the screen, given in its pixels, as if that were the whole screen. In `draw`, [`size`](Self::size)
    /// is the rectangle's, views are centred on it, and nothing is drawn outside it. It starts with no clip, no lights and a view of its
    /// own pixels, and those outside are back afterwards.
    #[doc(alias = "split screen")]
    pub fn viewport<T>(&mut self, rect: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enter_viewport(rect);
        let outcome = draw(self);
        self.leave_viewport(outer);
        outcome
    }

    pub(crate) fn enter_viewport(&mut self, rect: Rect) -> OuterViewport {
        self.replace_viewport(self.viewport.within(rect))
    }

    pub(super) fn replace_viewport(&mut self, viewport: Viewport) -> OuterViewport {
        self.end_batch(BatchEnd::Viewport);
        let outer = OuterViewport {
            viewport: std::mem::replace(&mut self.viewport, viewport),
            view: self.view(),
            scissor: self.state().scissor,
            sorts_all: std::mem::take(&mut self.sprite_renderer().sorts_all),
            lit: self.state().lit.take(),
        };
        self.set_clip(None);
        self.set_view(View::from_corner(1.0, self.size()));
        outer
    }

    pub(crate) fn leave_viewport(&mut self, OuterViewport { viewport, view, scissor, sorts_all, lit }: OuterViewport) {
        self.end_batch(BatchEnd::Viewport);
        self.viewport = viewport;
        (self.state().scissor, self.state().lit) = (scissor, lit);
        self.set_view(view);
        self.sprite_renderer().sorts_all = sorts_all;
    }
}
