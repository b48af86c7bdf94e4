//! Hitboxes, and the three phases in which they meet.

mod broad_phase;
mod convex;
mod hitbox;
mod slide;
mod solids;
mod terrain;
mod walls;
mod wardrobe;

use std::rc::Rc;

use broad_phase::BroadPhase;
use convex::Bounds;
use fogline_map::files::FileError;
use fogline_map::map::{Cell, Map, Tile, WallSources, Walls};
use fogline_map::rect::Rect;
use glam::DVec2;
use slide::Mover;
use solids::Solids;
use terrain::{Kind, Terrain};
use wardrobe::Wardrobe;

use crate::RATE;
use crate::actor::{Actor, ActorId};

pub use hitbox::Hitbox;
pub(crate) use hitbox::Hitboxes;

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
    /// Whose the first hitbox is.
    pub actor: ActorId,
    /// Whose the second is.
    pub partner: Partner,
    /// Their names.
    pub hitboxes: [Rc<str>; 2],
}

/// What collisions keep of an actor.
pub(crate) struct Body {
    pub(crate) hitboxes: Option<Rc<Hitboxes>>,
    /// The frame and the flip that those are for.
    dressed_for: Option<(u32, bool)>,
    /// A place that is known to be free for those, while the tiles are as they were after this many changes.
    free_at: Option<(DVec2, u64)>,
    pub(crate) shift: DVec2,
    pub(crate) ticks_in_air: u32,
    /// The side on which a wall stopped it in the last tick: -1 for the left.
    pub(crate) wall: i8,
}

impl Default for Body {
    fn default() -> Self {
        Self { hitboxes: None, dressed_for: None, free_at: None, shift: DVec2::ZERO, ticks_in_air: u32::MAX, wall: 0 }
    }
}

pub(crate) struct Collider {
    solids: Solids,
    walls: Walls,
    pub(crate) wardrobe: Wardrobe,
    broad_phase: BroadPhase,
    pub(crate) hits: Vec<Hit>,
    /// Whether the last tick had more than [`MOST_HITS`].
    pub(crate) has_overflowed: bool,
}

impl Collider {
    pub(crate) fn new(map: &Map, walls: &Walls) -> Result<Self, FileError> {
        Ok(Self {
            solids: Solids::new(map, walls)?,
            walls: walls.clone(),
            wardrobe: Wardrobe::default(),
            broad_phase: BroadPhase::default(),
            hits: Vec::new(),
            has_overflowed: false,
        })
    }

    /// Takes note of a tile that has taken the place of another.
    pub(crate) fn learn(&mut self, map: &Map, old: Tile, new: Tile) -> Result<(), FileError> {
        self.solids.learn(map, new)?;
        let [was_bridge, is_bridge] = [old, new].map(|tile| self.solids.bridges.contains(&tile.id()));
        if was_bridge != is_bridge && self.solids.has_wall_objects {
            self.solids.find_walls(map, &self.walls)?;
        }
        Ok(())
    }

    pub(crate) fn wall_sources(&self) -> &WallSources {
        &self.solids.sources
    }

    pub(crate) fn is_only_tile_shapes(&self) -> bool {
        self.solids.is_only_tile_shapes
    }

    pub(crate) fn box_tests(&self) -> u64 {
        self.broad_phase.tests
    }

    pub(crate) fn run(&mut self, map: &Map, actors: &mut [Actor]) {
        self.hits.clear();
        let (terrain, mut touches) = (Terrain::new(&self.solids, map), Vec::new());
        for (index, actor) in (0..).zip(actors.iter_mut()) {
            self.wardrobe.dress(map, actor);
            let hitboxes = actor.body.hitboxes.take();
            advance(&terrain, actor, hitboxes.as_deref(), &mut self.hits);
            if let Some(own) = hitboxes.as_deref().filter(|_| !actor.is_dying) {
                touch_tiles(&terrain, actor, own, &mut touches);
                self.broad_phase.add(own.bounds.moved(actor.position), index);
            }
            actor.body.hitboxes = hitboxes;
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
            let offset = first.position - second.position;
            add_hits(
                first,
                offset,
                second.hitboxes().iter(),
                Partner::Actor(second.id),
                first.hitboxes(),
                &mut self.hits,
            );
        }
    }

