//! Records a scene of Fogline's benchmark for the other engines.

use fogline::bench::{Figure, SCREEN, Scene, SceneName, Setup};
use fogline_engine::glam::{Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::map::Tile;
use fogline_engine::{Cell, Colour, Error, Gpu, Map, Offscreen, Picture, Rect, Sheet, Visibility, picture};
use peer_scenes::{CELLS_OF_FOG, EMPTY, FIRST_DIGIT, Film, SHEET_GRID, Shot, WARM_UP, WATER, WHITE_FRAME};

use crate::Case;

pub fn film(case: &Case) -> Result<Film, Error> {
    let mut setup = Setup::default();
    setup.zoom = case.zoom;
    let mut scene = Scene::with(case.scene, setup)?;
    let mut film = match scene.town() {
        Some(map) => of_town(map)?,
        None => of_layers(&scene)?,
    };
    let figure = |&Figure { rotation, scale, tint: Colour([r, g, b, _]), health, .. }: &Figure| peer_scenes::Figure {
        rotation,
        scale,
        tint: [r, g, b],
        health,
    };
    film.figures = scene.figures().iter().map(figure).collect();
    film.has_labels = case.scene == SceneName::Units;
    film.is_filtered = case.zoom != 1.0 || !film.figures.is_empty();
    if let Some(lights) = scene.lights() {
        let channels =
            |Colour([r, g, b, _]), intensity: f32| [r, g, b].map(|channel| f32::from(channel) / 255.0 * intensity);
        (film.ambient, film.lights) = (
            channels(lights.ambient, 1.0),
            lights.all.iter().map(|light| channels(light.colour, light.intensity)).collect(),
        );
        film.walls =
            Cell::all(uvec2(film.side, film.side)).map(|cell| 255 * u8::from(lights.occluders.is_wall(cell))).collect();
    }
    for _ in 0..WARM_UP + case.frames {
        film.shots.push(shot(&scene));
        scene.step();
    }
    Ok(film)
}

fn of_layers(scene: &Scene) -> Result<Film, Error> {
    let Some(first) = scene.layers().first() else {
        return Ok(Film { sheet: picture::encode_png(scene.sheet().picture()), ..Film::default() });
    };
    let layers = scene
        .layers()
        .iter()
        .map(|layer| Cell::all(layer.size()).map(|cell| layer.get(cell).map_or(EMPTY, |frame| frame as u8)).collect());
    let (sheet, cell) = (with_digits(scene.sheet())?, scene.sheet().frame_size().x);
    Ok(Film { sheet, side: first.size().x, cell, layers: layers.collect(), ..Film::default() })
}

fn of_town(map: &Map) -> Result<Film, Error> {
    let layers: Vec<_> = map.layers.iter().filter_map(|layer| layer.tiles()).collect();
    let tree_layer = map.layers.iter().position(|layer| layer.name == "trees").expect("the town has trees");
    let sheet_of = |layer: usize| {
        layers[layer].iter().find_map(|(_, tile)| map.tileset_of(tile)?.0.frame(0)).expect("it has a tile").0
    };
    let frames = |tiles: &&fogline_engine::map::Tiles| {
        map.area().cells().map(|cell| map.tileset_of(tiles.get(cell)).map_or(EMPTY, |(_, id)| id as u8)).collect()
    };
    Ok(Film {
        sheet: with_digits(sheet_of(0))?,
        side: map.area().size.x,
        cell: map.layout().tile_size().x,
        trees: picture::encode_png(sheet_of(tree_layer).picture()),
        tree_layer,
        layers: layers.iter().map(frames).collect(),
        ..Film::default()
    })
}

/// A PNG of the sheet, with a row added for the labels and the bars.
fn with_digits(sheet: &Sheet) -> Result<Vec<u8>, Error> {
    let size = sheet.frame_size() * uvec2(SHEET_GRID[0], SHEET_GRID[1]);
    let corner = |frame: u8| {
        (uvec2(u32::from(frame) % SHEET_GRID[0], u32::from(frame) / SHEET_GRID[0]) * sheet.frame_size()).as_vec2()
    };
    let mut all: Picture = Offscreen::new(&Gpu::headless()?).picture(size, |canvas| {
        canvas.set_background(Colour([0; 4]));
        (0..10).for_each(|digit| canvas.text(&digit.to_string(), corner(FIRST_DIGIT + digit), Figure::LABEL));
        canvas.rect(Rect::new(corner(WHITE_FRAME) - vec2(2.0, 0.0), Vec2::splat(8.0)), Colour::WHITE);
    })?;
    imageops::replace(&mut all, &**sheet.picture(), 0, 0);
    Ok(picture::encode_png(&with_alpha_bleeding(&all)))
}

/// Gives clear texels the colour of their most opaque neighbour. The peers filter with straight alpha, which would darken every edge.
fn with_alpha_bleeding(sheet: &Picture) -> Picture {
    Picture::from_fn(sheet.width(), sheet.height(), |x, y| {
        if sheet[(x, y)][3] > 0 {
            return sheet[(x, y)];
        }
        let around = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        let texels = around
            .iter()
            .filter_map(|&(dx, dy)| sheet.get_pixel_checked(x.checked_add_signed(dx)?, y.checked_add_signed(dy)?));
        let [r, g, b, _] = texels.map(|texel| texel.0).max_by_key(|texel| texel[3]).unwrap_or_default();
        [r, g, b, 0].into()
    })
}

fn shot(scene: &Scene) -> Shot {
    let (frames, places) = scene.sprites().map(|(frame, at)| (frame as u8, at.to_array())).unzip();
    let (corner, zoom, milliseconds) =
        (scene.view().visible(SCREEN).min.into(), scene.view().zoom, scene.time().as_millis() as u32);
    let water = scene
        .town()
        .and_then(|map| map.tileset_of(Tile(1)))
        .map_or(WATER, |(tileset, id)| tileset.shown_at(id, milliseconds) as u8);
    let seconds = (milliseconds as f32 + 0.5) / 1000.0;
    let lights = scene.lights().into_iter().flat_map(|lights| &lights.all).map(|light| light.position.into()).collect();
    let mut shot = Shot { corner, zoom, seconds, water, spin: scene.spin(), places, frames, lights, fog: Vec::new() };
    if let Some(vision) = scene.vision() {
        let [left, top] = shot.first_cell_of_fog();
        shot.fog.extend(Cell::all(CELLS_OF_FOG.into()).map(|cell| match vision.get(cell.offset(left, top)) {
            Visibility::Visible => 0,
            Visibility::Explored => 128,
            Visibility::Unseen => 255,
        }));
    }
    shot
}
