//! Lights, shadows and particles in a hall. The pointer carries a lantern, and a click builds or breaks a wall.

use std::f32::consts::FRAC_PI_2;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::Rgba;
use fogline_engine::*;

const CELLS: UVec2 = uvec2(28, 16);
const TILE: u32 = 16;
const TORCHES: [(f32, f32, u32); 4] =
    [(5.5, 4.5, 0xff9040), (22.5, 3.5, 0x50a0ff), (7.5, 12.5, 0xff5078), (21.5, 12.5, 0xff9040)];

/// A floor of flagstones and a wall of bricks, with a normal map that bevels each stone.
fn stones() -> Result<Sheet, Error> {
    let place =
        |x: u32, y: u32| if x < TILE { (x, y, uvec2(15, 15)) } else { ((x + y / 4 * 4) % 8, y % 4, uvec2(7, 3)) };
    let colours = Picture::from_fn(2 * TILE, TILE, |x, y| {
        let (across, down, last) = place(x, y);
        let grain = (x * 7 + y * y * 13 + x * y) % 11;
        let level =
            if across == last.x || down == last.y { 88 } else { (if x < TILE { 125 } else { 175 }) + grain as u8 };
        Rgba([level, level - 6, level - 10, 255])
    });
    let normals = Picture::from_fn(2 * TILE, TILE, |x, y| {
        let (across, down, last) = place(x, y);
        let slope = |towards: bool, away: bool| 128 + 50 * u8::from(towards) - 50 * u8::from(away);
        Rgba([slope(across == last.x - 1, across == 0), slope(down == 0, down == last.y - 1), 230, 255])
    });
    Sheet::cut(colours, UVec2::splat(TILE))?.with_normals(&normals)
}

struct Hall {
    tiles: TileLayer,
    lights: Lights,
    flames: Vec<Emitter>,
    lantern: Vec2,
}

impl Game for Hall {
    fn draw(&mut self, frame: &mut Frame) {
        let (size, input) = ((CELLS * TILE).as_vec2(), frame.input());
        let view = View::new(size / 2.0, (frame.size().as_vec2() / size).max_element());
        let pointer = input.pointer().map(|at| view.to_world(at, frame.size()));
        self.lantern = pointer.unwrap_or(self.lantern);
        for click in input.clicks() {
            let cell = Cell::containing(view.to_world(click.at, frame.size()) / TILE as f32);
            let is_wall = !self.lights.occluders.is_wall(cell);
            self.lights.occluders.set_wall(cell, is_wall);
            self.tiles.set(cell, Some(is_wall.into()));
        }
        frame.set_view(view);
        frame.lit(&self.lights, |canvas| {
            canvas.tiles(&self.tiles);
            canvas.light(&Light::new(self.lantern, 150.0).colour(Colour::hex(0xffe8c0)).intensity(1.3).softness(0.02));
            self.flames.iter().for_each(|flame| canvas.particles(flame));
        });
    }
}

fn load() -> Result<Hall, Error> {
    let is_wall = |Cell { x, y }| {
        x % 27 == 0 || y % 15 == 0 || (x % 4 == 2 && y % 5 == 1 && y > 1) || (x == 18 && !(7..10).contains(&y))
    };
    let tiles = TileLayer::from_fn(&stones()?, CELLS, |cell| Some(is_wall(cell).into()))?;
    let (mut lights, mut flames) = (Lights::new(UVec2::splat(TILE), Colour::hex(0x1c2034)), Vec::new());
    Cell::all(CELLS).for_each(|cell| lights.occluders.set_wall(cell, is_wall(cell)));
    for (seed, (x, y, hue)) in (0..).zip(TORCHES) {
        let (at, colour) = (vec2(x, y) * TILE as f32, Colour::hex(hue));
        lights.all.push(Light::new(at, 140.0).colour(colour).intensity(1.7).softness(0.025).flicker(0.2, seed));
        let rising = Emitter::new(at).aim(-FRAC_PI_2, 1.0).colours([colour, colour.faded(0.0)]).additive().seed(seed);
        flames.push(rising.clone().rate(60.0).life(0.3..0.6).speed(8.0..22.0).sizes([7.0, 2.0]));
        flames.push(rising.rate(9.0).life(1.0..2.0).speed(12.0..26.0).sway(3.0).sizes([1.0]).square());
    }
    Ok(Hall { tiles, lights, flames, lantern: vec2(204.0, 136.0) })
}

pub(crate) fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Torches"), load)
}
