//! `fogline check`, and the messages for mistakes in a map's events.

use fogline_engine::world::Stage;
use support::folder::Folder;
use support::maps::script;

#[test]
fn each_fault_names_the_file_the_object_and_the_nearest_valid_name() {
    let folder = Folder::new();
    for (object, words) in [
        ("jupm hop", r#"there is no class "jupm"; the nearest is "jump""#),
        ("jump hop hieght=3", r#"no argument of jump "hieght"; the nearest is "height""#),
        ("jump hop height=tall", r#"`height`: it must be a number up to 1e9, not "tall""#),
        ("wait hop", "`seconds`: it must be given"),
        ("load_map hop how=psuh", r#"the nearest is "push""#),
        ("load_map hop file=gone.tmx", "gone.tmx: cannot be read"),
        ("sequence hop steps=count, cuont", r#"there is no event "cuont"; the nearest is "count""#),
        ("remove hop on=herro", r#"there is no actor "herro"; the nearest is "hero""#),
        ("condition hop if=coin > 1", r#"there is no variable "coin"; the nearest is "coins""#),
        ("condition hop if=hero.sped > 1", r#"the nearest is "speed""#),
        ("condition hop if=coins = 1", "use == to compare"),
        ("condition hop if=ab(1)", r#"the nearest is "abs""#),
        ("set hop variable=self.grounded|to=1", "grounded can only be read"),
        ("set_tile hop layer=ground|column=0|row=0", r#"there is no tile layer "ground""#),
        ("animate hop animation=run", r#""run""#),
        ("fall hop on=game", "fall acts on the scope actor, not on game"),
        ("actor hop on_colision=count", r#"the nearest is "on_collision""#),
        ("actor hop on_press=Spcae: count", r#"there is no key "Spcae"; the nearest is "Space""#),
    ] {
        folder.write("own.tmx", script("", &["actor hero speed=3", "add count variable=coins", object]));
        for command in ["check own.tmx", "play quest --map own.tmx"] {
            folder.refuses(command, &["own.tmx:4: object 3 \"hop\": ", words]);
        }
    }
    folder.write("own.tmx", script("on_load=drop", &["fall drop"]));
    folder.refuses("check own.tmx", &["own.tmx:1: the map: `on_load`", "acts on an actor"]);
}

#[test]
fn check_lists_every_fault_of_every_map_at_its_own_file_and_line() {
    let folder = Folder::new();
    folder.run("generate --quest game");
    assert_eq!(folder.run("check game/title.tmx"), "game/title.tmx: no faults\n");
    let slips = [
        ("night-ridge.tmx", "\"begin\"", "\"begun\""),
        ("coin.tx", "coin-hit", "coin-hti"),
        ("rules.tsx", "\"height\"", "\"hight\""),
    ];
    let mut places = Vec::new();
    for (file, right, wrong) in slips {
        let text = folder.text(&format!("game/{file}"));
        places
            .push(format!("error: game/{file}:{}: ", 1 + text.lines().position(|line| line.contains(right)).unwrap()));
        folder.write(&format!("game/{file}"), text.replacen(right, wrong, 1));
    }
    let output = folder.feed("check game/title.tmx", "");
    let faults = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && places.iter().all(|place| faults.contains(place)),
        "{places:?}: {faults}"
    );
    assert_eq!(faults.lines().count(), 3, "a template's fault is one, however many use it: {faults}");
}

#[test]
fn only_a_map_with_logic_is_judged() {
    let folder = Folder::new();
    let foreign =
        ["chest box gold=5", "spawn  monster=rat", "move platform speed=3", "npc bob on_talk=hello|weight=0.5"];
    folder.write("town.tmx", script("music=town|camera=free|view_width=wide|on_enter=x", &foreign));
    assert_eq!(folder.run("check town.tmx"), "town.tmx: no faults\n");
    Stage::default().push(folder.path("town.tmx")).err().filter(|fault| fault.cause.contains("`weight`")).unwrap();
    for (own, logic) in
        [("on_lod=x", "chest box"), ("", "actor hero"), ("", "actr hero on_tick=x"), ("", "wait nap second=1")]
    {
        folder.write("game.tmx", script(own, &["chest box", logic]));
        let faults = Stage::default().check(folder.path("game.tmx"));
        assert!(faults.iter().any(|fault| fault.cause.contains("no class \"chest\"")), "{own} {logic}: {faults:?}");
    }
}
