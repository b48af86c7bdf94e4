//! The lights and the particles of the benchmarks' scenes.

use fogline_engine::glam::{UVec2, Vec2, vec2};
use fogline_engine::{Cell, Colour, Emitter, Light, Lights};

use crate::sim::{Digest, Random};

const AMBIENT: Colour = Colour::hex(0x181c30);
const HUES: [u32; 4] = [0xffb060, 0xff7040, 0x70b0ff, 0xc0ffb0];
const EMITTERS: u32 = 100;
const PARTICLES: u32 = 1_000_000;

/// `count` lights of 6 cells' radius, not yet in their places, among walls on a tenth of the cells.
pub(super) fn lights(count: usize, cells: UVec2, tile: u32) -> Lights {
    let mut lights = Lights::new(UVec2::splat(tile), AMBIENT);
    for cell in Cell::all(cells).filter(|&cell| Digest(3).and_cell(cell).0.is_multiple_of(10)) {
        lights.occluders.set_wall(cell, true);
    }
    // Many lights overlap, and would otherwise add up to white.
    let intensity = if count > 100 { 0.4 } else { 1.5 };
    let light = |hue: &u32| Light::new(Vec2::ZERO, 6.0 * tile as f32).colour(Colour::hex(*hue)).intensity(intensity);
    lights.all = HUES.iter().cycle().take(count).map(light).collect();
    lights
}

/// Puts each light at its place, or if that is in a wall, in the next open cell to the right.
pub(super) fn carry(lights: &mut Lights, places: impl Iterator<Item = Vec2>, tile: u32) {
    for (light, place) in lights.all.iter_mut().zip(places) {
        light.position = place;
        while lights.occluders.is_wall(Cell::containing(light.position / tile as f32)) {
            light.position.x += tile as f32;
        }
    }
}

/// Fountains all over a screen.
pub(super) fn emitters(screen: UVec2, random: &mut Random) -> Vec<Emitter> {
    let fountain = |seed: u32| {
        let colour = Colour::hex(HUES[seed as usize % HUES.len()]);
        Emitter::new(random.cell(screen).centre())
            .rate((PARTICLES / EMITTERS / 2) as f32)
            .life(2.0..2.0)
            .speed(20.0..90.0)
            .gravity(vec2(0.0, 40.0))
            .drag(0.4)
            .sizes([3.0, 2.0])
            .colours([colour, colour.faded(0.1)])
            .seed(seed)
    };
    (0..EMITTERS).map(fountain).collect()
}
