//! The rendering benchmarks: scenes of tiles, sprites and fog.

use std::rc::Rc;
use std::time::Duration;

use fogline_engine::bench::Subject;
use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::{
    Canvas, Cell, Emitter, Error, FogLayer, Lattice, Lights, Map, Rect, Sheet, Sprite, SpriteId, SpriteSet, TileLayer,
    View, Vision,
};

use super::town::town;
use super::{Figure, SceneName, night};
use crate::maps::Maps;
use crate::procgen::art;
use crate::sim::{Digest, Random, SIGHT};

/// The size of a scene's frame, unless another is asked for.
pub const SCREEN: UVec2 = uvec2(1920, 1080);
const TILE: u32 = 16;
const VIEWERS: usize = 1000;
const EDITS: usize = 1000;
const TREES: usize = 1_000_000;
const FRAMES_PER_TICK: u32 = 4;
/// The camera keeps to this part of the world, so that `tiles` and `huge` show the same cells.
const GROUND: Rect = Rect { min: Vec2::ZERO, max: Vec2::splat(16_384.0) };
/// `scroll` goes from rest to this many pixels a frame and back: at 60 Hz, six screens a second.
const TOP_SPEED: f32 = 192.0;
const NEAREST_ZOOM: f32 = 4.0;
/// `scroll` and `zoom` go through all their speeds and sizes in this many frames.
const CYCLE: u32 = 100;

/// What every scene of a run is drawn on and over.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The picture's size.
    pub size: UVec2,
    /// The zoom of the scenes that have a fixed one.
    pub zoom: f32,
    /// A user's maps, for the scenes that [suit them](SceneName::suits_any_map).
    pub(crate) maps: Option<Rc<Maps>>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { size: SCREEN, zoom: 1.0, maps: None }
    }
}

/// A scene, ready to step and draw.
pub struct Scene {
    name: SceneName,
    setup: Setup,
    sheet: Sheet,
    layers: Vec<TileLayer>,
    town: Option<Map>,
    /// The part of the world that it shows.
    ground: Rect,
    random: Random,
    /// Each sprite's place on the screen, and its pixels a frame.
    movers: Vec<(Vec2, Vec2)>,
    /// For each of those, if they are turned.
    figures: Vec<Figure>,
    trees: Option<SpriteSet>,
    /// The movers, if they are kept, with the id of each.
    kept: Option<(SpriteSet, Vec<SpriteId>)>,
    edits: Vec<(Cell, u32)>,
    sight: Option<Sight>,
    /// The first movers carry them.
    lights: Option<Lights>,
    emitters: Vec<Emitter>,
    view: View,
    frame: u32,
}

struct Sight {
    vision: Vision,
    fog: FogLayer,
    cells: Vec<Option<Cell>>,
}

impl Subject for Scene {
    fn play(&mut self) {
        self.move_on();
    }

    fn update(&mut self) {
        self.apply();
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        Scene::draw(self, canvas);
    }
}

impl Scene {
    /// Builds the scene, at its first frame.
    pub fn new(name: SceneName) -> Result<Self, Error> {
        Self::with(name, Setup::default())
    }

    /// Builds the scene for another size or zoom.
    pub fn with(name: SceneName, mut setup: Setup) -> Result<Self, Error> {
        setup.maps.take_if(|_| name == SceneName::Floor);
        let mut sheet = art::bench_tiles()?;
        let size = UVec2::splat(if name == SceneName::Huge { 4096 } else { 1024 });
        let town = (name == SceneName::Town).then(|| town(&sheet)).transpose()?;
        let mut layers = Vec::new();
        if name == SceneName::Floor {
            // A small texture, enlarged by a whole number, is the cheapest to sample.
            let grass = imageops::crop_imm(&**sheet.picture(), 0, 0, TILE, 9).to_image();
            sheet = Sheet::whole(grass)?;
        } else if setup.maps.is_none() && town.is_none() {
            for (row, one_in) in [(0, 1), (1, 4), (2, 16)] {
                layers.push(TileLayer::from_fn(&sheet, size, |cell| {
                    let bits = Digest(row.into()).and_cell(cell).0 as u32;
                    bits.is_multiple_of(one_in).then_some(16 * row + (bits >> 28))
                })?);
            }
        }
        let ground = setup.maps.as_ref().map(|maps| maps.frame).or(town.as_ref().map(Map::bounds)).unwrap_or(GROUND);
        let sprites = match name {
            SceneName::Forest | SceneName::ForestMixed => 1000,
            SceneName::Sprites10k | SceneName::Units | SceneName::Labels => 10_000,
            _ if name.is_battle() => 10_000,
            SceneName::Sprites100k | SceneName::Turned100k | SceneName::Swarm => 100_000,
            _ => 0,
        };
        let mut random = Random::new(1);
        let movers = (0..sprites).map(|_| (random.cell(setup.size).centre(), random.offset(1.5))).collect();
        let turned = if matches!(name, SceneName::Units | SceneName::Turned100k) { sprites } else { 0 };
        let figures = (0..turned).map(|_| Figure::random(&mut random)).collect();
        let sight = name.is_battle().then(|| {
            let vision = Vision::new(Lattice::Square, size);
            FogLayer::new(&vision, UVec2::splat(TILE)).map(|fog| Sight { vision, fog, cells: vec![None; VIEWERS] })
        });
        let lights = match name {
            SceneName::Lights10 => Some(night::lights(10, size, TILE)),
            SceneName::Lights1k => Some(night::lights(1000, size, TILE)),
            _ => None,
        };
        let emitters = if name == SceneName::Particles { night::emitters(setup.size, &mut random) } else { Vec::new() };
        let (sight, (trees, kept, edits, view, frame)) = (sight.transpose()?, Default::default());
        let mut scene = Self {
            name,
            setup,
            sheet,
            layers,
            town,
            ground,
            random,
            movers,
            figures,
            trees,
            kept,
            edits,
            sight,
            lights,
            emitters,
            view,
            frame,
        };
        scene.step();
        if matches!(name, SceneName::Forest | SceneName::ForestMixed) {
            scene.trees = Some(scene.plant_trees());
        }
        if matches!(name, SceneName::Forest | SceneName::Swarm) {
            let mut set = SpriteSet::new(&scene.sheet);
            let ids = scene.sprites().map(|(frame, at)| set.insert(Sprite::new(frame, at))).collect();
            scene.kept = Some((set, ids));
        }
        Ok(scene)
    }

