//! `StageView`: drawing a stack of maps, and sending clicks to its actors.

use std::time::Duration;

use fogline_engine::glam::{uvec2, vec2};
use fogline_engine::world::Stage;
use fogline_engine::{Button, Driver, Frame, Game, Input, InputEvent, StageView};
use support::drawing::screen;
use support::folder::Folder;
use support::maps::script;
use support::pictures::assert_pixel;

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
