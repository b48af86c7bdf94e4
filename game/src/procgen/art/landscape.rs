//! The picture of the built-in map: its ground, with scenery pressed on from back to front.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Cell, Lattice, Picture};

use super::model::Stamp;
use super::palette::{Ramp, to_picture};
use super::{CELL, ground, scenery};
use crate::procgen::land::{self, Kind, Land, steps_from};
use crate::procgen::noise::Noise;
use crate::sim::Random;

struct Props {
    broadleaves: Vec<Stamp>,
    autumn: Vec<Stamp>,
    conifers: Vec<Stamp>,
    bushes: Vec<Stamp>,
    tufts: Vec<Stamp>,
    flowers: Vec<Stamp>,
    reeds: Vec<Stamp>,
    pebbles: Vec<Stamp>,
    /// From the edge of a range to its heart.
    peaks: [Vec<Stamp>; 3],
    houses: Vec<Stamp>,
    tower: Stamp,
}

impl Props {
    fn new(random: &mut Random) -> Self {
        let mut variants =
            |count, make: &dyn Fn(&mut Random) -> Stamp| (0..count).map(|_| make(random)).collect::<Vec<_>>();
        let blooms = [(Ramp::Snow, 3.0), (Ramp::Gold, 2.0), (Ramp::Red, 1.0)];
        Self {
            broadleaves: variants(12, &|random| scenery::broadleaf(random, (Ramp::Leaf, 0.4))),
            autumn: variants(3, &|random| scenery::broadleaf(random, (Ramp::Gold, -0.4))),
            conifers: variants(10, &scenery::conifer),
            bushes: variants(6, &scenery::bush),
            tufts: variants(8, &|random| scenery::stalks(random, 4.0, (Ramp::Grass, 1.0), None)),
            flowers: variants(9, &|random| {
                let bloom = *random.pick(&blooms);
                scenery::stalks(random, 3.0, (Ramp::Grass, -1.0), Some(bloom))
            }),
            reeds: variants(8, &|random| scenery::stalks(random, 13.0, (Ramp::Bog, 1.6), Some((Ramp::Earth, -0.5)))),
            pebbles: variants(6, &|random| scenery::rocks(random, 4.5)),
            peaks: [25.0, 42.0, 60.0].map(|radius| variants(6, &|random| scenery::peak(random, radius))),
            houses: variants(14, &scenery::house),
            tower: scenery::tower(),
        }
    }
}

pub fn landscape(land: &Land) -> Picture {
    let random = &mut Random::new(land.seed);
    let mut inks = ground::paint(land, random);
    for &[from, to] in &land.bridges {
        let [from, to] = [from, to].map(|end| end.centre() * CELL as f32);
        let span = to - from - (to - from).normalize() * 12.0;
        scenery::bridge(span).press(&mut inks, Cell::containing(from.midpoint(to)));
    }
    let props = Props::new(random);
    let mut standing = scatter(land, &props, random);
    standing.sort_by_key(|(foot, _)| foot.y);
    for (foot, stamp) in standing {
        stamp.press(&mut inks, foot);
    }
    to_picture(&inks)
}

fn scatter<'a>(land: &Land, props: &'a Props, random: &mut Random) -> Vec<(Cell, &'a Stamp)> {
    let into_range = steps_from(&land.kinds, |kind| kind != Kind::Mountain);
    let from_range = steps_from(&land.kinds, |kind| kind == Kind::Mountain);
    let (species, meadows) = (Noise::new(random), Noise::new(random));
    let mut standing = Vec::new();
    for cell in Cell::all(land::SIZE) {
        let near = |test: fn(Kind) -> bool| {
            Lattice::Square.disc(cell, 1).any(|near| land.kinds.get(near).copied().is_some_and(test))
        };
        let (by_road, by_water) = (near(|kind| kind == Kind::Road), near(Kind::is_water));
        let rare = random.below(16) == 0;
        let mut place = |chance: f32, variants: &'a [Stamp], offset: Vec2, jitter: f32| {
            if random.between(0.0, 1.0) < chance {
                let foot = Cell::containing(cell.centre() * CELL as f32 + offset + random.offset(jitter));
                standing.push((foot, random.pick(variants)));
            }
        };
        match land.kinds[cell] {
            Kind::Forest => {
                let evergreen = species.at(cell.centre() / 9.0) + 0.06 * (6.0 - from_range[cell] as f32).max(0.0) > 0.6;
                let deciduous = if rare { &props.autumn } else { &props.broadleaves };
                let trees = if evergreen { &props.conifers } else { deciduous };
                // One tree, set low, leaves a road or a shore behind it in view.
                if by_road || by_water {
                    place(1.0, trees, vec2(0.0, 9.0), 3.0);
                } else {
                    place(0.9, trees, vec2(-7.0, 0.0), 5.0);
                    place(1.0, trees, vec2(7.0, 13.0), 5.0);
                }
            }
            Kind::Mountain => {
                let size = (into_range[cell] as usize - 1).min(2);
                place([1.0, 0.7, 0.45][size], &props.peaks[size], vec2(0.0, 5.0), 5.0);
            }
            Kind::Grass if !by_road && !by_water => {
                place(0.7, &props.tufts, Vec2::ZERO, 13.0);
                place(3.0 * meadows.at(cell.centre() / 4.0) - 1.8, &props.flowers, Vec2::ZERO, 13.0);
                place(if near(|kind| kind == Kind::Forest) { 0.25 } else { 0.02 }, &props.bushes, Vec2::ZERO, 10.0);
                place(if from_range[cell] <= 2 { 0.3 } else { 0.015 }, &props.pebbles, Vec2::ZERO, 10.0);
            }
            Kind::Marsh if !by_road => (0..2).for_each(|_| place(0.6, &props.reeds, Vec2::Y * 3.0, 11.0)),
            Kind::Beach => place(0.04, &props.pebbles, Vec2::ZERO, 8.0),
            Kind::House => place(1.0, &props.houses, Vec2::Y * 6.0, 1.0),
            Kind::Tower => place(1.0, std::slice::from_ref(&props.tower), Vec2::Y * 6.0, 0.0),
            _ => {}
        }
    }
    standing
}
