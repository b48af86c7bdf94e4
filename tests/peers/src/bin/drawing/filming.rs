//! Records a scene of Fogline's benchmark for the other engines.

use fogline::bench::{SCREEN, Scene, SceneName};
use fogline_engine::{Cell, Error, Visibility, picture};
use peer_scenes::{CELLS_OF_FOG, EMPTY, Film, Shot, WARM_UP};

/// A scene's first frames, of which `frames` are timed.
pub fn film(name: SceneName, frames: usize) -> Result<Film, Error> {
    let mut scene = Scene::new(name)?;
    let layers = scene
        .layers()
        .iter()
        .map(|layer| Cell::all(layer.size()).map(|cell| layer.get(cell).map_or(EMPTY, |frame| frame as u8)).collect());
    let mut film = Film {
        sheet: picture::encode_png(scene.sheet().picture()),
        side: scene.layers().first().map_or(0, |layer| layer.size().x),
        layers: layers.collect(),
        shots: Vec::new(),
    };
    for _ in 0..WARM_UP + frames {
        let (frames, places) = scene.sprites().map(|(frame, at)| (frame as u8, at.to_array())).unzip();
        let (corner, zoom) = (scene.view().visible(SCREEN).min.into(), scene.view().zoom);
        let shot = film.shots.push_mut(Shot { corner, zoom, places, frames, fog: Vec::new() });
        if let Some(vision) = scene.vision() {
            let [left, top] = shot.first_cell_of_fog();
            shot.fog.extend(Cell::all(CELLS_OF_FOG.into()).map(|cell| match vision.get(cell.offset(left, top)) {
                Visibility::Visible => 0,
                Visibility::Explored => 128,
                Visibility::Unseen => 255,
            }));
        }
        scene.step();
    }
    Ok(film)
}