    pub(crate) fn tile_hitboxes(&self, map: &Map, within: Rect, mut visit: impl FnMut(&Hitbox, DVec2)) {
        let (terrain, bounds) =
            (Terrain::new(&self.solids, map), Bounds { min: within.min.as_dvec2(), max: within.max.as_dvec2() });
        for (kind, is_default) in [(Kind::Solid, true), (Kind::Named, false)] {
            terrain.near(bounds, kind, |laid| {
                laid.hitboxes
                    .all
                    .iter()
                    .filter(|own| own.is_default == is_default)
                    .for_each(|own| visit(own, laid.anchor))
            });
        }
    }
}

/// Phase one.
fn advance(terrain: &Terrain, actor: &mut Actor, hitboxes: Option<&Hitboxes>, hits: &mut Vec<Hit>) {
    let (speed, limit) = (actor.velocity.y, actor.fall_limit);
    actor.velocity.y = (speed + actor.gravity / RATE).clamp(speed.min(-limit), speed.max(limit));
    let step = (actor.velocity / RATE + std::mem::take(&mut actor.body.shift)).clamp_length_max(LONGEST_STEP);
    if step == DVec2::ZERO || !step.is_finite() {
        return actor.body.wall = 0;
    }
    (actor.body.ticks_in_air, actor.body.wall) = (actor.body.ticks_in_air.saturating_add(1), 0);
    let Some(own) = hitboxes.filter(|own| actor.is_solid && !own.solid.is_none()) else {
        return actor.position += step;
    };
    let (mover, id, first_new, is_dying) = (Mover { terrain, own }, actor.id, hits.len(), actor.is_dying);
    let is_free = actor.body.free_at == Some((actor.position, terrain.changes));
    let freed = if is_free { Ok(actor.position) } else { mover.freed(actor.position) };
    actor.position = freed.unwrap_or_else(|higher| higher);
    mover.slide(actor, step, |stop| {
        let partner = stop.laid.partner;
        if let Some(name) = own.defaults().next().map(|own| &own.name).filter(|_| !is_dying)
            && hits[first_new..].iter().all(|hit| hit.partner != partner)
        {
            hits.push(Hit { actor: id, partner, hitboxes: [name.clone(), name.clone()] });
        }
    });
    actor.body.free_at = freed.ok().map(|_| (actor.position, terrain.changes));
}

/// Phase two.
fn touch_tiles(terrain: &Terrain, actor: &Actor, own: &Hitboxes, hits: &mut Vec<Hit>) {
    terrain.near(own.bounds.moved(actor.position), Kind::Named, |laid| {
        let named = laid.hitboxes.all.iter().filter(|its| !its.is_default);
        add_hits(actor, actor.position - laid.anchor, named, laid.partner, &own.all, hits);
    });
}

/// Several shapes of one name are one hitbox, and make one hit.
fn add_hits<'a>(
    actor: &Actor,
    offset: DVec2,
    others: impl Iterator<Item = &'a Hitbox> + Clone,
    partner: Partner,
    own: &[Hitbox],
    hits: &mut Vec<Hit>,
) {
    let first_new = hits.len();
    for mine in own {
        for theirs in others.clone().filter(|theirs| mine.overlaps(offset, theirs)) {
            let hitboxes = [mine.name.clone(), theirs.name.clone()];
            if hits[first_new..].iter().all(|hit| hit.hitboxes != hitboxes) {
                hits.push(Hit { actor: actor.id, partner, hitboxes });
            }
        }
    }
}
