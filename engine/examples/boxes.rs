//! Push each box onto a ring. The map, the art and the sound are made in code.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::{Actions, Cell, Colour, Error, Frame, Game, Input, Key, Pad, Picture, PixelCamera, Sheet, Sound};
use fogline_engine::{Speaker, Sprite, TextStyle, TileLayer, View, Way, WindowOptions, launch};

#[rustfmt::skip]
const LEVEL: [&str; 7] = [
    "#########",
    "#...#...#",
    "#@B.#.o.#",
    "#..B..o.#",
    "#.#.B.o.#",
    "#.......#",
    "#########",
];
const SIZE: UVec2 = uvec2(9, 7);
const TILE: u32 = 16;
const FLOOR: u32 = 0;
const WALL: u32 = 1;
const RING: u32 = 2;
const BOX: u32 = 3;
const PLAYER: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Act {
    Go(Way),
    Undo,
}

struct Boxes {
    ground: TileLayer,
    /// The player's cell and then the boxes', after each move so far.
    history: Vec<Vec<Cell>>,
    /// Where they are drawn, which follows behind.
    shown: Vec<Vec2>,
    actions: Actions<Act>,
    speaker: Speaker,
    thud: Sound,
}

impl Boxes {
    fn pieces(&self) -> &[Cell] {
        &self.history[self.history.len() - 1]
    }

    fn go(&mut self, way: Way) {
        let mut pieces = self.pieces().to_vec();
        let [next, beyond] = [1, 2].map(|steps| Cell::from(pieces[0].coordinates() + steps * way.step()));
        let is_wall = |cell| self.ground.get(cell) == Some(WALL);
        let pushed = pieces.iter().position(|&cell| cell == next);
        if is_wall(next) || pushed.is_some() && (is_wall(beyond) || pieces.contains(&beyond)) {
            return;
        }
        if let Some(index) = pushed {
            pieces[index] = beyond;
            self.speaker.play(&self.thud, 0.5);
        }
        pieces[0] = next;
        self.history.push(pieces);
    }
}

impl Game for Boxes {
    fn tick(&mut self, input: &Input) {
        for act in self.actions.presses(input) {
            match act {
                Act::Go(way) => self.go(way),
                Act::Undo => self.history.truncate((self.history.len() - 1).max(1)),
            }
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let (pieces, whole) = (self.pieces().to_vec(), (SIZE * TILE).as_vec2());
        frame.set_background(Colour::hex(0x1b1f2b));
        frame.set_view(PixelCamera::new(1.15 * whole).follow(whole / 2.0, frame));
        frame.tiles(&self.ground);
        let is_home = |cell: &Cell| self.ground.get(*cell) == Some(RING);
        for (index, (cell, shown)) in pieces.iter().zip(&mut self.shown).enumerate() {
            *shown = shown.move_towards(cell.centre(), 10.0 * frame.seconds());
            let tint = if index > 0 && is_home(cell) { Colour::hex(0xa0ff90) } else { Colour::WHITE };
            let sprite = Sprite::new(if index == 0 { PLAYER } else { BOX }, *shown * TILE as f32);
            frame.sprite(self.ground.sheet(), sprite.tint(tint));
        }
        let text = match pieces[1..].iter().all(is_home) {
            true => format!("Solved in {} moves!", self.history.len() - 1),
            false => "The cursor keys push. Z takes a move back.".into(),
        };
        frame.set_view(View::from_corner(frame.scale(), frame.size()));
        frame.text(&text, vec2(16.0, 12.0), TextStyle::new(20.0, Colour::WHITE));
    }
}

fn paint(x: u32, y: u32) -> Colour {
    let (frame, x) = (x / TILE, x % TILE);
    let from_middle = uvec2(x, y).as_vec2() - 7.5;
    let (round, square) = (from_middle.length(), from_middle.abs().max_element());
    Colour::hex(match frame {
        WALL if y % 4 == 3 || (x + y / 4 * 4) % 8 == 7 => 0x3a3f52,
        WALL => 0x69718c,
        RING if (3.0..5.0).contains(&round) => 0xd8a032,
        FLOOR | RING if x == 0 || y == 0 => 0xb9ad92,
        FLOOR | RING => 0xcfc4a8,
        BOX if (6.0..7.0).contains(&square) => 0x5e3a1c,
        BOX if square < 6.0 && (square > 5.0 || x == y || x + y == 15) => 0xd9a05e,
        BOX if square < 6.0 => 0xa86e36,
        PLAYER if (x == 5 || x == 10) && (6..8).contains(&y) => 0x1b1f2b,
        PLAYER if round < 5.5 => 0x58a6f0,
        PLAYER if round < 6.6 => 0x24508c,
        _ => return Colour::TRANSPARENT,
    })
}

fn load() -> Result<Boxes, Error> {
    let sheet = Sheet::cut(Picture::from_fn(5 * TILE, TILE, |x, y| paint(x, y).0.into()), UVec2::splat(TILE))?;
    let sign = |cell: Cell| LEVEL[cell.y as usize].as_bytes()[cell.x as usize];
    let ground = TileLayer::from_fn(&sheet, SIZE, |cell| match sign(cell) {
        b'#' => Some(WALL),
        b'o' => Some(RING),
        _ => Some(FLOOR),
    })?;
    let pieces: Vec<Cell> =
        b"@B".iter().flat_map(|&own| Cell::all(SIZE).filter(move |&cell| sign(cell) == own)).collect();
    let shown = pieces.iter().map(|cell| cell.centre()).collect();

    let mut actions = Actions::default();
    actions.bind(Act::Undo, [Key::KeyZ, Key::Backspace]).bind(Act::Undo, [Pad::East]);
    for way in Way::ALL {
        actions.bind(Act::Go(way), way.switches());
    }
    let thud: Vec<f32> = (0..800u16).map(f32::from).map(|at| (at / 12.0).sin() * (1.0 - at / 800.0)).collect();
    let (speaker, thud) = (Speaker::open(), Sound::from_samples(8000, &thud));
    Ok(Boxes { ground, history: vec![pieces], shown, actions, speaker, thud })
}

fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Boxes"), load)
}
