//! Finds a map's lights, emitters and occluders among its layers, tiles and objects.

use fogline_map::files::FileError;
use fogline_map::light::Lighting;
use fogline_map::map::{Cell, LayerInMap, Map, Object, Shape, Tile, Tiles, Value};
use fogline_map::rect::Rect;
use fogline_map::suggest::{is_typo, unknown};
use glam::{Mat2, Vec2};
use rustc_hash::FxHashMap;

use super::classes::{self, Animations, EMITTER, LIGHT, Site};
use super::occluders::Tracer;
use super::{Atmosphere, LayerLighting, Placed};
use crate::arguments::Arguments;
use crate::check::in_order;
use crate::script::Source;

const MOST_SOURCES: usize = 100_000;
/// What is drawn this far outside a map still has its own light, in pixels.
const MARGIN: f32 = 512.0;

/// Its `blocks_light`, and its class and properties if it is a light or an emitter.
type TileRole<'a> = (Option<bool>, Option<(&'static str, Source<'a>)>);

struct Reader<'a> {
    map: &'a Map,
    atmosphere: Atmosphere,
    tracer: Tracer,
    animations: Animations,
    /// By their ids, the tiles that have a `blocks_light` or are lights or emitters.
    tiles: FxHashMap<u32, TileRole<'a>>,
    faults: Vec<FileError>,
}

fn class_named(class: &str) -> Option<&'static str> {
    [LIGHT, EMITTER].into_iter().find(|own| class.trim().eq_ignore_ascii_case(own))
}

/// Whether an object or a tile of this class is a light or an emitter.
pub(crate) fn shapes_light(class: &str) -> bool {
    class_named(class).is_some()
}

/// The names of a map's objects and tiles of a class.
pub(crate) fn names_of<'a>(map: &'a Map, class: &'static str) -> impl Iterator<Item = &'a str> {
    let objects = map.objects().filter(move |object| class_named(map.class_of(object)) == Some(class));
    let tiles = map.tilesets().flat_map(|(_, tileset)| tileset.tiles.values());
    let tiles = tiles.filter(move |info| class_named(&info.class) == Some(class));
    objects
        .map(|object| object.name.trim())
        .chain(tiles.filter_map(|info| info.properties.get("name")?.as_str()).map(str::trim))
}

/// The properties that are nearly known ones. Any others may be the game's own.
fn typos(source: &Source, what: &str, known: &[&str]) -> Vec<FileError> {
    let is_known = |name: &str| {
        name.eq_ignore_ascii_case("blocks_light")
            || known.iter().any(|own| *own == name || own.replace("colour", "color") == name)
    };
    let is_near = |name: &str| is_typo(name, known.iter().copied()) || known.contains(&&*format!("{name}_x"));
    let wrong = source.names().filter(|name| !is_known(name) && is_near(name));
    wrong.map(|name| source.fault_in(name, unknown(what, name, known.iter().copied()))).collect()
}

/// Its `blocks_light`, in any letter case, if it has one that makes sense.
pub(crate) fn blocks_light(source: &Source, faults: &mut Vec<FileError>) -> Option<bool> {
    faults.extend(typos(source, "property", &["blocks_light"]));
    let name = source.all_names().filter(|name| name.trim().eq_ignore_ascii_case("blocks_light")).last()?;
    let blocks = source.get(name).and_then(Value::as_bool);
    faults.extend(blocks.is_none().then(|| source.fault_in(name, "it must be true or false")));
    blocks
}

pub(super) fn read(map: &Map) -> (Atmosphere, Vec<FileError>) {
    let (source, layout) = (Source::of_map(map), map.layout().moved(map.ground_offset()));
    let mut arguments = Arguments::new(map, &source);
    let lights = classes::lights(&mut arguments, layout);
    arguments.faults.extend(typos(&source, "property", &["ambient", "sun_shadow_x", "sun_shadow_y"]));
    let bounds = (!map.is_infinite()).then(|| map.bounds().grown(MARGIN));
    let atmosphere = Atmosphere {
        lights,
        lamps: Vec::new(),
        emitters: Vec::new(),
        layers: Vec::new(),
        special_tiles: Default::default(),
        bounds,
    };
    let mut reader = Reader {
        map,
        atmosphere,
        tracer: Tracer::new(layout),
        animations: Animations::new(),
        tiles: FxHashMap::default(),
        faults: arguments.faults,
    };
    reader.read_tilesets();

    let (mut groups, mut layers) = (Vec::<LayerLighting>::new(), Vec::new());
    for (index, placed) in map.all_layers().enumerate() {
        groups.truncate(placed.depth);
        let own = reader.read_layer(placed, groups.last().copied().unwrap_or_default());
        groups.push(own);
        for object in placed.layer.objects() {
            reader.read_object((index, placed), own.blocks_light, object);
        }
        let blocks_light =
            placed.layer.tiles().is_some_and(|tiles| reader.read_tiles((index, placed), own.blocks_light, tiles));
        layers.push(LayerLighting { blocks_light: blocks_light || own.blocks_light, ..own });
    }
    let Reader { mut atmosphere, tracer, mut faults, .. } = reader;
    faults.extend(tracer.fault().map(|cause| FileError::new(map.path(), cause)));
    (atmosphere.lights.occluders, atmosphere.layers) = (tracer.occluders, layers);
    (atmosphere, in_order(faults))
}

impl<'a> Reader<'a> {
    fn read_tilesets(&mut self) {
        for (first, tileset) in self.map.tilesets() {
            for (&id, info) in &tileset.tiles {
                let tile = Tile(first.saturating_add(id));
                let source = Source::of_tile(self.map, tile, id, info);
                let role =
                    (blocks_light(&source, &mut self.faults), class_named(&info.class).map(|class| (class, source)));
                if role.0.is_some() || role.1.is_some() {
                    self.tiles.insert(tile.id(), role);
                    self.atmosphere.special_tiles.insert(tile.id());
                }
            }
        }
    }

