//! The sky, the distance and the gum trees. The strips repeat across.

use std::f32::consts::TAU;

use fogline_engine::glam::{Vec2, Vec3, uvec2, vec2, vec3};
use fogline_engine::image::Rgba;
use fogline_engine::{Grid, Picture};

use crate::procgen::art::model::{Model, Stamp};
use crate::procgen::art::palette::{Ink, Ramp};
use crate::procgen::noise::Noise;
use crate::sim::Random;

const WIDTH: u32 = 768;

/// Noise that tiles along the strip, by sampling on a circle.
fn around(noise: Noise, x: f32, y: f32, features: f32) -> f32 {
    noise.layered(Vec2::from_angle(x / WIDTH as f32 * TAU) * features / TAU + vec2(50.0, 50.0 + y), 2)
}

/// In dithered bands, from deep blue down to haze.
pub fn sky() -> Picture {
    let [high, middle, low] = [vec3(70.0, 140.0, 215.0), vec3(150.0, 200.0, 232.0), vec3(250.0, 226.0, 178.0)];
    Picture::from_fn(64, 640, |x, y| {
        let band = ((y as f32 - 120.0) / 20.0 + 0.25 * ((x + y) % 2) as f32).floor().clamp(0.0, 14.0) / 7.0;
        let colour = if band < 1.0 { high.lerp(middle, band) } else { middle.lerp(low, band - 1.0) };
        Rgba(colour.extend(255.0).to_array().map(|channel| channel as u8))
    })
}

pub fn clouds() -> Grid<Ink> {
    let noise = Noise::new(&mut Random::new(8));
    Grid::from_fn(uvec2(WIDTH, 120), |pixel| {
        let thickness = |y: f32| around(noise, pixel.x as f32, y / 22.0, 7.0) - ((y - 60.0) / 105.0).powi(2);
        let y = pixel.y as f32;
        if thickness(y) < 0.6 { Ink::Clear } else { Ramp::Snow.shade(if thickness(y + 3.0) < 0.6 { 3.0 } else { 5.0 }) }
    })
}

/// Flat on top, with gullies down their sides.
pub fn mesas() -> Grid<Ink> {
    let noise = Noise::new(&mut Random::new(4));
    let height = |x: f32| {
        let plateau = ((around(noise, x, 0.0, 6.0) - 0.47) * 12.0).clamp(0.0, 1.0);
        10.0 + plateau.sqrt() * 55.0 + 45.0 * around(noise, x, 9.0, 4.0) + 4.0 * around(noise, x, 5.0, 60.0)
    };
    Grid::from_fn(uvec2(WIDTH, 400), |pixel| {
        let Vec2 { x, y } = pixel.centre();
        let gully = (around(noise, x, y / 70.0, 50.0) - 0.5) * (1.0 - y / 130.0).max(0.0);
        match y - 120.0 + height(x) {
            ..0.0 => Ink::Clear,
            ..2.0 => Ramp::Red.shade(5.0),
            _ => Ramp::Red
                .shade(3.9 + 3.5 * gully + (y / 130.0).min(1.0) * 0.9 + 0.25 * ((pixel.x + pixel.y) % 2) as f32),
        }
    })
}

/// A low plain with mulga on it.
pub fn scrub() -> Grid<Ink> {
    let (noise, random) = (Noise::new(&mut Random::new(6)), &mut Random::new(1));
    let ridge = |x: f32| 30.0 + 40.0 * around(noise, x, 0.0, 5.0);
    let mut inks = Grid::from_fn(uvec2(WIDTH, 400), |pixel| match pixel.y as f32 - ridge(pixel.x as f32) {
        ..0.0 => Ink::Clear,
        ..2.0 => Ramp::Sand.shade(4.0),
        _ => Ramp::Sand.shade(2.2 + 1.4 * around(noise, pixel.x as f32, pixel.y as f32 / 5.0, 14.0)),
    });
    for row in 0..46 {
        let (mut model, x) = (Model::new(uvec2(40, 32), uvec2(20, 26), 0.0), random.between(20.0, WIDTH as f32 - 20.0));
        for _ in 0..9 {
            let centre = vec3(random.between(-7.0, 7.0), 0.0, random.between(2.0, 8.0));
            model.ball(centre, random.between(2.0, 4.0), (Ramp::Bog, 1.6));
        }
        let foot = fogline_engine::Cell::containing(vec2(x, ridge(x) + 1.0 + (row * row) as f32 / 20.0));
        model.plain().without_shadow().press(&mut inks, foot);
    }
    inks
}

/// Frames of 160×176: two ghost gums and a termite mound.
pub fn trees() -> Grid<Ink> {
    let model = || Model::new(uvec2(160, 176), uvec2(80, 175), 0.0);
    let gum = |seed| {
        let (mut model, random) = (model(), &mut Random::new(seed));
        branch(&mut model, random, Vec3::ZERO, Vec3::Z * 66.0, 6.0);
        model.with_rim().without_shadow()
    };
    let (mut mound, random) = (model(), &mut Random::new(1));
    for x in [-12.0, 11.0, -3.0, 4.0f32] {
        let top = vec3(0.8 * x, 0.0, 80.0 - 3.5 * x.abs() + random.between(0.0, 9.0));
        mound.limb(vec3(x, x.abs() / 4.0, 0.0), top, [11.0, 3.0], (Ramp::Ochre, 0.6));
    }
    Stamp::sheet(&[gum(3), gum(8), mound.with_rim().without_shadow()], 3)
}

fn branch(model: &mut Model, random: &mut Random, from: Vec3, way: Vec3, radius: f32) {
    let to = from + way;
    model.limb(from, to, [radius, 0.68 * radius], (Ramp::Snow, 0.9));
    if radius < 2.0 {
        for _ in 0..22 {
            let off = vec3(random.between(-15.0, 15.0), random.between(-4.0, 4.0), random.between(-6.0, 9.0));
            model.ball(to + off, random.between(2.5, 5.0), (Ramp::Bog, 1.0 + off.z / 8.0));
        }
        return;
    }
    for side in [-1.0, 1.0] {
        let turned =
            Vec2::from_angle(side * random.between(0.25, 0.6)).rotate(vec2(way.x, way.z)) * random.between(0.6, 0.8);
        branch(model, random, to, vec3(turned.x, 0.0, turned.y), 0.68 * radius);
    }
}
