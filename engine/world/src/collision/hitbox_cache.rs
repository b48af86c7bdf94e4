//! A cache of actors' hitboxes, so that actors that look alike share them.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use fogline_map::map::{Map, PlacedShape, Shape, Tile};
use glam::{DVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Hitbox, Hitboxes};
use crate::actor::Actor;

/// The bits of a width, a height and a rotation.
type Measures = [u32; 3];
/// A kind of shape, and the name of its hitbox.
type ShapeKey = (Discriminant<Shape>, Option<Rc<str>>, Measures);

#[derive(Default)]
pub(crate) struct HitboxCache {
    /// By tile and frame.
    of_tiles: FxHashMap<(Tile, u32, Measures), Rc<Hitboxes>>,
    of_shapes: FxHashMap<ShapeKey, Rc<Hitboxes>>,
}

impl HitboxCache {
    /// Gives an actor the hitboxes of the frame that shows.
    #[inline]
    pub(crate) fn update(&mut self, map: &Map, actor: &mut Actor) {
        let (frame, look) = (actor.frame(), Some((actor.frame(), actor.is_flipped)));
        if std::mem::replace(&mut actor.physics.hitboxes_for, look) == look {
            return;
        }
        actor.physics.free_at = None;
        let object = actor.object();
        let name = &actor.prefab.options.hitbox;
        let of_shape = || {
            let hitbox = Hitbox::new(map.object_shape(object), name.as_deref().unwrap_or(""), DVec2::ZERO);
            Rc::new(Hitboxes::new(vec![hitbox]))
        };
        let of_tile = |tile| {
            let hitbox = |shape: PlacedShape| Hitbox::new(shape, &shape.object.name, DVec2::ZERO);
            let of_frame: Vec<_> = map.frame_shapes(object, tile, Some(frame)).map(hitbox).collect();
            let mut all: Vec<_> = map.frame_shapes(object, tile, None).map(hitbox).collect();
            all.retain(|own| of_frame.iter().all(|other| other.name != own.name));
            all.extend(of_frame);
            Rc::new(Hitboxes::new(all))
        };
        let measures = [object.size.x, object.size.y, object.rotation].map(f32::to_bits);
        let hitboxes = match (actor.tile(), &object.shape) {
            (Some(tile), _) => self.of_tiles.entry((tile, frame, measures)).or_insert_with(|| of_tile(tile)).clone(),
            (None, Shape::Text(_)) => return,
            (None, Shape::Polygon(_) | Shape::Polyline(_)) => of_shape(),
            (None, shape) => {
                self.of_shapes.entry((discriminant(shape), name.clone(), measures)).or_insert_with(of_shape).clone()
            }
        };
        // What does not move with the map is only a picture.
        actor.physics.hitboxes =
            Some(hitboxes).filter(|own| !own.bounds.is_none() && actor.prefab.parallax == Vec2::ONE);
    }
}
