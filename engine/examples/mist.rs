//! A layer of your own in WGSL, between two of a map's: mist that lies on the ground, under the trees.

use fogline_engine::glam::{Vec4, vec2};
use fogline_engine::{
    Colour, Effect, Error, Frame, Game, Map, MapStyle, TextStyle, View, WindowOptions, asset, launch,
};

struct Morning {
    map: Map,
    mist: Effect,
    thickness: f32,
}

impl Game for Morning {
    fn draw(&mut self, frame: &mut Frame) {
        self.thickness = (self.thickness - frame.input().arrows().y * frame.seconds()).clamp(0.0, 1.0);
        frame.set_view(View::new(self.map.bounds().centre(), 3.0));
        frame.map_with(&self.map, MapStyle::default(), |canvas, layer| {
            if layer.name == "trees" {
                canvas.effect(&self.mist, self.map.bounds(), Vec4::X * self.thickness);
            }
        });
        frame.set_view(View::from_corner(frame.scale(), frame.size()));
        frame.text("Up and Down change the mist.", vec2(16.0, 12.0), TextStyle::new(20.0, Colour::BLACK).bold());
    }
}

fn load() -> Result<Morning, Error> {
    let map = Map::load(asset!("examples/meadow.tmx"))?;
    let mist = Effect::new("mist.wgsl", include_str!("mist.wgsl"))?;
    Ok(Morning { map, mist, thickness: 0.75 })
}

pub(crate) fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Mist"), load)
}
