//! The immediate-mode drawing API. Each call goes to the renderer of its kind of layer.

use std::time::Duration;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::particles::Emitter;
use fogline_map::picture::Sheet;
use fogline_map::rect::Rect;
use fogline_map::sight::FogLayer;
use glam::{UVec2, Vec4};

use super::debug::Border;
use super::effect::EffectRenderer;
use super::fog::FogRenderer;
use super::layer::{FrameState, LayerRenderer, Projection};
use super::light::LightRenderer;
use super::particles::ParticleRenderer;
use super::sprites::{Depth, SpriteInput, SpriteRenderer};
use super::viewport::Viewport;
use super::{Effect, Material, Renderer, Sprite, SpriteSet, View};
use crate::timing::{BatchEnd, Profiler};

/// Collects one frame. What is drawn later is in front.
///
/// Sprites, shapes and text that follow each other become one draw, in any order and whatever their sheets or colours.
/// Sprites with nothing between them are sorted by layer, then by y to a sixteenth of a world pixel, and otherwise keep their
/// order. [`sorted`](Self::sorted) sorts shapes and text with them. Lengths are in world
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
    pub(super) viewport: Viewport,
    view: View,
    pub(super) borders: Vec<Border>,
    first_error: Option<Error>,
}

impl<'a> Canvas<'a> {
    pub(super) fn begin(renderer: &'a mut Renderer, viewport: Viewport) -> Self {
        renderer.context.frame = FrameState::new(viewport.target_size);
        renderer.context.instances.clear();
        renderer.context.ledger = renderer.profiler.ledger();
        renderer.layers.begin_frame(&mut renderer.context);
        renderer.context.targets.free_dropped();
        let view = View::from_corner(1.0, viewport.canvas_size);
        let mut canvas = Self { renderer, viewport, view, borders: Vec::new(), first_error: None };
        canvas.set_view(view);
        canvas
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        self.draw_chunk_borders();
        self.first_error.map_or(Ok(()), Err)
    }

    #[inline]
    pub(super) fn state(&mut self) -> &mut FrameState {
        &mut self.renderer.context.frame
    }

    /// Sets a part of the state that a batch depends on. The same value again ends nothing.
    pub(super) fn change<T: PartialEq>(&mut self, part: fn(&mut FrameState) -> &mut T, value: T, why: BatchEnd) {
        if *part(self.state()) != value {
            self.end_batch(why);
            *part(self.state()) = value;
        }
    }

    /// Puts later sprites in front of those so far, unless all are being [`sorted`](Self::sorted). It need not end the draw.
    pub(super) fn end_sort(&mut self) {
        let Renderer { layers, context, .. } = self.renderer;
        let ended = layers.get::<SpriteRenderer>(context).end_sort(context);
        self.check(ended);
    }

    #[inline(always)]
    pub(super) fn sprite_renderer(&mut self) -> &mut SpriteRenderer {
        self.renderer.layers.get(&mut self.renderer.context)
    }

    /// The width and height in pixels: of the screen, or of the [viewport](Self::viewport) or [target](Self::draw_to) being drawn.
    pub fn size(&self) -> UVec2 {
        self.viewport.canvas_size
    }

    /// The device that it is drawn with.
    pub fn gpu(&self) -> &crate::gpu::Gpu {
        self.renderer.gpu()
    }

    /// What the frames before this one cost.
    pub fn profiler(&self) -> &Profiler {
        &self.renderer.profiler
    }

    /// The profiler, to switch it on or off.
    pub fn profiler_mut(&mut self) -> &mut Profiler {
        &mut self.renderer.profiler
    }

    /// Draws in points over the whole screen, with draws that the counters and the debug views leave out.
    #[cfg(feature = "text")]
    pub(crate) fn overlay(&mut self, scale: f32, draw: impl FnOnce(&mut Self)) {
        self.draw_chunk_borders();
        self.set_clip(None);
        self.set_view(View::from_corner(scale, self.size()));
        let context = &mut self.renderer.context;
        context.frame.is_overlay = true;
        let (ledger, before) = (context.ledger.take(), context.uploader.bytes);
        draw(self);
        self.end_batch(BatchEnd::Frame);
        let context = &mut self.renderer.context;
        let uploaded = context.uploader.bytes - before;
        (context.ledger, context.frame.is_overlay) = (ledger, false);
        context.frame.overlay_bytes += uploaded;
        if let Some(ledger) = &mut context.ledger {
            ledger.booked_bytes += uploaded;
        }
    }

