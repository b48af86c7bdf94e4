//! A dungeon on hexagons, in turns. Walls block your sight. Find all the gold, and strike ghosts before they strike you.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::map::{Axis, Orientation, Stagger};
use fogline_engine::{
    Button, Cell, Colour, Error, FogLayer, Frame, Game, Input, Key, Pad, Picture, PixelCamera, Sheet,
};
use fogline_engine::{Sprite, TextStyle, TileLayer, View, Visibility, Vision, Way, WindowOptions, launch};

#[rustfmt::skip]
const LEVEL: [&str; 15] = [
    "#######################",
    "#....######....g..#..$#",
    "#.$....####..##...#...#",
    "#...#....g...###......#",
    "##.......##...##..#.###",
    "####.###.....#.......##",
    "###...##...#....##.g..#",
    "#..g...#..@...#..###..#",
    "#..##.....#......###.$#",
    "#..###.#.....#....#####",
    "##..#..##.#.....#.....#",
    "#.....###..##.###..#g.#",
    "#.$..g.##..#...$##....#",
    "##.....###...g..###..##",
    "#######################",
];
const SIZE: UVec2 = uvec2(23, 15);
const TILE: UVec2 = uvec2(28, 32);
const HEXAGONS: Orientation = Orientation::Hexagonal { stagger: Stagger { axis: Axis::Y, even: false }, side: 16 };
const SIGHT: u16 = 6;
const FLOOR: u32 = 0;
const WALL: u32 = 1;
const GOLD: u32 = 2;
const GHOST: u32 = 3;
const HERO: u32 = 4;

/// Its cell, and where it is drawn, which follows behind.
struct Piece(Cell, Vec2);

struct Dungeon {
    ground: TileLayer,
    hero: Piece,
    ghosts: Vec<Piece>,
    gold: Vec<Cell>,
    health: u32,
    vision: Vision,
    fog: FogLayer,
    camera: PixelCamera,
    hero_on_screen: Vec2,
}

impl Dungeon {
    fn new(sheet: &Sheet) -> Result<Self, Error> {
        let sign = |cell: Cell| LEVEL[cell.y as usize].as_bytes()[cell.x as usize];
        let all = |own| Cell::all(SIZE).filter(move |&cell| sign(cell) == own);
        let ground = TileLayer::from_fn(sheet, SIZE, |cell| Some(if sign(cell) == b'#' { WALL } else { FLOOR }))?;
        let ground = ground.laid_out(HEXAGONS, TILE);
        let layout = *ground.layout();
        let (piece, vision) = (|cell| Piece(cell, layout.centre(cell)), Vision::new(layout.lattice(), SIZE));
        let mut dungeon = Self {
            hero: piece(all(b'@').next().unwrap_or_default()),
            ghosts: all(b'g').map(piece).collect(),
            gold: all(b'$').collect(),
            health: 3,
            fog: FogLayer::new(&vision, layout)?,
            camera: PixelCamera::new(vec2(560.0, 315.0)),
            hero_on_screen: Vec2::ZERO,
            ground,
            vision,
        };
        dungeon.look();
        Ok(dungeon)
    }

    /// The open neighbour that lies most nearly that way on the screen.
    fn step(&self, from: Cell, way: Vec2) -> Option<Cell> {
        let layout = self.ground.layout();
        let nearness = |cell: &Cell| (layout.centre(*cell) - layout.centre(from)).normalize().dot(way.normalize());
        let open = layout.lattice().neighbours(from).filter(|&cell| self.ground.get(cell) == Some(FLOOR));
        open.filter(|cell| nearness(cell) > 0.6).max_by(|a, b| nearness(a).total_cmp(&nearness(b)))
    }

    fn look(&mut self) {
        let sees =
            self.ground.layout().lattice().sight(self.hero.0, SIGHT, |cell| self.ground.get(cell) != Some(FLOOR));
        self.vision.set_sight(0, sees);
        self.fog.follow(&self.vision);
    }

    fn take_turn(&mut self, to: Cell) {
        match self.ghosts.iter().position(|ghost| ghost.0 == to) {
            Some(struck) => _ = self.ghosts.remove(struck),
            None => self.hero.0 = to,
        }
        self.gold.retain(|&cell| cell != self.hero.0);
        self.look();
        // Sight goes both ways, so a ghost that is seen sees the hero.
        for index in 0..self.ghosts.len() {
            let (from, layout) = (self.ghosts[index].0, self.ground.layout());
            let towards = self.step(from, layout.centre(self.hero.0) - layout.centre(from));
            match towards.filter(|_| self.vision.get(from) == Visibility::Visible) {
                Some(to) if to == self.hero.0 => self.health = self.health.saturating_sub(1),
                Some(to) if self.ghosts.iter().all(|other| other.0 != to) => self.ghosts[index].0 = to,
                _ => {}
            }
        }
    }
}

