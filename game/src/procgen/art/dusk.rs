//! The built-in map at dusk. Its light is made of Tiled's objects and properties, so a saved scene keeps it.

use fogline_engine::glam::{UVec2, Vec2, vec2};
use fogline_engine::map::{Content, Layer, Object, ObjectLayer, Shape, Tile, Tiles, Tileset, Value};
use fogline_engine::{Cell, Colour, Error, Grid, Map, Orientation, Sheet};

use super::CELL;
use super::landscape::{Painting, paint};
use super::model::Stamp;
use super::palette::{Ink, Ramp, to_picture};
use super::scenery::TORCH_HEIGHT;
use crate::procgen::land::Land;

const AMBIENT: Colour = Colour::hex(0x9c8cbc);
const FIRELIGHT: Colour = Colour::hex(0xff842c);
/// The ellipse that stands for a house in the light: its size, and its middle from the foot.
const HOUSE: [Vec2; 2] = [vec2(40.0, 42.0), vec2(0.0, -11.0)];

fn object(
    class: &str,
    at: Vec2,
    numbers: &[(&str, f64)],
    colours: &[(&str, Colour)],
    flags: &[(&str, bool)],
) -> Object {
    let numbers = numbers.iter().map(|&(name, number)| (name, Value::Float(number)));
    let colours = colours.iter().map(|&(name, colour)| (name, Value::Colour(Some(colour))));
    let flags = flags.iter().map(|&(name, flag)| (name, Value::Bool(flag)));
    let mut object = Object::new(Shape::Point, at);
    (object.class, object.properties) = (class.into(), numbers.chain(colours).chain(flags).collect());
    object
}

fn torch(foot: Vec2) -> [Object; 3] {
    let flame = foot - Vec2::Y * TORCH_HEIGHT;
    let fire = [
        ("rate", 34.0),
        ("life", 0.45),
        ("speed", 16.0),
        ("spread", 50.0),
        ("gravity_y", -30.0),
        ("size", 10.0),
        ("growth", 0.3),
    ];
    let embers = [("rate", 2.5), ("life", 1.5), ("speed", 22.0), ("spread", 70.0), ("sway", 4.0), ("size", 1.5)];
    [
        object(
            "light",
            foot - Vec2::Y * 6.0,
            &[("radius", 165.0), ("intensity", 0.9), ("flicker", 0.25)],
            &[("colour", FIRELIGHT)],
            &[],
        ),
        object(
            "emitter",
            flame,
            &fire,
            &[("colour", Colour::hex(0xfff0a0)), ("colour_middle", Colour::hex(0xff7818))],
            &[("glowing", true)],
        ),
        object(
            "emitter",
            flame,
            &embers,
            &[("colour", Colour::hex(0xffc060))],
            &[("additive", true), ("square", true)],
        ),
    ]
}

fn smoke(chimney: Vec2) -> Object {
    let numbers = [
        ("rate", 5.0),
        ("life", 3.6),
        ("speed", 13.0),
        ("spread", 25.0),
        ("gravity_x", 3.0),
        ("sway", 2.0),
        ("size", 6.0),
        ("growth", 4.0),
    ];
    let grey = Colour::hex(0xc8d0dc);
    object("emitter", chimney, &numbers, &[("colour", grey.faded(0.5)), ("colour_middle", grey.faded(0.25))], &[])
}

pub(super) fn object_layer(name: &str, objects: Vec<Object>) -> Layer {
    let mut layer = ObjectLayer::default();
    layer.objects = objects;
    Layer::new(name, Content::Objects(layer))
}

/// The windows of a house that nothing hides, lit from inside.
fn windows(inks: &Grid<Ink>, foot: Cell, house: &Stamp) -> Stamp {
    let lit = |pixel: Cell| match house.inks[pixel] {
        own @ Ink::Paint(Ramp::Blue, _)
            if inks.get(foot.offset(pixel.x - house.foot.x, pixel.y - house.foot.y)) == Some(&own) =>
        {
            Ramp::Gold.shade(4.0)
        }
        _ => Ink::Clear,
    };
    Stamp { inks: Grid::from_fn(house.inks.size(), lit), foot: house.foot }
}

/// The land's picture as the layer `terrain`, with lit windows, torches and smoke over it.
pub fn island_at_dusk(land: &Land) -> Result<Map, Error> {
    let Painting { inks, houses, torches } = paint(land);
    let mut map = Map::new(Orientation::Orthogonal, land.kinds.size(), UVec2::splat(CELL))?;
    map.properties.set("ambient", Value::Colour(Some(AMBIENT)));
    let first = map.add_tileset(Tileset::new("terrain", &Sheet::cut(to_picture(&inks), UVec2::splat(CELL))?))?;
    let tiles =
        Tiles::from_fn(land.kinds.size(), |cell| Tile(first + cell.y as u32 * land.kinds.size().x + cell.x as u32))?;

    let panes: Vec<Stamp> = houses.iter().map(|(foot, house)| windows(&inks, *foot, &house.stamp)).collect();
    map.layers.push(Layer::new("terrain", Content::Tiles(tiles)));
    let Some(size) = panes.first().map(|pane| pane.inks.size()) else { return Ok(map) };
    let first = map.add_tileset(Tileset::new("windows", &Sheet::cut(to_picture(&Stamp::sheet(&panes, 8)), size)?))?;
    let (mut glass, mut lights) = (Vec::new(), Vec::new());
    for (index, (foot, house)) in (0..).zip(&houses) {
        let foot = foot.coordinates().as_vec2();
        let corner = foot - house.stamp.foot.coordinates().as_vec2() + Vec2::Y * size.y as f32;
        glass.push(Object::new(Shape::Tile(Tile(first + index)), corner));
        let mut body = object("", foot + HOUSE[1] - HOUSE[0] / 2.0, &[], &[], &[("blocks_light", true)]);
        (body.shape, body.size) = (Shape::Ellipse, HOUSE[0]);
        let glow = object(
            "light",
            foot + Vec2::Y * 12.0,
            &[("radius", 40.0), ("intensity", 0.3)],
            &[("colour", FIRELIGHT)],
            &[("shadows", false)],
        );
        lights.extend([body, glow].into_iter().chain((index % 3 != 0).then(|| smoke(foot + house.chimney))));
    }
    lights.extend(torches.iter().flat_map(|foot| torch(foot.centre())));
    // An object's id seeds its flicker and its particles.
    for (id, object) in (1..).zip(glass.iter_mut().chain(&mut lights)) {
        object.id = id;
    }
    let mut glass = object_layer("windows", glass);
    glass.properties.set("lighting", Value::String("off".into()));
    map.layers.extend([glass, object_layer("light", lights)]);
    Ok(map)
}
