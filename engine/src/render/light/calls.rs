//! The canvas's calls for light.

use fogline_map::light::{Light, Lighting, Lights};
use glam::Vec2;

use super::scene::Scene;
use super::{LightInput, LightRenderer};
use crate::render::sprites::SpriteRenderer;
use crate::render::tiles::TileRenderer;
use crate::render::{Canvas, Renderer};
use crate::timing::BatchEnd;

impl Canvas<'_> {
    /// Draws under lights. Set the view first.
    ///
    /// Tiles, shapes and text are lit pixel by pixel, and a sprite by where it stands: at the middle of its width, and the y that
    /// sorts it. What adds light, has another blend mode, is an [`Effect`](crate::Effect) or is in a further
    /// [viewport](Self::viewport) or [target](Self::draw_to) is not lit.
    ///
    /// ```
    /// # use fogline_engine::{Canvas, Light, Lights, Sheet, Sprite, TileLayer, glam::{Vec2, vec2}};
    /// # fn draw(canvas: &mut Canvas, night: &Lights, ground: &TileLayer, hero: &Sheet, feet: Vec2) {
    /// canvas.lit(night, |canvas| {
    ///     canvas.tiles(ground);
    ///     canvas.sprite(hero, Sprite::new(0, feet).anchor(vec2(0.5, 1.0)));
    ///     canvas.occluder(feet, 4.0);
    ///     canvas.light(&Light::new(feet, 80.0));
    /// });
    /// # }
    /// ```
    #[doc(alias("lights", "shadows", "night"))]
    pub fn lit<T>(&mut self, lights: &Lights, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.lit_within((lights, Vec2::ZERO, None), draw)
    }

    pub(in crate::render) fn lit_within<T>(&mut self, input: LightInput, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.end_batch(BatchEnd::Light);
        let outer = self.state().lit;
        self.layer::<LightRenderer>(input);
        let Renderer { layers, context, .. } = self.renderer;
        // All at once, so that only the first lit frame stalls.
        layers.get::<SpriteRenderer>(context).warm_up_lit(context);
        layers.get::<TileRenderer>(context).warm_up_lit(context);
        let outcome = draw(self);
        self.end_batch(BatchEnd::Light);
        self.state().lit = outer;
        outcome
    }

    fn scene(&mut self) -> Option<&mut Scene> {
        let index = self.state().lit?.lightmap;
        Some(&mut self.renderer.layers.made::<LightRenderer>()?.scenes[index])
    }

    /// Inside [`lit`](Self::lit), adds a light for this frame. It shines on all of that call, before it and after.
    pub fn light(&mut self, light: &Light) {
        self.light_at(light, Vec2::ZERO);
    }

    pub(in crate::render) fn light_at(&mut self, light: &Light, shift: Vec2) {
        let time = self.time();
        if let Some(scene) = self.scene() {
            scene.add_light(light, shift, time);
        }
    }

    /// Inside [`lit`](Self::lit), has something round cast shadows in this frame, such as a character. A sprite that stands at
    /// its centre stays lit.
    #[doc(alias = "shadow caster")]
    pub fn occluder(&mut self, centre: Vec2, radius: f32) {
        if let Some(scene) = self.scene() {
            scene.add_disc(centre, radius);
        }
    }

    /// Inside [`lit`](Self::lit), has a polygon cast shadows in this frame, such as a cart or a door that swings.
    pub fn occluder_polygon(&mut self, corners: &[Vec2]) {
        if let Some(scene) = self.scene() {
            scene.add_polygon(corners);
        }
    }

    /// Chooses how what follows is lit, inside [`lit`](Self::lit), and gives the choice that it replaces. It ends no sort, so
    /// health bars can stay bright among their units.
    pub fn set_lighting(&mut self, lighting: Lighting) -> Lighting {
        let Renderer { layers, context, .. } = self.renderer;
        let before = context.frame.lighting;
        if before != lighting && context.frame.lit.is_some() && !layers.has_open_sprites() {
            self.end_batch(BatchEnd::Light);
        }
        let Renderer { layers, context, .. } = self.renderer;
        layers.get::<SpriteRenderer>(context).set_lighting(&mut context.frame, lighting);
        before
    }
}
