//! The map stack: pushing, replacing and closing maps.

use std::sync::Arc;

use fogline_world::Stage;
use support::folder::Folder;
use support::maps::script;
use support::pictures::noise;
use support::stage::*;

use super::events::log;

#[test]
fn maps_below_wait_as_they_are_and_share_pictures_until_the_last_closes() {
    let folder = Folder::new();
    folder.write_png("art.png", &noise(8, 8, 1));
    folder.write("art.tsx", r#"<tileset tilewidth="8" tileheight="8"><image source="art.png"/></tileset>"#);
    let with_art =
        |text: String| text.replace("<objectgroup>", r#"<tileset firstgid="1" source="art.tsx"/><objectgroup>"#);
    let events = [
        "actor coin on_press=C: take|stays_dead=true",
        "remove take",
        "add count variable=map.count",
        "add total variable=total",
        "test_log back say=map.count",
        "load_map menu file=menu.tmx|how=push",
        "load_map again",
        "load_map anew how=restart",
        "load_map away file=bare.tmx",
    ];
    let keys = "on_tick=count, total|on_resume=back|on_press=M, N: menu; A: again; R: anew; B: away";
    folder
        .write("level.tmx", with_art(script(keys, &events)))
        .write("bare.tmx", script("on_press=Q: end", &["quit end"]));
    folder.write("menu.tmx", with_art(script("on_press=M: close; N: close", &["close_map close"])));
    let mut stage = Stage::default();
    stage.push(folder.path("level.tmx")).unwrap();
    let names =
        |stage: &Stage| stage.levels().iter().map(|level| level.name().to_owned()).collect::<Vec<_>>().join(" ");
    let art = |stage: &Stage, index: usize| {
        Arc::downgrade(stage.levels()[index].map().tilesets().next().unwrap().1.frame(0).unwrap().0.picture())
    };

    run(&mut stage, 4);
    tap(&mut stage, "M");
    run(&mut stage, 50);
    let picture = art(&stage, 0);
    assert!(names(&stage) == "level menu" && picture.ptr_eq(&art(&stage, 1)));
    key(&mut stage, "N", true);
    tap(&mut stage, "M");
    assert_eq!((names(&stage), log(&mut stage)), ("level".into(), "5".into()));

    ["C", "A"].into_iter().for_each(|name| tap(&mut stage, name));
    let level = stage.top().unwrap();
    assert_eq!((level.actors().len(), level.get("count").number(), variable(&stage, "total")), (0, 0.0, "7".into()));
    tap(&mut stage, "R");
    assert_eq!((stage.top().unwrap().actors().len(), variable(&stage, "total")), (1, String::new()));
    assert!(picture.ptr_eq(&art(&stage, 0)));

    std::fs::rename(folder.path("bare.tmx"), folder.path("moved.tmx")).unwrap();
    tap(&mut stage, "B");
    assert!(names(&stage) == "level" && stage.take_messages()[0].cause.contains("bare.tmx: cannot be read"));
    std::fs::rename(folder.path("moved.tmx"), folder.path("bare.tmx")).unwrap();
    tap(&mut stage, "B");
    assert!(names(&stage) == "bare" && picture.upgrade().is_none());
    tap(&mut stage, "Q");
    assert!(stage.has_quit() && stage.top().is_none());
}

#[test]
fn a_map_that_opens_itself_for_ever_is_stopped() {
    let folder = Folder::new();
    for how in ["replace", "push"] {
        let mut stage = Stage::default();
        folder.write("own.tmx", script("on_load=again", &[&format!("load_map again how={how}")]));
        stage.push(folder.path("own.tmx")).unwrap();
        assert_eq!(stage.take_messages().len(), 1, "{how}");
    }
}
