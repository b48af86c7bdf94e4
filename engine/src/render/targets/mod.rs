//! Render targets: textures that a game draws to, and then uses as sheets or as the input of effects.

mod record;
mod textures;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::identity::Identity;
use fogline_map::picture::{self, Sheet};
use fogline_map::rect::Rect;
use glam::{UVec2, Vec2};

use super::debug::Border;
use super::viewport::{OuterViewport, Viewport};
use super::{Canvas, DebugView};
use crate::timing::BatchEnd;
pub(crate) use record::TargetRenderer;
pub(crate) use textures::TargetTextures;

/// A picture that lives on the GPU. [`Canvas::draw_to`] draws to it, and only [`Canvas::read_target`] reads it back. Clones share it.
///
/// It keeps its pixels from frame to frame, but not through a lost device or a change of size: see [`Canvas::has_drawn`].
///
/// ```
/// # use fogline_engine::{Canvas, Effect, Map, Sprite, Target, glam::{Vec4, vec2}};
/// fn draw(canvas: &mut Canvas, map: &Map, scene: &Target, blur: &Effect) {
///     canvas.draw_to(scene, |canvas| canvas.map(map));
///     canvas.effect(&blur.reading(scene), canvas.bounds(), Vec4::ZERO);
///     canvas.sprite(&scene.sheet(), Sprite::new(0, vec2(100.0, 60.0)).scale(vec2(0.125, 0.125)));
/// }
/// ```
#[derive(Clone)]
#[doc(alias("render texture", "framebuffer", "render target"))]
pub struct Target {
    pub(super) identity: Arc<Identity>,
    follows_screen: bool,
    state: Arc<Mutex<State>>,
}

struct State {
    size: UVec2,
    sheet: Option<Sheet>,
}

impl Target {
    /// A target of a fixed size, which must fit in a texture. Every adapter has 2,048 pixels a side, and most 16,384.
    pub fn new(size: UVec2) -> Result<Self, Error> {
        picture::check_size(size).map(|()| Self::sized(size, false))
    }

    /// A target that takes the size of the canvas whenever it is drawn to, as a post effect needs.
    pub fn screen() -> Self {
        Self::sized(UVec2::ONE, true)
    }

    fn sized(size: UVec2, follows_screen: bool) -> Self {
        Self { identity: Arc::default(), follows_screen, state: Mutex::new(State { size, sheet: None }).into() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Its width and height, in pixels.
    pub fn size(&self) -> UVec2 {
        self.state().size
    }

    /// A sheet of one frame that shows what the target holds, for sprites, tiles or egui. The GPU copies the pixels into the
    /// atlas whenever they change, so such sprites cost no draw of their own.
    pub fn sheet(&self) -> Sheet {
        let State { size, sheet } = &mut *self.state();
        let whole = || Sheet::of_target(self.identity.clone(), *size, *size).expect("its size has been checked");
        sheet.get_or_insert_with(whole).clone()
    }

    /// A sheet of many frames that shows what the target holds. Keep it, as you would any sheet.
    pub fn cut(&self, frame_size: UVec2) -> Result<Sheet, Error> {
        Sheet::of_target(self.identity.clone(), self.size(), frame_size)
    }
}

/// What a frame draws to: the screen, and a target for each call of `draw_to`.
pub(crate) struct Surfaces {
    /// The screen is the first.
    all: Vec<Surface>,
    /// The surface of each stretch of the frame, in order.
    visits: Vec<usize>,
}

#[derive(Default)]
struct Surface {
    target: Option<(Target, wgpu::TextureView)>,
    background: Option<Colour>,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self { all: vec![Surface::default()], visits: vec![0] }
    }
}

impl Surfaces {
    pub(crate) fn visit(&self) -> usize {
        self.visits.len() - 1
    }

    fn current(&self) -> usize {
        self.visits[self.visit()]
    }