impl Game for Dungeon {
    fn tick(&mut self, input: &Input) {
        if self.health == 0 || self.gold.is_empty() {
            if (input.pressed(Key::Space) || input.pressed(Pad::South))
                && let Ok(fresh) = Self::new(self.ground.sheet())
            {
                *self = fresh;
            }
            return;
        }
        let is_pressed = |way: &Way| way.switches().into_iter().any(|switch| input.pressed(switch));
        let by_key = Way::ALL.into_iter().find(is_pressed).map(|way| way.step().as_vec2());
        let by_click = input.clicks().iter().find(|click| click.button == Button::Left);
        let way = by_key.or(by_click.map(|click| click.at - self.hero_on_screen));
        if let Some(to) = way.and_then(|way| self.step(self.hero.0, way)) {
            self.take_turn(to);
        } else if input.pressed(Key::Space) || input.pressed(Pad::South) {
            self.take_turn(self.hero.0);
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let (layout, sheet) = (self.ground.layout(), self.ground.sheet());
        for Piece(cell, shown) in self.ghosts.iter_mut().chain([&mut self.hero]) {
            *shown = shown.move_towards(layout.centre(*cell), 240.0 * frame.seconds());
        }
        let view = self.camera.follow(self.hero.1, frame);
        self.hero_on_screen = view.to_screen(self.hero.1, frame.size());
        self.fog.advance(frame.seconds());
        frame.set_view(view);
        frame.tiles(&self.ground);
        frame.sprites(sheet, self.gold.iter().map(|&cell| Sprite::new(GOLD, layout.centre(cell))));
        frame.fog(&self.fog);
        let seen = self.ghosts.iter().filter(|ghost| self.vision.get(ghost.0) == Visibility::Visible);
        frame.sprites(sheet, seen.map(|ghost| Sprite::new(GHOST, ghost.1)).chain([Sprite::new(HERO, self.hero.1)]));

        let text = match (self.health, self.gold.len()) {
            (0, _) => "The ghosts have you. Space starts again.".into(),
            (_, 0) => "All the gold is yours! Space starts again.".into(),
            (health, gold) => format!(
                "Health {health}    Gold to find {gold}\nThe cursor keys or a click step and strike. Space waits."
            ),
        };
        frame.set_view(View::from_corner(frame.scale(), frame.size()));
        frame.text(&text, vec2(16.0, 12.0), TextStyle::new(18.0, Colour::WHITE));
    }
}

fn paint(x: u32, y: u32) -> Colour {
    let (frame, at) = (x / TILE.x, uvec2(x % TILE.x, y).as_vec2() + 0.5 - TILE.as_vec2() / 2.0);
    // 1 at the outline.
    let hexagon = (at.x.abs() / 14.0).max((at.y.abs() + at.x.abs() * 8.0 / 14.0) / 16.0);
    let is_eye = (2.0..4.0).contains(&at.x.abs()) && (-4.0..-1.0).contains(&at.y);
    Colour::hex(match frame {
        FLOOR if hexagon <= 1.0 => [0xb39b73, 0x97805c][usize::from(hexagon > 0.92)],
        WALL if hexagon < 0.75 => 0x565b75,
        WALL if hexagon <= 1.0 => [0x33364a, 0x767c99][usize::from(at.x + at.y < 0.0)],
        GOLD if at.length() < 6.5 => [0xffdd55, 0x9c6410][usize::from(at.length() > 5.0)],
        GHOST | HERO if is_eye => 0x1b1f2b,
        GHOST if at.with_y(at.y.min(0.0)).length() < 9.0 && at.y < 7.0 + (x % 4) as f32 => 0xe8f4ff,
        HERO if at.length() < 9.5 => [0x58a6f0, 0x24508c][usize::from(at.length() > 8.0)],
        _ => return Colour::TRANSPARENT,
    })
}

fn load() -> Result<Dungeon, Error> {
    let sheet = Sheet::cut(Picture::from_fn(5 * TILE.x, TILE.y, |x, y| paint(x, y).0.into()), TILE)?;
    Dungeon::new(&sheet)
}

pub(crate) fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Dungeon"), load)
}
