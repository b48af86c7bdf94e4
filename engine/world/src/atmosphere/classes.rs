//! The properties of the classes `light` and `emitter`, and those of a map's light.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fogline_map::colour::Colour;
use fogline_map::light::{Light, Lights, Sun};
use fogline_map::map::{Layout, Map, Value};
use fogline_map::particles::Emitter;
use fogline_map::picture::Sheet;
use fogline_map::suggest::unknown;
use glam::{Mat2, UVec2, Vec2};

use super::{Lamp, Spout};
use crate::arguments::{Arguments, Field};

pub(crate) const LIGHT: &str = "light";
pub(crate) const EMITTER: &str = "emitter";
const ANY: RangeInclusive<f64> = -1e6..=1e6;

type Frames = Arc<[(Sheet, u32)]>;
/// The frames of the tiles that emitters have named, which those share.
pub(super) type Animations = HashMap<String, Result<Frames, String>>;

/// Where a light or an emitter is, by its object or its cell.
#[derive(Default)]
pub(super) struct Site {
    pub(super) centre: Vec2,
    pub(super) size: Vec2,
    /// From the axes of that size to the world.
    pub(super) axes: Mat2,
    pub(super) is_elliptic: bool,
    /// In radians.
    pub(super) rotation: f32,
    /// The corners of a loop along its line, from the centre.
    pub(super) path: Vec<Vec2>,
    pub(super) is_on: bool,
    pub(super) seed: u32,
}

/// The fields of a light, of an emitter, and of a map's light.
pub(crate) fn fields_of_classes() -> [Vec<Field>; 3] {
    [
        Arguments::fields_of(|arguments| lamp(arguments, &Site::default())),
        Arguments::fields_of(|arguments| spout(arguments, &Site::default(), None)),
        Arguments::fields_of(|arguments| lights(arguments, UVec2::ONE.into())),
    ]
}

fn number(
    arguments: &mut Arguments,
    name: &'static str,
    default: f64,
    range: RangeInclusive<f64>,
    about: &'static str,
) -> f32 {
    let value = arguments.number(name, default, about);
    if !range.contains(&value) {
        arguments.refuse(name, format_args!("it must be from {} to {}, not {value}", range.start(), range.end()));
        return default as f32;
    }
    value as f32
}

fn pair(arguments: &mut Arguments, names: [&'static str; 2], about: [&'static str; 2]) -> Vec2 {
    [0, 1].map(|axis| number(arguments, names[axis], 0.0, ANY, about[axis])).into()
}

/// Its position, and the name of the actor that carries it. The position is then measured from that actor's.
fn place(arguments: &mut Arguments, site: &Site) -> (Vec2, Option<String>) {
    let offset = pair(arguments, ["offset_x", "offset_y"], ["pixels right of its centre", "pixels below its centre"]);
    let carrier = arguments.text("follows", "the actor that carries it, from whose position the offset then counts");
    (offset + if carrier.is_some() { Vec2::ZERO } else { site.centre }, carrier.map(|name| name.to_string()))
}

pub(super) fn lights(arguments: &mut Arguments, layout: Layout) -> Lights {
    let ambient = arguments.colour("ambient", "the light that is everywhere; white unless given");
    let mut lights = Lights::new(layout, ambient.unwrap_or(Colour::WHITE));
    let sun = arguments.colour("sun", "what the sun or the moon adds, outside shadows");
    let shadow = pair(
        arguments,
        ["sun_shadow_x", "sun_shadow_y"],
        ["how far its shadows reach to the right, in pixels", "and down"],
    );
    lights.sun = sun.map(|colour| Sun::new(colour, shadow));
    lights
}

pub(super) fn lamp(arguments: &mut Arguments, site: &Site) -> Lamp {
    let (position, carrier) = place(arguments, site);
    let radius = number(arguments, "radius", 96.0, 0.0..=1e6, "how far it reaches, in pixels");
    let colour = arguments.colour("colour", "white unless given");
    let mut light = Light::new(position, radius).colour(colour.unwrap_or(Colour::WHITE));
    light.is_landmark = carrier.is_none();
    light.intensity = number(arguments, "intensity", 1.0, 0.0..=100.0, "multiplies its colour");
    light = light.softness(number(
        arguments,
        "softness",
        0.05,
        0.0..=1.0,
        "the size of its flame, as a share of its radius",
    ));
    light.has_shadows = arguments.flag("shadows", true, "whether walls stop it");
    let width = number(arguments, "cone", 360.0, 0.0..=360.0, "the whole angle that it shines in, in degrees");
    let direction = number(
        arguments,
        "direction",
        0.0,
        ANY,
        "the cone's, clockwise from the right, added to the object's rotation",
    );
    if width < 360.0 {
        light = light.cone(direction.to_radians() + site.rotation, width.to_radians());
    }
    let flicker = number(arguments, "flicker", 0.0, 0.0..=1.0, "how much it dims at random");
    let pulse = number(arguments, "pulse", 0.0, 0.0..=1.0, "how much it dims in a steady beat");
    let period = number(arguments, "pulse_seconds", 2.0, 0.01..=1e6, "the length of that beat");
    light = light.flicker(flicker, site.seed).pulse(pulse, period);
    match number(arguments, "speed", 0.0, ANY, "pixels a second round its polygon, or to and fro along its polyline") {
        0.0 => {}
        _ if site.path.is_empty() => arguments.refuse("speed", "only a polygon or a polyline has a path to move along"),
        speed => light = light.path(&site.path[..], speed),
    }
    Lamp { light, is_on: site.is_on, carrier }
}

