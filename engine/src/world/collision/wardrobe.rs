use std::rc::Rc;

use glam::{DVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Hitbox, Hitboxes};
use crate::map::{Map, PlacedShape, Shape, Tile};
use crate::world::Actor;

/// Actors' hitboxes by tile, frame, and the bits of the size and the rotation, so that those that look alike share them.
#[derive(Default)]
pub(crate) struct Wardrobe(FxHashMap<(Tile, u32, [u32; 3]), Rc<Hitboxes>>);

impl Wardrobe {
    /// Gives an actor the hitboxes of the frame that shows.
    #[inline]
    pub(crate) fn dress(&mut self, map: &Map, actor: &mut Actor) {
        let (frame, look) = (actor.frame(), Some((actor.frame(), actor.is_flipped)));
        if std::mem::replace(&mut actor.body.dressed_for, look) == look {
            return;
        }
        actor.body.free_at = None;
        let (object, origin) = (actor.object(), DVec2::ZERO);
        let hitboxes = match (actor.tile(), &object.shape) {
            (Some(tile), _) => {
                let key = (tile, frame, [object.size.x, object.size.y, object.rotation].map(f32::to_bits));
                let make = || {
                    let hitbox = |shape: PlacedShape| Hitbox::new(shape, &shape.object.name, origin);
                    let of_frame: Vec<_> = map.frame_shapes(object, tile, Some(frame)).map(hitbox).collect();
                    let mut all: Vec<_> = map.frame_shapes(object, tile, None).map(hitbox).collect();
                    all.retain(|own| of_frame.iter().all(|other| other.name != own.name));
                    all.extend(of_frame);
                    Rc::new(Hitboxes::new(all))
                };
                self.0.entry(key).or_insert_with(make).clone()
            }
            (None, Shape::Text(_)) => return,
            _ => {
                let name = actor.role.traits.hitbox.as_deref().unwrap_or("");
                Rc::new(Hitboxes::new(vec![Hitbox::new(map.object_shape(object), name, origin)]))
            }
        };
        // What does not move with the map is only a picture.
        actor.body.hitboxes = Some(hitboxes).filter(|own| !own.bounds.is_none() && actor.role.parallax == Vec2::ONE);
    }
}
