use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::{Canvas, Cell, Error, FogLayer, Sheet, Sprite, TileLayer, View, Vision};

use crate::art;
use crate::sim::{Digest, Random, SIGHT};

/// The size of every scene's frame.
pub const SCREEN: UVec2 = uvec2(1920, 1080);
const TILE: u32 = 16;
const VIEWERS: usize = 1000;
/// The camera circles this point of the world, so that `tiles` and `huge` show the same cells.
const MIDDLE: Vec2 = Vec2::splat(8192.0);

/// The scenes that the render path is measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneName {
    /// One opaque textured quad over the screen: the least that a frame can cost.
    Floor,
    /// 1024×1024 tiles in three layers, at zoom 1.
    Tiles,
    /// The same map, fitted to the screen.
    Overview,
    /// `Tiles`, on a map of 4096×4096.
    Huge,
    /// `Tiles`, and 10,000 moving sprites sorted by y.
    Sprites10k,
    /// `Tiles`, and 100,000.
    Sprites100k,
    /// `Sprites10k`, and fog that 1,000 of them reveal.
    Battle,
}

impl SceneName {
    /// Every scene, with its name on the command line.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Floor, "floor"),
        (Self::Tiles, "tiles"),
        (Self::Overview, "overview"),
        (Self::Huge, "huge"),
        (Self::Sprites10k, "sprites-10k"),
        (Self::Sprites100k, "sprites-100k"),
        (Self::Battle, "battle"),
    ];
}

/// A scene, ready to step and draw.
pub struct Scene {
    name: SceneName,
    sheet: Sheet,
    layers: Vec<TileLayer>,
    /// Each sprite's place on the screen, and its pixels a frame.
    movers: Vec<(Vec2, Vec2)>,
    sight: Option<Sight>,
    view: View,
    frame: u32,
}

struct Sight {
    vision: Vision,
    fog: FogLayer,
    cells: Vec<Option<Cell>>,
}

impl Scene {
    /// Builds the scene, at its first frame.
    pub fn new(name: SceneName) -> Result<Self, Error> {
        let mut sheet = art::bench_tiles()?;
        let size = UVec2::splat(if name == SceneName::Huge { 4096 } else { 1024 });
        let mut layers = Vec::new();
        if name == SceneName::Floor {
            // A small texture, enlarged by a whole number, is the cheapest to sample.
            let grass = imageops::crop_imm(&**sheet.picture(), 0, 0, TILE, 9).to_image();
            sheet = Sheet::whole(grass)?;
        } else {
            for (row, one_in) in [(0, 1), (1, 4), (2, 16)] {
                layers.push(TileLayer::from_fn(&sheet, size, |cell| {
                    let bits = Digest(row.into()).and_cell(cell).0 as u32;
                    bits.is_multiple_of(one_in).then_some(16 * row + (bits >> 28))
                })?);
            }
        }
        let sprites = match name {
            SceneName::Sprites10k | SceneName::Battle => 10_000,
            SceneName::Sprites100k => 100_000,
            _ => 0,
        };
        let mut random = Random::new(1);
        let movers = (0..sprites).map(|_| (random.cell(SCREEN).centre(), random.offset(1.5))).collect();
        let sight = (name == SceneName::Battle).then(|| {
            let vision = Vision::new(size);
            FogLayer::new(&vision, UVec2::splat(TILE)).map(|fog| Sight { vision, fog, cells: vec![None; VIEWERS] })
        });
        let mut scene =
            Self { name, sheet, layers, movers, sight: sight.transpose()?, view: View::default(), frame: 0 };
        scene.step();
        Ok(scene)
    }

    /// Moves the camera, the sprites and their sight on by a frame. This is a game's work, not the engine's.
    pub fn step(&mut self) {
        self.frame += 1;
        let swing = Vec2::from_angle(self.frame as f32 / 300.0);
        self.view = match self.name {
            SceneName::Floor => View::from_corner((SCREEN.x / TILE) as f32, SCREEN),
            SceneName::Overview => View::new(MIDDLE + swing * vec2(5000.0, 0.0), SCREEN.y as f32 / (2.0 * MIDDLE.y)),
            _ => View::new(MIDDLE + swing * 1500.0, 1.0),
        };
        for (at, velocity) in &mut self.movers {
            let ahead = *at + *velocity;
            *velocity = Vec2::select(ahead.cmplt(Vec2::ZERO) | ahead.cmpge(SCREEN.as_vec2()), -*velocity, *velocity);
            *at += *velocity;
        }
        if let Some(Sight { vision, fog, cells }) = &mut self.sight {
            let corner = self.view.visible(SCREEN).min;
            vision.forget_changes();
            for (cell, (at, _)) in cells.iter_mut().zip(&self.movers) {
                let now = Cell::containing((corner + *at) / TILE as f32);
                match cell.replace(now) {
                    Some(before) => vision.move_viewer(before, now, SIGHT),
                    None => vision.add_viewer(now.disc(SIGHT)),
                }
            }
            fog.follow(vision);
            fog.advance(1.0 / 60.0);
        }
    }

    /// Draws the frame, on a canvas of [`SCREEN`].
    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.set_view(self.view);
        if self.name == SceneName::Floor {
            canvas.sprite(&self.sheet, Sprite::new(0, Vec2::ZERO).anchor(Vec2::ZERO));
        }
        self.layers.iter().for_each(|layer| canvas.tiles(layer));
        let corner = self.view.visible(SCREEN).min;
        for (index, &(at, _)) in (0..).zip(&self.movers) {
            canvas.sprite(&self.sheet, Sprite::new(48 + (index + self.frame / 6) % 16, corner + at));
        }
        if let Some(sight) = &self.sight {
            canvas.fog(&sight.fog);
        }
    }
}
