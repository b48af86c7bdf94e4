//! Collision detection. Each tick sweeps the actors against the map, tests them against its named hitboxes, and then
//! against each other, by a broad phase and a narrow phase.

mod broad_phase;
mod convex;
mod hitbox;
mod hitbox_cache;
mod obstacles;
mod slide;
mod solids;
mod static_geometry;
mod walls;

use std::rc::Rc;

use broad_phase::BroadPhase;
use convex::Aabb;
use fogline_map::files::FileError;
use fogline_map::map::{Cell, Map, Tile, Walls};
use fogline_map::rect::Rect;
use glam::DVec2;
use hitbox_cache::HitboxCache;
use slide::{Motion, Mover};
use solids::Solids;
use static_geometry::{HitboxKind, StaticGeometry};

use crate::RATE;
use crate::actor::{Actor, ActorId};

pub use hitbox::Hitbox;
pub(crate) use hitbox::Hitboxes;
pub use obstacles::{Figure, Impact, Obstacles, Slide};

/// No move in a tick is longer, in pixels.
const LONGEST_STEP: f64 = 1e9;
/// The most hits between actors in a tick. A heap of n actors has n² / 2, which would soon fill the memory.
pub(crate) const MOST_HITS: usize = 250_000;

/// What an actor has hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Partner {
    /// Another actor.
    Actor(ActorId),
    /// A tile of a layer.
    Tile {
        /// Where it is.
        cell: Cell,
        /// Which it is.
        tile: Tile,
    },
    /// An object that is a wall.
    Wall {
        /// Its id in the map.
        object: u32,
    },
}

/// Two hitboxes that have met. Between actors there is one for the two, and `actor` is the older.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The owner of the first hitbox.
    pub actor: ActorId,
    /// The owner of the second hitbox.
    pub partner: Partner,
    /// The names of the two hitboxes.
    pub hitboxes: [Rc<str>; 2],
}

/// An actor's state for collisions.
pub(crate) struct PhysicsState {
    pub(crate) hitboxes: Option<Rc<Hitboxes>>,
    /// The frame and the flip that `hitboxes` were made for.
    hitboxes_for: Option<(u32, bool)>,
    /// A position where `hitboxes` are known to overlap nothing, and the tiles' change count when that was so.
    free_at: Option<(DVec2, u64)>,
    pub(crate) shift: DVec2,
    pub(crate) ticks_in_air: u32,
    /// The side on which a wall stopped it in the last tick: -1 for the left.
    pub(crate) wall: i8,
}

impl Default for PhysicsState {
    fn default() -> Self {
        Self { hitboxes: None, hitboxes_for: None, free_at: None, shift: DVec2::ZERO, ticks_in_air: u32::MAX, wall: 0 }
    }
}

#[derive(Default)]
pub(crate) struct Collider {
    pub(crate) solids: Solids,
    walls: Walls,
    pub(crate) hitbox_cache: HitboxCache,
    pub(crate) broad_phase: BroadPhase,
    pub(crate) hits: Vec<Hit>,
    /// Whether the last tick had more than [`MOST_HITS`].
    pub(crate) has_overflowed: bool,
}

impl Collider {
    pub(crate) fn new(map: &Map, walls: &Walls) -> Result<Self, FileError> {
        Ok(Self { solids: Solids::new(map, walls)?, walls: walls.clone(), ..Self::default() })
    }

    /// Call it after the tile `new` has replaced `old`.
    pub(crate) fn on_tile_changed(&mut self, map: &Map, old: Tile, new: Tile) -> Result<(), FileError> {
        self.solids.cache_tile(map, new)?;
        let [was_bridge, is_bridge] = [old, new].map(|tile| self.solids.bridges.contains(&tile.id()));
        if was_bridge != is_bridge && self.solids.has_wall_objects {
            self.solids.find_walls(map, &self.walls)?;
        }
        Ok(())
    }

