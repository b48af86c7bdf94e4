//! The game's pieces as Tiled objects: units, their orders, flags, hiding spots and obstacles.

use std::collections::BTreeMap;

use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::map::{Area, Content, Layer, Layout, Object, ObjectLayer, Orientation, Properties, Shape, Value};
use fogline_engine::{Cell, Map};

use super::document::int;
use super::properties::{property, truth, whole};
use super::visuals::layout_of;
use super::{Flag, KINDS, MAX_UNITS, Scene, SceneUnit, State};
use crate::nav::BLOCKED;
use crate::sim::{self, Order};

pub const SET_UP_CLASSES: [&str; 4] = ["unit", "flag", "home", "spot"];
const PROGRESS_CLASSES: [&str; 3] = ["edit", "unseen_change", "order"];

pub fn add(map: &mut Map, Scene { state, visuals }: &Scene) {
    let piece = |class: &str, place: Vec2, properties: Properties| {
        let mut object = Object::new(Shape::Point, map.layout().world_to_object(visuals.layout.to_world(place)));
        (object.name, object.class, object.properties) = (class.into(), class.into(), properties);
        object
    };
    let marker = |class, cell, property: Option<(&str, Value)>| {
        piece(class, state.lattice.ground_centre(cell), property.into_iter().collect())
    };
    let facing =
        |way: Vec2| [("facing_x", way.x), ("facing_y", way.y)].map(|(name, part)| (name, Value::Float(part.into())));
    let mut numbers = vec![Vec::new(); state.units.len()];
    for (number, (ids, _)) in (1u32..).zip(&state.orders) {
        ids.iter().for_each(|&id| numbers[id].push(number.to_string()));
    }
    let units = state.units.iter().zip(numbers).map(|(unit, numbers)| {
        let orders = (!numbers.is_empty()).then(|| ("orders", Value::String(numbers.join(" "))));
        let kind = ("kind", Value::String(unit.kind.name().into()));
        let team = (unit.team > 0).then(|| ("team", int(unit.team)));
        piece("unit", unit.place, [kind].into_iter().chain(team).chain(facing(unit.facing)).chain(orders).collect())
    });
    let orders = (1u32..).zip(&state.orders).map(|(number, (_, order))| {
        let always = [("number", int(number)), ("formation", Value::String(order.shape.name().into()))];
        let given = order.facing.into_iter().flat_map(facing).chain(order.files.map(|files| ("files", int(files))));
        piece("order", state.lattice.ground_centre(order.to), always.into_iter().chain(given).collect())
    });
    let unseen = state.unseen_changes.iter().map(|&cell| marker("unseen_change", cell, None));
    let flags = state.flags.iter().map(|flag| marker("flag", flag.cell, Some(("taken", Value::Bool(flag.taken)))));
    let edits =
        state.edited.iter().map(|&cell| marker("edit", cell, Some(("terrain_weight", int(state.terrain[cell])))));
    let spots = state.spots.iter().map(|&cell| marker("spot", cell, None));
    let home = state.home.map(|home| marker("home", home, None));
    let markers = flags.chain(spots).chain(edits).chain(unseen).chain(orders).chain(home);
    for (name, objects) in [("units", units.collect()), ("markers", markers.collect())] {
        let mut layer = ObjectLayer::default();
        layer.objects = objects;
        map.layers.push(Layer::new(name, Content::Objects(layer)));
    }
}

/// An object that belongs to the game, and is no part of the ground.
struct Piece {
    class: String,
    object: Object,
    /// Its middle, on the ground.
    place: Vec2,
}

/// Moves the pieces from a map to a state. On a player's own map, only those that set a game up count.
pub fn take(map: &mut Map, cells: Area, saved_format: Option<u32>, state: &mut State) -> Result<(), FileError> {
    let is_saved = saved_format.is_some();
    let classes = [&SET_UP_CLASSES[..], if is_saved { &PROGRESS_CLASSES } else { &[] }].concat();
    let layout = if saved_format == Some(1) { layout_in_format_1(map, cells) } else { layout_of(map, cells) };
    let pieces = take_objects(map, layout, &classes);
    let (mut orders, mut numbers) = (BTreeMap::new(), Vec::new());
    for piece in &pieces {
        let (cell, owner) = (piece.cell(state, map)?, &piece.object.properties);
        match piece.class.as_str() {
            "unit" => {
                state.units.push(piece.unit(state, map, is_saved)?);
                numbers.push((piece, if is_saved { piece.order_numbers(map)? } else { Vec::new() }));
            }
            "order" => {
                _ = orders.insert(whole(map, owner, "number")?.unwrap_or(0), (Vec::new(), piece.order(cell, map)?))
            }
            "flag" => state.flags.push(Flag { cell, taken: truth(map, owner, "taken")? }),
            "spot" => state.spots.push(cell),
            "home" => state.home = Some(cell),
            "unseen_change" => state.unseen_changes.push(cell),
            // Where the cost layer has been repainted, it has the last word.
            _ => {
                let (before, weight) = (whole::<u8>(map, owner, "terrain_weight")?, state.terrain[cell]);
                if let Some(before) = before.filter(|&before| (before == BLOCKED) != (weight == BLOCKED)) {
                    state.terrain[cell] = before;
                    state.edited.push(cell);
                }
            }
        }
    }
    for (id, (piece, numbers)) in numbers.into_iter().enumerate() {
        for number in numbers {
            let missing = || piece.fault(map, format!("the unit has order {number}, but no order has that `number`"));
            orders.get_mut(&number).ok_or_else(missing)?.0.push(id);
        }
    }
    state.orders = orders.into_values().collect();
    Ok(())
}

