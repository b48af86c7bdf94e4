use glam::{UVec2, Vec2, vec2};

use super::far_tiles::FarTiles;
use super::pipeline::Batch;
use super::view::Projection;
use super::{Colour, Paint, Rect, Renderer, Sprite, TextStyle, View};
use crate::{Error, FogLayer, Sheet, TileLayer};

/// Collects one frame. What is drawn later is in front.
///
/// Calls of one kind that follow each other become one draw, whatever their sheets or colours. Sprites among them are
/// sorted by layer, then by y to a sixteenth of a world pixel, and otherwise keep their order. Lengths are in world
/// pixels, under the current [`View`], which starts as the screen's own pixels.
pub struct Canvas<'a> {
    renderer: &'a mut Renderer,
    size: UVec2,
    /// The part of the canvas that the target holds: its start and its size.
    piece: (UVec2, UVec2),
    view: View,
    projection: Projection,
    collecting: Option<Kind>,
    background: Colour,
    first_error: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sprites,
    Text,
    Shapes,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(renderer: &'a mut Renderer, size: UVec2, piece: (UVec2, UVec2)) -> Self {
        let view = View::from_corner(1.0, size);
        let projection = Projection::new(view, size).cropped(piece.0, piece.1);
        Self { renderer, size, piece, view, projection, collecting: None, background: Colour::BLACK, first_error: None }
    }

    /// Gives the background colour.
    pub(super) fn finish(mut self) -> Result<Colour, Error> {
        self.collect(None);
        self.first_error.map_or(Ok(self.background), Err)
    }

    /// The width and height, in screen pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The view that later calls draw under.
    pub fn view(&self) -> View {
        self.view
    }

    /// Sets the view for later calls. Its zoom must be above zero.
    pub fn set_view(&mut self, view: View) {
        if !(view.zoom > 0.0 && view.zoom.is_finite() && view.centre.is_finite()) {
            return self.fail(Error::Size(format!("{view:?} needs a finite centre, and a finite zoom above 0")));
        }
        self.collect(None);
        self.view = view;
        self.projection = Projection::new(view, self.size).cropped(self.piece.0, self.piece.1);
    }

    /// Sets the colour behind everything, which is black by default.
    pub fn set_background(&mut self, colour: Colour) {
        self.background = colour;
    }

    /// Draws the part of a tile layer that is in view.
    pub fn tiles(&mut self, layer: &TileLayer) {
        self.collect(None);
        let Renderer { uploader, atlas, tiles, far_tiles, .. } = self.renderer;
        let batch = if FarTiles::suits(&uploader.gpu, layer, self.projection) {
            Ok(far_tiles.prepare(uploader, layer, self.projection))
        } else {
            tiles.prepare(uploader, atlas, layer, self.projection)
        };
        self.add(batch);
    }

    /// Draws fog over what is there so far.
    pub fn fog(&mut self, layer: &FogLayer) {
        self.collect(None);
        let batch = self.renderer.fog.prepare(&mut self.renderer.uploader, layer, self.projection);
        self.add(batch);
    }

    /// Draws a frame of `sheet`.
    #[inline]
    pub fn sprite(&mut self, sheet: &Sheet, sprite: Sprite) {
        self.collect(Some(Kind::Sprites));
        let Renderer { uploader, atlas, sprites, .. } = self.renderer;
        if let Err(error) = sprites.push(uploader, atlas, sheet, sprite, self.projection) {
            self.fail(error);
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
        let (axis, length) = (to - from).normalize_and_length();
        self.shape(from.midpoint(to), vec2(length + width, width), axis, Paint::fill(colour).rounded(width));
    }

    /// Draws a rectangle.
    pub fn rect(&mut self, rect: Rect, paint: impl Into<Paint>) {
        self.shape(rect.centre(), rect.size(), Vec2::X, paint.into());
    }

    /// Draws a disc or a ring.
    pub fn circle(&mut self, centre: Vec2, radius: f32, paint: impl Into<Paint>) {
        self.shape(centre, Vec2::splat(2.0 * radius), Vec2::X, paint.into().rounded(radius));
    }

    fn shape(&mut self, centre: Vec2, size: Vec2, axis: Vec2, paint: Paint) {
        self.collect(Some(Kind::Shapes));
        self.renderer.shapes.push(centre, size, axis, paint, self.projection);
    }

    #[inline]
    fn collect(&mut self, kind: Option<Kind>) {
        if self.collecting != kind {
            self.end_batch();
            self.collecting = kind;
        }
    }

    fn end_batch(&mut self) {
        let batch = self.collecting.and_then(|kind| match kind {
            Kind::Sprites => self.renderer.sprites.batch_sprites(self.projection),
            Kind::Text => self.renderer.sprites.batch_glyphs(self.projection),
            Kind::Shapes => self.renderer.shapes.batch(self.projection),
        });
        self.renderer.batches.extend(batch);
    }

    fn add(&mut self, batch: Result<Option<Batch>, Error>) {
        match batch {
            Ok(batch) => self.renderer.batches.extend(batch),
            Err(error) => self.fail(error),
        }
    }

    fn fail(&mut self, error: Error) {
        self.first_error.get_or_insert(error);
    }
}
