//! Lights, shadows and emitters that are made in Tiled.

use fogline_engine::world::Stage;
use fogline_engine::{Atmosphere, Map, Picture};
use support::drawing::framed;
use support::folder::Folder;
use support::maps::*;
use support::pictures::*;
use support::stage::*;

/// Each as `name=value`, with spaces between them.
fn properties(list: &str) -> String {
    let one = |pair: &str| {
        pair.split_once('=').map(|(name, value)| format!("\n<property name=\"{name}\" value=\"{value}\"/>")).unwrap()
    };
    format!("<properties>{}</properties>", list.split_whitespace().map(one).collect::<String>())
}

fn object(attributes: &str, list: &str) -> String {
    format!("<object {attributes}>{}</object>", properties(list))
}

/// A white floor of 8×4 cells of 16 pixels, in the dark. Tile 2 blocks light, tile 3 is a light, and tile 4 has a small shape.
fn night(own: &str, content: &str) -> (Folder, String) {
    let folder = Folder::new();
    folder.write_png("white.png", swatches(16, &[WHITE; 4]).picture());
    let shape = r#"<objectgroup><object x="5" y="3" width="6" height="10"/></objectgroup>"#;
    let tiles = format!(
        r#"<tile id="1">{}</tile><tile id="2" type="light">{}</tile><tile id="3">{}{shape}</tile>"#,
        properties("blocks_light=true name=wall"),
        properties("radius=200 name=torch softness=0"),
        properties("Blocks_Light=True"),
    );
    let tileset = format!(
        r#"<tileset firstgid="1" name="white" tilewidth="16" tileheight="16"><image source="white.png"/>{tiles}</tileset>"#
    );
    let (own, floor) = (properties(&format!("ambient=#000000 {own}")), layer(r#"name="floor""#, &["1"; 32].join(",")));
    (folder, tmx(8, 4, r#"tilewidth="16" tileheight="16""#, &format!("{own}{tileset}{floor}{content}")))
}

fn lit(map: &Map) -> Picture {
    let atmosphere = Atmosphere::of(map).unwrap();
    framed(map, |canvas| canvas.lit_map(map, &atmosphere))
}

fn row(tiles: &str) -> String {
    format!("0,0,0,0,0,0,0,0,{tiles},0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0")
}

#[test]
fn a_tile_a_layer_a_group_or_an_object_blocks_light() {
    let lamp = layer("", &row("3,0,0,0,0,0,0,0"));
    let (plain, blocks) = (row("0,0,0,1,0,0,0,0"), properties("blocks_light=true"));
    let objects = |attributes: &str| format!("<objectgroup>{}</objectgroup>", object(attributes, "blocks_light=true"));
    for (walls, is_dark) in [
        (layer("", &plain), false),
        (layer("", &row("0,0,0,2,0,0,0,0")), true),
        (layer("", &row("0,0,0,4,0,0,0,0")), true),
        (layer(r#"visible="0""#, &plain).replace("<data", &format!("{blocks}<data")), true),
        (format!("<group>{blocks}{}</group>", layer("", &plain)), true),
        (objects(r#"x="48" y="10" width="16" height="30""#), true),
        (objects(r#"gid="1" x="48" y="32" width="16" height="16""#), true),
    ] {
        let (folder, text) = night("", &format!("{lamp}{walls}"));
        let picture = lit(&folder.map(text));
        assert_eq!(picture[(100, 24)].0 == BLACK, is_dark, "{walls}");
        assert!(picture[(50, 24)].0[0] > 150, "{walls}");
    }
}

#[test]
fn a_light_is_at_its_objects_centre_in_either_spelling_and_goes_out_with_its_layer() {
    let lamp = object(r#"class="light" x="20" y="10" width="40" height="20""#, "radius=30 color=#ff0000 intensity=0.5");
    let (folder, text) =
        night("", &format!(r#"<objectgroup name="lamps" offsetx="24" offsety="12">{lamp}</objectgroup>"#));
    let mut map = folder.map(text);
    let atmosphere = Atmosphere::of(&map).unwrap();
    assert!(is_near(lit(&map)[(64, 32)].0, [122, 0, 0, 255], 6) && lit(&map)[(30, 32)].0 == BLACK);
    map.layer_mut("lamps").unwrap().visible = false;
    assert_eq!(framed(&map, |canvas| canvas.lit_map(&map, &atmosphere))[(64, 32)].0, BLACK);
}

#[test]
fn particles_lie_between_the_layers_and_a_layer_can_be_left_unlit() {
    let emitter = object(
        r#"class="emitter" x="32" y="24""#,
        "speed=0 size=12 square=true glowing=true colour=#00ff00 colour_end=#00ff00",
    );
    let roof = layer("", &row("0,0,1,0,0,0,0,0")).replace("<data", &format!("{}<data", properties("lighting=off")));
    let (folder, text) = night("", &format!("<objectgroup>{emitter}</objectgroup>{roof}"));
    let picture = lit(&folder.map(text));
    assert_eq!([20, 29, 35].map(|x| picture[(x, 24)].0), [BLACK, GREEN, WHITE]);
}

#[test]
fn a_tilesets_glow_map_is_read_and_a_missing_one_is_a_warning() {
    let (folder, text) = night("", "");
    let text = text.replace(
        "<image",
        r#"<properties><property name="glow_map" type="file" value="glow.png"/></properties><image"#,
    );
    assert!(folder.map(&text).warnings()[0].to_string().contains("glow.png"));
    folder.write_png("glow.png", &paint(64, 16, |x, _| if x < 8 { WHITE } else { BLACK }));
    assert_eq!([2, 12].map(|x| lit(&folder.map(&text))[(x, 2)].0), [WHITE, BLACK]);
}

#[test]
fn a_bad_value_gets_its_file_its_line_and_its_cause() {
    for (class, list, cause) in [
        ("light", "radius=-3", "`radius`: it must be from 0 to 1000000, not -3"),
        ("light", "colour=orange", "`colour`: it must be a colour such as #ff8000, not \"orange\""),
        (
            "light",
            "flickr=1",
            "`flickr`: there is no property of the class light \"flickr\"; the nearest is \"flicker\"",
        ),
        ("light", "speed=9", "`speed`: only a polygon or a polyline has a path to move along"),
        ("emitter", "tile=wal", "`tile`: there is no tile with the name \"wal\"; the nearest is \"wall\""),
        (
            "emitter",
            "gravity=9",
            "`gravity`: there is no property of the class emitter \"gravity\"; the nearest is \"gravity_x\"",
        ),
        (
            "",
            "block_light=true",
            "`block_light`: there is no property \"block_light\"; the nearest is \"blocks_light\"",
        ),
        ("", "blocks_light=maybe", "`blocks_light`: it must be true or false"),
    ] {
        let (folder, text) =
            night("", &format!("<objectgroup>{}</objectgroup>", object(&format!(r#"id="7" class="{class}""#), list)));
        let fault = Atmosphere::of(&folder.map(&text)).err().unwrap();
        assert_eq!((fault.path, fault.line), (folder.path("map.tmx"), Some(text.lines().count() - 1)), "{list}");
        assert_eq!(fault.cause, format!("object 7: {cause}"));
    }
}

#[test]
fn events_switch_lights_and_emitters_actors_carry_them_and_a_door_lets_light_in() {
    let objects = [
        object(r#"id="1" name="hero" class="actor" x="100" y="40""#, "solid=false"),
        object(r#"id="2" name="lantern" class="light" visible="0""#, "follows=hero radius=20 offset_y=10"),
        object(
            r#"id="3" name="puff" class="emitter" visible="0""#,
            "follows=hero burst=1 speed=0 square=true glowing=true colour=#00ff00",
        ),
        object(r#"id="4" name="toggle" class="switch_light""#, "light=lantern to=opposite"),
        object(r#"id="5" name="blow" class="switch_emitter""#, "emitter=puff"),
        object(r#"id="6" name="open" class="set_tile""#, "layer=walls column=3 row=1"),
    ];
    let walls = layer(r#"name="walls""#, "0,0,0,2,0,0,0,0,3,0,0,2,0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,2,0,0,0,0");
    let (folder, text) =
        night("on_press=L:toggle;B:blow;O:open", &format!("{walls}<objectgroup>{}</objectgroup>", objects.concat()));
    let mut stage = Stage::default();
    stage.push_map(folder.map(&text)).unwrap();
    let mut after = |key: &str| {
        tap(&mut stage, key);
        let level = stage.top().unwrap();
        let picture = framed(level.map(), |canvas| canvas.level(&stage, level, 1.0));
        [picture[(100, 52)].0[0] > 200, picture[(100, 40)].0[1] > picture[(100, 40)].0[0], picture[(72, 24)].0[0] > 0]
    };
    assert_eq!(["X", "L", "L"].map(&mut after), [[false; 3], [true, false, false], [false; 3]]);
    assert_eq!(["B", "O"].map(&mut after), [[false, true, false], [false, true, true]]);
    let fault = Stage::default()
        .push_map(folder.map(text.replace("\"light\" value=\"lantern", "\"light\" value=\"lanten")))
        .unwrap_err();
    assert!(fault.cause.ends_with("there is no light \"lanten\"; the nearest is \"lantern\""), "{fault}");
}

#[test]
fn an_emitter_fills_its_turned_shape_and_takes_its_layers_tint() {
    let list = "rate=900 speed=0 size=2 square=true glowing=true colour_end=#ffffff";
    let emitter = object(r#"class="emitter" x="20" y="4" width="70" height="2" rotation="45""#, list);
    let (folder, text) = night("", &format!(r##"<objectgroup tintcolor="#ff0000">{emitter}</objectgroup>"##));
    let picture = lit(&folder.map(text));
    assert_eq!([(44, 29), (60, 12)].map(|at| picture[at].0), [RED, BLACK]);
}

#[test]
fn a_wide_tile_that_blocks_light_stays_lit_from_any_side() {
    let trees =
        r#"<tileset firstgid="9" name="trees" tilewidth="32" tileheight="48"><image source="tree.png"/></tileset>"#;
    let tree = layer("", "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,9,0,0,0,0,0,0,0,0,0,0,0,0");
    let tree = tree.replace("<data", &format!("{}<data", properties("blocks_light=true")));
    for (x, y) in [(20, 40), (110, 40), (64, 2), (50, 62)] {
        let lamp = object(&format!(r#"class="light" x="{x}" y="{y}""#), "radius=400");
        let (folder, text) = night("", &format!("{trees}{tree}<objectgroup>{lamp}</objectgroup>"));
        folder.write_png("tree.png", &paint(32, 48, |_, _| GREEN));
        assert!(is_near(lit(&folder.map(text))[(70, 10)].0, GREEN, 20), "{x}, {y}");
    }
}
