//! The rendering benchmarks: scenes of tiles, sprites and fog.

use std::rc::Rc;
use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::{Canvas, Cell, Error, FogLayer, Lattice, Rect, Sheet, Sprite, TileLayer, View, Vision};

use crate::maps::Maps;
use crate::procgen::art;
use crate::sim::{Digest, Random, SIGHT};

/// The size of every scene's frame.
pub const SCREEN: UVec2 = uvec2(1920, 1080);
const TILE: u32 = 16;
const VIEWERS: usize = 1000;
const EDITS: usize = 1000;
/// The camera keeps to this part of the world, so that `tiles` and `huge` show the same cells.
const GROUND: Rect = Rect { min: Vec2::ZERO, max: Vec2::splat(16_384.0) };
/// `scroll` goes from rest to this many pixels a frame and back: at 60 Hz, six screens a second.
const TOP_SPEED: f32 = 192.0;
const NEAREST_ZOOM: f32 = 4.0;
/// `scroll` and `zoom` go through all their speeds and sizes in this many frames.
const CYCLE: u32 = 100;

/// The scenes that the render path is measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneName {
    /// One opaque textured quad over the screen: the least that a frame can cost.
    Floor,
    /// 1024×1024 tiles in three layers, at zoom 1.
    Tiles,
    /// The map of `Tiles`, fitted to the screen.
    Overview,
    /// `Tiles`, on a map of 4096×4096.
    Huge,
    /// `Tiles`, and 10,000 moving sprites sorted by y.
    Sprites10k,
    /// `Tiles`, and 100,000 moving sprites sorted by y.
    Sprites100k,
    /// `Sprites10k`, and fog that 1,000 of them reveal.
    Battle,
    /// `Tiles`, with a camera that speeds up to 192 pixels a frame, turns, and stops again.
    Scroll,
    /// The map of `Tiles`, zoomed out until it fits the screen, in to four times its size, and back.
    Zoom,
    /// `Tiles`, with 1,000 tiles set in each frame: half in view, and half anywhere.
    Edit,
}

impl SceneName {
    /// Every scene, with its name on the command line.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Floor, "floor"),
        (Self::Tiles, "tiles"),
        (Self::Overview, "overview"),
        (Self::Huge, "huge"),
        (Self::Sprites10k, "sprites-10k"),
        (Self::Sprites100k, "sprites-100k"),
        (Self::Battle, "battle"),
        (Self::Scroll, "scroll"),
        (Self::Zoom, "zoom"),
        (Self::Edit, "edit"),
    ];

    /// Its name on the command line.
    pub fn text(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it can be drawn over any map, not just the generated one.
    pub fn suits_any_map(self) -> bool {
        !matches!(self, Self::Huge | Self::Battle | Self::Edit)
    }
}