    /// The view that later calls draw under.
    pub fn view(&self) -> View {
        self.view
    }

    /// Sets the view for later calls. Its zoom must be above zero. Setting the same view again ends neither a draw nor a sort.
    pub fn set_view(&mut self, view: View) {
        if !(view.zoom > 0.0 && view.zoom.is_finite() && view.centre.is_finite() && view.rotation.is_finite()) {
            return self
                .fail(Error::Size(format!("{view:?} needs a finite centre and rotation, and a finite zoom above 0")));
        }
        if std::mem::replace(&mut self.view, view) != view {
            self.end_sort();
        }
        let projection = Projection::new(view, self.size()).cropped(self.viewport);
        self.change(|state| &mut state.projection, projection, BatchEnd::View);
    }

    /// Keeps later calls inside a rectangle of screen pixels, or with `None` lets them draw anywhere again.
    #[doc(alias = "scissor")]
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        self.end_sort();
        self.change(|state| &mut state.scissor, self.viewport.scissor(clip), BatchEnd::Clip);
    }

    /// Chooses how later tiles and sprites are scaled and turned: smoothly, which is the default and does not
    /// shimmer, or with the nearest texel for each pixel, as in the pictures that Tiled exports.
    pub fn set_smoothing(&mut self, smooth: bool) {
        self.end_sort();
        self.change(|state| &mut state.smooth, smooth, BatchEnd::Smoothing);
    }

    /// The time that animated tiles, lights and particles show.
    pub fn time(&self) -> Duration {
        self.renderer.context.frame.time
    }

    /// Sets the time that later animated tiles, lights and particles show. A [`Frame`](crate::Frame) starts with the time since the first.
    pub fn set_time(&mut self, time: Duration) {
        (self.state().time, self.state().milliseconds) = (time, time.as_millis() as u32);
    }

    /// Sets the colour behind everything: black by default, and clear for a [`Target`](crate::Target). With `None`, what is
    /// there already shows through.
    pub fn set_background(&mut self, colour: impl Into<Option<Colour>>) {
        self.state().background = colour.into();
    }

    /// Draws with a kind of layer, such as [one of your own](crate::layer). It lies in front of what is there so far.
    #[inline(always)]
    pub fn layer<L: LayerRenderer>(&mut self, input: L::Input<'_>) {
        let queued = self.renderer.layers.queue::<L>(&mut self.renderer.context, input);
        self.check(queued);
    }

    /// Draws fog over what is there so far. Lights, shadows and particles that have been drawn under the same view are left
    /// out where their sources are not in sight, so they give nothing away.
    pub fn fog(&mut self, layer: &FogLayer) {
        self.layer::<FogRenderer>(layer);
        let Renderer { layers, context, .. } = self.renderer;
        if let Some(lights) = layers.made::<LightRenderer>() {
            lights.hide(layer, context.projection());
        }
        if let Some(particles) = layers.made::<ParticleRenderer>() {
            particles.hide(layer, context.projection());
        }
    }

    /// Draws an effect over a rectangle of the world. It reads `values` as `pixel.values`.
    pub fn effect(&mut self, effect: &Effect, rect: Rect, values: Vec4) {
        self.layer::<EffectRenderer>((effect, rect, values));
    }

    /// Draws an emitter's particles as they are at the canvas's [time](Self::time). Emitters that follow each other are one draw.
    pub fn particles(&mut self, emitter: &Emitter) {
        self.layer::<ParticleRenderer>((emitter, self.renderer.context.projection(), Vec4::ONE));
    }

    /// Draws a frame of `sheet`. A frame that the sheet lacks is drawn as a magenta chequer, with one warning in the log.
    // Always inlined, so that the tests for what a sprite leaves at its default fold away in the caller's loop.
    #[inline(always)]
    pub fn sprite(&mut self, sheet: &Sheet, sprite: Sprite) {
        self.layer::<SpriteRenderer>(SpriteInput::Sprite(sheet, sprite));
    }

    /// Draws a sprite whose colours come from a [`Material`], which reads `values` as `pixel.values`. It is sorted as any sprite is.
    /// Any number with one material are one draw, with all the plain sprites, shapes and text among them.
    pub fn sprite_with(&mut self, sheet: &Sheet, sprite: Sprite, material: &Material, values: Vec4) {
        self.layer::<SpriteRenderer>(SpriteInput::Shaded(sheet, sprite, (material, values)));
    }

    /// Draws many frames of `sheet`. It does what a call of [`sprite`](Self::sprite) for each does, in less time.
    pub fn sprites(&mut self, sheet: &Sheet, all: impl IntoIterator<Item = Sprite>) {
        let mut all = all.into_iter();
        let mut next = all.next();
        while let Some(sprite) = next {
            self.sprite(sheet, sprite);
            let Renderer { layers, context, .. } = self.renderer;
            next = match layers.takes_sprites() {
                true => layers.get::<SpriteRenderer>(context).extend(sheet, &mut all, &context.frame),
                false => all.next(),
            };
        }
    }

    /// Draws the sprites that a set keeps, `blend` of the way from where its last tick found them to where it left them.
    /// Pass [`Frame::blend`](crate::Frame::blend), or 1 for a set that never moves.
    ///
    /// They are sorted, by where the tick left them, with the sprites and the sets that are drawn just before and after, and so
    /// with [a map's upright tiles](Self::map_with). At equal depths they lie behind sprites that are not kept.
    pub fn sprite_set(&mut self, set: &SpriteSet, blend: f32) {
        self.layer::<SpriteRenderer>(SpriteInput::Set(set, blend));
    }

    /// Sorts all the sprites, shapes and text that `draw` draws together. A shape or text takes the depth of the sprite before
    /// it, and so travels with that, unless [`set_depth`](Self::set_depth) has given another since.
    ///
    /// ```
    /// # use fogline_engine::{Canvas, Colour, Rect, Sheet, Sprite, TextStyle, glam::{Vec2, vec2}};
    /// # fn draw(canvas: &mut Canvas, sheet: &Sheet, units: &[(Vec2, &str)], style: TextStyle) {
    /// canvas.sorted(|canvas| {
    ///     for &(feet, name) in units {
    ///         canvas.sprite(sheet, Sprite::new(0, feet).anchor(vec2(0.5, 1.0)));
    ///         // A unit in front of this one covers its bar,
    ///         canvas.rect(Rect::around(feet, vec2(16.0, 2.0)), Colour::hex(0x40d040));
    ///         // but its name lies above all of layer 0.
    ///         canvas.set_depth(1, feet.y);
    ///         canvas.text(name, feet, style);
    ///     }
    /// });
    /// # }
    /// ```
    ///
    /// They lie in front of all that came before. Sprites that follow, and a map's upright tiles, are sorted among them. Any
    /// other kind of layer, or a change of the view or the clip, ends the sort and begins another.
    #[doc(alias("y-sort", "z-order"))]
    pub fn sorted(&mut self, draw: impl FnOnce(&mut Self)) {
        self.end_sort();
        let before = std::mem::replace(&mut self.sprite_renderer().sorts_all, true);
        if !before {
            self.sprite_renderer().set_depth(Depth::BACK);
        }
        draw(self);
        self.sprite_renderer().sorts_all = before;
    }

    /// Inside [`sorted`](Self::sorted), sorts the shapes and text from here to the next sprite as a sprite with this
    /// [layer](Sprite::layer) and y would be. Until the first sprite or such a call, they lie behind all.
    pub fn set_depth(&mut self, layer: i8, y: f32) {
        self.sprite_renderer().set_depth(Depth::new(layer, y.clamp(-Depth::MOST_Y, Depth::MOST_Y)));
    }

    pub(super) fn end_batch(&mut self, why: BatchEnd) {
        let ended = self.renderer.layers.end_batch(&mut self.renderer.context, why);
        self.check(ended);
    }

    /// Keeps the frame's first error, for [`Renderer::draw`] to return.
    #[inline(always)]
    pub(super) fn check<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    #[cold]
    pub(super) fn fail(&mut self, error: Error) {
        self.first_error.get_or_insert(error);
    }
}
