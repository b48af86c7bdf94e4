//! Sends a tile layer to the page cache, or to the sprite batcher when sprites are sorted among its tiles.

use fogline_map::colour::Colour;
use fogline_map::map::{Blend, RenderOrder, TileLayer};
use glam::Vec2;

use crate::render::layer::LayerRenderer;
use crate::render::sprites::{Instance, SpriteInput, SpriteRenderer};
use crate::render::tiles::{TileDraw, TileRenderer, TileSource};
use crate::render::{Canvas, DebugView, Renderer};
use crate::timing::BatchEnd;

impl Canvas<'_> {
    /// Draws the part of a tile layer that is in view. Layers that follow each other are composited once, and then cost as
    /// much as one.
    pub fn tiles(&mut self, layer: &TileLayer) {
        let draw = TileDraw {
            tiles: &layer.tiles,
            tilesets: &layer.tilesets,
            layout: layer.layout(),
            order: RenderOrder::RightDown,
            tint: Colour::WHITE,
            blend: Blend::Normal,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            projection: self.state().projection,
        };
        self.named_by_default(TileRenderer::NAME, |canvas| {
            if canvas.renderer.layers.has_open_sprites() {
                canvas.end_batch(BatchEnd::Kind);
            }
            canvas.tile_layer(draw, None);
        });
    }

    /// `None` if the layer has nothing to draw.
    pub(super) fn tile_source(&mut self, draw: TileDraw) -> Option<TileSource> {
        let Renderer { layers, context, .. } = self.renderer;
        let source = layers.get::<TileRenderer>(context).source(context, draw);
        self.check(source).flatten()
    }

    /// `among_sprites` is what to add to a y in the layer to sort it among the open group of sprites.
    pub(super) fn tile_layer(&mut self, draw: TileDraw, among_sprites: Option<f32>) {
        let Some(source) = self.tile_source(draw) else { return };
        let visible = source.visible(draw.with_offset());
        let in_view = visible.map_or(0, |cells| draw.tiles.chunks_in(cells.area()).count() as u32);
        self.state().stats.chunks += in_view;
        self.state().stats.culled_chunks += draw.tiles.chunk_count() as u32 - in_view;
        if let Some(visible) = visible.filter(|_| self.renderer.context.debug_view == DebugView::Chunks) {
            self.note_chunk_borders(draw, visible);
        }

        if source.has_target() {
            return self.tiles_as_sprites(&source, draw, among_sprites);
        }
        if among_sprites.is_some() {
            if !source.is_far(draw.with_offset()) {
                return self.tiles_as_sprites(&source, draw, among_sprites);
            }
            // From afar, sprites in front of the whole layer look no different from sprites among its tiles.
            return self.behind_open_sprites(source, draw);
        }
        let Renderer { layers, context, .. } = self.renderer;
        if let Some(why) = layers.get::<TileRenderer>(context).stack_end(context, &source, draw) {
            self.end_batch(why);
            let Renderer { layers, context, .. } = self.renderer;
            if !layers.get::<TileRenderer>(context).has_room(context) && !source.is_far(draw.with_offset()) {
                return self.tiles_as_sprites(&source, draw, None);
            }
        }
        self.layer::<TileRenderer>((source, draw));
    }

    fn behind_open_sprites(&mut self, source: TileSource, draw: TileDraw) {
        let names = self.renderer.context.ledger.as_ref().map(|ledger| ledger.batch.clone());
        self.sprite_renderer().is_held = true;
        self.layer::<TileRenderer>((source, draw));
        self.end_batch(BatchEnd::Kind);
        self.sprite_renderer().is_held = false;
        self.renderer.layers.reopen_sprites();
        if let Some((ledger, names)) = self.renderer.context.ledger.as_mut().zip(names) {
            ledger.batch = names;
        }
    }

    fn tiles_as_sprites(&mut self, source: &TileSource, draw: TileDraw, among_sprites: Option<f32>) {
        let mut tiles = std::mem::take(&mut self.renderer.tiles);
        tiles.clear();
        source.for_each_in_view(draw.with_offset(), self.state().milliseconds, |quad, region, y| {
            tiles.push((Instance { quad, region, tint: draw.tint }, among_sprites.map_or(0.0, |shift| shift + y)));
        });
        self.layer::<SpriteRenderer>(SpriteInput::Tiles(&tiles));
        self.end_batch(BatchEnd::Map);
        self.renderer.tiles = tiles;
    }
}
