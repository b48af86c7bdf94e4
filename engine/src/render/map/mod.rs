//! Drawing a whole Tiled map: each of its layers becomes tiles, sprites or text.

mod level;
mod lit;
mod outlines;
#[cfg(feature = "text")]
mod text;
mod tile_layers;

use fogline_map::colour::Colour;
use fogline_map::map::{Blend, Cell, Content, Layer, LayerInMap, Map, Object, PictureLayer, Shape, Tile};
use fogline_map::picture::Sheet;
use fogline_world::Atmosphere;
use glam::{Affine2, BVec2, DAffine2, DVec2, UVec2, Vec2};

use super::Canvas;
use super::layer::{Projection, Scissor};
use super::particles::ParticleRenderer;
use super::sprites::{Foot, PlacedFrame, SpriteInput, SpriteRenderer};
use super::tiles::TileDraw;
use crate::timing::BatchEnd;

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
struct ObjectDraw<'a> {
    object: &'a Object,
    /// How far it is from the object's own position.
    shift: DVec2,
    opacity: f32,
    /// An actor's tile and animation frame, in place of the object's own.
    frame: Option<(Tile, u32)>,
    /// An actor's text, in place of the object's own.
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "no text is drawn"))]
    text: Option<String>,
}

impl<'a> ObjectDraw<'a> {
    fn still(object: &'a Object) -> Self {
        Self { object, shift: DVec2::ZERO, opacity: object.opacity, frame: None, text: None }
    }
}

/// A layer of a map, as it is drawn in this frame.
#[derive(Clone, Copy)]
struct LayerDraw<'a> {
    map: &'a Map,
    placed: LayerInMap<'a>,
    /// With the map's origin and the layer's parallax in it, but not the layer's offset.
    projection: Projection,
    /// What to add to a y in the layer to sort it among sprites, if there are any to sort it among.
    among_sprites: Option<f32>,
}

impl LayerDraw<'_> {
    fn tint(&self, opacity: f32) -> Colour {
        let tint = self.placed.tint.with_w(self.placed.tint.w * opacity.clamp(0.0, 1.0));
        Colour((tint * 255.0).round().to_array().map(|channel| channel as u8))
    }

    fn with_offset(&self) -> Projection {
        self.projection.shifted(self.placed.offset.as_dvec2())
    }
}

