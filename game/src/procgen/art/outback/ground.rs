//! The tiles, and the menus' buttons.

use std::f32::consts::TAU;

use fogline_engine::glam::{Vec2, uvec2, vec2};
use fogline_engine::{Cell, Grid, Picture};

use crate::procgen::art::palette::{Ink, Ramp};
use crate::procgen::noise::Noise;
use crate::sim::Random;

/// Tiles of 32×32, eight to a row. Left ends and rising slopes are mirrored for the others.
///
/// Two tops, the top's left end, two fills, the fill's left side, a slope and what is under it; a plank, a crate, spinifex,
/// two tufts, stones, a ceiling and deep water; four of water, and four of fire.
pub fn tiles() -> Grid<Ink> {
    let noise = Noise::new(&mut Random::new(5));
    Grid::from_fn(uvec2(256, 96), |pixel| {
        let (index, at) = (pixel.y / 32 * 8 + pixel.x / 32, Cell::new(pixel.x % 32, pixel.y % 32).centre());
        let grain = noise.grain(pixel.x, pixel.y) - 0.5;
        let rock = |below: f32, from_side: f32| rock(at, index, below, from_side, grain);
        match index {
            0 | 1 => rock(at.y, 99.0),
            2 => rock(at.y - (4.0 - at.x).max(0.0), at.x),
            3 | 4 => rock(99.0, 99.0),
            5 => rock(99.0, at.x),
            6 => rock(at.y + at.x - 32.0, 99.0),
            7 => rock(at.y + at.x, 99.0),
            8 if at.y < 9.0 => timber(at, vec2(32.0, 9.0), 3.0, grain),
            9 if (at.x - at.y).abs().min((at.x + at.y - 32.0).abs()) < 2.5 || at.min(32.0 - at).min_element() < 5.0 => {
                timber(at, Vec2::splat(32.0), 4.0, grain)
            }
            9 => Ramp::Earth.shade(2.3 - f32::from(at.x % 6.0 < 1.0) + grain / 2.0),
            10 => blades(at, 9, 23.0).map_or(Ink::Clear, |(up, side)| {
                if up > 0.72 { Ramp::Snow.shade(4.0 + side) } else { Ramp::Pine.shade(1.0 + 3.0 * up + side) }
            }),
            11 | 12 => {
                blades(at, index - 6, index as f32 - 2.0).map_or(Ink::Clear, |(up, _)| Ramp::Gold.shade(2.0 + 3.0 * up))
            }
            13 => stones(at),
            14 => rock(99.0, 31.0 - at.y - 1.5 * (at.x / 32.0 * 2.0 * TAU).sin().abs()),
            15 => Ramp::Water.shade(2.0),
            16..20 => water(at, (index - 16) as f32 / 4.0 * TAU),
            20..24 => fire(at, (index - 20) as f32 / 4.0 * TAU),
            _ => Ink::Clear,
        }
    })
}

/// Strata that meet at every edge, under a crust of sand.
fn rock(at: Vec2, variant: i32, below: f32, from_side: f32, grain: f32) -> Ink {
    let along = at.x / 32.0 * TAU;
    let crust = 6.0 + 1.3 * (2.0 * along).sin() + (3.0 * along + 1.0).sin();
    let stratum = ((at.y + 1.6 * along.sin() + 0.8 * (3.0 * along).cos()) / 32.0 * 2.0 * TAU).sin();
    let pebble = (at - vec2(9.0 + 11.0 * (variant % 2) as f32, 21.0)) / vec2(4.0, 2.6);
    match () {
        () if below < 0.0 || from_side < 0.0 => Ink::Clear,
        () if from_side < 1.0 => Ramp::Ochre.shade(0.0),
        () if below < 1.5 => Ramp::Ochre.shade(5.0),
        () if below < crust => Ramp::Ochre.shade(4.2 + 0.8 * grain),
        () if below < crust + 2.0 => Ramp::Ochre.shade(1.0),
        () if variant % 3 == 1 && pebble.length() < 1.0 => Ramp::Ochre.shade(3.0 - pebble.y),
        () => Ramp::Ochre.shade(2.1 + 0.5 * stratum + 0.45 * grain - (3.5 - from_side).max(0.0) / 3.0),
    }
}

