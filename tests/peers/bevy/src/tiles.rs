//! The film's layers, in each of Bevy's two ways.

use bevy::prelude::*;
use bevy::sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData};
use bevy_ecs_tilemap::prelude::*;
use peer_scenes::{EMPTY, SHEET_GRID, TILE};

use crate::{Playing, place, sheet_of};

/// As in the benchmark of `bevy_ecs_tilemap`. Both ways cull by chunks.
const CHUNK: u32 = 256;

fn square(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side).flat_map(move |y| (0..side).map(move |x| UVec2::new(x, y)))
}

pub fn as_chunks(mut commands: Commands, player: Res<Playing>, mut images: ResMut<Assets<Image>>) {
    let film = &player.film;
    if film.layers.is_empty() {
        return;
    }
    let frames = sheet_of(&player).create_stacked_array_from_2d_grid(SHEET_GRID[1], SHEET_GRID[0]);
    let tileset = images.add(frames.expect("the sheet is a grid"));
    for (depth, layer) in film.layers.iter().enumerate() {
        for chunk in square(film.side / CHUNK) {
            let tiles = square(CHUNK).map(|cell| {
                let cell = chunk * CHUNK + UVec2::new(cell.x, CHUNK - 1 - cell.y);
                let frame = layer[(cell.y * film.side + cell.x) as usize];
                (frame != EMPTY).then(|| TileData::from_tileset_index(frame.into()))
            });
            let middle = (chunk.as_vec2() + 0.5) * (CHUNK * TILE) as f32;
            commands.spawn((
                TilemapChunk {
                    chunk_size: UVec2::splat(CHUNK),
                    tile_display_size: UVec2::splat(TILE),
                    tileset: tileset.clone(),
                    alpha_mode: if depth == 0 { AlphaMode2d::Opaque } else { AlphaMode2d::Blend },
                },
                TilemapChunkTileData(tiles.collect()),
                Transform::from_translation(place(middle.into(), depth as f32)),
            ));
        }
    }
}

pub fn as_entities(mut commands: Commands, player: Res<Playing>, mut images: ResMut<Assets<Image>>) {
    let (film, sheet) = (&player.film, images.add(sheet_of(&player)));
    let (size, tile_size) = (TilemapSize::new(film.side, film.side), TilemapTileSize::new(TILE as f32, TILE as f32));
    for (depth, layer) in film.layers.iter().enumerate() {
        let (tilemap, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(size));
        for (cell, &frame) in square(film.side).zip(layer).filter(|&(_, &frame)| frame != EMPTY) {
            let position = TilePos::new(cell.x, film.side - 1 - cell.y);
            let (tilemap_id, texture_index) = (TilemapId(tilemap), TileTextureIndex(frame.into()));
            storage
                .set(&position, commands.spawn(TileBundle { position, tilemap_id, texture_index, ..default() }).id());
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
