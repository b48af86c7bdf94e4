//! Actors: the objects of a map that move, collide and run events.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use fogline_map::map::{Map, Object, Tile, TileInfo, Tileset, Value};
use glam::DVec2;

use crate::RATE;
use crate::collision::{Hitbox, PhysicsState};
use crate::queue::Queue;
use crate::script::{Callbacks, Prefab};
use crate::variables::{Datum, Variables};

/// A longer change of position is a teleport, and is drawn without interpolation.
const LONGEST_INTERPOLATED: f64 = 48.0;

/// Tells a map's actors apart. They count from 0, in the order in which they appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub u32);

/// Something in a map that moves, collides and runs events. Lengths are in world pixels, with y down.
pub struct Actor {
    /// Where its object's position is.
    pub position: DVec2,
    /// In pixels a second.
    pub velocity: DVec2,
    /// What is added to its downward speed in a second. With any, it stands on slopes and keeps to them.
    pub gravity: f64,
    /// Its terminal velocity: gravity makes it no faster than this.
    pub fall_limit: f64,
    /// Whether it faces left. Its tile is taken to face right, and is mirrored with its hitboxes.
    pub is_flipped: bool,
    /// Whether it is drawn.
    pub is_visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether tiles stop it.
    pub is_solid: bool,
    pub(crate) physics: PhysicsState,
    pub(crate) id: ActorId,
    pub(crate) previous: DVec2,
    pub(crate) animation: Animation,
    /// It has been removed, and stays only until its last events are over.
    pub(crate) is_dying: bool,
    #[doc(hidden)]
    pub layer: Option<usize>,
    #[doc(hidden)]
    pub prefab: Rc<Prefab>,
    /// This and `first_tile` are copies from its prefab: each tick reads them, and thousands of prefabs miss the cache.
    pub(crate) callbacks: Rc<Callbacks>,
    first_tile: Option<Tile>,
    /// The variables that it has set. The rest are its prefab's, which thousands may share.
    variables: Variables,
    pub(crate) queue: Queue,
}

#[derive(Clone, Hash)]
pub(crate) struct Animation {
    pub(crate) name: Rc<str>,
    /// The tile that has the frames, by its id in the actor's tileset.
    tile: u32,
    pub(crate) ticks: u32,
    loops: bool,
    /// The frame that shows, and whether an animation that does not loop is still under way.
    pub(crate) frame: u32,
    pub(crate) is_playing: bool,
}

impl Actor {
    pub(crate) const SETTABLE: [&str; 8] = ["x", "y", "vx", "vy", "facing", "visible", "solid", "opacity"];
    pub(crate) const READ_ONLY: [&str; 8] = ["name", "id", "grounded", "wall", "animation", "playing", "column", "row"];

    pub(crate) fn new(id: ActorId, prefab: &Rc<Prefab>, map: &Map) -> Self {
        let tile = prefab.object.tile().unwrap_or_default();
        let own = map.tileset_of(tile).map_or(0, |(_, id)| id);
        let mut actor = Self {
            position: prefab.position,
            velocity: DVec2::ZERO,
            gravity: 0.0,
            fall_limit: 0.0,
            is_flipped: tile.has(Tile::FLIP_X),
            is_visible: prefab.object.visible,
            opacity: prefab.object.opacity,
            is_solid: prefab.options.is_solid,
            physics: PhysicsState::default(),
            id,
            previous: prefab.position,
            animation: Animation { name: "".into(), tile: own, ticks: 0, loops: true, frame: own, is_playing: false },
            is_dying: false,
            layer: prefab.layer,
            prefab: prefab.clone(),
            callbacks: prefab.callbacks.clone(),
            first_tile: prefab.object.tile(),
            variables: Variables::new(),
            queue: Queue::default(),
        };
        for name in Self::SETTABLE {
            if let Some(datum) = prefab.variables.get(name) {
                actor.set(name, datum.clone());
            }
        }
        actor
    }

    /// Its number in its map.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// Its object's name. Others may have the same.
    pub fn name(&self) -> &str {
        &self.prefab.name
    }

    /// Where to draw it: the interpolation of its last two positions, `blend` of the way through the tick.
    #[doc(alias = "interpolated")]
    pub fn blended(&self, blend: f32) -> DVec2 {
        self.previous.lerp(self.position, blend.into())
    }

    /// Its hitboxes in the frame that shows, measured from its position.
    pub fn hitboxes(&self) -> &[Hitbox] {
        self.physics.hitboxes.as_deref().map_or(&[], |hitboxes| &hitboxes.all)
    }

    /// Moves it by this much more in this tick. Tiles stop it as ever.
    pub fn shift(&mut self, by: DVec2) {
        self.physics.shift += by;
    }

    /// The ticks since a tile last stopped it from below: 0 while it stands. A jump makes it the highest number.
    pub fn ticks_in_air(&self) -> u32 {
        self.physics.ticks_in_air
    }