    fn read_layer(&mut self, placed: LayerInMap, group: LayerLighting) -> LayerLighting {
        let source = Source::of_layer(self.map, placed.layer);
        let mut arguments = Arguments::new(self.map, &source);
        let choice = arguments.choice("lighting", &["usual", "standing", "flat", "off"], "");
        self.faults.extend(arguments.faults);
        LayerLighting {
            lighting: [group.lighting, Some(Lighting::Standing), Some(Lighting::Flat), Some(Lighting::Off)][choice],
            blocks_light: blocks_light(&source, &mut self.faults).unwrap_or(group.blocks_light),
        }
    }

    fn read_object(&mut self, (index, placed): (usize, LayerInMap), layer_blocks: bool, object: &Object) {
        let (source, class) = (Source::of_object(self.map, object), class_named(self.map.class_of(object)));
        let has_body = class.is_none() || object.tile().is_some();
        if blocks_light(&source, &mut self.faults).unwrap_or(layer_blocks && has_body) && placed.parallax == Vec2::ONE {
            self.tracer.add_object(self.map, object, placed.offset);
        }
        let Some(class) = class else { return };
        let shape = self.map.object_shape(object);
        let outline = shape.outline();
        let bounds = Rect::holding(outline.iter().copied());
        let corners = outline.iter().map(|corner| corner - bounds.centre());
        let (size, axes) = match (&object.shape, &outline[..]) {
            (Shape::Tile(_), _) => (Vec2::ZERO, Mat2::IDENTITY),
            (Shape::Polyline(_), &[from, to]) => {
                (Vec2::X * from.distance(to), Mat2::from_angle((to - from).to_angle()))
            }
            (Shape::Polygon(_) | Shape::Polyline(_), _) => (bounds.size(), Mat2::IDENTITY),
            _ => (object.size, shape.transform.matrix2),
        };
        let site = Site {
            centre: bounds.centre() + placed.offset,
            size,
            axes,
            is_elliptic: object.shape == Shape::Ellipse,
            rotation: object.rotation.to_radians(),
            path: match object.shape {
                Shape::Polygon(_) => corners.collect(),
                Shape::Polyline(_) => corners.clone().chain(corners.rev().skip(1)).collect(),
                _ => Vec::new(),
            },
            is_on: object.visible,
            seed: object.id,
        };
        let of_tile = source.get("name").and_then(Value::as_str).unwrap_or("");
        let name = if object.name.trim().is_empty() { of_tile } else { &object.name };
        self.faults.extend(add(
            (&mut self.atmosphere, &mut self.animations),
            self.map,
            (class, &source, &site),
            (name, index, false),
        ));
    }

    /// Gives whether any of the tiles casts shadows.
    fn read_tiles(&mut self, (index, placed): (usize, LayerInMap), layer_blocks: bool, tiles: &Tiles) -> bool {
        let mut any_blocks = false;
        let may_matter = layer_blocks || !self.tiles.is_empty();
        for (cell, tile) in tiles.iter().take_while(|_| may_matter) {
            let role = self.tiles.get_mut(&tile.id());
            if role.as_ref().and_then(|role| role.0).unwrap_or(layer_blocks) && placed.parallax == Vec2::ONE {
                self.tracer.add_tile(self.map, (cell, tile), placed.offset);
                any_blocks = true;
            }
            if let Some((_, own @ Some(_))) = role
                && let Some((class, source)) = own.as_ref()
            {
                let centre = self.map.layout().centre(cell) + placed.offset;
                let site = Site { centre, is_on: true, seed: seed_of(cell), ..Site::default() };
                let name = source.get("name").and_then(Value::as_str).unwrap_or("");
                let faults = add(
                    (&mut self.atmosphere, &mut self.animations),
                    self.map,
                    (class, source, &site),
                    (name, index, true),
                );
                // Its other cells would only say the same.
                if !faults.is_empty() {
                    *own = None;
                }
                self.faults.extend(faults);
            }
        }
        any_blocks
    }
}

fn seed_of(cell: Cell) -> u32 {
    (cell.x as u32).wrapping_mul(0x9e37_79b9) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b)
}

/// Adds a light or an emitter, or gives its faults.
fn add(
    (atmosphere, animations): (&mut Atmosphere, &mut Animations),
    map: &Map,
    (class, source, site): (&str, &Source, &Site),
    (name, layer, is_of_tile): (&str, usize, bool),
) -> Vec<FileError> {
    if atmosphere.lamps.len() + atmosphere.emitters.len() == MOST_SOURCES {
        return vec![FileError::new(
            map.path(),
            format_args!("it has more than the limit of {MOST_SOURCES} lights and emitters"),
        )];
    }
    let (mut arguments, name) = (Arguments::new(map, source), name.trim().to_owned());
    let own = if class == LIGHT {
        Ok(classes::lamp(&mut arguments, site))
    } else {
        Err(classes::spout(&mut arguments, site, Some((map, animations))))
    };
    let known: Vec<&str> = arguments.fields.iter().map(|field| field.name).collect();
    arguments.faults.extend(typos(source, &format!("property of the class {class}"), &known));
    match own {
        _ if !arguments.faults.is_empty() => {}
        Ok(own) => atmosphere.lamps.push(Placed { name, layer, is_of_tile, own }),
        Err(own) => atmosphere.emitters.push(Placed { name, layer, is_of_tile, own }),
    }
    arguments.faults
}
