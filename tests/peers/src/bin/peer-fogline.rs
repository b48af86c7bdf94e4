//! Plays a film with Fogline, through its public API. With `in-turn` for the second argument, its frame latency is 1.

use std::num::NonZeroU32;
use std::time::Duration;

use fogline::bench::{Figure, Scene, SceneName};
use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::profile::Timing;
use fogline_engine::{
    Canvas, Cell, Error, FogLayer, Frame, Game, Lattice, Lights, Map, Present, Sheet, Sprite, TileLayer, View,
    Visibility, Vision, WindowOptions, image, run,
};
use peer_scenes::{CELLS_OF_FOG, EMPTY, Player, SCREEN, TILE, TITLE};

struct Playing {
    player: Player,
    sheet: Sheet,
    layers: Vec<TileLayer>,
    town: Option<Map>,
    figures: Vec<Figure>,
    fog: Option<FogLayer>,
    lights: Option<Lights>,
    own_time: Duration,
}

impl Game for Playing {
    fn draw(&mut self, frame: &mut Frame) {
        let profiler = frame.profiler_mut();
        profiler.set_timing(Timing::Cpu);
        if let Some(last) = profiler.frames().last() {
            self.own_time += last.cpu_time("batching") + last.cpu_time("upload");
        }
        self.player.advance(|| self.own_time);
        let shot = self.player.shot();
        frame.set_view(View::new(shot.centre().into(), shot.zoom));
        frame.set_time(Duration::from_secs_f32(shot.seconds));
        if let Some(lights) = &mut self.lights {
            lights.all.iter_mut().zip(&shot.lights).for_each(|(light, &at)| light.position = at.into());
        }
        match &self.lights {
            Some(lights) => frame.lit(lights, |canvas| self.draw_world(canvas)),
            None => self.draw_world(frame),
        }
        if let Some(fog) = &mut self.fog {
            let [left, top] = shot.first_cell_of_fog();
            for (cell, &alpha) in Cell::all(CELLS_OF_FOG.into()).zip(&shot.fog) {
                let visibility =
                    [Visibility::Visible, Visibility::Explored, Visibility::Unseen][usize::from(alpha / 127)];
                fog.set(cell.offset(left, top), visibility);
            }
            // The peers have no fades, so these have ended by the time that the picture is taken.
            fog.advance(if self.player.is_done() { 1.0 } else { 1.0 / 60.0 });
            frame.fog(fog);
        }
    }
}

impl Playing {
    fn draw_world(&self, frame: &mut Canvas) {
        let shot = self.player.shot();
        if let Some(town) = &self.town {
            frame.map(town);
        } else if self.layers.is_empty() {
            frame.sprite(&self.sheet, Sprite::new(0, shot.corner.into()).anchor(Vec2::ZERO));
        }
        self.layers.iter().for_each(|layer| frame.tiles(layer));
        let sprites = shot.places.iter().zip(&shot.frames).map(|(&at, &picture)| (u32::from(picture), Vec2::from(at)));
        if self.figures.is_empty() {
            frame.sprites(&self.sheet, sprites.map(|(picture, at)| Sprite::new(picture, at)));
        } else if self.player.film.has_labels {
            frame.sorted(|canvas| {
                for (figure, sprite) in self.figures.iter().zip(sprites) {
                    figure.draw_unit(canvas, &self.sheet, sprite, shot.spin);
                }
            });
        } else {
            let turned =
                self.figures.iter().zip(sprites).map(|(figure, (picture, at))| figure.sprite(picture, at, shot.spin));
            frame.sprites(&self.sheet, turned);
        }
    }
}

fn main() -> Result<(), Error> {
    let player = Player::from_arguments();
    let (film, size) = (&player.film, UVec2::splat(player.film.side));
    let picture = image::load_from_memory(&film.sheet).expect("it is a PNG").into_rgba8();
    let sheet = if film.layers.is_empty() { Sheet::whole(picture) } else { Sheet::cut(picture, UVec2::splat(TILE)) }?;
    let town = if film.trees.is_empty() { None } else { Scene::new(SceneName::Town)?.town().cloned() };
    let figures = match film.figures.len() {
        0 => Vec::new(),
        _ => Scene::new(if film.has_labels { SceneName::Units } else { SceneName::Turned100k })?.figures().to_vec(),
    };
    let layers = film.layers.iter().filter(|_| town.is_none()).map(|layer| {
        let frame = |cell: Cell| layer[cell.y as usize * size.x as usize + cell.x as usize];
        TileLayer::from_fn(&sheet, size, |cell| (frame(cell) != EMPTY).then(|| frame(cell).into()))
    });
    let layers = layers.collect::<Result<_, _>>()?;
    let fog = (!player.shot().fog.is_empty())
        .then(|| FogLayer::new(&Vision::new(Lattice::Square, size), UVec2::splat(TILE)))
        .transpose()?;
    let lights = match film.lights.len() {
        0 => None,
        count => Scene::new(if count == 10 { SceneName::Lights10 } else { SceneName::Lights1k })?.lights().cloned(),
    };
    let mut window = WindowOptions::new(TITLE);
    (window.size, window.present) = (SCREEN.into(), Present::Immediate);
    window.frame_latency = NonZeroU32::new(std::env::args().any(|argument| argument == "in-turn").into());
    run(window, &mut Playing { player, sheet, layers, town, figures, fog, lights, own_time: Duration::ZERO })
}
