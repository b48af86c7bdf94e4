//! Walk behind trees and pillars with the cursor keys, on an isometric map that is built in code.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::map::{Content, Layer, Orientation, Tile, Tiles, Tileset};
use fogline_engine::{Cell, Colour, Error, Frame, Game, Input, Map, MapStyle, Picture, PixelCamera, Sheet, Sprite};
use fogline_engine::{TICKS_PER_SECOND, WindowOptions, launch};

const SIZE: UVec2 = uvec2(17, 17);
const CELL: UVec2 = uvec2(32, 16);
/// Taller than a cell. Each stands on its cell's bottom corner.
const FRAME: UVec2 = uvec2(32, 56);
const GRASS: u32 = 0;
const PAVING: u32 = 1;
const PILLAR: u32 = 2;
const TREE: u32 = 3;
const WALKER: u32 = 4;
const PIXELS_PER_SECOND: f32 = 64.0;

struct Garden {
    map: Map,
    sheet: Sheet,
    camera: PixelCamera,
    /// The walker's feet in the world, before and after the last tick.
    before: Vec2,
    feet: Vec2,
}

impl Garden {
    fn is_free(&self, feet: Vec2) -> bool {
        let cell = self.map.layout().cell_at(feet);
        cell.is_within(SIZE) && self.map.tiles("things").is_some_and(|things| things.get(cell) == Tile::EMPTY)
    }
}

impl Game for Garden {
    fn tick(&mut self, input: &Input) {
        let layout = self.map.layout();
        let step = input.arrows() * vec2(1.0, 0.6) * PIXELS_PER_SECOND / TICKS_PER_SECOND as f32;
        // Against a thing, it slides along one of the ground's own two directions.
        let [from, to] = [self.feet, self.feet + step].map(|at| layout.to_ground(at));
        let tries = [self.feet + step, layout.to_world(from.with_x(to.x)), layout.to_world(from.with_y(to.y))];
        (self.before, self.feet) = (self.feet, tries.into_iter().find(|&at| self.is_free(at)).unwrap_or(self.feet));
    }

    fn draw(&mut self, frame: &mut Frame) {
        let feet = self.before.lerp(self.feet, frame.blend());
        frame.set_view(self.camera.follow(feet, frame));
        frame.map_with(&self.map, MapStyle::default(), |canvas, layer| {
            // What is drawn just before a layer is sorted among its tiles.
            if layer.name == "things" {
                canvas.sprite(&self.sheet, Sprite::new(WALKER, feet).anchor(vec2(0.5, 48.0 / 56.0)));
            }
        });
    }
}

fn paint(x: u32, y: u32) -> Colour {
    // From the middle of the cell, with y up.
    let (frame, at) = (x / FRAME.x, vec2((x % FRAME.x) as f32 - 15.5, 47.5 - y as f32));
    let diamond = |height: f32| at.x.abs() + 2.0 * (at.y - height).abs();
    let (ball, is_lit) = (|x, y| at.distance(vec2(x, y)), at.x < 0.0);
    let speckle = (x * 7 + y * y * 3).is_multiple_of(11);
    Colour::hex(match frame {
        GRASS if diamond(0.0) < 16.0 => [0x5c9e4b, 0x6db257][usize::from(speckle)],
        PAVING if diamond(0.0) < 16.0 => [0xcdbf9f, 0xa89b80][usize::from(diamond(0.0) > 14.0)],
        PILLAR if diamond(30.0) < 12.0 => 0xe4e0d8,
        PILLAR if diamond(at.y.clamp(0.0, 30.0)) < 12.0 => [0x85849a, 0xb5b2b8][usize::from(is_lit)],
        TREE if ball(0.0, 28.0) < 15.0 => [0x24583a, 0x357a45][usize::from(ball(-4.0, 33.0) < 12.0 && !speckle)],
        TREE if at.x.abs() < 3.0 && (-1.0..20.0).contains(&at.y) => [0x553620, 0x77502e][usize::from(is_lit)],
        WALKER if ball(0.0, 19.0) < 4.5 => [0xf2c9a0, 0x5a3820][usize::from(at.y > 20.0)],
        WALKER if (3.0..16.0).contains(&at.y) && at.x.abs() < 7.0 - at.y / 4.0 => {
            [0xa8302c, 0xdc4a3c][usize::from(is_lit)]
        }
        WALKER if (0.0..3.0).contains(&at.y) && (1.0..3.0).contains(&at.x.abs()) => 0x2b2530,
        TREE | WALKER if (at * vec2(1.0, 2.0)).length() < 7.0 => return Colour::BLACK.faded(0.25),
        _ => return Colour::TRANSPARENT,
    })
}

fn load() -> Result<Garden, Error> {
    let sheet = Sheet::cut(Picture::from_fn(5 * FRAME.x, FRAME.y, |x, y| paint(x, y).0.into()), FRAME)?;
    let mut map = Map::new(Orientation::Isometric, SIZE, CELL)?;
    let first = map.add_tileset(Tileset::new("garden", &sheet))?;
    let from_middle = |cell: Cell| (cell.coordinates() - 8).abs();
    let is_paved = |cell| from_middle(cell).max_element() <= 3 || from_middle(cell).min_element() == 0;
    let ground = Tiles::from_fn(SIZE, |cell| Tile(first + if is_paved(cell) { PAVING } else { GRASS }))?;
    let things = Tiles::from_fn(SIZE, |cell| match from_middle(cell).to_array() {
        [2, 2] => Tile(first + PILLAR),
        _ if !is_paved(cell) && (cell.x * cell.x + 3 * cell.y + cell.x * cell.y) % 7 == 0 => Tile(first + TREE),
        _ => Tile::EMPTY,
    })?;
    map.layers = vec![Layer::new("ground", Content::Tiles(ground)), Layer::new("things", Content::Tiles(things))];
    map.background = Some(Colour::hex(0x1d2b3a));

    let (feet, camera) = (map.layout().centre(Cell::new(8, 8)), PixelCamera::new(vec2(400.0, 225.0)));
    Ok(Garden { map, sheet, camera, before: feet, feet })
}

fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Isometric"), load)
}