/// A scene, ready to step and draw.
pub struct Scene {
    name: SceneName,
    sheet: Sheet,
    layers: Vec<TileLayer>,
    /// In place of the layers.
    maps: Option<Rc<Maps>>,
    random: Random,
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
        Self::over(None, name)
    }

    /// Builds the scene over a user's maps, if it [suits them](SceneName::suits_any_map).
    pub(crate) fn over(maps: Option<Rc<Maps>>, name: SceneName) -> Result<Self, Error> {
        let maps = maps.filter(|_| name != SceneName::Floor);
        let mut sheet = art::bench_tiles()?;
        let size = UVec2::splat(if name == SceneName::Huge { 4096 } else { 1024 });
        let mut layers = Vec::new();
        if name == SceneName::Floor {
            // A small texture, enlarged by a whole number, is the cheapest to sample.
            let grass = imageops::crop_imm(&**sheet.picture(), 0, 0, TILE, 9).to_image();
            sheet = Sheet::whole(grass)?;
        } else if maps.is_none() {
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
            let vision = Vision::new(Lattice::Square, size);
            FogLayer::new(&vision, UVec2::splat(TILE)).map(|fog| Sight { vision, fog, cells: vec![None; VIEWERS] })
        });
        let sight = sight.transpose()?;
        let mut scene = Self { name, sheet, layers, maps, random, movers, sight, view: View::default(), frame: 0 };
        scene.step();
        Ok(scene)
    }

    /// Moves the camera, the sprites and their sight on by a frame. This is a game's work, not the engine's.
    pub fn step(&mut self) {
        self.frame += 1;
        self.view = self.next_view();
        if self.name == SceneName::Edit {
            self.set_tiles();
        }
        for (at, velocity) in &mut self.movers {
            let ahead = *at + *velocity;
            *velocity = Vec2::select(ahead.cmplt(Vec2::ZERO) | ahead.cmpge(SCREEN.as_vec2()), -*velocity, *velocity);
            *at += *velocity;
        }
        if let Some(Sight { vision, fog, cells }) = &mut self.sight {
            let corner = self.view.visible(SCREEN).min;
            for (cell, (at, _)) in cells.iter_mut().zip(&self.movers) {
                let now = Cell::containing((corner + *at) / TILE as f32);
                match cell.replace(now) {
                    Some(before) => vision.move_disc(before, now, SIGHT),
                    None => vision.add_viewer(Lattice::Square.disc(now, SIGHT)),
                }
            }
            fog.follow(vision);
            fog.advance(1.0 / 60.0);
        }
    }

    fn next_view(&self) -> View {
        let ground = self.maps.as_ref().map_or(GROUND, |maps| maps.frame);
        let (middle, size, screen) = (ground.centre(), ground.size().max(Vec2::ONE), SCREEN.as_vec2());
        let fit = (screen / size).min_element();
        let swing = Vec2::from_angle(self.frame as f32 / 300.0);
        let cycle = (self.frame - 1) as f32 / CYCLE as f32;
        match self.name {
            SceneName::Floor => View::from_corner((SCREEN.x / TILE) as f32, SCREEN),
            SceneName::Overview => View::new(middle + swing * vec2(330.0, 0.0) / fit, fit),
            SceneName::Scroll => {
                let turn = std::f32::consts::TAU * cycle;
                let travelled = TOP_SPEED / 2.0 * CYCLE as f32 * (turn - turn.sin()) / std::f32::consts::TAU;
                let radius = size.min_element() / 5.0;
                View::new(middle + Vec2::from_angle(travelled / radius) * radius, 1.0)
            }
            SceneName::Zoom => {
                // At an even pace, so that each doubling takes as long.
                let (out, span) = (fit.min(0.5).log2(), NEAREST_ZOOM.log2() - fit.min(0.5).log2());
                let travelled = (2.0 * span * cycle - out).rem_euclid(2.0 * span);
                View::new(middle, (out + span - (travelled - span).abs()).exp2())
            }
            _ => View::new(middle + swing * (size.min_element() / 5.0).min(1500.0), 1.0),
        }
    }

    fn set_tiles(&mut self) {
        let corner = Cell::containing(self.view.visible(SCREEN).min / TILE as f32);
        for edit in 0..EDITS {
            let cell = match edit % 2 {
                0 => self.random.cell(SCREEN / TILE).offset(corner.x, corner.y),
                _ => self.random.cell(self.layers[0].size()),
            };
            self.layers[0].set(cell, Some(self.random.bits() as u32 % 16));
        }
    }

    /// Draws the frame, on a canvas of [`SCREEN`].
    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.set_view(self.view);
        if self.name == SceneName::Floor {
            canvas.sprite(&self.sheet, Sprite::new(0, Vec2::ZERO).anchor(Vec2::ZERO));
        }
        if let Some(maps) = &self.maps {
            canvas.set_time(Duration::from_secs(self.frame.into()) / 60);
            maps.draw(canvas, Default::default());
        }
        self.layers.iter().for_each(|layer| canvas.tiles(layer));
        canvas.sprites(&self.sheet, self.sprites().map(|(frame, at)| Sprite::new(frame, at)));
        if let Some(sight) = &self.sight {
            canvas.fog(&sight.fog);
        }
    }

    /// Which scene it is.
    pub fn name(&self) -> SceneName {
        self.name
    }

    /// The sheet of its tiles and sprites. This and the rest are for drawing it with another engine.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Its layers, from the back.
    pub fn layers(&self) -> &[TileLayer] {
        &self.layers
    }

    /// Its camera in this frame.
    pub fn view(&self) -> View {
        self.view
    }

    /// Each sprite's frame and middle, in no order.
    pub fn sprites(&self) -> impl Iterator<Item = (u32, Vec2)> {
        let (corner, beat) = (self.view.visible(SCREEN).min, self.frame / 6);
        (0..).zip(&self.movers).map(move |(index, &(at, _))| (48 + (index + beat) % 16, corner + at))
    }

    /// What its viewers see, if it has fog.
    pub fn vision(&self) -> Option<&Vision> {
        self.sight.as_ref().map(|sight| &sight.vision)
    }
}
