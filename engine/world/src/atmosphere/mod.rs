//! The lights, shadows and particles that a map's properties and objects describe. They are only seen, and never touch the rules.

mod classes;
mod occluders;
mod read;

use std::time::Duration;

use fogline_map::files::FileError;
use fogline_map::light::{Light, Lighting, Lights};
use fogline_map::map::{Map, Tile};
use fogline_map::particles::Emitter;
use fogline_map::rect::Rect;
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use classes::{EMITTER, LIGHT, fields_of_classes};
pub(crate) use read::{blocks_light, names_of, shapes_light};

/// A map's lights, shadows and particles, as they were made in Tiled. `Canvas::lit_map` draws the two together.
///
/// ```no_run
/// # mod fogline_engine { pub use fogline_map::*; pub use fogline_world::*; }
/// use fogline_engine::{Atmosphere, Map};
///
/// let map = Map::load("village.tmx")?;
/// let mut atmosphere = Atmosphere::of(&map)?;
/// atmosphere.switch_light("porch", false);
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Atmosphere {
    /// The ambient light, the sun and what casts shadows. Lights that you add to it shine beside the map's.
    pub lights: Lights,
    /// The map's own.
    lamps: Vec<Placed<Lamp>>,
    emitters: Vec<Placed<Spout>>,
    /// In the order of [`Map::all_layers`].
    layers: Vec<LayerLighting>,
    /// The ids of the tiles that have a `blocks_light` or are lights or emitters.
    special_tiles: FxHashSet<u32>,
    bounds: Option<Rect>,
}

/// What a layer, or its group, says of light.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct LayerLighting {
    pub lighting: Option<Lighting>,
    /// Whether it, or any of its tiles, casts shadows.
    pub blocks_light: bool,
}

#[derive(Clone)]
struct Placed<T> {
    name: String,
    /// Its layer's place in [`Map::all_layers`].
    layer: usize,
    is_of_tile: bool,
    own: T,
}

#[derive(Clone)]
struct Lamp {
    light: Light,
    is_on: bool,
    /// The name of the actors that carry it. Its position is then measured from theirs.
    carrier: Option<String>,
}

#[derive(Clone)]
struct Spout {
    emitter: Emitter,
    /// Whether it is switched on. It makes none while its carrier is gone.
    is_on: bool,
    /// How many particles it makes each time that it is switched on.
    burst: u32,
    /// The name of the actor that carries it, and its place from that.
    carrier: Option<(String, Vec2)>,
}

impl Atmosphere {
    /// Reads a map's light. The error is the first bad value, with its file and line.
    pub fn of(map: &Map) -> Result<Self, FileError> {
        let (atmosphere, faults) = Self::with_faults(map);
        faults.into_iter().next().map_or(Ok(atmosphere), Err)
    }

    /// Reads a map's light, leaves out whatever has a bad value, and gives all of those.
    pub fn with_faults(map: &Map) -> (Self, Vec<FileError>) {
        read::read(map)
    }

    /// Whether it has any light but white ambient light, which changes no colour.
    pub fn has_light(&self) -> bool {
        let Lights { ambient, sun, all, .. } = &self.lights;
        *ambient != fogline_map::Colour::WHITE
            || sun.is_some()
            || !all.is_empty()
            || self.lamps.iter().any(|lamp| lamp.own.is_on)
    }