impl Canvas<'_> {
    /// Draws a map as Tiled shows it, but for its shape objects. Tile layers that follow each other are composited once, and
    /// then cost as much as one.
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
        self.map_with_objects((map, None), style, visit, |_, _, _| {});
    }

    /// Draws a map with more objects. `add` is given each object layer's index, its offset and its objects.
    fn map_with_objects<'a>(
        &mut self,
        (map, atmosphere): (&'a Map, Option<&Atmosphere>),
        style: MapStyle,
        mut visit: impl FnMut(&mut Self, &Layer),
        mut add: impl FnMut(usize, Vec2, &mut Vec<ObjectDraw<'a>>),
    ) {
        self.end_sprites();
        if let Some(colour) = map.background.filter(|_| style.background) {
            let colour = self.state().lit.map_or(colour, |lit| lit::dimmed(colour, lit.distant));
            self.unlit(|canvas| canvas.fill(colour));
        }
        let middle =
            self.view().to_world(self.size().as_vec2() / 2.0, self.size()) - style.origin - map.parallax_origin;
        let projection = self.state().projection.moved(style.origin.as_dvec2());
        let shift = |placed: &LayerInMap| (1.0 - placed.parallax) * middle * f32::from(style.parallax);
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
            // Sprites cannot join a layer with a blend mode, since they would take that on.
            let joins_sprites = self.sprite_renderer().has_open_group() && layer.blend == Blend::Normal;
            draw.among_sprites = joins_sprites.then(|| style.origin.y + shift(&draw.placed).y + draw.placed.offset.y);
            if !joins_sprites {
                self.end_sprites();
            }
            self.change(|state| &mut state.blend, layer.blend, BatchEnd::Blend);
            let tint = draw.placed.tint;
            let (lighting, stands) = self.light_layer(&mut draw, atmosphere.map(|own| own.layer(index)));
            let name = if layer.name.is_empty() { "(no name)" } else { &layer.name };
            match &layer.content {
                Content::Tiles(_) if let Some(tiles) = draw.tiles() => {
                    self.named_by_default(name, |canvas| canvas.tile_layer(tiles, draw.among_sprites, stands));
                }
                Content::Objects(own) => self.named_by_default(name, |canvas| {
                    let mut objects =
                        own.objects.iter().filter(|object| object.visible).map(ObjectDraw::still).collect();
                    add(index, draw.placed.offset, &mut objects);
                    canvas.object_layer(draw, objects, own.keeps_order);
                }),
                Content::Picture(picture) => self.named_by_default(name, |canvas| canvas.picture_layer(draw, picture)),
                Content::Tiles(_) | Content::Group(_) => {}
            }
            self.end_sprites();
            for emitter in atmosphere.into_iter().flat_map(|own| own.emitters_in(index)) {
                // Its place has the layer's offset in it.
                self.named_by_default(name, |canvas| {
                    canvas.layer::<ParticleRenderer>((emitter, draw.projection, tint))
                });
            }
            self.set_lighting(lighting);
            self.change(|state| &mut state.blend, Blend::Normal, BatchEnd::Blend);
        }
        // What a game draws next may come and go, and must not be a reason to composite the map again.
        self.end_batch(BatchEnd::Map);
        if style.shapes || style.collision_shapes {
            self.unlit(|canvas| layers().for_each(|(_, draw)| canvas.outlines(draw, style)));
        }
    }

    /// Ends a batch of sprites, but not a stack of tile layers.
    fn end_sprites(&mut self) {
        if self.renderer.layers.has_open_sprites() {
            self.end_batch(BatchEnd::Map);
        }
    }

    fn fill(&mut self, colour: Colour) {
        self.end_batch(BatchEnd::Map);
        let is_clipped =
            self.renderer.context.frame.scissor != Scissor { corner: UVec2::ZERO, size: self.viewport.target_size };
        if self.state().draws_queued == 0 && !is_clipped && colour.0[3] == 255 {
            return self.set_background(colour);
        }
        self.rect(self.view().visible(self.size()).grown(2.0 / self.view().zoom), colour);
        self.end_batch(BatchEnd::Map);
    }

    fn object_layer(&mut self, draw: LayerDraw, mut objects: Vec<ObjectDraw>, keeps_order: bool) {
        let (layout, offset) = (draw.map.layout(), Affine2::from_translation(draw.placed.offset));
        let y_of = |drawn: &ObjectDraw| layout.object_to_world(drawn.object.position).y + drawn.shift.y as f32;
        objects.retain(|drawn| matches!(drawn.object.shape, Shape::Tile(_) | Shape::Text(_)));
        if !keeps_order {
            // Tiled goes by the y in the file, which on an isometric map is not what is seen. Actors go by what is seen.
            let has_actors = objects.iter().any(|drawn| drawn.frame.is_some() || drawn.shift != DVec2::ZERO);
            let key = |drawn: &ObjectDraw| if has_actors { y_of(drawn) } else { drawn.object.position.y };
            objects.sort_by(|a, b| key(a).total_cmp(&key(b)));
        }
        // Text would end the group that the sprites are sorted in.
        if draw.among_sprites.is_some() {
            objects.sort_by_key(|drawn| matches!(drawn.object.shape, Shape::Text(_)));
        }
        for drawn in &objects {
            match drawn.object.shape {
                Shape::Tile(own) if let Some((tileset, id)) = draw.map.tileset_of(own) => {
                    let (tile, shown) =
                        drawn.frame.unwrap_or_else(|| (own, tileset.shown_at(id, self.state().milliseconds)));
                    let place = offset * tileset.quad_of_object(id, shown, tile, drawn.object, layout);
                    let place = DAffine2::from_translation(drawn.shift) * place.as_daffine2();
                    let y = draw.among_sprites.map_or(0.0, |shift| shift + y_of(drawn));
                    let foot = draw.projection.to_target(Vec2::Y * (y_of(drawn) + draw.placed.offset.y)).y;
                    let foot = Foot::at(foot, draw.projection.zoom);
                    self.placed(tileset.frame(shown), place, draw.tint(drawn.opacity), (y, foot), draw.projection);
                }
                #[cfg(feature = "text")]
                Shape::Text(ref text) => self.text_object(draw, drawn, text),
                #[cfg(not(feature = "text"))]
                Shape::Text(_) => {
                    static WARNING: std::sync::Once = std::sync::Once::new();
                    WARNING
                        .call_once(|| log::warn!("text objects are not drawn without fogline-engine's feature `text`"));
                }
                _ => {}
            }
        }
    }

    fn picture_layer(&mut self, draw: LayerDraw, layer: &PictureLayer) {
        let Some(sheet) = &layer.drawn else { return };
        self.end_batch(BatchEnd::Map);
        let (projection, repeats) = (draw.with_offset(), layer.repeats);
        let on_screen = sheet.frame_size().as_dvec2() * f64::from(projection.zoom);
        let size =
            sheet.frame_size().as_dvec2() * DVec2::select(repeats, (SMALLEST_REPEAT / on_screen).ceil(), DVec2::ONE);
        let index =
            |at: DVec2, repeats: BVec2| Cell::from(DVec2::select(repeats, (at / size).floor(), DVec2::ZERO).as_ivec2());
        let (low, high) = projection.shown();
        for copy in Cell::block(index(low, repeats), index(high, repeats)) {
            let place = DAffine2::from_scale_angle_translation(size, 0.0, copy.coordinates().as_dvec2() * size);
            self.placed(Some((sheet, 0)), place, draw.tint(1.0), (0.0, Foot::FLAT), projection);
        }
    }

    fn placed(
        &mut self,
        frame: Option<(&Sheet, u32)>,
        transform: DAffine2,
        tint: Colour,
        (y, foot): (f32, Foot),
        projection: Projection,
    ) {
        if let Some((sheet, frame)) = frame {
            self.layer::<SpriteRenderer>(SpriteInput::Placed(PlacedFrame {
                sheet,
                frame,
                transform,
                tint,
                y,
                foot,
                projection,
            }));
        }
    }
}

impl<'a> LayerDraw<'a> {
    fn tiles(&self) -> Option<TileDraw<'a>> {
        let (map, layer) = (self.map, self.placed.layer);
        let (tilesets, layout, order) = (&map.tilesets, map.layout(), map.render_order);
        Some(TileDraw {
            tiles: layer.tiles()?,
            tilesets,
            layout,
            order,
            tint: self.tint(1.0),
            blend: layer.blend,
            offset: self.placed.offset,
            parallax: self.placed.parallax,
            projection: self.projection,
        })
    }
}
