//! The field of freeze tag: snow, mushrooms, firs and ice.

use std::f32::consts::{FRAC_PI_2, TAU};

use fogline_engine::glam::{UVec2, Vec2, Vec3, vec2, vec3};
use fogline_engine::{Error, Grid, Picture, Sheet};

use super::figures::{FOOT, FRAME};
use super::model::{Model, Stamp};
use super::palette::{Ramp, to_picture};
use super::{CELL, scenery};
use crate::procgen::noise::Noise;
use crate::sim::Random;

const VARIANTS: u32 = 8;

/// Drifts, and a faint chequer to show the cells. Nothing stands up from it, so it may be seen from any side.
pub fn snowfield(cells: UVec2, seed: u64) -> Picture {
    let random = &mut Random::new(seed);
    let [drifts, crust] = [(); 2].map(|()| Noise::new(random));
    to_picture(&Grid::from_fn(cells * CELL, |pixel| {
        let (at, grain) = (pixel.centre(), crust.grain(pixel.x, pixel.y));
        let height = |shift: f32| drifts.layered((at + shift) / 150.0, 3);
        let fine = crust.at(at / 6.0) - 0.5;
        let from_edge = at.min((cells * CELL).as_vec2() - at).min_element();
        let is_corner = (pixel.coordinates() + 1).to_array().iter().all(|along| along % CELL as i32 <= 1);
        let level = 3.85 + 7.0 * (height(6.0) - height(-6.0)) + 0.35 * fine + 0.3 * (grain - 0.5);
        let bank = (2.6 - (from_edge + 6.0 * fine) / 3.5).max(0.0);
        Ramp::Snow.shade(level.clamp(3.0, 4.4) + f32::from(grain > 0.996) - bank - f32::from(is_corner))
    }))
}

fn variants(make: impl Fn(&mut Random) -> Stamp) -> Result<Sheet, Error> {
    let stamps: Vec<Stamp> = (0..VARIANTS).map(|seed| make(&mut Random::new(seed.into()))).collect();
    Sheet::cut(to_picture(&Stamp::sheet(&stamps, VARIANTS)), stamps[0].inks.size())
}

/// Mushrooms that each fill a cell.
pub fn mushrooms() -> Result<Sheet, Error> {
    variants(|random| {
        let mut model = Model::new(FRAME, FOOT, random.between(0.0, TAU));
        let (radius, rim) = (random.between(13.0, 14.8), random.between(11.5, 14.0));
        let dome = |around: f32, up: f32| {
            (Vec2::from_angle(around) * radius * up.cos()).extend(rim + 0.85 * radius * up.sin())
        };
        let spot = |index: u32| dome(2.4 * index as f32, (0.12 + 0.085 * index as f32).asin());
        model.limb(Vec3::Z * 1.5, Vec3::Z * rim, [6.0, 4.2], (Ramp::Sand, 1.3));
        let cap = |place: Vec2| dome(place.x * TAU, place.y * FRAC_PI_2);
        model.surface(vec2(radius * TAU, 2.0 * radius), cap, |_, point| {
            let is_spot = (0..11).any(|index| spot(index).distance(point) < 2.0 + 0.4 * (index % 3) as f32);
            Some(if is_spot { (Ramp::Sand, 2.6) } else { (Ramp::Red, 0.2) })
        });
        model.with_outline()
    })
}

/// Firs under snow.
pub fn firs() -> Result<Sheet, Error> {
    variants(|random| scenery::fir(random, Model::new(FRAME, FOOT, 0.0).enlarged(1.25), true))
}

/// A block to draw half clear over whoever is frozen.
pub fn ice() -> Result<Sheet, Error> {
    let (mut model, half, height) = (Model::new(FRAME, FOOT, 0.5), 12.5, 37.0);
    let pane = |size: Vec2| {
        move |at: Vec2| {
            let glint = (at.y - 1.3 * at.x).rem_euclid(22.0) < 2.5;
            Some(if at.min(size - at).min_element() < 1.3 || glint { (Ramp::Snow, 4.0) } else { (Ramp::Blue, 1.7) })
        }
    };
    for way in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let along = Vec3::Z.cross(way) * half;
        model.face(way * half - along, [2.0 * along, Vec3::Z * height], pane(vec2(2.0 * half, height)));
    }
    let top_edges = [Vec3::X, Vec3::Y].map(|way| way * 2.0 * half);
    model.face(vec3(-half, -half, height), top_edges, pane(Vec2::splat(2.0 * half)));
    Sheet::whole(to_picture(&model.with_outline().inks))
}