    /// Reads the shadows again, and the lights and emitters that are tiles. Call it after changing such tiles, as when a door
    /// opens. It reads the whole map, where [`set_wall`](fogline_map::Occluders::set_wall) changes one cell.
    pub fn follow_tiles(&mut self, map: &Map) {
        let (new, _) = read::read(map);
        (self.lights.occluders, self.layers) = (new.lights.occluders, new.layers);
        let off: FxHashSet<_> =
            self.lamps.iter().filter(|lamp| lamp.is_of_tile && !lamp.own.is_on).map(|lamp| lamp.name.clone()).collect();
        self.lamps.retain(|lamp| !lamp.is_of_tile);
        self.lamps.extend(new.lamps.into_iter().filter(|lamp| lamp.is_of_tile));
        for lamp in self.lamps.iter_mut().filter(|lamp| lamp.is_of_tile) {
            lamp.own.is_on = !off.contains(&lamp.name);
        }
        // Those that are still there keep their particles.
        let key = |spout: &Placed<Spout>| {
            (spout.layer, spout.name.clone(), spout.own.emitter.position().to_array().map(f32::to_bits))
        };
        let mut old: FxHashMap<_, _> =
            self.emitters.extract_if(.., |spout| spout.is_of_tile).map(|spout| (key(&spout), spout)).collect();
        let of_tiles = new.emitters.into_iter().filter(|spout| spout.is_of_tile);
        self.emitters.extend(of_tiles.map(|spout| old.remove(&key(&spout)).unwrap_or(spout)));
    }

    /// Whether laying or taking away any of these tiles in a layer changes it.
    pub(crate) fn depends_on(&self, layer: usize, tiles: [Tile; 2]) -> bool {
        self.layer(layer).blocks_light || tiles.iter().any(|tile| self.special_tiles.contains(&tile.id()))
    }

    /// Switches the lights of this name on or off, and says whether there is one.
    pub fn switch_light(&mut self, name: &str, is_on: bool) -> bool {
        self.switch_lights(name, |_| is_on)
    }

    pub(crate) fn switch_lights(&mut self, name: &str, next: impl Fn(bool) -> bool) -> bool {
        let named = self.lamps.iter_mut().filter(|lamp| lamp.name == name);
        named.map(|lamp| lamp.own.is_on = next(lamp.own.is_on)).count() > 0
    }

    /// Switches the emitters of this name on or off at a time of the canvas, and says whether there is one. One that has a
    /// single burst makes that whenever it is switched on.
    pub fn switch_emitter(&mut self, name: &str, time: Duration, is_on: bool) -> bool {
        self.switch_emitters(name, time, |_| is_on)
    }

    pub(crate) fn switch_emitters(&mut self, name: &str, time: Duration, next: impl Fn(bool) -> bool) -> bool {
        let mut found = false;
        for Placed { own: Spout { emitter, is_on, burst, .. }, .. } in
            self.emitters.iter_mut().filter(|spout| spout.name == name)
        {
            *is_on = next(*is_on);
            emitter.switch(time, *is_on);
            if *is_on && *burst > 0 {
                emitter.burst(time, emitter.position(), *burst);
            }
            found = true;
        }
        found
    }

    /// Moves the emitters that are carried. `place_of` gives the position of a visible actor with a name.
    pub(crate) fn carry(&mut self, time: Duration, place_of: impl Fn(&str) -> Option<Vec2>) {
        for Placed { own: Spout { emitter, is_on, carrier, .. }, .. } in &mut self.emitters {
            let Some((name, offset)) = carrier else { continue };
            let place = place_of(name);
            if let Some(place) = place {
                emitter.move_to(time, place + *offset);
            }
            emitter.switch(time, *is_on && place.is_some());
        }
    }
}

/// For the renderer.
#[doc(hidden)]
impl Atmosphere {
    /// The part of the world that needs light, unless the map has no edge.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    pub fn layer(&self, index: usize) -> LayerLighting {
        self.layers.get(index).copied().unwrap_or_default()
    }

    /// The lights that are on and in visible layers, each with the name of any actors that carry it.
    pub fn shining(&self, map: &Map) -> impl Iterator<Item = (&Light, Option<&str>)> {
        let visible: Vec<bool> = map.all_layers().map(|placed| placed.visible).collect();
        let shining = self.lamps.iter().filter(move |lamp| lamp.own.is_on && visible.get(lamp.layer) == Some(&true));
        shining.map(|lamp| (&lamp.own.light, lamp.own.carrier.as_deref()))
    }

    pub fn emitters_in(&self, layer: usize) -> impl Iterator<Item = &Emitter> {
        self.emitters.iter().filter(move |spout| spout.layer == layer).map(|spout| &spout.own.emitter)
    }
}
