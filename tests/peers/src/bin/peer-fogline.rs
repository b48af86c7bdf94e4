//! Plays a film with Fogline, through its public API. With `afresh` for the second argument, it keeps no backdrop.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::profile::Timing;
use fogline_engine::{
    Cell, Error, FogLayer, Frame, Game, Lattice, Present, Sheet, Sprite, TileLayer, View, Visibility, Vision,
    WindowOptions, image, run,
};
use peer_scenes::{CELLS_OF_FOG, EMPTY, Player, SCREEN, TILE, TITLE};

struct Playing {
    player: Player,
    sheet: Sheet,
    layers: Vec<TileLayer>,
    fog: Option<FogLayer>,
    own_time: Duration,
}

impl Game for Playing {
    fn draw(&mut self, frame: &mut Frame) {
        let profiler = frame.profiler_mut();
        profiler.set_timing(Timing::Cpu);
        if let Some(last) = profiler.frames().last() {
            self.own_time += last.time.saturating_sub(last.cpu_time("waiting"));
        }
        self.player.advance(|| self.own_time);
        let shot = self.player.shot();
        frame.set_view(View::new(shot.centre().into(), shot.zoom));
        if self.layers.is_empty() {
            frame.sprite(&self.sheet, Sprite::new(0, shot.corner.into()).anchor(Vec2::ZERO));
        }
        self.layers.iter().for_each(|layer| frame.tiles(layer));
        let sprites =
            shot.places.iter().zip(&shot.frames).map(|(&at, &picture)| Sprite::new(picture.into(), at.into()));
        frame.sprites(&self.sheet, sprites);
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

fn main() -> Result<(), Error> {
    let player = Player::from_arguments();
    let (film, size) = (&player.film, UVec2::splat(player.film.side));
    let picture = image::load_from_memory(&film.sheet).expect("it is a PNG").into_rgba8();
    let sheet = if film.layers.is_empty() { Sheet::whole(picture) } else { Sheet::cut(picture, UVec2::splat(TILE)) }?;
    let layers = film.layers.iter().map(|layer| {
        let frame = |cell: Cell| layer[cell.y as usize * size.x as usize + cell.x as usize];
        TileLayer::from_fn(&sheet, size, |cell| (frame(cell) != EMPTY).then(|| frame(cell).into()))
    });
    let layers = layers.collect::<Result<_, _>>()?;
    let fog = (!player.shot().fog.is_empty())
        .then(|| FogLayer::new(&Vision::new(Lattice::Square, size), UVec2::splat(TILE)))
        .transpose()?;
    let mut window = WindowOptions::new(TITLE);
    (window.size, window.present) = (SCREEN.into(), Present::Immediate);
    window.backdrop = std::env::args().any(|argument| argument == "afresh").then_some(false);
    run(window, &mut Playing { player, sheet, layers, fog, own_time: Duration::ZERO })
}