/// Format 1 placed its pieces on hexagons whose size was rounded down to even numbers, as Tiled did before 1.10.1.
fn layout_in_format_1(map: &Map, cells: Area) -> Layout {
    let hexagonal @ Orientation::Hexagonal { .. } = map.layout().orientation() else { return layout_of(map, cells) };
    Layout::new(hexagonal, map.layout().tile_size() & !1, 0).counted_from(cells.first).moved(map.ground_offset())
}

fn take_objects(map: &mut Map, layout: Layout, classes: &[&str]) -> Vec<Piece> {
    let is_piece = |object: &Object| classes.contains(&map.class_of(object));
    let mut pieces = Vec::new();
    for placed in map.all_layers() {
        for object in placed.layer.objects().iter().filter(|object| is_piece(object)) {
            let outline = map.object_shape(object).outline();
            let middle = placed.offset + outline.iter().sum::<Vec2>() / outline.len() as f32;
            let class = map.class_of(object).into();
            pieces.push(Piece { class, object: object.clone(), place: layout.to_ground(middle) });
        }
    }
    let mut is_taken = map.objects().map(is_piece).collect::<Vec<_>>().into_iter();
    map.for_each_layer(|layer| {
        if let Content::Objects(layer) = &mut layer.content {
            layer.objects.retain(|_| is_taken.next() != Some(true));
        }
    });
    pieces
}

impl Piece {
    fn fault(&self, map: &Map, cause: String) -> FileError {
        FileError::near(map.path(), self.object.line(), cause)
    }

    fn cell(&self, state: &State, map: &Map) -> Result<Cell, FileError> {
        let cell = state.lattice.ground_cell(self.place);
        let is_on_map = self.place.is_finite() && cell.is_within(state.terrain.size());
        if is_on_map { Ok(cell) } else { Err(self.fault(map, format!("the {} is outside the map", self.class))) }
    }

    fn unit(&self, state: &State, map: &Map, is_saved: bool) -> Result<SceneUnit, FileError> {
        if state.units.len() == MAX_UNITS {
            return Err(self.fault(map, format!("there are more than {MAX_UNITS} units")));
        }
        // A unit that was saved at the very edge of a wall may have been rounded into it.
        let mut nearby =
            [0.0, 1e-3, -1e-3].into_iter().flat_map(|x| [0.0, 1e-3, -1e-3].map(|y| self.place + Vec2::new(x, y)));
        let is_open = |&place: &Vec2| {
            state.terrain.get(state.lattice.ground_cell(place)).is_some_and(|&weight| weight != BLOCKED)
        };
        let cell = state.lattice.ground_cell(self.place);
        let blocked = || self.fault(map, format!("the unit is in the blocked cell {cell}"));
        let place = nearby.find(is_open).ok_or_else(blocked)?;
        let owner = &self.object.properties;
        let named = |value: &Value| KINDS.into_iter().find(|kind| value.as_str() == Some(kind.name()));
        let (kind, team) = (property(map, owner, "kind", "rider, pikeman or archer", named), whole(map, owner, "team"));
        // On a player's own map, these may be there for another game.
        let (kind, team) = if is_saved { (kind?, team?) } else { (kind.unwrap_or_default(), team.unwrap_or_default()) };
        let facing = self.facing(map)?.unwrap_or(Vec2::X);
        Ok(SceneUnit { kind: kind.unwrap_or_default(), team: team.unwrap_or(0), place, facing })
    }

    fn order_numbers(&self, map: &Map) -> Result<Vec<u32>, FileError> {
        let numbers = |value: &Value| value.as_str()?.split_whitespace().map(|number| number.parse().ok()).collect();
        Ok(property(map, &self.object.properties, "orders", "numbers with spaces between", numbers)?
            .unwrap_or_default())
    }

    fn order(&self, cell: Cell, map: &Map) -> Result<Order, FileError> {
        let (mut order, owner) = (Order::to(cell), &self.object.properties);
        let shape = |value: &Value| sim::Shape::named(value.as_str()?);
        order.shape =
            property(map, owner, "formation", "block, line, column, wedge or loose", shape)?.unwrap_or_default();
        order.facing = self.facing(map)?;
        order.files = whole(map, owner, "files")?;
        Ok(order)
    }

    fn facing(&self, map: &Map) -> Result<Option<Vec2>, FileError> {
        let part =
            |name| property(map, &self.object.properties, name, "a number", |value| Some(value.as_number()? as f32));
        Ok(part("facing_x")?.zip(part("facing_y")?).map(Vec2::from))
    }
}
