//! Drawing a map under the lights, and with the particles, that were made for it in Tiled.

use fogline_map::colour::Colour;
use fogline_map::light::Lighting;
use fogline_map::map::{Blend, Content, Layer, Map};
use fogline_world::{Atmosphere, LayerLighting};
use glam::{Vec2, Vec3};

use super::{LayerDraw, MapStyle, ObjectDraw};
use crate::render::Canvas;

pub(super) fn dimmed(Colour([r, g, b, a]): Colour, light: Vec3) -> Colour {
    let [r, g, b] = (Vec3::from([r, g, b].map(f32::from)) * light + 0.5).to_array().map(|channel| channel as u8);
    Colour([r, g, b, a])
}

impl Canvas<'_> {
    /// Draws a map with its lights, shadows and particles. A map that has no light costs what [`map`](Self::map) does.
    pub fn lit_map(&mut self, map: &Map, atmosphere: &Atmosphere) {
        self.lit_map_with(map, atmosphere, MapStyle::default(), |_, _| {});
    }

    /// Draws a map with its lights, shadows and particles, and calls `visit` just before each visible layer, as
    /// [`map_with`](Self::map_with) does. What that draws is [lit](Self::lit) too, and it may add [lights](Self::light).
    ///
    /// To light what comes after the map as well, draw both inside `canvas.lit(&atmosphere.lights, …)`. The map's lights then join that.
    pub fn lit_map_with(
        &mut self,
        map: &Map,
        atmosphere: &Atmosphere,
        style: MapStyle,
        visit: impl FnMut(&mut Self, &Layer),
    ) {
        self.lit_map_with_objects((map, atmosphere), style, |_| {}, visit, |_, _, _| {});
    }

    /// `begin` may add lights and occluders.
    pub(super) fn lit_map_with_objects<'a>(
        &mut self,
        (map, atmosphere): (&'a Map, &Atmosphere),
        style: MapStyle,
        begin: impl FnOnce(&mut Self),
        visit: impl FnMut(&mut Self, &Layer),
        add: impl FnMut(usize, Vec2, &mut Vec<ObjectDraw<'a>>),
    ) {
        let draw = |canvas: &mut Self| {
            for (light, _) in atmosphere.shining(map).filter(|(_, carrier)| carrier.is_none()) {
                canvas.light_at(light, style.origin);
            }
            begin(canvas);
            canvas.map_with_objects((map, Some(atmosphere)), style, visit, add);
        };
        // Of a world's many maps, only those in view get a lightmap.
        let visible = self.state().projection.visible();
        let may_show = atmosphere.bounds().is_none_or(|bounds| bounds.moved(style.origin).overlaps(visible))
            || style.background && map.background.is_some()
            || map.all_layers().any(|placed| placed.parallax != Vec2::ONE);
        if self.state().lit.is_none() && atmosphere.has_light() && may_show {
            self.lit_within((&atmosphere.lights, style.origin, atmosphere.bounds()), draw);
        } else {
            draw(self);
        }
    }

    pub(super) fn unlit(&mut self, draw: impl FnOnce(&mut Self)) {
        let outer = self.set_lighting(Lighting::Off);
        draw(self);
        self.set_lighting(outer);
    }

    /// Sets how a layer is lit. Gives the lighting to go back to, and whether its tall tiles stand.
    pub(super) fn light_layer(&mut self, draw: &mut LayerDraw, own: Option<LayerLighting>) -> (Lighting, bool) {
        let (outer, own) = (self.state().lighting, own.unwrap_or_default());
        let Some(lit) = self.state().lit else { return (outer, false) };
        let (mut lighting, layer) = (own.lighting.unwrap_or(outer), draw.placed.layer);
        // A layer with parallax is far from the lights. Objects that stay on the screen are its interface.
        if draw.placed.parallax != Vec2::ONE && own.lighting.is_none() {
            let is_interface = draw.placed.parallax == Vec2::ZERO && matches!(layer.content, Content::Objects(_));
            if lighting != Lighting::Off && layer.blend == Blend::Normal && !is_interface {
                draw.placed.tint *= lit.distant.min(Vec3::ONE).extend(1.0);
            }
            lighting = Lighting::Off;
        }
        self.set_lighting(lighting);
        (outer, lighting == Lighting::Standing && (own.lighting.is_some() || own.blocks_light))
    }
}
