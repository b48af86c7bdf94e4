//! Actors collide with the walls that pathfinding uses, at the walls' exact shapes.

use fogline_map::Cell;
use fogline_map::glam::{DVec2, dvec2};
use fogline_map::map::{Loader, Tile, Walls};
use fogline_world::Stage;
use support::maps::*;
use support::stage::*;

/// Tile 1 says nothing, 2 is solid in its lower half, 3 is blocked, and 4 is a bridge.
fn level(layers: &str) -> String {
    let tiles = format!(
        r#"<tile id="1"><objectgroup><object y="8" width="16" height="8"/></objectgroup></tile><tile id="2">{}</tile><tile id="3">{}</tile>"#,
        properties("Blocked=true"),
        properties("weight=1")
    );
    let tileset = format!(
        r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="t.png" width="64" height="16"/>{tiles}</tileset>"#
    );
    let hero = format!(
        r#"<object id="90" type="actor" x="4" width="8" height="8">{}</object>"#,
        properties("weight=0.5|blocked=often|on_collision=note")
    );
    let note =
        format!(r#"<object id="91" type="set" name="note">{}</object>"#, properties("variable=met|to=other.name"));
    tmx(
        1,
        4,
        r#"tilewidth="16" tileheight="16""#,
        &format!(r#"{tileset}{layers}<objectgroup name="collision">{hero}{note}</objectgroup>"#),
    )
}

fn open(layers: &str, walls: Walls) -> Stage {
    let mut stage = Stage::default();
    stage.set_walls(walls);
    stage.push_map(Loader::default().without_pictures().map_from("test.tmx", level(layers)).unwrap()).unwrap();
    stage
}

/// Where the hero's feet stop, going down from `from`. Past 100, nothing stopped them.
fn feet(stage: &mut Stage, from: DVec2, velocity: DVec2) -> DVec2 {
    (first(stage).position, first(stage).velocity) = (from, velocity);
    run(stage, 30);
    (first(stage).position + DVec2::Y * 8.0).round().min(DVec2::splat(100.0))
}

fn floor(stage: &mut Stage) -> f64 {
    feet(stage, dvec2(4.0, 0.0), DVec2::Y * 600.0).y
}

fn object(layer: &str, attributes: &str, inside: &str) -> String {
    format!(r#"<objectgroup {layer}><object id="1" name="floor" y="37" {attributes}>{inside}</object></objectgroup>"#)
}

#[test]
fn each_kind_of_wall_stops_an_actor_where_it_is_drawn() {
    let named = r#"name="Collision""#;
    let wide = r#"width="16" height="9""#;
    let with = |name: &str, own: &str, tiles| layer(name, tiles).replacen("<data", &(properties(own) + "<data"), 1);
    for (case, layers, expected) in [
        ("nothing", layer("", "0,0,1,0"), 100.0),
        ("a layer's name", layer(named, "0,0,1,0"), 32.0),
        ("a shape in a wall layer", layer(named, "0,0,2,0"), 40.0),
        ("a blocked tile", layer("", "0,0,3,0"), 32.0),
        ("a blocked layer", with("", "blocked=true", "0,0,1,0"), 32.0),
        ("a layer that is not solid", with(named, "solid=false", "0,0,1,0"), 100.0),
        ("a layer with parallax", layer(&format!(r#"{named} parallaxx="0.5""#), "0,0,1,0"), 100.0),
        ("a bridge over a tile", layer(named, "0,0,1,1") + &layer("", "0,0,4,0"), 48.0),
        ("a layer's weight over a blocked tile", layer("", "0,0,3,3") + &with("", "weight=2", "0,0,1,0"), 48.0),
        ("a layer's weight over a name", layer(named, "0,0,1,0") + &with("", "weight=2", "0,0,1,0"), 32.0),
        ("an object's layer", object(named, wide, ""), 37.0),
        ("that layer's offset", object(&format!(r#"{named} offsety="3""#), wide, ""), 40.0),
        ("an object's class", object("", &format!(r#"{wide} type="collision""#), ""), 37.0),
        ("a line", object(named, "", r#"<polyline points="0,2 16,2"/>"#), 39.0),
        ("a tile object's shape", object("", r#"gid="2""#, ""), 29.0),
        ("an object that is overruled", object(named, wide, &properties("blocked=false")), 100.0),
        ("a bridge over an object", object(named, r#"width="16" height="20""#, "") + &layer("", "0,0,4,0"), 48.0),
    ] {
        assert_eq!(floor(&mut open(&layers, Walls::default())), expected, "{case}");
    }
    let mut stage = open(&(object(r#"name="ground""#, wide, "") + &layer(named, "0,1,0,0")), Walls::named(["Ground"]));
    assert_eq!((floor(&mut stage), variable(&stage, "met")), (37.0, "floor".into()));
}

#[test]
fn a_one_way_object_stops_only_what_comes_down() {
    let mut stage =
        open(&object(r#"name="collision""#, r#"width="16" height="4""#, &properties("one_way=true")), Walls::default());
    assert_eq!(floor(&mut stage), 37.0);
    assert!(feet(&mut stage, dvec2(4.0, 50.0), DVec2::Y * -600.0).y < 0.0);
}

#[test]
fn a_bridge_that_is_laid_in_play_opens_the_wall_under_it_and_has_sides() {
    let river = object(r#"name="collision""#, r#"x="-40" width="90" height="9""#, "");
    let mut stage = open(&(river + &layer(r#"name="top""#, "0,0,0,0")), Walls::default());
    assert_eq!(floor(&mut stage), 37.0);
    stage.top_mut().unwrap().set_tile("top", Cell::new(0, 2), Tile(4));
    assert_eq!(floor(&mut stage), 100.0);
    assert_eq!(feet(&mut stage, dvec2(4.0, 37.0), DVec2::X * 600.0).x, 8.0);
    stage.top_mut().unwrap().set_tile("top", Cell::new(0, 2), Tile::EMPTY);
    assert_eq!(floor(&mut stage), 37.0);
}

#[test]
fn each_of_many_walls_is_found() {
    let ledges: String = (0..200)
        .map(|at| format!(r#"<object x="{}" y="{}" width="10" height="5"/>"#, 20 * at, 20 + at * 7 % 60))
        .collect();
    let mut stage = open(&format!(r#"<objectgroup name="collision">{ledges}</objectgroup>"#), Walls::default());
    for at in 0..200 {
        assert_eq!(
            feet(&mut stage, dvec2(f64::from(20 * at), 0.0), DVec2::Y * 600.0).y,
            f64::from(20 + at * 7 % 60),
            "{at}"
        );
    }
}
