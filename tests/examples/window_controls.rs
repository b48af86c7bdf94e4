//! For the tests of what a game does with its window. Its title is the text of its field, and then the keys that it has had.

use std::sync::Arc;

use fogline_engine::glam::UVec2;
use fogline_engine::{
    Colour, Cursor, Error, Frame, Game, Key, Picture, Present, Switch, WindowKey, WindowOptions, egui, run,
};

#[derive(Default)]
struct Controls {
    text: String,
    keys: Vec<String>,
}

impl Game for Controls {
    fn draw(&mut self, frame: &mut Frame) {
        frame.set_background(Colour::hex(0x0000ff));
        let (input, picture) = (frame.input(), || Arc::new(Picture::from_pixel(16, 16, [255, 0, 0, 255].into())));
        frame.ui(|ui| {
            let field = ui.text_edit_singleline(&mut self.text);
            if input.pressed(Key::KeyT) {
                field.request_focus();
            }
            ui.label(egui::RichText::new("T types"));
        });
        let window = frame.window();
        for &switch in input.presses() {
            self.keys.push(switch.to_string());
            match switch {
                Switch::Key(Key::KeyF) => window.fullscreen ^= true,
                Switch::Key(Key::KeyC) => window.confines_cursor ^= true,
                Switch::Key(Key::KeyP) => window.present = Present::Immediate,
                Switch::Key(Key::KeyS) => window.size = UVec2::new(500, 300),
                Switch::Key(Key::KeyI) => {
                    (window.icon, window.cursor) = (Some(picture()), Cursor::Picture(picture(), UVec2::ONE))
                }
                _ => {}
            }
        }
        window.title = format!("[{}] {} full={}", self.text, self.keys.join(","), window.fullscreen);
        if input.pressed(Key::KeyQ) {
            frame.quit();
        }
    }
}

fn main() -> Result<(), Error> {
    let mut window = WindowOptions::new("Controls");
    window.size = UVec2::splat(400);
    window.remove_developer_tools();
    window.keys.bind(WindowKey::DebugViews, [Key::KeyH]);
    window.remember_in("window.json")?;
    run(window, &mut Controls::default())
}
