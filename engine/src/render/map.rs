//! A whole map, layer by layer.

use fogline_map::colour::Colour;
use fogline_map::map::{
    Blend, Cell, Content, Layer, LayerInMap, Map, Object, PictureLayer, RenderOrder, Shape, Tile, TileLayer,
    VisibleCells,
};
use fogline_map::picture::Sheet;
use glam::{Affine2, BVec2, DAffine2, DVec2, UVec2, Vec2};

use super::canvas::Kind;
use super::tiles::TileDraw;
use super::view::Projection;
use super::{Canvas, DebugView, Renderer};

/// A repeating picture is never drawn smaller than this many pixels a side, which bounds the number of quads.
const SMALLEST_REPEAT: f64 = 12.0;

/// How [`Canvas::map_with`] draws a map. The default is what a game wants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapStyle {
    /// Where the map's origin is in the world.
    pub origin: Vec2,
    /// Whether its background colour, if it has one, fills the view.
    pub background: bool,
    /// Whether layers move by their parallax factors.
    pub parallax: bool,
    /// Whether the outlines of shape objects are drawn, as in the editor.
    pub shapes: bool,
    /// Whether the outlines of the tiles' collision shapes are drawn.
    pub collision_shapes: bool,
}

impl Default for MapStyle {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, background: true, parallax: true, shapes: false, collision_shapes: false }
    }
}

/// An object as it is drawn in this frame.
pub(super) struct Figure<'a> {
    pub(super) object: &'a Object,
    /// From the object's own place.
    pub(super) shift: DVec2,
    pub(super) opacity: f32,
    /// In place of its own tile and the frame that the clock gives that, and in place of its own text.
    pub(super) frame: Option<(Tile, u32)>,
    pub(super) text: Option<String>,
}

/// A layer on its way to the canvas.
#[derive(Clone, Copy)]
pub(super) struct LayerDraw<'a> {
    pub(super) map: &'a Map,
    pub(super) placed: LayerInMap<'a>,
    /// With the map's origin and the layer's parallax in it, but not the layer's offset.
    pub(super) projection: Projection,
    /// What to add to a y in the layer to sort it among sprites, if there are any to sort it among.
    pub(super) among_sprites: Option<f32>,
}

impl LayerDraw<'_> {
    pub(super) fn tint(&self, opacity: f32) -> Colour {
        let tint = self.placed.tint.with_w(self.placed.tint.w * opacity.clamp(0.0, 1.0));
        Colour((tint * 255.0).round().to_array().map(|channel| channel as u8))
    }

    pub(super) fn with_offset(&self) -> Projection {
        self.projection.shifted(self.placed.offset.as_dvec2())
    }
}

