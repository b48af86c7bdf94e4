//! The picture of the built-in map: its ground, with scenery pressed on from back to front.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Cell, Grid, Lattice, Picture};

use super::model::Stamp;
use super::palette::{Ink, Ramp, to_picture};
use super::scenery::House;
use super::{CELL, ground, scenery};
use crate::procgen::land::{Kind, Land, steps_from};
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
    chimneys: Vec<Vec2>,
    tower: Stamp,
}

impl Props {
    fn new(random: &mut Random) -> Self {
        let mut variants =
            |count, make: &dyn Fn(&mut Random) -> Stamp| (0..count).map(|_| make(random)).collect::<Vec<_>>();
        let blooms = [(Ramp::Snow, 3.0), (Ramp::Gold, 2.0), (Ramp::Red, 1.0)];
        let mut props = Self {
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
            houses: Vec::new(),
            chimneys: Vec::new(),
            tower: scenery::tower(),
        };
        (props.houses, props.chimneys) =
            (0..14).map(|_| scenery::house(random)).map(|house| (house.stamp, house.chimney)).unzip();
        props
    }
}

/// The painted land, and where its houses and torches stand.
pub(super) struct Painting {
    pub(super) inks: Grid<Ink>,
    pub(super) houses: Vec<(Cell, House)>,
    pub(super) torches: Vec<Cell>,
}

pub fn landscape(land: &Land) -> Picture {
    to_picture(&paint(land).inks)
}

pub(super) fn paint(land: &Land) -> Painting {
    let random = &mut Random::new(land.seed);
    let mut inks = ground::paint(land, random);
    for &[from, to] in &land.bridges {
        let [from, to] = [from, to].map(|end| end.centre() * CELL as f32);
        let span = to - from - (to - from).normalize() * 12.0;
        scenery::bridge(span, land.bridge_width).press(&mut inks, Cell::containing(from.midpoint(to)));
    }
    let props = Props::new(random);
    let mut standing = scatter(land, &props, random);
    let (torch, torches) = (scenery::torch(), torch_places(land));
    standing.extend(torches.iter().map(|&foot| (foot, &torch)));
    standing.sort_by_key(|(foot, _)| foot.y);
    let mut houses = Vec::new();
    for (foot, stamp) in standing {
        stamp.press(&mut inks, foot);
        let variant = props.houses.element_offset(stamp);
        houses.extend(variant.map(|variant| (foot, House { stamp: stamp.clone(), chimney: props.chimneys[variant] })));
    }
    Painting { inks, houses, torches }
}

/// In pixels: beside the roads about each village's square, and at both ends of each bridge.
fn torch_places(land: &Land) -> Vec<Cell> {
    let is = |cell: Cell, kind| land.kinds.get(cell) == Some(&kind);
    let mut cells: Vec<Cell> = Vec::new();
    for &square in &land.villages {
        let is_verge =
            |cell: &Cell| is(*cell, Kind::Grass) && Lattice::Square.neighbours(*cell).any(|next| is(next, Kind::Road));
        let mut verges: Vec<Cell> = Lattice::Square.disc(square, 5).filter(is_verge).collect();
        verges.sort_by_key(|cell| cell.coordinates().distance_squared(square.coordinates()));
        for verge in verges {
            if cells.iter().all(|other| other.coordinates().distance_squared(verge.coordinates()) >= 16) {
                cells.push(verge);
            }
        }
    }
    let at_bridges = land.bridges.iter().flat_map(|&[from, to]| {
        let aside = (to.centre() - from.centre()).normalize().perp() * (0.1 + land.bridge_width as f32 / 2.0);
        [from.centre() + aside, to.centre() - aside]
    });
    cells
        .iter()
        .map(|cell| cell.centre())
        .chain(at_bridges)
        .map(|place| Cell::containing(place * CELL as f32))
        .collect()
}

fn scatter<'a>(land: &Land, props: &'a Props, random: &mut Random) -> Vec<(Cell, &'a Stamp)> {
    let into_range = steps_from(&land.kinds, |kind| kind != Kind::Mountain);
    let from_range = steps_from(&land.kinds, |kind| kind == Kind::Mountain);
    let (species, meadows) = (Noise::new(random), Noise::new(random));
    let mut standing = Vec::new();
    for cell in Cell::all(land.kinds.size()) {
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
