use std::time::Duration;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::Blend;
use fogline_map::picture::Sheet;
use fogline_map::rect::Rect;
use fogline_map::sight::FogLayer;
use glam::{UVec2, Vec2};

use super::batch::{Batch, Clip};
use super::debug::Border;
use super::pipeline::Variant;
use super::view::Projection;
use super::{DebugView, Paint, Renderer, Sprite, TextStyle, View};
use crate::timing::Profiler;

/// Collects one frame. What is drawn later is in front.
///
/// Calls of one kind that follow each other become one draw, whatever their sheets or colours. Sprites among them are
/// sorted by layer, then by y to a sixteenth of a world pixel, and otherwise keep their order. Lengths are in world
/// pixels, under the current [`View`], which starts as the screen's own pixels.
///
/// ```
/// use fogline_engine::{Canvas, Colour, FogLayer, Sheet, Sprite, TextStyle, TileLayer, View, glam::{Vec2, vec2}};
///
/// fn draw(canvas: &mut Canvas, ground: &TileLayer, hero: &Sheet, at: Vec2, fog: &FogLayer) {
///     canvas.set_view(View::new(at, 3.0));
///     canvas.tiles(ground);
///     canvas.sprite(hero, Sprite::new(0, at));
///     canvas.fog(fog);
///     canvas.set_view(View::from_corner(1.0, canvas.size()));
///     canvas.text("Level 1", vec2(12.0, 12.0), TextStyle::new(18.0, Colour::WHITE));
/// }
/// ```
pub struct Canvas<'a> {
    pub(super) renderer: &'a mut Renderer,
    size: UVec2,
    /// The part of the canvas that the target holds: its start and its size.
    pub(super) piece: (UVec2, UVec2),
    view: View,
    pub(super) projection: Projection,
    pub(super) clip: Clip,
    pub(super) smooth: bool,
    pub(super) milliseconds: u32,
    /// For the sprites and the text of a map's layer.
    pub(super) blend: Blend,
    pub(super) collecting: Option<Kind>,
    pub(super) borders: Vec<Border>,
    background: Option<Colour>,
    first_error: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Sprites,
    Text,
    Shapes,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(renderer: &'a mut Renderer, size: UVec2, piece: (UVec2, UVec2)) -> Self {
        let view = View::from_corner(1.0, size);
        let projection = Projection::new(view, size).cropped(piece.0, piece.1);
        Self {
            renderer,
            size,
            piece,
            view,
            projection,
            clip: [UVec2::ZERO, piece.1],
            smooth: true,
            milliseconds: 0,
            blend: Blend::Normal,
            collecting: None,
            borders: Vec::new(),
            background: Some(Colour::BLACK),
            first_error: None,
        }
    }

    /// Gives the background colour.
    pub(super) fn finish(mut self) -> Result<Option<Colour>, Error> {
        self.draw_chunk_borders();
        self.first_error.map_or(Ok(self.background), Err)
    }

    /// The width and height, in screen pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The device that it is drawn with.
    pub fn gpu(&self) -> &crate::gpu::Gpu {
        self.renderer.gpu()
    }

    /// What the frames before this one cost.
    pub fn profiler(&self) -> &Profiler {
        &self.renderer.profiler
    }

    /// The same, to switch it on or off.
    pub fn profiler_mut(&mut self) -> &mut Profiler {
        &mut self.renderer.profiler
    }

    /// Draws in points over the whole screen, with draws that the counters and the debug views leave out.
    pub(crate) fn overlay(&mut self, scale: f32, draw: impl FnOnce(&mut Self)) {
        self.draw_chunk_borders();
        self.set_clip(None);
        self.set_view(View::from_corner(scale, self.size));
        let first = self.renderer.batches.len();
        draw(self);
        self.collect(None);
        self.renderer.batches[first..].iter_mut().for_each(|(batch, _)| batch.layer = crate::timing::OVERLAY);
    }

    /// The view that later calls draw under.
    pub fn view(&self) -> View {
        self.view
    }

    /// Sets the view for later calls. Its zoom must be above zero.
    pub fn set_view(&mut self, view: View) {
        if !(view.zoom > 0.0 && view.zoom.is_finite() && view.centre.is_finite() && view.rotation.is_finite()) {
            return self
                .fail(Error::Size(format!("{view:?} needs a finite centre and rotation, and a finite zoom above 0")));
        }
        self.collect(None);
        self.view = view;
        self.projection = Projection::new(view, self.size).cropped(self.piece.0, self.piece.1);
    }

    /// Keeps later calls inside a rectangle of screen pixels, or with `None` lets them draw anywhere again.
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        self.collect(None);
        let on_target = |at: Vec2| (at.round() - self.piece.0.as_vec2()).as_uvec2().min(self.piece.1);
        let [low, high] = clip.map_or([UVec2::ZERO, self.piece.1], |clip| [clip.min, clip.max].map(on_target));
        self.clip = [low, high.saturating_sub(low)];
    }

    /// Chooses how later tiles and sprites are scaled and turned: smoothly, which is the default and does not
    /// shimmer, or with the nearest texel for each pixel, as in the pictures that Tiled exports.
    pub fn set_smoothing(&mut self, smooth: bool) {
        self.collect(None);
        self.smooth = smooth;
    }

    /// Sets the time that later animated tiles show. A [`Frame`](crate::Frame) starts with the time since the first.
    pub fn set_time(&mut self, time: Duration) {
        self.milliseconds = time.as_millis() as u32;
    }

    /// Sets the colour behind everything, which is black by default. With `None`, what the target holds shows through.
    pub fn set_background(&mut self, colour: impl Into<Option<Colour>>) {
        self.background = colour.into();
    }

    /// Draws fog over what is there so far.
    pub fn fog(&mut self, layer: &FogLayer) {
        self.collect(None);
        let is_raw = self.renderer.debug_view == DebugView::Visibility;
        let batch = self.renderer.fog.prepare(&mut self.renderer.uploader, layer, self.projection, is_raw);
        self.add(batch);
    }

    /// Draws a frame of `sheet`.
    // Always, so that the tests for what a sprite leaves at its default fold away in the caller's loop.
    #[inline(always)]
    ///
    /// A frame that the sheet lacks is drawn as a magenta chequer, with one warning on standard error.
    pub fn sprite(&mut self, sheet: &Sheet, sprite: Sprite) {
        self.collect(Some(Kind::Sprites));
        let Renderer { uploader, atlas, sprites, .. } = self.renderer;
        if !sprites.push_plain(sheet, sprite, &self.projection)
            && let Err(error) = sprites.push((uploader, atlas), sheet, sprite, self.projection)
        {
            self.fail(error);
        }
    }

    /// Draws many frames of `sheet`. It does what a call of [`sprite`](Self::sprite) for each does, in less time.
    pub fn sprites(&mut self, sheet: &Sheet, all: impl IntoIterator<Item = Sprite>) {
        let mut all = all.into_iter();
        let mut next = all.next();
        while let Some(sprite) = next {
            self.sprite(sheet, sprite);
            next = match sprite.is_plain() {
                true => self.renderer.sprites.extend_plain(sheet, &mut all, &self.projection),
                false => all.next(),
            };
        }
    }

    /// Draws one or more lines of text.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) {
        self.collect(Some(Kind::Text));
        let Renderer { uploader, atlas, sprites, glyphs, .. } = self.renderer;
        if let Err(error) = glyphs.push((uploader, atlas), &mut sprites.instances, (text, at, style), self.projection) {
            self.fail(error);
        }
    }

    /// The size that [`text`](Self::text) would cover.
    pub fn text_size(&self, text: &str, style: TextStyle) -> Vec2 {
        style.measure(text, self.view.zoom) / self.view.zoom
    }

    /// Draws a line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        self.collect(Some(Kind::Shapes));
        self.renderer.shapes.push_line([from, to], width, colour, self.projection);
    }

    /// Draws a rectangle.
    pub fn rect(&mut self, rect: Rect, paint: impl Into<Paint>) {
        self.shape(rect.centre(), rect.size(), paint.into());
    }

    /// Draws a disc or a ring.
    pub fn circle(&mut self, centre: Vec2, radius: f32, paint: impl Into<Paint>) {
        self.shape(centre, Vec2::splat(2.0 * radius), paint.into().rounded(radius));
    }

    fn shape(&mut self, centre: Vec2, size: Vec2, paint: Paint) {
        self.collect(Some(Kind::Shapes));
        self.renderer.shapes.push(centre, size, Vec2::X, paint, self.projection);
    }

    #[inline]
    pub(super) fn collect(&mut self, kind: Option<Kind>) {
        if self.collecting != kind {
            self.end_batch();
            self.collecting = kind;
        }
    }

    fn end_batch(&mut self) {
        let batch = self.collecting.and_then(|kind| match kind {
            Kind::Sprites => self.renderer.sprites.batch_sprites(self.blend, self.smooth, self.projection),
            Kind::Text => self.renderer.sprites.batch_glyphs(self.blend, self.projection),
            Kind::Shapes => self.renderer.shapes.batch(Variant::BLENDED, self.projection),
        });
        self.add(Ok(batch));
    }

    pub(super) fn add(&mut self, batch: Result<Option<Batch>, Error>) {
        match batch {
            Ok(batch) => self.renderer.batches.extend(batch.map(|batch| (batch, self.clip))),
            Err(error) => self.fail(error),
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, error: Error) {
        self.first_error.get_or_insert(error);
    }
}