impl Canvas<'_> {
    /// Draws the part of a tile layer that is in view.
    pub fn tiles(&mut self, layer: &TileLayer) {
        self.collect(None);
        let (TileLayer { tiles, tilesets, .. }, layout) = (layer, layer.layout());
        let (order, tint, blend, projection) = (RenderOrder::RightDown, Colour::WHITE, Blend::Normal, self.projection);
        self.tile_layer(TileDraw { tiles, tilesets, layout, order, tint, blend, projection }, None);
    }

    /// Draws a map as Tiled shows it, but for its shape objects. Each visible layer takes one draw.
    pub fn map(&mut self, map: &Map) {
        self.map_with(map, MapStyle::default(), |_, _| {});
    }

    /// Draws a map, and calls `visit` just before each visible layer.
    ///
    /// Sprites that `visit` draws last are sorted among that layer's tiles or tile objects, so that a character walks
    /// behind a tree. A tile sorts by the middle of its cell, and an object by its position.
    ///
    /// ```no_run
    /// # use fogline_engine::{Canvas, Map, MapStyle, Sheet, Sprite, glam::{Vec2, vec2}};
    /// # fn draw(canvas: &mut Canvas, map: &Map, hero: &Sheet, feet: Vec2) {
    /// canvas.map_with(map, MapStyle::default(), |canvas, layer| {
    ///     if layer.name == "trees" {
    ///         canvas.sprite(hero, Sprite::new(0, feet).anchor(vec2(0.5, 1.0)));
    ///     }
    /// });
    /// # }
    /// ```
    pub fn map_with(&mut self, map: &Map, style: MapStyle, visit: impl FnMut(&mut Self, &Layer)) {
        self.map_and_figures(map, style, visit, |_, _, _| {});
    }

    /// `add` is given each object layer's place among all the layers and its offset, and adds to what that has.
    pub(super) fn map_and_figures<'a>(
        &mut self,
        map: &'a Map,
        style: MapStyle,
        mut visit: impl FnMut(&mut Self, &Layer),
        mut add: impl FnMut(usize, Vec2, &mut Vec<Figure<'a>>),
    ) {
        self.collect(None);
        if let Some(colour) = map.background.filter(|_| style.background) {
            self.fill(colour);
        }
        let middle =
            self.view().to_world(self.size().as_vec2() / 2.0, self.size()) - style.origin - map.parallax_origin;
        let projection = self.projection;
        let shift = |placed: &LayerInMap| style.origin + (1.0 - placed.parallax) * middle * f32::from(style.parallax);
        let layers = || {
            let visible = map.all_layers().enumerate().filter(|(_, placed)| placed.visible);
            visible.map(|(index, placed)| {
                (
                    index,
                    LayerDraw {
                        map,
                        placed,
                        projection: projection.shifted(shift(&placed).as_dvec2()),
                        among_sprites: None,
                    },
                )
            })
        };
        for (index, mut draw) in layers() {
            visit(self, draw.placed.layer);
            let layer = draw.placed.layer;
            // The sprites would take on the layer's blend mode.
            let mingles = self.collecting == Some(Kind::Sprites) && layer.blend == Blend::Normal;
            draw.among_sprites = mingles.then(|| shift(&draw.placed).y + draw.placed.offset.y);
            if !mingles {
                self.collect(None);
            }
            self.blend = layer.blend;
            match &layer.content {
                Content::Tiles(_) => {
                    draw.tiles().into_iter().for_each(|tiles| self.tile_layer(tiles, draw.among_sprites))
                }
                Content::Objects(own) => {
                    let still = |object: &'a Object| Figure {
                        object,
                        shift: DVec2::ZERO,
                        opacity: object.opacity,
                        frame: None,
                        text: None,
                    };
                    let mut figures = own.objects.iter().filter(|object| object.visible).map(still).collect();
                    add(index, draw.placed.offset, &mut figures);
                    self.object_layer(draw, figures, own.keeps_order);
                }
                Content::Picture(picture) => self.picture_layer(draw, picture),
                Content::Group(_) => {}
            }
            self.collect(None);
            self.blend = Blend::Normal;
        }
        if style.shapes || style.collision_shapes {
            layers().for_each(|(_, draw)| self.map_shapes(draw, style));
        }
    }

    fn fill(&mut self, colour: Colour) {
        let is_clipped = self.clip != [UVec2::ZERO, self.piece.1];
        if self.renderer.batches.is_empty() && !is_clipped && colour.0[3] == 255 {
            return self.set_background(colour);
        }
        self.rect(self.view().visible(self.size()).grown(2.0 / self.view().zoom), colour);
        self.collect(None);
    }

    fn tile_layer(&mut self, draw: TileDraw, among_sprites: Option<f32>) {
        if draw.tiles.chunks.is_empty() {
            return;
        }
        let Renderer { uploader, atlas, tiles, small_tiles, far_tiles, stats, .. } = self.renderer;
        let (needs, looks) = match tiles.update(uploader, atlas, draw) {
            Ok(updated) => updated,
            Err(error) => return self.fail(error),
        };
        let walk = draw.walk(needs);
        let in_view = walk.map_or(0, |walk| draw.chunks_in(walk.area()).count() as u32);
        stats.chunks += in_view;
        stats.culled_chunks += draw.tiles.chunks.len() as u32 - in_view;
        // Sprites that are waiting are drawn after this batch, which from afar is as good as among its tiles.
        let job = if self.smooth
            && let Some(far) = far_tiles.prepare(uploader, draw, (needs, looks), walk)
        {
            Some(far)
        } else if among_sprites.is_some() || needs.sprites {
            walk.into_iter().for_each(|walk| self.tiles_as_sprites(draw, walk, among_sprites));
            None
        } else {
            let job = tiles.job(draw, self.smooth, self.milliseconds);
            job.map(|job| if self.smooth { small_tiles.adapt(job, draw, needs.fill) } else { job })
        };
        if let Some(walk) = walk.filter(|_| self.renderer.debug_view == DebugView::Chunks) {
            self.note_chunk_borders(draw, walk);
        }
        let Some(job) = job else { return };
        let before = self.renderer.batches.len();
        self.add(Ok(walk.map(|walk| job.batch(draw.projection, walk))));
        if self.renderer.debug_view != DebugView::Overdraw {
            self.renderer.backdrop.offer(job, draw.projection, self.clip, before..self.renderer.batches.len());
        }
    }

    fn tiles_as_sprites(&mut self, draw: TileDraw, walk: VisibleCells, among_sprites: Option<f32>) {
        for cell in walk.cells() {
            let tile = draw.tiles.get(cell);
            let Some((tileset, id)) = draw.tilesets.find(tile) else { continue };
            let shown = tileset.shown_at(id, self.milliseconds);
            let place = DAffine2::from_translation(draw.layout.anchor(cell))
                * tileset.quad_in_cell(id, shown, tile, draw.layout).as_daffine2();
            let y = among_sprites.map_or(0.0, |shift| shift + draw.layout.centre(cell).y);
            self.placed(tileset.frame(shown), place, (draw.tint, y), draw.projection);
        }
        self.collect(None);
    }

    fn object_layer(&mut self, draw: LayerDraw, mut figures: Vec<Figure>, keeps_order: bool) {
        let (layout, offset) = (draw.map.layout(), Affine2::from_translation(draw.placed.offset));
        let y_of = |figure: &Figure| layout.object_to_world(figure.object.position).y + figure.shift.y as f32;
        figures.retain(|figure| matches!(figure.object.shape, Shape::Tile(_) | Shape::Text(_)));
        if !keeps_order {
            // Tiled goes by the y in the file, which on an isometric map is not what is seen. Actors go by what is seen.
            let has_actors = figures.iter().any(|figure| figure.frame.is_some() || figure.shift != DVec2::ZERO);
            let key = |figure: &Figure| if has_actors { y_of(figure) } else { figure.object.position.y };
            figures.sort_by(|a, b| key(a).total_cmp(&key(b)));
        }
        // Text would end the batch that the sprites are sorted in.
        if draw.among_sprites.is_some() {
            figures.sort_by_key(|figure| matches!(figure.object.shape, Shape::Text(_)));
        }
        for figure in &figures {
            match figure.object.shape {
                Shape::Tile(own) if let Some((tileset, id)) = draw.map.tileset_of(own) => {
                    let (tile, shown) = figure.frame.unwrap_or_else(|| (own, tileset.shown_at(id, self.milliseconds)));
                    let place = offset * tileset.quad_of_object(id, shown, tile, figure.object, layout);
                    let place = DAffine2::from_translation(figure.shift) * place.as_daffine2();
                    let y = draw.among_sprites.map_or(0.0, |shift| shift + y_of(figure));
                    self.placed(tileset.frame(shown), place, (draw.tint(figure.opacity), y), draw.projection);
                }
                Shape::Text(ref text) => self.map_text(draw, figure, text),
                _ => {}
            }
        }
    }

    fn picture_layer(&mut self, draw: LayerDraw, layer: &PictureLayer) {
        let Some(sheet) = &layer.drawn else { return };
        self.collect(None);
        let (projection, repeats) = (draw.with_offset(), layer.repeats);
        let on_screen = sheet.frame_size().as_dvec2() * f64::from(projection.zoom);
        let size =
            sheet.frame_size().as_dvec2() * DVec2::select(repeats, (SMALLEST_REPEAT / on_screen).ceil(), DVec2::ONE);
        let index =
            |at: DVec2, repeats: BVec2| Cell::from(DVec2::select(repeats, (at / size).floor(), DVec2::ZERO).as_ivec2());
        let (low, high) = projection.shown();
        for copy in Cell::block(index(low, repeats), index(high, repeats)) {
            let place = DAffine2::from_scale_angle_translation(size, 0.0, copy.coordinates().as_dvec2() * size);
            self.placed(Some((sheet, 0)), place, (draw.tint(1.0), 0.0), projection);
        }
    }

    fn placed(
        &mut self,
        frame: Option<(&Sheet, u32)>,
        place: DAffine2,
        tint_and_y: (Colour, f32),
        projection: Projection,
    ) {
        let Some(frame) = frame else { return };
        self.collect(Some(Kind::Sprites));
        let Renderer { uploader, atlas, sprites, .. } = self.renderer;
        if let Err(error) = sprites.push_placed((uploader, atlas), frame, place, tint_and_y, projection) {
            self.fail(error);
        }
    }
}

impl<'a> LayerDraw<'a> {
    pub(super) fn tiles(&self) -> Option<TileDraw<'a>> {
        let (map, layer) = (self.map, self.placed.layer);
        let (tilesets, layout, order) = (&map.tilesets, map.layout(), map.render_order);
        Some(TileDraw {
            tiles: layer.tiles()?,
            tilesets,
            layout,
            order,
            tint: self.tint(1.0),
            blend: layer.blend,
            projection: self.with_offset(),
        })
    }
}
