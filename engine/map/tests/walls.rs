//! Which layers, tiles and objects of a map count as walls, and the movement weights that result.

use fogline_map::glam::{Vec2, uvec2, vec2};
use fogline_map::map::{BLOCKED, ClassUse, Content, Layer, Loader, Object, ObjectLayer, Shape, Tile, Value, Walls};
use fogline_map::{Cell, Map};
use serde_json::json;
use support::Random;
use support::folder::Folder;
use support::maps::*;

/// Tile 1 says nothing, 2 has a shape, 3 a named shape, 4 weighs 7, 5 is a `rock`, 6 has a shape but is not blocked, and 7
/// has a shape over the cell to its right.
fn tileset() -> String {
    let shape = |more: &str| format!(r#"<objectgroup><object {more} y="1" width="2" height="2"/></objectgroup>"#);
    let tiles = [
        format!(r#"<tile id="1">{}</tile>"#, shape(r#"x="1""#)),
        format!(r#"<tile id="2">{}</tile>"#, shape(r#"x="1" name="spikes""#)),
        format!(r#"<tile id="3">{}</tile>"#, properties("Weight=7")),
        r#"<tile id="4" type="rock"/>"#.into(),
        format!(r#"<tile id="5">{}{}</tile>"#, properties("blocked=False"), shape(r#"x="1""#)),
        format!(r#"<tile id="6">{}</tile>"#, shape(r#"x="5""#)),
    ];
    format!(
        r#"<tileset firstgid="1" name="t" tilewidth="4" tileheight="4"><image source="t.png" width="32" height="4"/>{}</tileset>"#,
        tiles.concat()
    )
}

fn folder_with_classes() -> Folder {
    let class = |name, uses: &[&str], member, kind, value| json!({"type": "class", "name": name, "useAs": uses, "members": [{"name": member, "type": kind, "value": value}]});
    let types = [
        class("rock", &["tile", "object"], "blocked", "bool", json!(true)),
        class("marsh", &["layer", "object"], "weight", "int", json!(9)),
        class("note", &["property"], "blocked", "bool", json!(true)),
        json!({"type": "enum", "name": "ways", "values": ["up"]}),
    ];
    let folder = Folder::new();
    folder.write("game.tiled-project", json!({"propertyTypes": types}).to_string());
    folder
}

fn load(folder: &Folder, layers: &str) -> Map {
    folder.write("maps/deep/map.tmx", tmx(3, 1, "", &(tileset() + layers)));
    Loader::default().without_pictures().map(folder.path("maps/deep/map.tmx")).unwrap()
}

fn tiles(name: &str, own: &str, ids: &str) -> String {
    format!(r#"<layer name="{name}">{}<data encoding="csv">{ids}</data></layer>"#, properties(own))
}

/// A layer with one object, which is the middle cell's box unless `attributes` place it.
fn object(layer: &str, attributes: &str, own: &str, shape: &str) -> String {
    let place = if attributes.contains("x=") { "" } else { r#"x="4" width="4" height="4""# };
    format!(
        r#"<objectgroup name="{layer}"><object id="1" {place} {attributes}>{}{shape}</object></objectgroup>"#,
        properties(own)
    )
}

#[test]
fn each_way_of_making_a_wall_and_of_overruling_one() {
    let folder = folder_with_classes();
    let ground = tiles("ground", "", "1,1,1");
    let wall = tiles("Collision", "", "0,1,0");
    let (open, walled) = ([1, 1, 1], [1, BLOCKED, 1]);
    let cases = [
        ("a layer's name", ground.clone() + &wall, walled),
        ("a hidden layer", ground.clone() + &layer(r#"name="COLLISIONS" visible="0""#, "0,1,0"), walled),
        ("a group's name", format!(r#"{ground}<group name="collision">{}</group>"#, tiles("a", "", "0,1,0")), walled),
        ("walls with no ground", wall.clone(), walled),
        ("shapes with no ground", tiles("a", "", "0,2,0"), walled),
        ("an object's class", ground.clone() + &object("o", r#"class="Collision""#, "", ""), walled),
        ("an object's layer", ground.clone() + &object("collisions", "", "", ""), walled),
        ("an object's property", ground.clone() + &object("o", "", "BLOCKED=TRUE", ""), walled),
        ("an object's class's default", ground.clone() + &object("o", r#"type="rock""#, "", ""), walled),
        ("a default that is overridden", ground.clone() + &object("o", r#"type="rock""#, "blocked=false", ""), open),
        ("a class for another use", ground.clone() + &object("o", r#"type="note""#, "", ""), open),
        ("a layer's class", layer(r#"class="marsh""#, "1,1,1"), [9, 9, 9]),
        ("a tile's class", tiles("a", "", "1,5,1"), walled),
        ("an object's own weight", ground.clone() + &object("collision", "", "weight=3", ""), [1, 3, 1]),
        ("an object over a hole", tiles("a", "", "1,0,1") + &object("o", r#"type="marsh""#, "", ""), [1, 9, 1]),
        ("short of a centre", ground.clone() + &object("collision", r#"x="2.5" width="3" height="4""#, "", ""), open),
        ("a point", ground.clone() + &object("collision", r#"x="6" y="2""#, "", "<point/>"), open),
        (
            "an ellipse",
            ground.clone() + &object("collision", r#"x="0" y="1.5" width="12" height="8""#, "", "<ellipse/>"),
            walled,
        ),
        (
            "a concave polygon",
            ground.clone()
                + &object("collision", r#"x="0""#, "", r#"<polygon points="0,0 12,0 12,4 8,4 8,1 4,1 4,4 0,4"/>"#),
            [BLOCKED, 1, BLOCKED],
        ),
        ("a tile object's box", ground.clone() + &object("collision", r#"gid="1" x="4" y="4""#, "", ""), walled),
        ("a tile object's shape", ground.clone() + &object("o", r#"gid="7" x="0" y="4""#, "", ""), walled),
        ("a tile's shape", tiles("a", "", "1,2,1"), walled),
        ("a named shape", tiles("a", "", "1,3,1"), open),
        ("a shape that is overruled", tiles("a", "", "1,6,1"), open),
        ("a shape over the next cell", tiles("a", "", "7,4,1"), walled),
        ("the same, flipped", tiles("a", "", "1,1,2147483655"), walled),
        ("a tile's own weight on a wall layer", ground.clone() + &tiles("collision", "", "0,4,0"), [1, 7, 1]),
        ("a wall layer's own weight", ground.clone() + &tiles("collision", "weight=2", "0,1,0"), [1, 2, 1]),
        ("a wall over heavy ground", tiles("a", "", "4,4,4") + &wall, [7, BLOCKED, 7]),
        ("a layer's weight in front", wall.clone() + &tiles("a", "weight=2", "1,1,1"), [2, BLOCKED, 2]),
        ("an object's weight in front", wall.clone() + &object("o", "", "weight=2", ""), walled),
        ("a bridge over a name", wall.clone() + &tiles("a", "", "1,4,1"), [1, 7, 1]),
        ("a bridge over an object", object("collision", "", "", "") + &tiles("a", "", "1,4,1"), [1, 7, 1]),
        ("a bridge over a shape", tiles("a", "", "1,2,1") + &tiles("b", "", "0,4,0"), [1, 7, 1]),
    ];
    for (case, layers, expected) in cases {
        assert_eq!(load(&folder, &layers).weights(&Walls::default()).unwrap().grid.values(), expected, "{case}");
    }
}

#[test]
fn other_names_take_the_place_of_the_usual_ones_and_what_was_taken_is_said() {
    let layers = tiles("a", "", "2,1,1") + &tiles("collision", "", "0,1,0") + &tiles("Water", "", "0,0,1");
    let map = load(&Folder::new(), &layers);
    let weights = map.weights(&Walls::named(["water"])).unwrap();
    assert_eq!(weights.grid.values(), [BLOCKED, 1, BLOCKED]);
    assert_eq!(weights.sources.to_string(), r#"layer "Water" and tiles' collision shapes"#);
    assert!(load(&Folder::new(), &tiles("a", "", "1,3,4")).weights(&Walls::default()).unwrap().sources.is_empty());
}

#[test]
fn a_value_that_means_nothing_is_an_error_at_its_line() {
    let folder = folder_with_classes();
    let fault = |layers: &str| load(&folder, layers).weights(&Walls::default()).unwrap_err().to_string();
    assert!(
        fault(&tiles("a", "blocked=maybe", "1,1,1"))
            .ends_with("map.tmx:2: layer \"a\" has a `blocked` that is not true or false")
    );
    assert!(
        fault(&object("o", "", "weight=0.5", ""))
            .contains("map.tmx:2: object 1 has a `weight` that is not a whole number")
    );
    let unit = load(&folder, &object("o", r#"type="unit""#, "weight=0.5", ""));
    assert!(unit.weights(&Walls::default().except_classes(["unit"])).is_ok());

    folder.write("maps/nearer.tiled-project", "{\n\"propertyTypes\": 7}");
    assert!(fault(&tiles("a", "", "1,5,1")).contains("nearer.tiled-project:2: "));
    let classless = load(&folder, &tiles("a", "", "1,1,1"));
    assert!(classless.weights(&Walls::default()).is_ok() && classless.warnings().len() == 1);
}

#[test]
fn a_classs_defaults_are_offered_and_are_not_written_into_the_map() {
    let folder = folder_with_classes();
    let map = load(&folder, &object("o", r#"type="marsh""#, "", ""));
    assert_eq!(map.property_of(map.object(1).unwrap(), "weight"), Some(&Value::Int(9)));
    assert_eq!(map.tile_property(Tile(5), "blocked"), Some(&Value::Bool(true)));
    assert!(map.class_defaults("marsh", ClassUse::Tile).is_none());
    assert!(map.save(folder.path("copy.tmx")).unwrap().is_empty());
    assert!(map.save(Folder::new().path("copy.tmx")).unwrap()[0].cause.contains("outside the project"));
    assert!(!folder.text("copy.tmx").contains(r#"value="9""#));
}

#[test]
fn a_polygon_round_some_cells_blocks_just_those_in_every_orientation() {
    let mut random = Random::new(1);
    for orientation in orientations() {
        let mut map = Map::new(orientation, uvec2(9, 8), uvec2(16, 12)).unwrap();
        let layout = *map.layout();
        let chosen: Vec<Cell> = Cell::all(uvec2(9, 8)).filter(|_| random.below(3) == 0).collect();
        let offset = vec2(5.0, -40.0);
        let mut objects = ObjectLayer::default();
        for &cell in &chosen {
            let corners = layout.corners(cell).map(|corner| layout.world_to_object(corner - offset));
            objects.objects.push(Object::new(Shape::Polygon(corners.collect()), Vec2::ZERO));
        }
        map.layers.push_mut(Layer::new("collision", Content::Objects(objects))).offset = offset;
        let grid = map.weights(&Walls::default()).unwrap().grid;
        assert_eq!(
            Cell::all(grid.size()).filter(|&cell| grid[cell] == BLOCKED).collect::<Vec<_>>(),
            chosen,
            "{orientation:?}"
        );
    }
}

#[test]
fn shapes_that_would_take_minutes_are_refused_before_they_are_tested() {
    let points: String = (0..300).map(|index| format!("{},{} ", index % 2 * 16_000, index * 50)).collect();
    let text = tmx(4000, 4000, "", &object("collision", r#"x="0""#, "", &format!(r#"<polygon points="{points}"/>"#)));
    let fault = Folder::new().map(text).weights(&Walls::default()).unwrap_err();
    assert!(fault.cause.contains("more than the limit"), "{fault}");
}
