use std::sync::Arc;
use std::time::Duration;

use fogline_engine::glam::{uvec2, vec2};
use fogline_engine::{Button, Driver, Frame, Game, Input, InputEvent, StageView};

use super::events::log;
use super::*;
use crate::support::pictures::*;
use crate::support::program::Folder;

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

#[test]
fn a_menu_shows_the_map_below_and_a_click_goes_only_to_what_is_under_the_pointer() {
    struct Show(Stage, StageView);
    impl Game for Show {
        fn tick(&mut self, input: &Input) {
            self.1.commands(&self.0, input).into_iter().for_each(|command| self.0.apply(command));
            self.0.tick();
        }

        fn draw(&mut self, frame: &mut Frame) {
            self.1.draw(frame, &self.0);
        }
    }
    let folder = Folder::new();
    let coloured = |colour: &str, text: String| text.replace("<map ", &format!("<map backgroundcolor=\"{colour}\" "));
    let view = "view_width=32|view_height=32";
    let level = script(view, &["actor button on_activate=menu", "load_map menu file=menu.tmx|how=push"]);
    let menu = script(&format!("{view}|shows_below=true|on_press=Click: close"), &["close_map close"]);
    folder.write("level.tmx", coloured("#ff0000", level)).write("menu.tmx", coloured("#80000000", menu));
    let (mut show, mut driver, mut screen) =
        (Show(Stage::default(), StageView::default()), Driver::default(), screen());
    show.0.push(folder.path("level.tmx")).unwrap();
    // The button covers the first 16×16 pixels of the window.
    for (click, red) in [(None, 255), (Some(40.0), 255), (Some(12.0), 127), (Some(40.0), 255), (Some(40.0), 255)] {
        let events = |at| {
            [
                InputEvent::PointerMoved(vec2(at, at)),
                InputEvent::ButtonDown(Button::Left),
                InputEvent::ButtonUp(Button::Left),
            ]
        };
        click.into_iter().flat_map(events).for_each(|event| driver.send(event));
        let frames = (0..5).map(|_| {
            screen.picture(uvec2(64, 64), |canvas| driver.frame(&mut show, Duration::from_millis(100), canvas))
        });
        assert_pixel(&frames.collect::<Vec<_>>().pop().unwrap().unwrap(), (30, 30), [red, 0, 0, 255]);
    }
}
