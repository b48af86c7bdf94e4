//! Drawing one level of a stage, with its actors and their hitboxes.

use std::time::Duration;

use fogline_map::clock::TICKS_PER_SECOND;
use fogline_map::colour::Colour;
use fogline_map::map::Content;
use fogline_world::{Hitbox, Level, Stage};
use glam::{DVec2, Vec2};

use super::ObjectDraw;
use crate::render::{Canvas, MapStyle};

const SOLID: Colour = Colour::hex(0x4fe0ff);
const NAMED: Colour = Colour::hex(0xff4fd8);

impl Canvas<'_> {
    /// Draws a map of a stage with its actors, interpolated `blend` of the way through its last tick.
    /// Its tiles are animated by the level's own clock.
    pub fn level(&mut self, stage: &Stage, level: &Level, blend: f32) {
        let ticks = (f64::from(level.ticks) + f64::from(blend) - 1.0).max(0.0);
        self.set_time(Duration::from_secs_f64(ticks / f64::from(TICKS_PER_SECOND)));
        // An actor with no layer of its own is drawn in the front object layer.
        let holds_objects = |placed: &fogline_map::map::LayerInMap| matches!(placed.layer.content, Content::Objects(_));
        let front =
            level.map().all_layers().enumerate().filter(|(_, placed)| placed.visible && holds_objects(placed)).last();
        self.lit_map_with_objects(
            (level.map(), level.atmosphere()),
            MapStyle::default(),
            |canvas| canvas.actors_light(level, blend),
            |_, _| {},
            |layer, offset, objects| {
                let own = level
                    .actors()
                    .iter()
                    .filter(|actor| actor.is_visible && actor.layer.or(front.map(|(index, _)| index)) == Some(layer));
                // In a layer with parallax, an actor's position leaves the offset out.
                let has_parallax = || level.map().all_layers().nth(layer).is_some_and(|own| own.parallax != Vec2::ONE);
                let offset = if offset != Vec2::ZERO && has_parallax() { Vec2::ZERO } else { offset };
                objects.extend(own.map(|actor| ObjectDraw {
                    object: actor.object(),
                    shift: actor.blended(blend) - offset.as_dvec2(),
                    opacity: actor.opacity,
                    frame: actor.tile().map(|tile| (tile, actor.frame())),
                    text: stage.text_of(level, actor),
                }));
            },
        );
    }

    /// Adds the lights that actors carry, and the shadows that they cast.
    fn actors_light(&mut self, level: &Level, blend: f32) {
        for (light, carrier) in level.atmosphere().shining(level.map()) {
            for actor in carrier.into_iter().flat_map(|name| level.named(name)).filter(|actor| actor.is_visible) {
                self.light_at(light, actor.blended(blend).as_vec2());
            }
        }
        for actor in level.actors().iter().filter(|actor| actor.is_visible && actor.prefab.blocks_light) {
            let own = level.map().object_box(actor.object());
            let foot = own.centre().with_y(if actor.tile().is_some() { 0.0 } else { own.centre().y });
            self.occluder(actor.blended(blend).as_vec2() + foot, own.size().min_element() / 3.0);
        }
    }

    /// Outlines the hitboxes that are in view, and names them. `point` is the width of a line.
    pub(crate) fn hitboxes(&mut self, level: &Level, blend: f32, point: f32) {
        let (visible, mut labels) = (self.view().visible(self.size()), Vec::<(Vec2, String, Colour)>::new());
        let mut outline = |canvas: &mut Self, hitbox: &Hitbox, origin: DVec2, is_of_tile: bool| {
            let colour = if hitbox.name() == Hitbox::DEFAULT { SOLID } else { NAMED };
            let corners = hitbox.outline().iter().map(|corner| (origin + corner).as_vec2());
            for (width, colour) in [(3.0, Colour::BLACK.faded(0.5)), (1.5, colour)] {
                corners
                    .clone()
                    .zip(corners.clone().skip(1))
                    .for_each(|(from, to)| canvas.line(from, to, width * point, colour));
            }
            // Labels on solid tiles would cover the ground.
            if let Some(corner) = corners.reduce(Vec2::min).filter(|_| colour == NAMED || !is_of_tile) {
                labels.push((corner, hitbox.name().into(), colour));
            }
        };
        level.tile_hitboxes(visible, |hitbox, origin| outline(self, hitbox, origin, true));
        for actor in level.actors() {
            actor.hitboxes().iter().for_each(|hitbox| outline(self, hitbox, actor.blended(blend), false));
        }
        #[cfg(feature = "text")]
        self.name_hitboxes(labels, point);
    }

    #[cfg(feature = "text")]
    fn name_hitboxes(&mut self, mut labels: Vec<(Vec2, String, Colour)>, point: f32) {
        let visible = self.view().visible(self.size());
        labels.retain(|(at, ..)| visible.grown(64.0 * point).contains(*at));
        // Overlapping labels are stacked.
        let recent = |index: usize| index.saturating_sub(8)..index;
        for index in 0..labels.len() {
            while recent(index)
                .any(|other| ((labels[other].0 - labels[index].0) / point).abs().cmplt(Vec2::new(40.0, 11.0)).all())
            {
                labels[index].0.y -= 12.0 * point;
            }
        }
        for (at, name, colour) in labels {
            for (shift, colour) in [(point, Colour::BLACK), (0.0, colour)] {
                self.text(
                    &name,
                    at + shift,
                    crate::render::TextStyle::new(11.0 * point, colour).bold().anchor(Vec2::Y),
                );
            }
        }
    }
}
