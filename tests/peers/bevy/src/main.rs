//! Plays a film with Bevy. The second argument, `chunks` or `entities`, chooses its own `TilemapChunk` or the crate
//! `bevy_ecs_tilemap`.

mod lights;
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
use peer_scenes::{CELLS_OF_FOG, Film, Player, SCREEN, SHEET_GRID, Shot, TILE, TITLE};

const SPRITES_Z: f32 = 20.0;
const FOG_Z: f32 = 900.0;

#[derive(Resource, Deref, DerefMut)]
struct Playing(Player);

/// A sprite's place in each shot's lists.
#[derive(Component)]
struct Mover(usize);

/// A health bar or a digit: its sprite's place in the lists, and how far it is from that.
#[derive(Component)]
struct Attached(usize, Vec3);

#[derive(Component)]
struct Fog(Handle<Image>);

fn main() {
    let resolution = WindowResolution::new(SCREEN[0], SCREEN[1]).with_scale_factor_override(1.0);
    let window = Window { title: TITLE.into(), resolution, present_mode: PresentMode::AutoNoVsync, ..default() };
    let player = Player::from_arguments();
    let filter = if player.film.is_filtered { ImagePlugin::default_linear() } else { ImagePlugin::default_nearest() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(filter);
    let (mut app, has_lights) = (App::new(), !player.film.lights.is_empty());
    app.add_plugins((plugins, own_time::plugin))
        .insert_resource(WinitSettings::continuous())
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(Playing(player))
        .add_systems(Startup, (set_up, tiles::plant_trees))
        .add_systems(First, |mut player: ResMut<Playing>| player.advance(own_time::so_far))
        .add_systems(Update, (move_camera, move_sprites, move_marks, move_fog, tiles::step_water));
    match std::env::args().nth(2).as_deref() {
        Some("entities") => app.add_plugins(bevy_ecs_tilemap::TilemapPlugin).add_systems(Startup, tiles::as_entities),
        _ => app.add_systems(Startup, tiles::as_chunks),
    };
    if has_lights {
        app.add_plugins(lights::plugin);
    }
    app.run();
}

/// Bevy's y is up.
fn place([x, y]: [f32; 2], z: f32) -> Vec3 {
    Vec3::new(x, -y, z)
}

/// Under lights, the colours are taken as linear, so that they add up as Fogline's do.
fn image_of(film: &Film, png: &[u8]) -> Image {
    let is_srgb = film.lights.is_empty();
    let (kind, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    let sheet = Image::from_buffer(png, kind, formats, is_srgb, ImageSampler::Default, default());
    let mut sheet = sheet.expect("it is a PNG");
    for texel in sheet.data.iter_mut().filter(|_| is_srgb).flat_map(|bytes| bytes.as_chunks_mut::<4>().0) {
        texel[3] = if texel[..3].iter().all(|&channel| channel > 200) { as_light(texel[3]) } else { as_dark(texel[3]) };
    }
    sheet
}

/// Bevy blends in linear light, where a shadow needs more alpha to be as dark. Its tile maps can blend in no other way.
fn as_dark(alpha: u8) -> u8 {
    (255.0 * (1.0 - (1.0 - f32::from(alpha) / 255.0).powf(2.2))).round() as u8
}

/// In linear light, white text needs less alpha to be as light over mid grey.
fn as_light(alpha: u8) -> u8 {
    let [grey, blended] = [0.5, 0.5 + f32::from(alpha) / 510.0].map(|value: f32| value.powf(2.2));
    (255.0 * (blended - grey) / (1.0 - grey)).round() as u8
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
    let sheet = images.add(image_of(&player.film, &player.film.sheet));
    if player.film.layers.is_empty() {
        let custom_size = Some(UVec2::from(SCREEN).as_vec2() / shot.zoom);
        let middle = Transform::from_translation(place(shot.centre(), 0.0));
        commands.spawn((Sprite { custom_size, ..Sprite::from_image(sheet.clone()) }, middle));
    }
    let layout =
        layouts.add(TextureAtlasLayout::from_grid(UVec2::splat(TILE), SHEET_GRID[0], SHEET_GRID[1], None, None));
    for index in 0..shot.places.len() {
        let (sprite, figure) =
            (Sprite::from_atlas_image(sheet.clone(), layout.clone().into()), player.film.figures.get(index));
        let colour = |[r, g, b]: [u8; 3]| Color::srgb_u8(r, g, b);
        let (color, scale) = figure.map_or((Color::WHITE, 1.0), |figure| (colour(figure.tint), figure.scale));
        commands.spawn((Sprite { color, ..sprite }, Transform::from_scale(Vec3::splat(scale)), Mover(index)));
        for (order, mark) in
            (1u8..).zip(figure.filter(|_| player.film.has_labels).into_iter().flat_map(|figure| figure.marks()))
        {
            let start = (UVec2::new(u32::from(mark.frame) % SHEET_GRID[0], u32::from(mark.frame) / SHEET_GRID[0])
                * TILE)
                .as_vec2();
            let rect = Some(Rect::from_corners(start, start + Vec2::from(mark.source_size)));
            let sprite = Sprite {
                rect,
                custom_size: Some(mark.size.into()),
                color: colour(mark.tint),
                ..Sprite::from_image(sheet.clone())
            };
            let middle = Vec2::from(mark.corner) + Vec2::from(mark.size) / 2.0;
            commands.spawn((sprite, Attached(index, place(middle.into(), f32::from(order) / 4096.0))));
        }
    }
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
        let frame = shot.frames[index].into();
        transform.translation = place_of_sprite(shot, index);
        if let Some(figure) = player.film.figures.get(index) {
            transform.rotation = Quat::from_rotation_z(-figure.rotation - shot.spin);
        }
        // Only a sprite whose frame changes is marked as changed.
        if sprite.texture_atlas.as_ref().is_some_and(|atlas| atlas.index != frame) {
            sprite.texture_atlas.iter_mut().for_each(|atlas| atlas.index = frame);
        }
    }
}

fn move_marks(player: Res<Playing>, mut marks: Query<(&Attached, &mut Transform)>) {
    for (&Attached(index, offset), mut transform) in &mut marks {
        transform.translation = place_of_sprite(player.shot(), index) + offset;
    }
}

fn place_of_sprite(shot: &Shot, index: usize) -> Vec3 {
    place(shot.places[index], SPRITES_Z + (shot.places[index][1] - shot.corner[1]) / 2.0)
}

fn move_fog(player: Res<Playing>, fog: Single<(&Fog, &mut Transform)>, mut images: ResMut<Assets<Image>>) {
    let (shot, (Fog(image), mut transform)) = (player.shot(), fog.into_inner());
    let middle = IVec2::from(shot.first_cell_of_fog()).as_vec2() + UVec2::from(CELLS_OF_FOG).as_vec2() / 2.0;
    transform.translation = place((middle * TILE as f32).into(), FOG_Z);
    let mut image = images.get_mut(image).expect("it is kept in the main world");
    let texels = image.data.iter_mut().flat_map(|bytes| bytes.as_chunks_mut::<4>().0);
    let explored = if player.film.lights.is_empty() { as_dark(128) } else { 128 };
    texels.zip(&shot.fog).for_each(|(texel, &alpha)| texel[3] = if alpha == 128 { explored } else { alpha });
}