    pub(crate) fn run(&mut self, map: &Map, actors: &mut [Actor]) {
        self.hits.clear();
        let geometry = StaticGeometry::new(&self.solids, map);
        let mut touches = Vec::new();
        for (index, actor) in (0..).zip(actors.iter_mut()) {
            self.hitbox_cache.update(map, actor);
            let hitboxes = actor.physics.hitboxes.take();
            move_actor(&geometry, actor, hitboxes.as_deref(), &mut self.hits);
            actor.physics.hitboxes = hitboxes;
            if let Some(own) = actor.physics.hitboxes.as_deref().filter(|_| !actor.is_dying) {
                let bounds = own.bounds.moved(actor.position);
                geometry.near(bounds, HitboxKind::Named, |tile| {
                    let named = tile.hitboxes.all.iter().filter(|its| !its.is_default);
                    narrow_phase(actor, tile.partner, tile.anchor, named, &mut touches);
                });
                self.broad_phase.add(bounds, index);
            }
        }
        self.hits.append(&mut touches);
        self.has_overflowed = !self.broad_phase.find_pairs();
        let most = self.hits.len() + MOST_HITS;
        for pair in &self.broad_phase.pairs {
            if self.hits.len() >= most {
                self.has_overflowed = true;
                break;
            }
            let [first, second] = pair.map(|index| &actors[index as usize]);
            narrow_phase(first, Partner::Actor(second.id), second.position, second.hitboxes().iter(), &mut self.hits);
        }
    }

    pub(crate) fn tile_hitboxes(&self, map: &Map, within: Rect, mut visit: impl FnMut(&Hitbox, DVec2)) {
        let geometry = StaticGeometry::new(&self.solids, map);
        let bounds = Aabb { min: within.min.as_dvec2(), max: within.max.as_dvec2() };
        for (kind, is_default) in [(HitboxKind::Solid, true), (HitboxKind::Named, false)] {
            geometry.near(bounds, kind, |obstacle| {
                for hitbox in obstacle.hitboxes.all.iter().filter(|own| own.is_default == is_default) {
                    visit(hitbox, obstacle.anchor);
                }
            });
        }
    }
}

/// Integrates an actor's velocity (semi-implicit Euler), and slides it along what it hits.
fn move_actor(geometry: &StaticGeometry, actor: &mut Actor, hitboxes: Option<&Hitboxes>, hits: &mut Vec<Hit>) {
    let (speed, limit) = (actor.velocity.y, actor.fall_limit);
    actor.velocity.y = (speed + actor.gravity / RATE).clamp(speed.min(-limit), speed.max(limit));
    let step = (actor.velocity / RATE + std::mem::take(&mut actor.physics.shift)).clamp_length_max(LONGEST_STEP);
    if step == DVec2::ZERO || !step.is_finite() {
        return actor.physics.wall = 0;
    }
    (actor.physics.ticks_in_air, actor.physics.wall) = (actor.physics.ticks_in_air.saturating_add(1), 0);
    let Some(own) = hitboxes.filter(|own| actor.is_solid && !own.solid.is_none()) else {
        return actor.position += step;
    };
    let (mover, id, first_new, is_dying) = (Mover { geometry, own }, actor.id, hits.len(), actor.is_dying);
    let is_free = actor.physics.free_at == Some((actor.position, geometry.changes));
    let freed = if is_free { Ok(actor.position) } else { mover.depenetrated(actor.position) };
    let (position, has_weight) = (freed.unwrap_or_else(|higher| higher), actor.gravity > 0.0);
    let mut motion =
        Motion { position, velocity: actor.velocity, has_weight, ticks_in_air: actor.physics.ticks_in_air, wall: 0 };
    mover.slide(&mut motion, step, |stop| {
        let partner = stop.obstacle.partner;
        if let Some(name) = own.defaults().next().map(|own| &own.name).filter(|_| !is_dying)
            && hits[first_new..].iter().all(|hit| hit.partner != partner)
        {
            hits.push(Hit { actor: id, partner, hitboxes: [name.clone(), name.clone()] });
        }
    });
    (actor.position, actor.velocity) = (motion.position, motion.velocity);
    (actor.physics.ticks_in_air, actor.physics.wall) = (motion.ticks_in_air, motion.wall);
    actor.physics.free_at = freed.ok().map(|_| (actor.position, geometry.changes));
}

/// Adds a hit for each pair of hitboxes that overlap. Several shapes of one name are one hitbox, and make one hit.
fn narrow_phase<'a>(
    actor: &Actor,
    partner: Partner,
    anchor: DVec2,
    others: impl Iterator<Item = &'a Hitbox> + Clone,
    hits: &mut Vec<Hit>,
) {
    let (offset, first_new) = (actor.position - anchor, hits.len());
    for mine in actor.hitboxes() {
        for theirs in others.clone().filter(|theirs| mine.overlaps(offset, theirs)) {
            let hitboxes = [mine.name.clone(), theirs.name.clone()];
            if hits[first_new..].iter().all(|hit| hit.hitboxes != hitboxes) {
                hits.push(Hit { actor: actor.id, partner, hitboxes });
            }
        }
    }
}
