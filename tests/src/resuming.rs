//! A save is the whole state: a game that is resumed has the hashes of one that never stopped.

use serde_json::{Value, json};
use support::folder::Folder;

/// The scenario of each game, on a map with a wall to go round.
fn games() -> (Folder, [Value; 4]) {
    let (folder, open, wall) = (Folder::new(), ".".repeat(70), format!("{0}@{0}.", ".".repeat(34)));
    folder.write("f.map", super::moving_ai(&[[&*wall; 20], [&*open; 20]].concat()));
    let places = |x: f32| (0..12).map(move |index| [x + (index / 4) as f32, 3.5 + (index % 4) as f32]);
    let army = |x| {
        places(x).zip(["rider", "pikeman", "archer"].iter().cycle()).map(|(at, kind)| json!({"kind": kind, "at": at}))
    };
    let commands = json!([{"tick": 0, "do": "move", "to": [65, 5]}, {"tick": 1, "do": "queue", "to": [5, 35]}, {"tick": 90, "do": "block", "cell": [34, 20]}]);
    let teams = [("hard", 26.5), ("normal", 40.5)]
        .map(|(player, x)| json!({"player": player, "units": army(x).collect::<Vec<_>>()}));
    let units: Vec<_> = places(3.5).collect();
    let mut games = [
        json!({"mode": "war", "units": units, "commands": commands, "flags": [[65, 5], [1, 39]]}),
        json!({"mode": "march", "units": units, "commands": commands}),
        json!({"mode": "tag", "units": units, "spots": [[20, 30]], "commands": [{"tick": 0, "do": "move", "to": [60, 30]}]}),
        json!({"mode": "battle", "teams": teams}),
    ];
    games.iter_mut().for_each(|game| (game["terrain"], game["tile_size"]) = ("f.map".into(), 4.into()));
    (folder, games)
}

fn hashes(folder: &Folder, mut scenario: Value, ticks: usize, arguments: &str) -> Vec<Value> {
    scenario["ticks"] = ticks.into();
    folder.simulate(scenario, arguments).into_iter().map(|mut line| line["hash"].take()).collect()
}

#[test]
fn each_game_goes_on_exactly_from_either_file_of_a_save() {
    let (folder, games) = games();
    for game in games {
        let whole = hashes(&folder, game.clone(), 1500, "");
        for (ticks, file) in [(100, "wargame.tmx"), (777, "wargame.cdc")] {
            hashes(&folder, game.clone(), ticks, "--save-dir .");
            let rest = hashes(&folder, json!({"mode": game["mode"], "map": file}), 1500 - ticks, "");
            assert!(rest == whole[ticks..], "{}, from tick {ticks}", game["mode"]);
        }
    }
}

#[test]
fn a_save_that_is_edited_goes_on_from_its_objects_and_one_that_is_damaged_says_how_to() {
    let (folder, games) = games();
    for game in games {
        hashes(&folder, game.clone(), 100, "--save-dir .");
        let (saved, resumed) =
            (folder.text("wargame.tmx"), json!({"mode": game["mode"], "map": "edited.tmx", "ticks": 1}));
        let unit = saved.find(r#"name="unit""#).unwrap();
        let x = unit + saved[unit..].find(" x=\"").unwrap() + 4;
        folder.write("edited.tmx", format!("{}250{}", &saved[..x], &saved[x + saved[x..].find('"').unwrap()..]));
        let at = folder.simulate(resumed.clone(), "")[0]["units"][0]["at"][0].as_f64().unwrap();
        assert!((at - 62.5).abs() < 0.2, "{}: {at}", game["mode"]);

        let state = saved.find("fogline_state").unwrap() + 100;
        folder
            .write("edited.tmx", [&saved[..state], "AAAA", &saved[state..]].concat())
            .write("s.json", resumed.to_string());
        folder.refuses("simulate s.json", &["edited.tmx:", "fogline_state", "damaged", "Remove it"]);
    }
}
