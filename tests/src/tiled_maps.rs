//! `fogline render`, `view` and `convert`, and the war game, on Tiled maps.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Loader;
use fogline_engine::{Cell, Map, Rect};
use serde_json::{Value, json};
#[cfg(target_os = "linux")]
use support::desktop::{Window, wait_for};
use support::drawing::shot;
use support::folder::Folder;
use support::maps::*;
use support::pictures::*;
use support::program::{json_lines, succeeded};

/// Red is blocked, green weighs 5, blue weighs 2 and white has no weight of its own.
fn weighted() -> String {
    let tile = |id, name, value| {
        format!(r#"<tile id="{id}"><properties><property name="{name}" value="{value}"/></properties></tile>"#)
    };
    COLOURS.replace(
        "</tileset>",
        &(tile(0, "blocked", "true") + &tile(1, "weight", "5") + &tile(2, "weight", "2") + "</tileset>"),
    )
}

fn with_weight(weight: &str) -> String {
    format!(r#"<properties><property name="weight" value="{weight}"/></properties>"#)
}

#[test]
fn render_hides_layers_by_name_and_leaves_the_background_clear() {
    let folder = project();
    let content =
        format!(r#"{COLOURS}{}<group name="Über">{}</group>"#, layer(r#"parallaxx="0""#, "1,0"), layer("", "2,2"));
    folder.write("a.tmx", tmx(2, 1, r##"backgroundcolor="#0000ff""##, &content));
    folder.run("render a.tmx -o a.png --hide-layer üBER");
    assert_same(&folder.picture("a.png"), &paint(8, 4, |x, _| if x < 4 { RED } else { [0; 4] }), 0, "the first layer");
    folder.run("render a.tmx -o a.png --hide-layer Über --background --scale 2");
    assert_eq!(sketch(&folder.picture("a.png"), 4), "RRBB/RRBB");
    folder.write("vast.tmx", tmx(4000, 4000, r#"tilewidth="64" tileheight="64""#, ""));
    folder.refuses("render vast.tmx -o vast.png", &["vast.tmx", "--scale"]);
    folder.refuses("render colours.png -o b.png", &["colours.png", "not a Tiled map"]);
    folder.refuses("render a.tmx -o a.jpg", &["a.jpg", "PNG"]);
    assert!(!folder.path("b.png").exists());
}

#[test]
fn render_works_past_the_size_of_a_texture() {
    let folder = project();
    folder.write("long.tmx", tmx(10_000, 1, "", &(COLOURS.to_owned() + &layer("", &"1,2,3,0,".repeat(2500)))));
    folder.run("render long.tmx -o long.png");
    assert_same(
        &folder.picture("long.png"),
        &paint(40_000, 4, |x, _| [RED, GREEN, BLUE, [0; 4]][x as usize / 4 % 4]),
        0,
        "40,000 pixels",
    );
}

#[test]
fn the_frontmost_tile_or_layer_with_a_weight_decides() {
    let folder = project();
    let walls = format!(r#"<group visible="0">{}{}</group>"#, with_weight("40"), layer("", "0,0,0,4,3,0,0"));
    let content =
        [with_weight("9"), weighted(), layer("", "1,1,2,2,2,4,0"), layer("", "0,3,4,0,0,0,0"), walls].concat();
    assert_eq!(folder.write("a.tmx", tmx(7, 1, "", &content)).run("costs a.tmx"), "255,2,5,40,2,9,255\n");
    folder.write("bad.tmx", tmx(1, 1, "", &(weighted().replace("\"5\"", "\"heavy\"") + &layer("", "2"))));
    folder.refuses("costs bad.tmx", &["bad.tmx", "tile 1 of tileset \"colours\"", "`weight`"]);
}

const SHAPES: [&str; 6] = [
    r#"orientation="orthogonal" tilewidth="24" tileheight="16""#,
    r#"orientation="isometric" tilewidth="32" tileheight="16""#,
    r#"orientation="staggered" staggeraxis="y" staggerindex="odd" tilewidth="32" tileheight="16""#,
    r#"orientation="staggered" staggeraxis="x" staggerindex="even" tilewidth="32" tileheight="16""#,
    r#"orientation="hexagonal" staggeraxis="y" staggerindex="even" hexsidelength="12" tilewidth="20" tileheight="24""#,
    r#"orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="12" tilewidth="24" tileheight="20""#,
];

/// 16×16 cells, with a wall two cells thick that leaves a gap on the right. An infinite map has them at negative places.
fn walled(folder: &Folder, shape: &str, infinite: bool) -> Map {
    let tile = |Cell { x, y }| if (7..9).contains(&y) && x < 13 { "1," } else { "3," };
    let tiles: String = Cell::all((16, 16).into()).map(tile).collect();
    let tiles =
        if infinite { format!(r#"<chunk x="-32" y="-16" width="16" height="16">{tiles}</chunk>"#) } else { tiles };
    folder.map(tmx(
        16,
        16,
        &format!(r#"{shape} infinite="{infinite}""#),
        &(weighted() + &layer(r#"name="fog""#, &tiles)),
    ))
}

fn cell_of(line: &Value) -> Cell {
    Cell::containing(Vec2::from(serde_json::from_value::<[f32; 2]>(line["units"][0]["at"].clone()).unwrap()))
}

#[test]
fn a_unit_walks_by_true_neighbours_sees_by_distance_and_resumes_in_every_orientation() {
    for (index, shape) in SHAPES.into_iter().enumerate() {
        let folder = project();
        let map = walled(&folder, shape, index % 2 == 1);
        let (lattice, first) = (map.layout().lattice(), map.area().first);
        let scenario = json!({"mode": "war", "map": "map.tmx", "ticks": 500, "speed": 6, "units": [[2.5, 1.5]],
            "commands": [{"tick": 0, "do": "move", "to": [3, 14]}]});
        let trace = folder.simulate(scenario, "--save-dir save --screenshot saved.png");
        let mut cells: Vec<Cell> = trace.iter().map(cell_of).collect();
        cells.dedup();
        let apart = |a, b| lattice.length(lattice.ground_centre(a) - lattice.ground_centre(b));
        let longest = if shape.contains("hexagonal") { 1.0 } else { 1.42 };
        assert!(cells.windows(2).all(|step| apart(step[0], step[1]) <= longest), "{shape}: {cells:?}");
        assert!(cells.iter().all(|cell| !(7..9).contains(&cell.y) || cell.x >= 13), "{shape}: {cells:?}");
        assert_eq!(trace[499]["units"][0]["at"], json!([3.5, 14.5]), "{shape}");
        // At six cells a second on ground of weight 2, a tick pays for a fifth of a unit of cost.
        let cost = json_lines(&succeeded(folder.feed("route map.tmx", "2 1 3 14")))[0]["cost"].as_f64().unwrap();
        let ticks = trace.iter().filter(|line| line["units"][0]["state"] == "moving").count();
        assert!((cost * 5.0 - ticks as f64).abs() <= 1.5, "{shape}: {ticks} ticks for {cost}");

        let saved = Map::load(folder.path("save/wargame.tmx")).unwrap();
        assert_eq!(
            saved.layers.iter().map(|layer| layer.name.as_str()).collect::<Vec<_>>(),
            ["terrain", "cost", "fog", "units", "markers"]
        );
        for cell in Cell::all((16, 16).into()) {
            let is_clear = saved.layers[2].tiles().unwrap().get(first.offset(cell.x, cell.y)).0 == 0;
            assert_eq!(is_clear, apart(cell, Cell::new(3, 14)) <= 3.0, "{shape}: {cell}");
        }
        std::fs::remove_file(folder.path("colours.png")).unwrap();
        let resumed = folder.simulate(
            json!({"mode": "war", "map": "save/wargame.cdc", "ticks": 1}),
            "--screenshot resumed.png --save-dir again",
        );
        assert_eq!(resumed[0]["units"], trace[499]["units"]);
        // The way that the unit faces is not saved.
        let unit = map.layout().centre(first.offset(3, 14)) - map.bounds().min;
        let [before, after] = ["saved.png", "resumed.png"].map(|name| {
            let picture = folder.picture(name);
            paint(picture.width(), picture.height(), |x, y| {
                if unit.distance(Vec2::new(x as f32, y as f32)) < 32.0 { BLACK } else { picture[(x, y)].0 }
            })
        });
        assert_same(&after, &before, 0, shape);
        assert_eq!(folder.files("again").keys().collect::<Vec<_>>(), folder.files("save").keys().collect::<Vec<_>>());
    }
}

#[test]
fn a_map_places_its_own_unit_and_flags_and_may_hide_them_behind_its_tiles() {
    let folder = project();
    folder.write_png("tree.png", &paint(32, 96, |_, _| GREEN));
    let pieces = r#"<objectgroup><object type="unit" x="32" y="32" width="32" height="32"/><object type="flag" x="300" y="9"><point/></object></objectgroup>"#;
    for (upright, is_hidden) in [("true", true), ("false", false)] {
        let trees = format!(
            r#"<tileset firstgid="1" tilewidth="32" tileheight="96"><image source="tree.png"/></tileset>
            <imagelayer/><layer x="1" y="2" width="1" height="1"><properties><property name="upright" value="{upright}"/></properties><data encoding="csv">1</data></layer>"#
        );
        folder.write("a.tmx", tmx(10, 3, r#"tilewidth="32" tileheight="32""#, &(trees + pieces)));
        let trace = folder.simulate(json!({"mode": "war", "map": "a.tmx", "ticks": 1}), "--screenshot a.png");
        assert_eq!((cell_of(&trace[0]), &trace[0]["flags_left"]), (Cell::new(1, 1), &json!(1)));
        assert_eq!(folder.picture("a.png")[(48, 40)].0 == GREEN, is_hidden);
    }
}

#[test]
fn offsets_stray_tiles_and_files_stay_right_through_saving_twice() {
    let folder = project();
    let properties = r#"<properties><property name="song" type="file" value="song.ogg"/></properties>"#;
    let unit = r#"<objectgroup><object type="unit" x="6" y="2"><point/></object></objectgroup>"#;
    let group = format!(r#"<group offsetx="8" offsety="-4">{}{unit}</group>"#, layer(r#"name="ground""#, "3,3,5"));
    folder.write("a.tmx", tmx(3, 1, "", &[properties, &weighted(), &group].concat()));
    for (from, to) in [("a.tmx", "saves/first"), ("./saves/first/wargame.cdc", "saves/second")] {
        let trace = folder.simulate(json!({"mode": "war", "map": from, "ticks": 1}), &format!("--save-dir {to}"));
        assert_eq!(trace[0]["units"][0]["at"], json!([1.5, 0.5]));
        let saved = Map::load(folder.path(to).join("wargame.tmx")).unwrap();
        assert_eq!(saved.properties.get("song"), Some(&fogline_engine::map::Value::File(folder.path("song.ogg"))));
        assert_eq!(saved.layer("fog").unwrap().offset, Vec2::new(8.0, -4.0));
        assert_eq!(saved.tiles("ground").unwrap().iter().count(), 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "opens a window: run scripts/test"]
fn the_viewer_follows_its_files_and_keeps_the_last_good_map() {
    let folder = project();
    let write = |front: &str| {
        let content = format!(
            r#"<tileset firstgid="1" source="c.tsx"/>{}{}"#,
            layer(r#"name="back""#, &"1,".repeat(400)),
            layer(r#"name="front""#, &front.repeat(400))
        );
        folder.write("a.tmx", tmx(20, 20, "", &content));
    };
    folder.write("c.tsx", COLOURS);
    write("2,");
    let mut window = Window::open(folder.command("view a.tmx"));
    let shows = |what, colour| window.see(what, |shot| shot[(640, 360)].0 == colour);
    shows("the map", GREEN);
    write("3,");
    shows("a saved map", BLUE);
    folder.write_png("colours.png", swatches(4, &[RED, GREEN, WHITE, BLUE]).picture());
    shows("a saved picture", WHITE);
    folder.write("c.tsx", "<tileset>\n<oops");
    wait_for("the error", || window.messages().contains("error: c.tsx:2").then_some(()));
    let has_red_text = |shot: &fogline_engine::Picture| {
        (20..300).any(|x| (620..660).any(|y| is_near(shot[(x, y)].0, [240, 80, 60, 255], 8)))
    };
    window.see("the error over the last map", |shot| has_red_text(shot) && shot[(640, 360)].0 == WHITE);
    folder.write("c.tsx", COLOURS.replace("tilewidth", "spacing=\"2\" tilewidth"));
    window.see("a mended tileset", |shot| !has_red_text(shot) && shot[(640, 360)].0 == BLUE);

    window.xdotool("mousemove 1060 66 click 1");
    shows("the front layer switched off", RED);
    let left_edge = |shot: &fogline_engine::Picture| (0..1000).find(|&x| shot[(x, 300)].0 == RED);
    let before = window.watch("the map's edge", left_edge);
    window.xdotool("mousemove 660 380 mousedown 1 mousemove 690 380 mouseup 1");
    window.see("a dragged map", |shot| left_edge(shot) == Some(before + 30));
    window.see("the cell under the pointer", |shot| {
        (660..720).any(|x| is_near(shot[(x, 380)].0, [237, 203, 85, 255], 70))
    });
    window.xdotool("click 4");
    window.see("a closer map", |shot| left_edge(shot).is_some_and(|edge| edge < before));
    write("2,");
    window.see("the switch to outlast a reload", |shot| {
        shot[(640, 360)].0 == RED && (20..90).any(|x| shot[(x, 666)][0] > 200)
    });
    assert!(window.quit_with("q").success());
}

#[test]
fn a_missing_tileset_is_only_a_warning_until_one_of_its_tiles_is_used() {
    let folder = project();
    let with =
        |content: &str| tmx(1, 1, "", &format!(r#"{COLOURS}<tileset firstgid="5" source="gone.tsx"/>{content}"#));
    let map = folder.map(with(&layer("", "2")));
    assert_eq!(sketch(&shot(&map), 4), "G");
    assert!(
        matches!(map.warnings(), [one] if one.cause.contains("gone.tsx") && one.cause.contains("none of its tiles"))
    );
    map.save(folder.path("copy.tmx")).unwrap();
    assert!(folder.text("copy.tmx").contains(r#"firstgid="5" source="gone.tsx""#));
    folder.write("s.json", r#"{"mode": "war", "map": "map.tmx", "ticks": 1}"#).run("simulate s.json --save-dir save");
    folder.run("costs save/wargame.cdc");
    for used in [layer(r#"visible="0""#, "5"), r#"<objectgroup><object gid="6"/></objectgroup>"#.into()] {
        assert!(folder.fault(with(&used)).contains("gone.tsx: cannot be read"));
    }
}

#[test]
fn an_ldtk_file_is_pointed_to_its_export() {
    let folder = Folder::new();
    folder.write("game.ldtk", r#"{"__header__": {"app": "LDtk"}, "jsonVersion": "1.5.3", "levels": []}"#);
    folder.write("level.ldtkl", r#"{"identifier":"Level_0","layerInstances":[]}"#);
    for command in ["render game.ldtk -o a.png", "costs game.ldtk", "check level.ldtkl", "play --map game.ldtk"] {
        folder.refuses(command, &["an LDtk file", "export of Tiled files"]);
    }
    let named = r#"{"width": 1, "height": 1, "tilewidth": 4, "tileheight": 4, "layers": [], "class": "jsonVersion"}"#;
    assert_eq!(folder.map(named).class, "jsonVersion");
}

#[test]
fn a_world_lists_its_maps_and_finds_more_by_pattern() {
    let folder = project();
    let world = json!({"type": "world", "maps": [{"fileName": "far/town.tmx", "x": -8, "y": 4, "width": 4, "height": 4}],
        "patterns": [{"regexp": r"p(-?\d+)_(\d+)\.tmx", "multiplierX": 4, "multiplierY": 8, "offsetX": 4}]});
    for (name, tile) in [("far/town.tmx", "1"), ("p-1_0.tmx", "2"), ("p0_1.tmx", "3"), ("px_1.tmx", "4")] {
        let picture = if name.contains('/') { "../colours.png" } else { "colours.png" };
        folder.write(name, tmx(1, 1, "", &(COLOURS.replace("colours.png", picture) + &layer("", tile))));
    }
    let world = Loader::default().world(folder.write("all.WORLD", world.to_string()).path("all.WORLD")).unwrap();
    assert_eq!((world.maps.len(), &world.maps[2].path), (3, &folder.path("p0_1.tmx")));
    assert_eq!(world.maps[2].place, Rect::new(vec2(4.0, 8.0), vec2(4.0, 8.0)));
    folder.run("render all.WORLD -o all.png");
    assert_eq!(sketch(&folder.picture("all.png"), 4), "??G?/R???/???B");
    folder
        .write("bad.world", r#"{"patterns": [{"regexp": "(a"}]}"#)
        .refuses("render bad.world -o x.png", &["bad.world", "patterns[0]"]);
}

#[test]
fn references_hold_from_another_folder() {
    let folder = whole_project();
    folder.write("deep/er/.keep", "");
    folder.run("convert map.tmx deep/er/MOVED.TMJ");
    folder.run("convert deep/er/MOVED.TMJ deep/moved.tmx");
    let moved = folder.text("deep/moved.tmx");
    for reference in ["out/level.lua", "sound/theme.ogg", "colours.png", "more.tsx", "gem.tx"] {
        assert_eq!(
            moved.matches(&format!("\"../{reference}\"")).count(),
            EVERYTHING.matches(reference).count(),
            "{reference}"
        );
    }
    let [before, after] = ["map.tmx", "deep/moved.tmx"].map(|name| Map::load(folder.path(name)).unwrap());
    assert_eq!(after.properties, before.properties);
    assert_same(&shot(&after), &shot(&before), 0, "the moved map");

    folder.refuses("convert map.tmx map.png", &["map.png", ".tmx or .tmj"]);
    folder.refuses("convert map.tmx nowhere/map.tmx", &["nowhere/map.tmx", "cannot be written"]);
    folder.refuses("convert more.tsx more.tmj", &["more.tsx", "tileset, not a map"]);
    std::fs::remove_file(folder.path("colours.png")).unwrap();
    folder.run("convert map.tmx copy.tmx");
    assert_eq!(folder.text("copy.tmx"), EVERYTHING);
}