    fn plant_trees(&mut self) -> SpriteSet {
        let mut trees = SpriteSet::new(&self.sheet);
        for _ in 0..TREES {
            let share = vec2(self.random.between(0.0, 1.0), self.random.between(0.0, 1.0));
            trees.insert(Sprite::new(16 + self.random.below(16), self.ground.min + share * self.ground.size()));
        }
        trees
    }

    /// Moves the camera, the sprites and their sight on by a frame.
    pub fn step(&mut self) {
        self.move_on();
        self.apply();
    }

    /// The part of a step that is a game's own work.
    fn move_on(&mut self) {
        self.frame += 1;
        self.view = self.next_view();
        let screen = self.setup.size.as_vec2();
        for (at, velocity) in &mut self.movers {
            let ahead = *at + *velocity;
            *velocity = Vec2::select(ahead.cmplt(Vec2::ZERO) | ahead.cmpge(screen), -*velocity, *velocity);
            *at += *velocity;
        }
        if self.name == SceneName::Edit {
            let shown = self.view.visible(self.setup.size);
            let (corner, cells) =
                (Cell::containing(shown.min / TILE as f32), (shown.size() / TILE as f32).ceil().as_uvec2());
            let edit = |index: usize| match index % 2 {
                0 => (self.random.cell(cells).offset(corner.x, corner.y), self.random.below(16)),
                _ => (self.random.cell(self.layers[0].size()), self.random.below(16)),
            };
            self.edits = (0..EDITS).map(edit).collect();
        }
    }

    /// The part of a step that goes through the engine's API, and counts as its time.
    fn apply(&mut self) {
        for (cell, frame) in self.edits.drain(..) {
            self.layers[0].set(cell, Some(frame));
        }
        let to_world = self.to_world();
        if let Some((set, ids)) = self.kept.as_mut().filter(|_| self.frame.is_multiple_of(FRAMES_PER_TICK)) {
            set.start_tick();
            for (&id, &(at, _)) in ids.iter().zip(&self.movers) {
                set.move_to(id, to_world(at));
            }
        }
        if let Some(lights) = &mut self.lights {
            night::carry(lights, self.movers.iter().map(|&(at, _)| to_world(at)), TILE);
        }
        if let Some(Sight { vision, fog, cells }) = &mut self.sight {
            for (cell, &(at, _)) in cells.iter_mut().zip(&self.movers) {
                let now = Cell::containing(to_world(at) / TILE as f32);
                match cell.replace(now) {
                    Some(before) => vision.move_disc(before, now, SIGHT),
                    None => vision.add_viewer(Lattice::Square.disc(now, SIGHT)),
                }
            }
            fog.follow(vision);
            fog.advance(1.0 / 60.0);
        }
    }

    fn to_world(&self) -> impl Fn(Vec2) -> Vec2 + use<> {
        let (corner, pixel) = (self.view.visible(self.setup.size).min, self.view.zoom.recip());
        move |on_screen| corner + on_screen * pixel
    }

