//! Battles through `simulate` and `play`: their scenarios, traces, maps and pictures.

use serde_json::{Value, json};
use support::folder::Folder;
use support::program::json_lines;

fn on_a_field() -> Folder {
    let folder = Folder::new();
    folder.write("f.map", super::moving_ai(&[&*".".repeat(60); 20]));
    folder
}

fn duel(kinds: [&str; 2], places: [f32; 2], ticks: u32) -> Value {
    let teams =
        [0, 1].map(|team| json!({"player": "human", "units": [{"kind": kinds[team], "at": [places[team], 10.5]}]}));
    json!({"mode": "battle", "terrain": "f.map", "tile_size": 8, "ticks": ticks, "teams": teams})
}

#[test]
fn a_trace_has_the_living_who_sees_whom_and_the_winner_and_without_one_the_run_stops_there() {
    let (folder, mut scenario) = (on_a_field(), duel(["pikeman", "rider"], [10.5, 40.5], 1500));
    // A command reaches only its own team's units.
    scenario["commands"] = json!([{"tick": 0, "team": 1, "do": "attack", "units": [0, 1], "to": [5, 10]}]);
    let trace = folder.simulate(scenario.clone(), "");
    assert_eq!((&trace[0]["sees"], &trace[0]["winner"]), (&json!([[], []]), &Value::Null));
    assert_eq!(
        trace[100]["units"][0],
        json!({"id": 0, "at": [10.5, 10.5], "radius": 0.3, "state": "idle", "team": 0, "kind": "pikeman", "health": 120})
    );
    // A rider sees farther.
    assert!(trace.iter().any(|line| line["sees"] == json!([[], [0]])));
    let won = trace.iter().find(|line| line["winner"] == 0).unwrap();
    assert_eq!((trace.len(), won["units"].as_array().unwrap().len()), (1500, 1));
    assert_eq!(
        json_lines(&folder.write("s.json", scenario.to_string()).run("simulate s.json")),
        std::slice::from_ref(won)
    );
}

#[test]
fn a_picture_shows_nothing_that_the_first_team_does_not_see() {
    let folder = on_a_field();
    let picture = |kind, x| {
        let mut scenario = duel(["pikeman", kind], [5.5, x], 100);
        scenario["commands"] = json!([{"tick": 0, "team": 1, "do": "move", "to": [x as i32, 2]}]);
        folder.simulate(scenario, "--screenshot seen.png");
        folder.picture("seen.png")
    };
    let hidden = picture("rider", 30.5);
    assert!(hidden == picture("archer", 50.5) && hidden != picture("rider", 8.5));
}

#[test]
fn a_fault_in_a_scenario_is_named() {
    let folder = on_a_field();
    let unit = |at: [f32; 2]| json!([{"player": "easy", "units": [{"kind": "rider", "at": at}]}, {"player": "hard"}]);
    let command = |step: Value| ("commands", json!([step]));
    for ((key, value), words) in [
        (("teams", json!([{"player": "hard"}])), &["teams", "from 2 to 4"][..]),
        (("teams", json!([{"player": "expert"}, {"player": "hard"}])), &["expert", "easy"]),
        (("teams", unit([70.0, 1.0])), &["teams[0].units[0]", "outside the map"]),
        (("units", json!([[1, 1]])), &["units", "teams"]),
        (("army", json!(500)), &["army", "from 1 to 160"]),
        (("mode", json!("war")), &["teams", "only a battle"]),
        (command(json!({"tick": 0, "team": 2, "do": "hold"})), &["commands[0]", "no team 2"]),
        (command(json!({"tick": 0, "do": "raise", "village": 0})), &["commands[0]", "no village 0"]),
        (command(json!({"tick": 0, "do": "block", "cell": [1, 1]})), &["commands[0]", "not for a battle"]),
    ] {
        let mut scenario = duel(["rider"; 2], [5.5, 50.5], 1);
        scenario[key] = value;
        folder.write("s.json", scenario.to_string()).refuses("simulate s.json", &[&["s.json"], words].concat());
    }
    let mut homeless = duel(["rider"; 2], [5.5, 50.5], 1);
    (homeless["teams"], homeless["army"]) = (json!([{"player": "easy"}, {"player": "hard"}]), json!(5));
    folder.write("s.json", homeless.to_string()).refuses("simulate s.json", &["s.json", "army", "no home"]);
    folder.refuses("play march --opponent hard", &["--opponent", "only a battle"]);
    folder.refuses("play battle --opponent easy --opponent easy --units 999", &["--units", "160"]);
}

