//! Shows the Tiled map that it is given. The cursor keys move the camera.

use fogline_engine::{Frame, Game, Map, View, WindowOptions, run};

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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let map = Map::load(std::env::args_os().nth(1).ok_or("give the file of a Tiled map")?)?;
    let camera = View::new(map.frame().centre(), 2.0);
    Ok(run(WindowOptions::new("Stroll"), &mut Stroll { map, camera })?)
}