    fn next_view(&self) -> View {
        let (middle, size, screen) = (self.ground.centre(), self.ground.size().max(Vec2::ONE), self.setup.size);
        let fit = (screen.as_vec2() / size).min_element();
        let swing = Vec2::from_angle(self.frame as f32 / 300.0);
        let cycle = (self.frame - 1) as f32 / CYCLE as f32;
        match self.name {
            SceneName::Floor => {
                View::from_corner((screen.as_vec2() / self.sheet.frame_size().as_vec2()).max_element().ceil(), screen)
            }
            SceneName::Overview => View::new(middle + swing * vec2(330.0, 0.0) / fit, fit),
            SceneName::Scroll => {
                let turn = std::f32::consts::TAU * cycle;
                let travelled = TOP_SPEED / 2.0 * CYCLE as f32 * (turn - turn.sin()) / std::f32::consts::TAU;
                let radius = size.min_element() / 5.0;
                View::new(middle + Vec2::from_angle(travelled / radius) * radius, self.setup.zoom)
            }
            SceneName::Zoom => {
                // At an even pace, so that each doubling takes as long.
                let (out, span) = (fit.min(0.5).log2(), NEAREST_ZOOM.log2() - fit.min(0.5).log2());
                let travelled = (2.0 * span * cycle - out).rem_euclid(2.0 * span);
                View::new(middle, (out + span - (travelled - span).abs()).exp2())
            }
            _ => View::new(middle + swing * (size.min_element() / 5.0).min(1500.0), self.setup.zoom),
        }
    }

    /// Draws the frame, on a canvas of its [`Setup`]'s size.
    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.set_view(self.view);
        canvas.set_time(self.time());
        match &self.lights {
            Some(lights) => canvas.lit(lights, |canvas| self.draw_world(canvas)),
            None => self.draw_world(canvas),
        }
        if let Some(sight) = &self.sight {
            canvas.fog(&sight.fog);
        }
        if !self.emitters.is_empty() {
            // They keep to the screen, so that all stay in view.
            canvas.set_view(View::from_corner(1.0, self.setup.size));
            self.emitters.iter().for_each(|emitter| canvas.particles(emitter));
        }
    }

    fn draw_world(&self, canvas: &mut Canvas) {
        if self.name == SceneName::Floor {
            canvas.sprite(&self.sheet, Sprite::new(0, Vec2::ZERO).anchor(Vec2::ZERO));
        }
        if let Some(maps) = &self.setup.maps {
            maps.draw(canvas, Default::default());
        }
        if let Some(town) = &self.town {
            canvas.map(town);
        }
        for (layer, name) in self.layers.iter().zip(["ground", "plants", "stones"]) {
            canvas.named(name, |canvas| canvas.tiles(layer));
        }
        if let Some(trees) = &self.trees {
            canvas.named("trees", |canvas| canvas.sprite_set(trees, 1.0));
        }
        if let Some((set, _)) = &self.kept {
            canvas.sprite_set(set, (self.frame % FRAMES_PER_TICK + 1) as f32 / FRAMES_PER_TICK as f32);
        }
        let (figures, spin) = (self.figures.iter().zip(self.sprites()), self.spin());
        match self.name {
            _ if self.kept.is_some() => {}
            SceneName::Units => canvas.sorted(|canvas| {
                for (figure, sprite) in figures {
                    figure.draw_unit(canvas, &self.sheet, sprite, spin);
                }
            }),
            SceneName::Labels => {
                for (number, (_, at)) in self.sprites().enumerate() {
                    let digits = [1000, 100, 10, 1].map(|place| b'0' + (number / place % 10) as u8);
                    canvas.text(str::from_utf8(&digits).unwrap_or_default(), at, Figure::LABEL);
                }
            }
            SceneName::Turned100k => {
                canvas.sprites(&self.sheet, figures.map(|(figure, (frame, at))| figure.sprite(frame, at, spin)))
            }
            _ => canvas.sprites(&self.sheet, self.sprites().map(|(frame, at)| Sprite::new(frame, at))),
        }
    }

    /// Which scene it is.
    pub fn name(&self) -> SceneName {
        self.name
    }

    /// The size of its picture.
    pub fn size(&self) -> UVec2 {
        self.setup.size
    }

    /// The sheet of its tiles and sprites. This and the rest are for drawing it with another engine.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Its layers, from the back.
    pub fn layers(&self) -> &[TileLayer] {
        &self.layers
    }

    /// The map that `town` has in place of layers.
    pub fn town(&self) -> Option<&Map> {
        self.town.as_ref()
    }

    /// Its camera in this frame.
    pub fn view(&self) -> View {
        self.view
    }

    /// The time that its animated tiles show.
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.frame.into()) / 60
    }

    /// Each sprite's frame and middle, in no order.
    pub fn sprites(&self) -> impl Iterator<Item = (u32, Vec2)> {
        let (to_world, beat) = (self.to_world(), self.frame / 6);
        (0..).zip(&self.movers).map(move |(index, &(at, _))| (48 + (index + beat) % 16, to_world(at)))
    }

    /// How each of those is turned, scaled and tinted, if they are.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// How far the figures have turned since the first frame.
    pub fn spin(&self) -> f32 {
        self.frame as f32 * Figure::SPIN
    }

    /// Its lights and walls, if it is at night.
    pub fn lights(&self) -> Option<&Lights> {
        self.lights.as_ref()
    }

    /// What its viewers see, if it has fog.
    pub fn vision(&self) -> Option<&Vision> {
        self.sight.as_ref().map(|sight| &sight.vision)
    }
}
