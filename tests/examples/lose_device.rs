//! For the test of a lost device: Space destroys it. The square at the corner counts how often, in its red.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Colour, Error, Frame, Game, Key, Map, Rect, WindowOptions, run};

struct Wrecker(Map, u8);

impl Game for Wrecker {
    fn draw(&mut self, frame: &mut Frame) {
        frame.map(&self.0);
        frame.rect(Rect::new(Vec2::ZERO, Vec2::splat(8.0)), Colour([self.1, 0, 255, 255]));
        if frame.input().pressed(Key::Space) {
            self.1 += 1;
            frame.gpu().device.destroy();
        } else if frame.input().pressed(Key::Escape) {
            frame.quit();
        }
    }
}

fn main() -> Result<(), Error> {
    let map = Map::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/examples/meadow.tmx"))?;
    let mut window = WindowOptions::new("Wrecker");
    (window.size, window.profile) = (UVec2::splat(400), std::env::args_os().nth(1).map(Into::into));
    run(window, &mut Wrecker(map, 0))
}