    /// The name of the animation that it was last given.
    pub fn animation(&self) -> &str {
        &self.animation.name
    }

    /// A variable of its own, or one that every actor has, such as `x`. `column` and `row` need the map.
    pub fn get(&self, name: &str) -> Datum {
        match name {
            "x" => self.position.x.into(),
            "y" => self.position.y.into(),
            "vx" => self.velocity.x.into(),
            "vy" => self.velocity.y.into(),
            "facing" => if self.is_flipped { -1.0 } else { 1.0 }.into(),
            "visible" => self.is_visible.into(),
            "solid" => self.is_solid.into(),
            "opacity" => f64::from(self.opacity).into(),
            "name" => Datum::Text(self.prefab.name.clone()),
            "id" => f64::from(self.prefab.id).into(),
            "grounded" => (self.physics.ticks_in_air == 0).into(),
            "wall" => f64::from(self.physics.wall).into(),
            "animation" => Datum::Text(self.animation.name.clone()),
            "playing" => self.animation.is_playing.into(),
            _ => self.variables.get(name).or_else(|| self.prefab.variables.get(name)).cloned().unwrap_or_default(),
        }
    }

    /// Sets a variable. Setting `x` or `y` teleports the actor, whatever is in the way.
    pub fn set(&mut self, name: &str, datum: Datum) {
        let number = datum.number();
        match name {
            "x" => self.position.x = number,
            "y" => self.position.y = number,
            "vx" => self.velocity.x = number,
            "vy" => self.velocity.y = number,
            "facing" => self.is_flipped = if number == 0.0 { self.is_flipped } else { number < 0.0 },
            "visible" => self.is_visible = datum.is_true(),
            "solid" => self.is_solid = datum.is_true(),
            "opacity" => self.opacity = number.clamp(0.0, 1.0) as f32,
            _ if let Some(own) = self.variables.get_mut(name) => *own = datum,
            _ => _ = self.variables.insert(name.into(), datum),
        }
        if self.position.distance(self.previous) > LONGEST_INTERPOLATED {
            self.previous = self.position;
        }
    }
}

/// For the engine's view, and for events.
#[doc(hidden)]
impl Actor {
    /// Its tile, flipped as it is now.
    pub fn tile(&self) -> Option<Tile> {
        let tile = self.first_tile?;
        Some(Tile(tile.0 & !Tile::FLIP_X | if self.is_flipped { Tile::FLIP_X } else { 0 }))
    }

    pub fn frame(&self) -> u32 {
        self.animation.frame
    }

    pub fn object(&self) -> &Object {
        &self.prefab.object
    }

    pub fn takes_clicks(&self) -> bool {
        self.is_visible
            && !self.is_dying
            && !(self.callbacks.activate.0.is_empty() && self.callbacks.point.0.is_empty())
    }

    /// Starts an animation, unless it is the loop that is already playing.
    pub(crate) fn animate(&mut self, tileset: &Tileset, name: &Rc<str>, loops: bool) {
        if loops && self.animation.loops && self.animation.name == *name {
            return;
        }
        let is_named =
            |tile: &TileInfo| tile.properties.get("name").and_then(Value::as_str).map(str::trim) == Some(name);
        if let Some((&tile, _)) = tileset.tiles.iter().find(|(_, tile)| is_named(tile)) {
            self.animation = Animation { name: name.clone(), tile, ticks: 0, loops, frame: tile, is_playing: false };
            self.find_frame(tileset);
        }
    }

    pub(crate) fn find_frame(&mut self, tileset: &Tileset) {
        let animation = &mut self.animation;
        let time = (f64::from(animation.ticks) * 1000.0 / RATE) as u32;
        let timeline = tileset.timeline(animation.tile);
        let (last, period) = timeline.clone().last().unwrap_or((animation.tile, u32::MAX));
        let shown = timeline.clone().find(|&(_, end)| if animation.loops { time % period } else { time } < end);
        animation.frame = shown.map_or(last, |(frame, _)| frame);
        animation.is_playing = !animation.loops && shown.is_some_and(|(_, end)| end < u32::MAX);
    }
}

impl Hash for Actor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let vectors = [self.position, self.velocity, self.physics.shift, DVec2::new(self.gravity, self.fall_limit)];
        vectors.iter().flat_map(DVec2::to_array).for_each(|number| number.to_bits().hash(state));
        (self.id, self.prefab.id, self.opacity.to_bits(), self.physics.ticks_in_air, self.physics.wall).hash(state);
        (self.is_flipped, self.is_visible, self.is_solid, self.is_dying).hash(state);
        let given = self.prefab.variables.iter().filter(|(name, _)| !Self::SETTABLE.contains(&&***name));
        let variables: BTreeMap<_, _> = given.chain(&self.variables).collect();
        (&self.animation, variables, &self.queue).hash(state);
    }
}