pub(super) fn spout(arguments: &mut Arguments, site: &Site, tiles: Option<(&Map, &mut Animations)>) -> Spout {
    let (position, carrier) = place(arguments, site);
    let mut emitter = Emitter::new(if carrier.is_some() { site.centre } else { position }).seed(site.seed);
    (emitter.style.is_landmark, emitter.style.axes) = (carrier.is_none(), site.axes);
    emitter = if site.is_elliptic { emitter.ellipse(site.size) } else { emitter.rect(site.size) };
    let rate = number(arguments, "rate", 20.0, 0.0..=1e6, "particles a second");
    let burst = number(arguments, "burst", 0.0, 0.0..=1e6, "in place of a rate, this many at once") as u32;
    let every = number(
        arguments,
        "every",
        0.0,
        0.0..=1e6,
        "seconds between bursts; with 0 there is one whenever it is switched on",
    );
    emitter = if burst > 0 { emitter.bursts(burst, every) } else { emitter.rate(rate) };

    let variation =
        number(arguments, "variation", 0.3, 0.0..=1.0, "the share by which life and speed may be less or more");
    let varied = |value: f32| value * (1.0 - variation)..value * (1.0 + variation);
    let life = number(arguments, "life", 1.0, 0.0..=600.0, "in seconds");
    if (if burst > 0 && every > 0.0 { burst as f32 / every } else { rate }) * varied(life).end > 4e6 {
        arguments.refuse("life", "with this rate, more than the limit of 4 million particles would be alive");
    }
    let speed = number(arguments, "speed", 30.0, ANY, "at birth, in pixels a second");
    let direction =
        number(arguments, "direction", -90.0, ANY, "degrees clockwise from the right, added to the object's rotation");
    let spread = number(arguments, "spread", 360.0, 0.0..=360.0, "the whole angle about that");
    let spin = number(arguments, "spin", 0.0, ANY, "degrees a second at most, either way").to_radians();
    emitter = emitter
        .life(varied(life))
        .speed(varied(speed))
        .aim(direction.to_radians() + site.rotation, spread.to_radians())
        .spin(-spin..spin)
        .gravity(pair(
            arguments,
            ["gravity_x", "gravity_y"],
            ["what is added to the speed to the right in a second", "and down"],
        ))
        .drag(number(arguments, "drag", 0.0, 0.0..=1e3, "with 1, they keep 37% of their speed after a second"))
        .sway(number(arguments, "sway", 0.0, ANY, "pixels to the left and right"));

    emitter = look(arguments, emitter, tiles);
    let burst = if every == 0.0 { burst } else { 0 };
    if site.is_on && burst > 0 {
        emitter.burst(Default::default(), emitter.position(), burst);
    }
    Spout {
        emitter: if site.is_on { emitter } else { emitter.off() },
        is_on: site.is_on,
        burst,
        carrier: carrier.map(|name| (name, position)),
    }
}

fn look(arguments: &mut Arguments, mut emitter: Emitter, tiles: Option<(&Map, &mut Animations)>) -> Emitter {
    if let Some((name, (map, known))) = arguments
        .text("tile", "the `name` of a tile to show, whose animation's frames play evenly over the life")
        .zip(tiles)
    {
        match known.entry(name.to_string()).or_insert_with(|| frames_of(map, &name)).clone() {
            Ok(frames) => emitter.style.frames = frames,
            Err(cause) => arguments.refuse("tile", cause),
        }
    }
    let own_size = emitter.style.frames.first().map_or(4.0, |(sheet, _)| sheet.frame_size().x as f32);
    let size = number(arguments, "size", 0.0, 0.0..=1e4, "the width at birth; with 0, the tile's or 4");
    let size = if size == 0.0 { own_size } else { size };
    let growth = number(arguments, "growth", 1.0, 0.0..=1e3, "the size at death over that at birth");
    let first = arguments.colour("colour", "at birth; white unless given").unwrap_or(Colour::WHITE);
    let middle = arguments.colour("colour_middle", "halfway through the life");
    let last = arguments
        .colour("colour_end", "at death; unless given, they fade out")
        .unwrap_or(middle.unwrap_or(first).faded(0.0));
    emitter = emitter.sizes([size, size * growth]);
    emitter.style.colours = [Some(first), middle, Some(last)].into_iter().flatten().collect();
    emitter.style.is_square = arguments.flag("square", false, "squares in place of soft dots");
    emitter.style.adds = arguments.flag("additive", false, "whether they add to what is behind them");
    emitter.style.glows = arguments.flag("glowing", false, "whether they keep their colour in the dark");
    emitter
}

fn frames_of(map: &Map, name: &str) -> Result<Frames, String> {
    let tiles = map.tilesets().flat_map(|(_, tileset)| tileset.tiles.iter().map(move |tile| (tileset, tile)));
    let named: Vec<_> = tiles
        .filter_map(|(tileset, (&id, info))| {
            Some((info.properties.get("name").and_then(Value::as_str)?.trim(), tileset, id))
        })
        .collect();
    let found = named.iter().find(|(own, ..)| *own == name);
    let &(_, tileset, id) =
        found.ok_or_else(|| unknown("tile with the name", name, named.iter().map(|(own, ..)| *own)))?;
    Ok(tileset
        .timeline(id)
        .filter_map(|(shown, _)| tileset.frame(shown))
        .map(|(sheet, frame)| (sheet.clone(), frame))
        .collect())
}
