//! Paints terrain with a Wang set from Tiled. The left button digs and the right one fills, as do Space and Enter.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::{Terrain, TerrainBrush};
use fogline_engine::{
    Actions, Button, Colour, Error, Frame, Game, Key, Map, Paint, TextStyle, View, WindowOptions, asset, launch,
};

struct Ponds {
    map: Map,
    brush: TerrainBrush,
    actions: Actions<Terrain>,
    terrains: [Terrain; 2],
    /// In the world.
    spade: Vec2,
    pointer: Option<Vec2>,
}

impl Game for Ponds {
    fn draw(&mut self, frame: &mut Frame) {
        let (input, view) = (frame.input(), View::new(self.map.bounds().centre(), 3.0));
        if std::mem::replace(&mut self.pointer, input.pointer()) != self.pointer
            && let Some(at) = self.pointer
        {
            self.spade = view.to_world(at, frame.size());
        }
        self.spade += input.arrows() * 64.0 * frame.seconds();
        // This is a set of corners, and a cell's terrain is at its top left one.
        let half = self.map.layout().tile_size().as_vec2() / 2.0;
        let cell = self.map.layout().cell_at(self.spade + half);
        if let Some(terrain) = self.terrains.into_iter().find(|&terrain| self.actions.held(input, terrain)) {
            self.brush.paint(&mut self.map, cell, Some(terrain));
        }
        frame.set_view(view);
        frame.map(&self.map);
        frame.circle(self.map.layout().centre(cell) - half, 7.0, Paint::outline(Colour::WHITE, 1.0));
        frame.set_view(View::from_corner(frame.scale(), frame.size()));
        frame.text(
            "The left button digs, and the right fills.",
            vec2(16.0, 12.0),
            TextStyle::new(20.0, Colour::WHITE).bold(),
        );
    }
}

fn load() -> Result<Ponds, Error> {
    let map = Map::load(asset!("examples/meadow.tmx"))?;
    let brush = TerrainBrush::new(&map, "ground", "Ponds")?;
    let (terrains @ [water, grass], mut actions) =
        ([brush.terrain("Water")?, brush.terrain("Grass")?], Actions::default());
    actions
        .bind(water, [Button::Left])
        .bind(water, [Key::Space])
        .bind(grass, [Button::Right])
        .bind(grass, [Key::Enter]);
    let spade = map.bounds().centre();
    Ok(Ponds { map, brush, actions, terrains, spade, pointer: None })
}

fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Ponds"), load)
}