fn timber(at: Vec2, size: Vec2, level: f32, grain: f32) -> Ink {
    let is_nail = (at.min(size - at) - 4.0).abs().max_element() < 1.0;
    let edge = at.min(size - at).min_element() < 1.0;
    let wood = level + f32::from(at.y < 2.5) - f32::from(size.y - at.y < 2.5) + 0.6 * grain;
    Ramp::Earth.shade(if edge || is_nail { 0.6 } else { wood })
}

/// For a fan of blades: how far up its blade a point is, and on which side.
fn blades(at: Vec2, count: i32, length: f32) -> Option<(f32, f32)> {
    (0..count).find_map(|blade| {
        let lean = blade as f32 / (count - 1) as f32 - 0.5;
        let (way, from) =
            (Vec2::from_angle(1.3 * lean).rotate(Vec2::NEG_Y), at - vec2(16.0 + 0.35 * length * lean, 33.0));
        let (up, side) = (from.dot(way) / (length * (1.0 - 0.2 * (blade % 2) as f32)), from.perp_dot(way));
        ((0.0..1.0).contains(&up) && side.abs() < 0.4 + length / 14.0 * (1.0 - up)).then_some((up, side.signum() / 2.0))
    })
}

fn stones(at: Vec2) -> Ink {
    let inside = [(10.0, 6.0), (19.0, 4.0), (26.0, 2.5)].map(|(x, radius)| (at - vec2(x, 32.0)) / radius);
    let stone = inside.into_iter().find(|off| off.length() < 1.0);
    stone.map_or(Ink::Clear, |off| Ramp::Ochre.shade(2.3 - off.x - 1.2 * off.y))
}

fn water(at: Vec2, phase: f32) -> Ink {
    match at.y - 12.0 - 1.6 * (at.x / 32.0 * TAU + phase).sin() {
        ..0.0 => Ink::Clear,
        ..1.5 => Ramp::Water.shade(5.0),
        depth => Ramp::Water.shade((4.2 - depth / 7.0).max(2.0)),
    }
}

fn fire(at: Vec2, phase: f32) -> Ink {
    let up = 32.0 - at.y;
    let off = (at.x - 16.0 - up / 9.0 * (up / 4.0 - phase).sin()).abs();
    match off / 12.0 + (up / (27.0 + 2.0 * (at.x + phase).sin())).powi(2) {
        _ if up < 4.0 && off < 14.0 => Ramp::Earth.shade(1.0 + (at.x / 3.0).sin()),
        ..0.35 => Ramp::Gold.shade(5.0),
        ..0.65 => Ramp::Gold.shade(4.0),
        ..1.0 => Ramp::Red.shade(3.6),
        _ => Ink::Clear,
    }
}

/// Two of 208×32: plain, and chosen.
pub fn buttons() -> Grid<Ink> {
    let noise = Noise::new(&mut Random::new(2));
    Grid::from_fn(uvec2(208, 64), |pixel| {
        let (at, size) = (Cell::new(pixel.x, pixel.y % 32).centre(), vec2(208.0, 32.0));
        let (inset, streak) = (at.min(size - at), noise.at(at / vec2(40.0, 2.0)) - 0.5);
        match (inset.element_sum(), pixel.y / 32) {
            (..3.0, _) => Ink::Clear,
            (_, 1) if inset.min_element() < 2.0 => Ramp::Gold.shade(5.0),
            (_, 1) => Ramp::Ochre.shade(2.4 + streak + f32::from(at.y < 4.0)),
            _ => timber(at, size, 1.4, 1.5 * streak),
        }
    })
}

/// A column of the tile under the surface, for what a tall window shows below a map.
pub fn deep_earth() -> Grid<Ink> {
    let tiles = tiles();
    Grid::from_fn(uvec2(32, 1536), |pixel| tiles[Cell::new(3 * 32 + pixel.x, pixel.y % 32)])
}

/// It is stretched behind words, which would otherwise be lost against the clouds.
pub fn plate() -> Picture {
    Picture::from_pixel(16, 16, [0x38, 0x19, 0x16, 0xd0].into())
}

/// What an event looks like in Tiled.
pub fn event_icon() -> Grid<Ink> {
    Grid::from_fn(uvec2(16, 16), |pixel| match (pixel.centre() - 8.0).abs().element_sum() {
        ..6.0 => Ramp::Gold.shade(4.0),
        ..8.0 => Ramp::Gold.shade(0.0),
        _ => Ink::Clear,
    })
}
