//! Sends a tile layer to the page cache, or to the sprite batcher when sprites are sorted among its tiles.

use fogline_map::colour::Colour;
use fogline_map::map::{Blend, RenderOrder, TileLayer};
use glam::Vec2;

use crate::render::atlas::SurfaceMaps;
use crate::render::layer::LayerRenderer;
use crate::render::sprites::{Foot, Instance, SpriteInput, SpriteRenderer};
use crate::render::tiles::{TileDraw, TileRenderer, TileSource};
use crate::render::{Canvas, DebugView, Renderer};
use crate::timing::BatchEnd;
use fogline_map::light::Lighting;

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
            canvas.tile_layer(draw, None, false);
        });
    }

    /// `None` if the layer has nothing to draw.
    pub(super) fn tile_source(&mut self, draw: TileDraw) -> Option<TileSource> {
        let Renderer { layers, context, .. } = self.renderer;
        let source = layers.get::<TileRenderer>(context).source(context, draw);
        self.check(source).flatten()
    }

    /// `among_sprites` is what to add to a y in the layer to sort it among the open group of sprites. Under lights its tall
    /// tiles are then lit by where they stand, as they are with `stands`.
    pub(super) fn tile_layer(&mut self, draw: TileDraw, among_sprites: Option<f32>, stands: bool) {
        let Some(source) = self.tile_source(draw) else { return };
        let visible = source.visible(draw.with_offset());
        let in_view = visible.map_or(0, |cells| draw.tiles.chunks_in(cells.area()).count() as u32);
        self.state().stats.chunks += in_view;
        self.state().stats.culled_chunks += draw.tiles.chunk_count() as u32 - in_view;
        if let Some(visible) = visible.filter(|_| self.renderer.context.debug_view == DebugView::Chunks) {
            self.note_chunk_borders(draw, visible);
        }

        // The cached pages have neither feet nor glow maps and normal maps.
        let is_lit = self.state().lightmap(draw.blend).is_some() && self.state().lighting != Lighting::Off;
        let has_detail = is_lit && (stands && source.has_tall_tiles() || source.surface_maps() != SurfaceMaps::None);
        if source.has_target() || has_detail && !source.is_far(draw.with_offset()) {
            return self.tiles_as_sprites(&source, draw, among_sprites, stands);
        }
        if among_sprites.is_some() {
            if !source.is_far(draw.with_offset()) {
                return self.tiles_as_sprites(&source, draw, among_sprites, true);
            }
            // From afar, sprites in front of the whole layer look no different from sprites among its tiles.
            return self.behind_open_sprites(source, draw);
        }
        let Renderer { layers, context, .. } = self.renderer;
        if let Some(why) = layers.get::<TileRenderer>(context).stack_end(context, &source, draw) {
            self.end_batch(why);
            let Renderer { layers, context, .. } = self.renderer;
            if !layers.get::<TileRenderer>(context).has_room(context) && !source.is_far(draw.with_offset()) {
                return self.tiles_as_sprites(&source, draw, None, stands);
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

    fn tiles_as_sprites(&mut self, source: &TileSource, draw: TileDraw, among_sprites: Option<f32>, stands: bool) {
        let mut tiles = std::mem::take(&mut self.renderer.tiles);
        tiles.clear();
        let (projection, stands, state) = (draw.with_offset(), stands || among_sprites.is_some(), self.state());
        state.surface_maps = state.surface_maps.max(source.surface_maps());
        let tall = (draw.layout.tile_size().y as f32 + 0.5) * projection.zoom;
        source.for_each_in_view(projection, state.milliseconds, |quad, region, y| {
            let foot = match stands && 2.0 * quad.extent().1.y > tall {
                true => Foot::at(projection.to_target(Vec2::Y * y).y, projection.zoom),
                false => Foot::FLAT,
            };
            tiles.push((
                Instance { quad, region, tint: draw.tint },
                among_sprites.map_or(0.0, |shift| shift + y),
                foot,
            ));
        });
        self.layer::<SpriteRenderer>(SpriteInput::Tiles(&tiles));
        self.end_batch(BatchEnd::Map);
        self.renderer.tiles = tiles;
    }
}
