//! The film's layers, in each of Bevy's two ways.

use bevy::prelude::*;
use bevy::sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData};
use bevy_ecs_tilemap::prelude::*;
use peer_scenes::{EMPTY, SHEET_GRID, TREE, WATER};

use crate::{Playing, image_of, place};

/// As in the benchmark of `bevy_ecs_tilemap`. Both ways cull by chunks.
const CHUNK: u32 = 256;

/// The places in a chunk that have water.
#[derive(Component)]
pub struct WaterCells(Vec<usize>);

#[derive(Component)]
pub struct Water;

fn square(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side).flat_map(move |y| (0..side).map(move |x| UVec2::new(x, y)))
}

pub fn as_chunks(mut commands: Commands, player: Res<Playing>, mut images: ResMut<Assets<Image>>) {
    let film = &player.film;
    if film.layers.is_empty() {
        return;
    }
    let frames =
        image_of(&player.film, &player.film.sheet).create_stacked_array_from_2d_grid(SHEET_GRID[1], SHEET_GRID[0]);
    let tileset = images.add(frames.expect("the sheet is a grid"));
    for (depth, layer) in film.layers.iter().enumerate().filter(|&(depth, _)| !film.is_tree_layer(depth)) {
        for chunk in square(film.side / CHUNK) {
            let tiles = square(CHUNK).map(|cell| {
                let cell = chunk * CHUNK + UVec2::new(cell.x, CHUNK - 1 - cell.y);
                let frame = layer[(cell.y * film.side + cell.x) as usize];
                (frame != EMPTY).then(|| TileData::from_tileset_index(frame.into()))
            });
            let middle = (chunk.as_vec2() + 0.5) * (CHUNK * film.cell) as f32;
            let tiles: Vec<_> = tiles.collect();
            let is_water =
                |&index: &usize| depth == 0 && tiles[index].is_some_and(|tile| tile.tileset_index == WATER.into());
            commands.spawn((
                WaterCells((0..tiles.len()).filter(|_| !film.trees.is_empty()).filter(is_water).collect()),
                TilemapChunk {
                    chunk_size: UVec2::splat(CHUNK),
                    tile_display_size: UVec2::splat(film.cell),
                    tileset: tileset.clone(),
                    alpha_mode: if depth == 0 { AlphaMode2d::Opaque } else { AlphaMode2d::Blend },
                },
                TilemapChunkTileData(tiles),
                Transform::from_translation(place(middle.into(), depth as f32)),
            ));
        }
    }
}

pub fn as_entities(mut commands: Commands, player: Res<Playing>, mut images: ResMut<Assets<Image>>) {
    let (film, sheet) = (&player.film, images.add(image_of(&player.film, &player.film.sheet)));
    let (size, tile_size) =
        (TilemapSize::new(film.side, film.side), TilemapTileSize::new(film.cell as f32, film.cell as f32));
    for (depth, layer) in film.layers.iter().enumerate().filter(|&(depth, _)| !film.is_tree_layer(depth)) {
        let (tilemap, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(size));
        for (cell, &frame) in square(film.side).zip(layer).filter(|&(_, &frame)| frame != EMPTY) {
            let position = TilePos::new(cell.x, film.side - 1 - cell.y);
            let (tilemap_id, texture_index) = (TilemapId(tilemap), TileTextureIndex(frame.into()));
            let mut tile = commands.spawn(TileBundle { position, tilemap_id, texture_index, ..default() });
            storage
                .set(&position, tile.insert_if(Water, || depth == 0 && frame == WATER && !film.trees.is_empty()).id());
        }
        commands.entity(tilemap).insert(TilemapBundle {
            size,
            storage,
            tile_size,
            grid_size: tile_size.into(),
            texture: TilemapTexture::Single(sheet.clone()),
            anchor: TilemapAnchor::TopLeft,
            transform: Transform::from_xyz(0.0, 0.0, depth as f32),
            render_settings: TilemapRenderSettings { render_chunk_size: UVec2::splat(CHUNK), ..default() },
            ..default()
        });
    }
}

/// As sprites, since a `TilemapChunk` has no tiles that are larger than its cells.
pub fn plant_trees(mut commands: Commands, player: Res<Playing>, mut images: ResMut<Assets<Image>>) {
    let film = &player.film;
    if film.trees.is_empty() {
        return;
    }
    let (sheet, size) = (images.add(image_of(film, &film.trees)), Vec2::from(TREE));
    for (order, (cell, &frame)) in square(film.side).zip(&film.layers[film.tree_layer]).enumerate() {
        if frame != EMPTY {
            let start = Vec2::X * size.x * f32::from(frame);
            let middle = ((cell + UVec2::Y) * film.cell).as_vec2() + size * Vec2::new(0.5, -0.5);
            let z = film.tree_layer as f32 + order as f32 / (2 * film.side * film.side) as f32;
            let sprite =
                Sprite { rect: Some(Rect::from_corners(start, start + size)), ..Sprite::from_image(sheet.clone()) };
            commands.spawn((sprite, Transform::from_translation(place(middle.into(), z))));
        }
    }
}

/// Changes the water's tiles only when it shows another frame.
pub fn step_water(
    player: Res<Playing>,
    mut shown: Local<u8>,
    mut chunks: Query<(&WaterCells, &mut TilemapChunkTileData)>,
    mut tiles: Query<&mut TileTextureIndex, With<Water>>,
) {
    let frame = player.shot().water;
    if std::mem::replace(&mut *shown, frame) != frame {
        for (WaterCells(cells), mut data) in &mut chunks {
            cells.iter().for_each(|&cell| data.0[cell] = Some(TileData::from_tileset_index(frame.into())));
        }
        tiles.iter_mut().for_each(|mut index| index.0 = frame.into());
    }
}
