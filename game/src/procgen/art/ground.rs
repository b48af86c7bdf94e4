//! The flat ground of the built-in map, pixel by pixel.

use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2, vec4};
use fogline_engine::{Cell, Grid, Lattice};

use super::CELL;
use super::palette::{Ink, Ramp};
use crate::procgen::land::{Kind, Land, steps_from};
use crate::procgen::noise::Noise;
use crate::sim::Random;

/// Pixels between the samples of a [`Blend`].
const SPACING: u32 = 8;
const ROAD_HALF_WIDTH: f32 = 9.0;

/// Four amounts for each cell, box-blurred and then sampled with bilinear interpolation.
struct Blend(Grid<Vec4>);

impl Blend {
    fn new(land: &Land, blurs: u32, of_cell: impl Fn(Cell) -> Vec4) -> Self {
        let cells = Grid::from_fn(land.kinds.size(), of_cell);
        let size = land.kinds.size() * CELL / SPACING;
        let mut samples = Grid::from_fn(size, |at| cells[(at.coordinates().as_uvec2() * SPACING / CELL).into()]);
        for (dx, dy) in (0..blurs).flat_map(|_| [(1, 0), (0, 1)]) {
            samples = Grid::from_fn(size, |at| {
                let beside = |side: i32| *samples.get(at.offset(dx * side, dy * side)).unwrap_or(&samples[at]);
                (beside(-1) + samples[at] + beside(1)) / 3.0
            });
        }
        Self(samples)
    }

    fn at(&self, pixel: Vec2) -> Vec4 {
        let place = (pixel / SPACING as f32 - 0.5).clamp(Vec2::ZERO, self.0.size().as_vec2() - 1.01);
        let corner = Cell::from(place.as_uvec2());
        let inside = place - corner.coordinates().as_vec2();
        let row = |dy| self.0[corner.offset(0, dy)].lerp(self.0[corner.offset(1, dy)], inside.x);
        row(0).lerp(row(1), inside.y)
    }
}

struct Painter<'a> {
    land: &'a Land,
    /// Water, sand, marsh and rock: crisp, since they must agree with the cells.
    cover: Blend,
    /// The water's depth, the sun on the slope, the forest's gloom, and the rise of a hill.
    tone: Blend,
    /// Each pixel's distance from the middle of a road, in eighths of a pixel.
    from_road: Grid<u8>,
    noise: [Noise; 3],
}

pub fn paint(land: &Land, random: &mut Random) -> Grid<Ink> {
    let from_shore = steps_from(&land.kinds, |kind| !kind.is_water());
    let hills = Noise::new(random);
    let amount = |cell: Cell, kind: Kind| f32::from(land.kinds[cell] == kind);
    let painter = Painter {
        land,
        cover: Blend::new(land, 2, |cell| {
            let beside_beach = land.kinds[cell] == Kind::Sea
                && Lattice::Square.disc(cell, 1).any(|near| land.kinds.get(near) == Some(&Kind::Beach));
            let sand = amount(cell, Kind::Beach) + f32::from(beside_beach);
            vec4(f32::from(land.kinds[cell].is_water()), sand, amount(cell, Kind::Marsh), amount(cell, Kind::Mountain))
        }),
        tone: Blend::new(land, 6, |cell| {
            let height = |shift: f32| hills.layered((cell.centre() + shift) / 6.0, 2);
            vec4(
                from_shore[cell].min(7) as f32,
                3.2 * (height(0.5) - height(-0.5)),
                amount(cell, Kind::Forest),
                land.heights[cell].into(),
            )
        }),
        from_road: road_distances(land),
        noise: [(); 3].map(|()| Noise::new(random)),
    };

    let size = land.kinds.size() * CELL;
    let mut inks = Grid::filled(size, Ink::Clear);
    let band_rows = size.y.div_ceil(std::thread::available_parallelism().map_or(1, |count| count.get() as u32));
    std::thread::scope(|threads| {
        for (band, inks) in inks.values_mut().chunks_mut((band_rows * size.x) as usize).enumerate().rev() {
            let painter = &painter;
            let pixels =
                Cell::all(uvec2(size.x, band_rows)).map(move |pixel| pixel.offset(0, band as i32 * band_rows as i32));
            let paint = move || inks.iter_mut().zip(pixels).for_each(|(ink, pixel)| *ink = painter.ink(pixel));
            // This thread takes the first band, which in a browser is the only one.
            if band == 0 { paint() } else { _ = threads.spawn(paint) }
        }
    });
    inks
}

