//! Plays a film with Bevy. The second argument, `chunks` or `entities`, chooses its own `TilemapChunk` or the crate
//! `bevy_ecs_tilemap`.

mod own_time;
mod tiles;

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::{PresentMode, WindowResolution};
use bevy::winit::WinitSettings;
use peer_scenes::{CELLS_OF_FOG, Player, SCREEN, SHEET_GRID, TILE, TITLE};

const SPRITES_Z: f32 = 10.0;
const FOG_Z: f32 = 900.0;

#[derive(Resource, Deref, DerefMut)]
struct Playing(Player);

/// A sprite's place in each shot's lists.
#[derive(Component)]
struct Mover(usize);

#[derive(Component)]
struct Fog(Handle<Image>);

fn main() {
    let resolution = WindowResolution::new(SCREEN[0], SCREEN[1]).with_scale_factor_override(1.0);
    let window = Window { title: TITLE.into(), resolution, present_mode: PresentMode::AutoNoVsync, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(ImagePlugin::default_nearest());
    let mut app = App::new();
    app.add_plugins((plugins, own_time::plugin))
        .insert_resource(WinitSettings::continuous())
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(Playing(Player::from_arguments()))
        .add_systems(Startup, set_up)
        .add_systems(First, |mut player: ResMut<Playing>| player.advance(own_time::so_far))
        .add_systems(Update, (move_camera, move_sprites, move_fog));
    match std::env::args().nth(2).as_deref() {
        Some("entities") => app.add_plugins(bevy_ecs_tilemap::TilemapPlugin).add_systems(Startup, tiles::as_entities),
        _ => app.add_systems(Startup, tiles::as_chunks),
    };
    app.run();
}

/// Bevy's y is up.
fn place([x, y]: [f32; 2], z: f32) -> Vec3 {
    Vec3::new(x, -y, z)
}

fn sheet_of(player: &Player) -> Image {
    let (kind, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    let sheet = Image::from_buffer(&player.film.sheet, kind, formats, true, ImageSampler::Default, default());
    let mut sheet = sheet.expect("it is a PNG");
    sheet.data.iter_mut().flat_map(|bytes| bytes.as_chunks_mut::<4>().0).for_each(|texel| texel[3] = as_dark(texel[3]));
    sheet
}

/// Bevy blends in linear light, where a shadow needs more alpha to be as dark. Its tile maps can blend in no other way.
fn as_dark(alpha: u8) -> u8 {
    (255.0 * (1.0 - (1.0 - f32::from(alpha) / 255.0).powf(2.2))).round() as u8
}

fn set_up(
    mut commands: Commands,
    player: Res<Playing>,
    mut images: ResMut<Assets<Image>>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
) {
    let shot = player.shot();
    let projection = OrthographicProjection { scale: 1.0 / shot.zoom, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    let sheet = images.add(sheet_of(&player));
    if player.film.layers.is_empty() {
        let custom_size = Some(UVec2::from(SCREEN).as_vec2() / shot.zoom);
        let middle = Transform::from_translation(place(shot.centre(), 0.0));
        commands.spawn((Sprite { custom_size, ..Sprite::from_image(sheet.clone()) }, middle));
    }
    let layout =
        layouts.add(TextureAtlasLayout::from_grid(UVec2::splat(TILE), SHEET_GRID[0], SHEET_GRID[1], None, None));
    let sprite = Sprite::from_atlas_image(sheet, layout.into());
    commands.spawn_batch((0..shot.places.len()).map(move |index| (sprite.clone(), Mover(index))));
    if !shot.fog.is_empty() {
        let size = Extent3d { width: CELLS_OF_FOG[0], height: CELLS_OF_FOG[1], depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        let image = Image::new_fill(size, TextureDimension::D2, &[0; 4], format, RenderAssetUsages::all());
        let image = images.add(Image { sampler: ImageSampler::linear(), ..image });
        let custom_size = Some((UVec2::from(CELLS_OF_FOG) * TILE).as_vec2());
        commands.spawn((Sprite { custom_size, ..Sprite::from_image(image.clone()) }, Fog(image)));
    }
}

fn move_camera(player: Res<Playing>, mut camera: Single<&mut Transform, With<Camera2d>>) {
    camera.translation = place(player.shot().centre(), 0.0);
}

fn move_sprites(player: Res<Playing>, mut sprites: Query<(&Mover, &mut Transform, &mut Sprite)>) {
    let shot = player.shot();
    for (&Mover(index), mut transform, mut sprite) in &mut sprites {
        let (at, frame) = (shot.places[index], shot.frames[index].into());
        transform.translation = place(at, SPRITES_Z + (at[1] - shot.corner[1]) / 2.0);
        // Only a sprite whose frame changes is marked as changed.
        if sprite.texture_atlas.as_ref().is_some_and(|atlas| atlas.index != frame) {
            sprite.texture_atlas.iter_mut().for_each(|atlas| atlas.index = frame);
        }
    }
}

fn move_fog(player: Res<Playing>, fog: Single<(&Fog, &mut Transform)>, mut images: ResMut<Assets<Image>>) {
    let (shot, (Fog(image), mut transform)) = (player.shot(), fog.into_inner());
    let middle = IVec2::from(shot.first_cell_of_fog()).as_vec2() + UVec2::from(CELLS_OF_FOG).as_vec2() / 2.0;
    transform.translation = place((middle * TILE as f32).into(), FOG_Z);
    let mut image = images.get_mut(image).expect("it is kept in the main world");
    let texels = image.data.iter_mut().flat_map(|bytes| bytes.as_chunks_mut::<4>().0);
    let explored = as_dark(128);
    texels.zip(&shot.fog).for_each(|(texel, &alpha)| texel[3] = if alpha == 128 { explored } else { alpha });
}
