//! Shows a Tiled map: the one that it is given, or a meadow. The cursor keys move the camera.

use fogline_engine::{Error, Frame, Game, Map, View, WindowOptions, asset, launch};

struct Stroll {
    map: Map,
    camera: View,
}

impl Game for Stroll {
    fn draw(&mut self, frame: &mut Frame) {
        self.camera.centre += frame.input().arrows() * 240.0 * frame.seconds();
        frame.set_view(self.camera);
        frame.map(&self.map);
    }
}

fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Stroll"), || {
        let map = Map::load(std::env::args_os().nth(1).map_or(asset!("examples/meadow.tmx"), Into::into))?;
        Ok(Stroll { camera: View::new(map.bounds().centre(), 3.0), map })
    })
}