/// A map of 40×5 cells with a wood across its middle, and these objects.
fn tiled_map(objects: &str) -> String {
    let cells = |tile: fn(usize) -> u8| (0..200).map(|cell| tile(cell % 40).to_string()).collect::<Vec<_>>().join(",");
    let (ground, wood) = (cells(|_| 1), cells(|x| u8::from(x == 20)));
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="40" height="5" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="t.png" width="8" height="8"/></tileset>
 <layer name="ground" width="40" height="5"><data encoding="csv">{ground}</data></layer>
 <layer name="wood" width="40" height="5"><properties><property name="forest" type="bool" value="true"/></properties><data encoding="csv">{wood}</data></layer>
 <objectgroup name="things">
{objects}
 </objectgroup>
</map>"#
    )
}

fn object(class: &str, x: u32, properties: &[(&str, &str, &str)]) -> String {
    let properties = properties
        .iter()
        .map(|(name, kind, value)| format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#));
    format!(
        r#"<object type="{class}" x="{}" y="20"><properties>{}</properties><point/></object>"#,
        8 * x + 4,
        properties.collect::<String>()
    )
}

#[test]
fn a_tiled_map_gives_villages_units_and_forest_and_a_save_keeps_them() {
    let folder = Folder::new();
    folder.write_png("t.png", &fogline_engine::Picture::from_pixel(8, 8, [60, 120, 60, 255].into()));
    let of_team = |team| ("team", "int", team);
    let objects = [
        object("village", 2, &[of_team("0"), ("home", "bool", "true")]),
        object("village", 37, &[]),
        object("unit", 16, &[("kind", "string", "archer")]),
        object("unit", 24, &[of_team("1")]),
    ];
    folder.write("m.tmx", tiled_map(&objects.concat()));
    let scenario =
        json!({"mode": "battle", "map": "m.tmx", "ticks": 20, "teams": [{"player": "human"}, {"player": "human"}]});
    let first = folder.simulate(scenario.clone(), "--save-dir .");
    let again = folder.simulate(json!({"mode": "battle", "map": "wargame.cdc", "ticks": 20}), "");
    for line in [&first[19], &again[19]] {
        let units =
            [0, 1].map(|id| (line["units"][id]["team"].as_u64().unwrap(), line["units"][id]["kind"].as_str().unwrap()));
        assert_eq!(
            (units, &line["villages"], &line["sees"]),
            ([(0, "archer"), (1, "rider")], &json!([0, null]), &json!([[], []]))
        );
    }
    folder.write("s.json", scenario.to_string());
    for (village, cause) in [
        (object("village", 2, &[of_team("4")]), "from 0 to 3"),
        (object("village", 2, &[("home", "bool", "true")]), "needs a `team`"),
        (object("village", 99, &[]), "outside the map"),
    ] {
        let output = folder.write("m.tmx", tiled_map(&village)).command("simulate s.json").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains("m.tmx:6") && message.contains(cause), "{message}");
    }
}

#[test]
fn any_map_gets_homes_and_armies_and_what_is_played_on_it_replays_exactly() {
    let folder = on_a_field();
    let keys = "KeyA Click:640,300 Wait KeyV KeyR Click:600,300 Wait KeyO KeyH Wait";
    folder.play("battle --heightmap f.map --opponent hard --record game.json --save-dir saves", keys);
    let recording: Value = serde_json::from_str(&folder.text("game.json")).unwrap();
    let verbs: Vec<_> =
        recording["commands"].as_array().unwrap().iter().map(|step| step["do"].as_str().unwrap()).collect();
    assert_eq!(verbs, ["attack", "raise", "rally", "attack", "hold"]);
    folder.run("simulate game.json --save-dir replayed");
    let [played, replayed] = ["saves", "replayed"].map(|name| {
        folder.simulate(json!({"mode": "battle", "map": format!("{name}/wargame.cdc"), "ticks": 1}), "").remove(0)
    });
    assert_eq!((played["units"].as_array().unwrap().len(), &played["hash"]), (64, &replayed["hash"]));
}
