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

/// A cache of actors' hitboxes, so that those that look alike share them.
#[derive(Default)]
pub(crate) struct Wardrobe {
    /// By tile and frame.
    of_tiles: FxHashMap<(Tile, u32, Measures), Rc<Hitboxes>>,
    of_shapes: FxHashMap<ShapeKey, Rc<Hitboxes>>,
}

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
        let measures = [object.size.x, object.size.y, object.rotation].map(f32::to_bits);
        let hitboxes = match (actor.tile(), &object.shape) {
            (Some(tile), _) => {
                let key = (tile, frame, measures);
                let make = || {
                    let hitbox = |shape: PlacedShape| Hitbox::new(shape, &shape.object.name, origin);
                    let of_frame: Vec<_> = map.frame_shapes(object, tile, Some(frame)).map(hitbox).collect();
                    let mut all: Vec<_> = map.frame_shapes(object, tile, None).map(hitbox).collect();
                    all.retain(|own| of_frame.iter().all(|other| other.name != own.name));
                    all.extend(of_frame);
                    Rc::new(Hitboxes::new(all))
                };
                self.of_tiles.entry(key).or_insert_with(make).clone()
            }
            (None, Shape::Text(_)) => return,
            (None, shape) => {
                let name = actor.role.traits.hitbox.clone();
                let make = || {
                    Rc::new(Hitboxes::new(vec![Hitbox::new(
                        map.object_shape(object),
                        name.as_deref().unwrap_or(""),
                        origin,
                    )]))
                };
                match shape {
                    Shape::Polygon(_) | Shape::Polyline(_) => make(),
                    _ => {
                        self.of_shapes.entry((discriminant(shape), name.clone(), measures)).or_insert_with(make).clone()
                    }
                }
            }
        };
        // What does not move with the map is only a picture.
        actor.body.hitboxes = Some(hitboxes).filter(|own| !own.bounds.is_none() && actor.role.parallax == Vec2::ONE);
    }
}
