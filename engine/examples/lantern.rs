//! Carry a lantern through the dark with the cursor keys. Given a file name, it draws one frame there instead.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::image::Rgba;
use fogline_engine::{Cell, Colour, Driver, Error, FogLayer, Frame, Game, Gpu, Input, Offscreen, Picture, Sheet};
use fogline_engine::{TICKS_PER_SECOND, TileLayer, View, Vision, WindowOptions, picture, run};

const SIZE: UVec2 = uvec2(64, 64);
const TILE: u32 = 16;
const SIGHT: u16 = 5;
const CELLS_PER_SECOND: f32 = 6.0;

struct Lantern {
    floor: TileLayer,
    vision: Vision,
    fog: FogLayer,
    /// In cells, before and after the last tick.
    before: Vec2,
    at: Vec2,
}

impl Game for Lantern {
    fn tick(&mut self, input: &Input) {
        let step = input.arrows() * CELLS_PER_SECOND / TICKS_PER_SECOND as f32;
        (self.before, self.at) = (self.at, (self.at + step).clamp(Vec2::splat(0.5), SIZE.as_vec2() - 0.5));
        self.vision.forget_changes();
        self.vision.move_viewer(Cell::containing(self.before), Cell::containing(self.at), SIGHT);
        self.fog.follow(&self.vision);
    }

    fn draw(&mut self, frame: &mut Frame) {
        let centre = self.before.lerp(self.at, frame.blend()) * TILE as f32;
        let zoom = 3.0 * frame.scale();
        self.fog.advance(frame.seconds());
        frame.set_view(View::new(centre, zoom));
        frame.tiles(&self.floor);
        frame.fog(&self.fog);
        frame.circle(centre, 5.0, Colour::hex(0xffd866));
    }
}

fn main() -> Result<(), Error> {
    let flagstones = Picture::from_fn(3 * TILE, TILE, |x, y| {
        let shade = if x % TILE == 0 || y == 0 { 70 } else { 120 + 14 * (x / TILE) as u8 };
        Rgba([shade, shade - 12, shade - 30, 255])
    });
    let sheet = Sheet::cut(flagstones, UVec2::splat(TILE))?;
    let floor =
        TileLayer::from_fn(&sheet, SIZE, |cell| Some((cell.x * cell.x + 7 * cell.y * cell.x + cell.y) as u32 % 3))?;
    let (start, mut vision) = (Cell::from(SIZE / 2), Vision::new(SIZE));
    vision.add_viewer(start.disc(SIGHT));
    let fog = FogLayer::new(&vision, UVec2::splat(TILE))?;
    let mut game = Lantern { floor, vision, fog, before: start.centre(), at: start.centre() };

    let Some(path) = std::env::args_os().nth(1) else { return run(WindowOptions::new("Lantern"), &mut game) };
    let mut screen = Offscreen::new(&Gpu::headless()?);
    let shot =
        screen.picture(uvec2(960, 600), |canvas| Driver::default().frame(&mut game, Default::default(), canvas))?;
    Ok(picture::save_png(&shot, path)?)
}
