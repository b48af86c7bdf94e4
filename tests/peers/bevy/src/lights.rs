//! A film's lights and walls, with the crate `bevy_lit` at its default settings.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_lit::prelude::*;
use peer_scenes::{LIGHT_RADIUS, TILE};

use crate::{Playing, place};

/// A light's place in each shot's list.
#[derive(Component)]
struct Carried(usize);

pub fn plugin(app: &mut App) {
    app.add_plugins(Lighting2dPlugin).add_systems(PostStartup, set_up).add_systems(Update, carry);
}

fn set_up(
    mut commands: Commands,
    player: Res<Playing>,
    camera: Single<Entity, With<Camera2d>>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (film, colour) = (&player.film, |[r, g, b]: [f32; 3]| Color::linear_rgb(r, g, b));
    let ambient = AmbientLight2d { color: colour(film.ambient), intensity: 1.0 };
    commands.entity(*camera).insert((Lighting2dSettings { tint_occluders: true, ..default() }, ambient));
    for (index, &light) in film.lights.iter().enumerate() {
        let light = PointLight2d { color: colour(light), outer_radius: LIGHT_RADIUS, falloff: 2.0, ..default() };
        commands.spawn((light, Carried(index)));
    }
    // One quad with a mask costs less than an entity for each wall.
    let (size, texels) =
        (Extent3d { width: film.side, height: film.side, ..default() }, film.walls.iter().flat_map(|&wall| [wall; 4]));
    let mask =
        Image::new(size, TextureDimension::D2, texels.collect(), TextureFormat::Rgba8Unorm, RenderAssetUsages::all());
    let (mask, side) = (images.add(Image { sampler: ImageSampler::nearest(), ..mask }), (film.side * TILE) as f32);
    let middle = Transform::from_translation(place([side / 2.0; 2], 0.0));
    commands.spawn((Mesh2d(meshes.add(Rectangle::from_length(side))), LightOccluder2d::new(mask), middle));
}

fn carry(player: Res<Playing>, mut lights: Query<(&Carried, &mut Transform)>) {
    for (&Carried(index), mut transform) in &mut lights {
        transform.translation = place(player.shot().lights[index], 0.0);
    }
}