    /// The target that is being drawn to, unless that is the screen.
    pub(crate) fn target(&self) -> Option<&Target> {
        self.all[self.current()].target.as_ref().map(|(target, _)| target)
    }
}

/// The state to go back to after a target.
pub(crate) struct OuterSurface {
    viewport: OuterViewport,
    /// `None` if the drawing has gone to the screen after all.
    surface: Option<usize>,
    background: Option<Colour>,
    draws_queued: usize,
    borders: Vec<Border>,
}

impl Canvas<'_> {
    /// Draws to a target in place of the screen, as in a [viewport](Self::viewport) that covers it. It is cleared first, unless
    /// `draw` sets the [background](Self::set_background) to `None`. Later calls see the result, so effects can be chained.
    pub fn draw_to<T>(&mut self, target: &Target, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enter_target(target);
        let outcome = draw(self);
        self.leave_target(outer);
        outcome
    }

    /// Whether a target holds what was last drawn to it. For one that you draw only once, draw it again when this is false.
    pub fn has_drawn(&self, target: &Target) -> bool {
        self.renderer.context.targets.has(&target.identity)
    }

    /// What an earlier frame has drawn to a target, as for a saved game's picture. It waits for the GPU, so keep the target small.
    /// It is `None` if the target [holds nothing](Self::has_drawn), or the device is lost, and always in a browser.
    #[doc(alias("read back", "screenshot", "thumbnail"))]
    pub fn read_target(&self, target: &Target) -> Option<picture::Picture> {
        self.start_reading(target)?.finish()
    }

    /// As [`read_target`](Self::read_target), in two steps, which works in a browser too. Keep the result until it is ready.
    pub fn start_reading(&self, target: &Target) -> Option<super::ReadBack> {
        let texture = self.has_drawn(target).then(|| self.renderer.context.targets.view(&target.identity).texture())?;
        let is_plain = matches!(texture.format(), wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm);
        is_plain.then(|| super::ReadBack::start(self.gpu(), texture))
    }

    /// The whole canvas as a rectangle of its own pixels, such as a post effect covers.
    pub fn bounds(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.size().as_vec2())
    }

    pub(crate) fn enter_target(&mut self, target: &Target) -> OuterSurface {
        self.end_batch(BatchEnd::Viewport);
        // The heat map has to count a scene's pixels, wherever they go.
        let goes_to_screen = target.follows_screen && self.renderer.context.debug_view == DebugView::Overdraw;
        let view = if goes_to_screen { None } else { self.texture_of(target) };
        let viewport = match &view {
            Some(view) => self.replace_viewport(Viewport::whole(view)),
            None => self.enter_viewport(self.bounds()),
        };
        let (borders, state) = (std::mem::take(&mut self.borders), self.state());
        let (background, draws_queued) = (state.background, state.draws_queued);
        let surface = view.map(|view| {
            let outer = state.surfaces.current();
            state.surfaces.visits.push(state.surfaces.all.len());
            state.surfaces.all.push(Surface { target: Some((target.clone(), view)), background: None });
            (state.background, state.draws_queued) = (Some(Colour::TRANSPARENT), 0);
            outer
        });
        OuterSurface { viewport, surface, background, draws_queued, borders }
    }

    fn texture_of(&mut self, target: &Target) -> Option<wgpu::TextureView> {
        let size = if target.follows_screen { self.size().max(UVec2::ONE) } else { target.size() };
        let fits = self.gpu().check_texture_size("a target", size).map_err(Error::Size);
        self.check(fits.and_then(|()| picture::check_size(size)))?;
        if size != target.size() {
            *target.state() = State { size, sheet: None };
        }
        let context = &mut self.renderer.context;
        Some(context.targets.sized(&target.identity, size, context.format))
    }

    pub(crate) fn leave_target(&mut self, outer: OuterSurface) {
        self.draw_chunk_borders();
        self.leave_viewport(outer.viewport);
        self.borders = outer.borders;
        let state = self.state();
        let background = std::mem::replace(&mut state.background, outer.background);
        if let Some(surface) = outer.surface {
            let current = state.surfaces.current();
            state.surfaces.all[current].background = background;
            state.surfaces.visits.push(surface);
            state.draws_queued = outer.draws_queued;
        }
    }
}