impl Painter<'_> {
    fn ink(&self, pixel: Cell) -> Ink {
        let [first, second, third] = self.noise;
        let at = pixel.centre();
        let (broad, fine, grain) =
            (first.at(at / 23.0) - 0.5, second.at(at / vec2(5.0, 3.5)) - 0.5, third.grain(pixel.x, pixel.y) - 0.5);
        // Domain warping hides the grid. It moves the look-up by less than half a cell.
        let bent = at + vec2(broad, third.at(at / 19.0) - 0.5) * 13.0;
        let [water, sand, marsh, rock] = self.cover.at(bent).to_array();
        let [depth, sun, gloom, rise] = self.tone.at(bent).to_array();
        let ragged = 0.22 * fine + 0.08 * grain;

        let shore = water + 0.05 * fine - 0.44;
        if shore > 0.0 {
            // The bank's face shows on the far side, where the ground drops to the water.
            let bank = self.cover.at(bent - vec2(0.0, 4.0)).x + 0.05 * fine < 0.44;
            return if bank && sand < 0.4 {
                Ramp::Earth.shade(1.9 + 2.0 * fine - 6.0 * shore)
            } else {
                self.water(at, shore, depth + broad, fine)
            };
        }
        let road = f32::from(self.from_road[pixel]) / 8.0 + 3.5 * fine + 3.0 * broad + 1.2 * grain;
        if road < ROAD_HALF_WIDTH {
            let rut = (f32::from(self.from_road[pixel]) / 8.0 - 4.0).abs() < 1.0 && fine > -0.2;
            let edge = road > ROAD_HALF_WIDTH - 1.6;
            return Ramp::Sand.shade(2.2 + 0.7 * broad + 0.8 * grain - 0.8 * f32::from(rut) - 1.2 * f32::from(edge));
        }
        if let Some(ink) = self.field(pixel, grain) {
            ink
        } else if rock + ragged > 0.5 {
            Ramp::Stone.shade(1.7 + 1.6 * fine + 0.7 * grain)
        } else if sand + ragged > 0.45 {
            Ramp::Sand.shade(3.6 + 0.8 * broad + 0.7 * grain - (5.0 * water - 0.7).max(0.0))
        } else if marsh + 1.6 * ragged > 0.5 {
            match second.layered(at / vec2(19.0, 12.0), 2) * marsh {
                0.6.. if first.at(at / vec2(7.0, 1.3)) > 0.82 => Ramp::Water.shade(4.0),
                0.6.. => Ramp::Pine.shade(2.6 + fine),
                0.56.. => Ramp::Bog.shade(1.0),
                _ => Ramp::Bog.shade(3.0 + 1.3 * fine + broad + 0.7 * grain),
            }
        } else {
            let sun = if rise > 0.0 { sun + self.hillside(bent, rise) } else { sun };
            // The steepest part is bare, so that the edge of high ground can be read.
            if (rise + 0.25 * ragged - 0.5).abs() < 0.035 {
                return Ramp::Earth.shade(3.0 + 0.6 * sun + grain);
            }
            let worn = road < ROAD_HALF_WIDTH + 1.5 || shore > -0.06;
            Ramp::Grass
                .shade(3.15 + sun + 0.5 * broad + 0.55 * fine + 0.5 * grain - 1.7 * gloom - 0.8 * f32::from(worn))
        }
    }

    /// Shades lighter for high ground, and for a slope that faces the sun.
    fn hillside(&self, at: Vec2, rise: f32) -> f32 {
        let towards_sun = vec2(-5.0, -7.0);
        0.85 * rise + 5.5 * (self.tone.at(at - towards_sun).w - self.tone.at(at + towards_sun).w)
    }

    fn water(&self, at: Vec2, shore: f32, depth: f32, fine: f32) -> Ink {
        let ripple = self.noise[0].at((at + vec2(0.0, 2.0 * fine)) / vec2(11.0, 1.9)) > 0.87;
        let surf = shore < 0.05 + 0.08 * fine;
        let level = 3.85 - 1.25 * depth.max(0.0).sqrt() - 0.6 * shore + 0.3 * fine + 0.35;
        Ramp::Water.shade(if surf { 4.6 + fine } else { level + f32::from(ripple) })
    }

    fn field(&self, pixel: Cell, grain: f32) -> Option<Ink> {
        let cell_at = |dx, dy| Cell::from(pixel.offset(dx, dy).coordinates().as_uvec2() / CELL);
        let is_field = |cell| self.land.kinds.get(cell) == Some(&Kind::Field);
        let mut corner = Some(cell_at(0, 0)).filter(|&cell| is_field(cell))?;
        if [(3, 0), (-3, 0), (0, 3), (0, -3)].iter().any(|&(dx, dy)| !is_field(cell_at(dx, dy))) {
            return Some(Ramp::Earth.shade(2.4 + 1.4 * grain));
        }
        // The whole plot takes its crop from its top left cell.
        while let Some(next) = [corner.offset(-1, 0), corner.offset(0, -1)].into_iter().find(|&cell| is_field(cell)) {
            corner = next;
        }
        let choice = (self.noise[0].grain(corner.x, corner.y) * 6.0) as u32;
        let crop = if choice < 4 { Ramp::Gold } else { Ramp::Leaf };
        Some(match if choice.is_multiple_of(2) { pixel.y } else { pixel.x } % 6 {
            0 => Ramp::Earth.shade(2.8 + grain),
            row => crop.shade([3.9, 3.5, 3.0, 2.7, 2.0][row as usize - 1] + 1.2 * grain),
        })
    }
}

fn road_distances(land: &Land) -> Grid<u8> {
    let mut distances = Grid::filled(land.kinds.size() * CELL, u8::MAX);
    let mut lay = |from: Vec2, to: Vec2, widening: f32| {
        let reach = ROAD_HALF_WIDTH + 6.0 + widening;
        for pixel in Cell::block(Cell::containing(from.min(to) - reach), Cell::containing(from.max(to) + reach)) {
            let along = ((pixel.centre() - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
            if let Some(nearest) = distances.get_mut(pixel) {
                *nearest = (*nearest).min((8.0 * (pixel.centre().distance(from.lerp(to, along)) - widening)) as u8);
            }
        }
    };
    for road in &land.roads {
        let mut points: Vec<Vec2> = road.iter().map(|cell| cell.centre() * CELL as f32).collect();
        // Chaikin's corner cutting turns the steps into curves.
        for _ in 0..2 {
            points =
                points.windows(2).flat_map(|pair| [0.25, 0.75].map(|along| pair[0].lerp(pair[1], along))).collect();
        }
        points.windows(2).for_each(|pair| lay(pair[0], pair[1], 0.0));
    }
    for square in land.villages.iter().map(|cell| cell.centre() * CELL as f32) {
        lay(square, square, 20.0);
    }
    distances
}
