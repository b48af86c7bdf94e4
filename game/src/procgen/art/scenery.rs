//! What stands on the ground: plants, rocks, peaks and buildings. Each call gives a new variant.

use std::f32::consts::TAU;

use fogline_engine::glam::{UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use fogline_engine::{Cell, Error, Grid, Sheet};

use super::model::{Finish, Model, Stamp};
use super::palette::{Ramp, to_picture};
use crate::procgen::noise::Noise;
use crate::sim::Random;

pub fn broadleaf(random: &mut Random, leaves: Finish) -> Stamp {
    let mut model = Model::new(uvec2(52, 52), uvec2(20, 40), 0.0);
    let size = random.between(8.0, 11.0);
    let crown = vec3(0.0, 0.0, size + 8.0);
    model.limb(Vec3::ZERO, crown, [2.2, 1.4], (Ramp::Earth, 0.0));
    model.ball(crown, size, (leaves.0, leaves.1 - 1.0));
    for _ in 0..60 {
        let way = random.offset(1.0).extend(random.between(-0.5, 1.0)).normalize_or(Vec3::Z);
        // Tufts on the sunny side are lighter as a whole, which gives the crown its volume.
        let lighter = leaves.1 + 0.9 * (way.z - way.x) - 0.6;
        model.ball(crown + way * size * vec3(0.95, 0.9, 0.85), random.between(2.4, 3.8), (leaves.0, lighter));
    }
    model.with_rim()
}

pub fn conifer(random: &mut Random) -> Stamp {
    fir(random, Model::new(uvec2(44, 54), uvec2(16, 44), 0.0), false)
}

pub fn fir(random: &mut Random, mut model: Model, has_snow: bool) -> Stamp {
    let (height, needles) = (random.between(32.0, 44.0), Noise::new(random));
    model.limb(Vec3::ZERO, vec3(0.0, 0.0, 10.0), [1.8, 1.4], (Ramp::Earth, -0.3));
    for tier in 0..4 {
        let (base, radius) = (7.0 + tier as f32 * height * 0.18, height * (0.27 - 0.055 * tier as f32));
        let cone = |place: Vec2| {
            let ragged = 0.8 + 0.4 * needles.at(vec2(place.x * 22.0, tier as f32 * 3.0));
            (Vec2::from_angle(place.x * TAU) * radius * ragged * place.y).extend(base + height * 0.36 * (1.0 - place.y))
        };
        model.surface(vec2(radius * TAU, 16.0), cone, |at, _| {
            let is_snow = has_snow && at.y < 5.0 + 11.0 * needles.at(vec2(at.x / 4.0, tier as f32 * 5.0));
            Some(if is_snow { (Ramp::Snow, 0.2) } else { (Ramp::Pine, at.y / 11.0 - 0.5) })
        });
    }
    model.with_rim()
}

pub fn bush(random: &mut Random) -> Stamp {
    let mut model = Model::new(uvec2(24, 20), uvec2(10, 13), 0.0);
    for _ in 0..9 {
        model.ball(random.offset(4.0).extend(random.between(1.5, 4.0)), random.between(2.0, 3.2), (Ramp::Leaf, 0.6));
    }
    model.with_rim()
}

/// A few blades, each with a head of this finish or none.
pub fn stalks(random: &mut Random, height: f32, blade: Finish, head: Option<Finish>) -> Stamp {
    let mut model = Model::new(uvec2(24, 24), uvec2(10, 18), 0.0);
    for index in 0..4 {
        let root = vec3(2.0 * index as f32 - 3.0, random.between(-3.0, 3.0), 0.0);
        let tip = root + vec3(root.x * 0.3, 0.0, height * random.between(0.6, 1.0));
        model.limb(root, tip, [0.55, 0.55], blade);
        if let Some(head) = head {
            model.limb(tip, tip + Vec3::Z * height / 6.0, [0.85, 0.85], head);
        }
    }
    model.plain()
}

pub fn rocks(random: &mut Random, size: f32) -> Stamp {
    let mut model = Model::new(uvec2(40, 40), uvec2(20, 22), 0.0);
    for _ in 0..7 {
        let lump = size * random.between(0.35, 0.6);
        model.ball(random.offset(size * 0.55).extend(lump * 0.5), lump, (Ramp::Stone, 0.7));
    }
    model.with_rim()
}

/// Planks, for a cell that the terrain blocks and that has been opened.
pub fn planks() -> Result<Sheet, Error> {
    let level = |pixel: Cell| if pixel.y % 8 == 7 { 1.0 } else { 3.0 + (pixel.y / 8 % 2) as f32 };
    Sheet::whole(to_picture(&Grid::from_fn(UVec2::splat(super::CELL), |pixel| Ramp::Earth.shade(level(pixel)))))
}

/// A heap of boulders that fills a cell.
pub fn obstacle() -> Result<Sheet, Error> {
    Sheet::whole(to_picture(&rocks(&mut Random::new(3), 18.0).inks))
}

pub fn peak(random: &mut Random, radius: f32) -> Stamp {
    let height = radius * random.between(1.25, 1.6);
    let reach = (radius * 1.25) as u32;
    let mut model = Model::new(uvec2(2 * reach + 4, 2 * reach + 4), uvec2(reach, reach * 13 / 10), 0.0);
    let (ridges, grain) = (Noise::new(random), Noise::new(random));
    let lean = random.offset(0.15 * radius);
    let slope = |place: Vec2| {
        let at = (place * 2.0 - 1.0) * radius * 1.15;
        // Sharp creases that run from the summit make ridges and gullies.
        let spur = (2.0 * ridges.at((at - lean).normalize_or_zero() * 2.1 + at / radius * 0.7) - 1.0).abs();
        let rise = 1.0 - (at - lean).length() / radius * (0.92 + 0.42 * spur);
        let rough = 5.0 * (grain.layered(at / 9.0, 2) - 0.5);
        at.extend(height * rise * (0.7 + 0.3 * rise) + rough)
    };
    model.surface(Vec2::splat(radius * 3.4), slope, |_, point| {
        let band = point.z + 14.0 * (grain.at(point.truncate() / 5.0) - 0.5);
        (point.z >= 0.0).then_some(match band {
            46.0.. => (Ramp::Snow, 1.2),
            ..3.0 => (Ramp::Bog, 0.0),
            _ => (Ramp::Stone, band / 45.0 - 0.1),
        })
    });
    model.with_rim()
}

/// A house, and the top of its chimney from its foot.
#[derive(Clone)]
pub struct House {
    pub stamp: Stamp,
    pub chimney: Vec2,
}

/// The height of a torch's flame, in pixels.
pub const TORCH_HEIGHT: f32 = 17.0;

/// A post with an iron basket, but no flame.
pub fn torch() -> Stamp {
    let mut model = Model::new(uvec2(24, 28), uvec2(8, 23), 0.0);
    model.limb(Vec3::ZERO, Vec3::Z * 16.0, [1.3, 1.0], (Ramp::Earth, 0.0));
    model.limb(Vec3::Z * 16.0, Vec3::Z * 18.5, [1.4, 2.6], (Ramp::Stone, -0.8));
    model.with_outline()
}

/// Only its windows are blue.
pub fn house(random: &mut Random) -> House {
    let facing = random.pick(&[-0.45, 0.45, 1.1, 2.0]) + random.between(-0.08, 0.08);
    let mut model = Model::new(uvec2(68, 60), uvec2(28, 40), facing);
    let half = vec2(random.between(12.5, 15.5), random.between(9.0, 10.5));
    let (eaves, ridge) = (random.between(15.0, 18.0), 12.0);
    let roofing = *random.pick(&[(Ramp::Red, 0.0), (Ramp::Red, -0.3), (Ramp::Gold, -0.4)]);
    let (timber, plaster, glass) = ((Ramp::Earth, 0.0), (Ramp::Sand, 2.1), (Ramp::Blue, -1.2));

    for side in [-1.0, 1.0] {
        model.face(vec3(-half.x, side * half.y, 0.0), [Vec3::X * 2.0 * half.x, Vec3::Z * eaves], |at| {
            Some(match ((at.x - half.x).abs(), at.y) {
                (..2.5, ..9.5) => (Ramp::Earth, -0.6),
                (_, ..2.0) => (Ramp::Stone, 0.8),
                (6.0..9.5, 5.5..9.5) => glass,
                (across, _) if across > half.x - 1.3 => timber,
                _ => plaster,
            })
        });
        model.face(vec3(side * half.x, -half.y, 0.0), [Vec3::Y * 2.0 * half.y, Vec3::Z * (eaves + ridge)], |at| {
            let across = (at.x - half.y).abs();
            (at.y < eaves + ridge * (1.0 - across / half.y)).then_some(match (across, at.y) {
                (_, ..2.0) => (Ramp::Stone, 0.8),
                (..2.2, 6.0..10.5) => glass,
                _ if across > half.y - 1.3 || (at.y - eaves).abs() < 0.8 || (across < 0.7 && at.y > eaves) => timber,
                _ => plaster,
            })
        });
        let pitch = vec3(0.0, side * half.y, -ridge) * 1.18;
        model.face(vec3(-half.x - 2.0, 0.0, eaves + ridge + 0.8), [Vec3::X * (2.0 * half.x + 4.0), pitch], |at| {
            let joint = at.y % 3.6 > 2.6 || at.y > pitch.length() - 1.2;
            Some((roofing.0, roofing.1 + if at.y < 1.2 { 1.0 } else { -f32::from(joint) }))
        });
    }
    let hearth = vec3(half.x * 0.55, 2.5, eaves);
    model.limb(hearth, hearth + Vec3::Z * (ridge + 3.0), [1.9, 1.9], (Ramp::Stone, 0.8));
    House { chimney: model.drawn_at(hearth + Vec3::Z * (ridge + 5.0)), stamp: model.with_outline() }
}

pub fn tower() -> Stamp {
    let mut model = Model::new(uvec2(76, 92), uvec2(22, 76), 0.0);
    let drum = |radii: [f32; 2], heights: [f32; 2]| {
        move |place: Vec2| {
            let [radius, z] = [radii, heights].map(|[low, high]| low + (high - low) * place.y);
            (Vec2::from_angle(place.x * TAU) * radius).extend(z)
        }
    };
    model.surface(vec2(84.0, 52.0), drum([13.5, 11.5], [0.0, 52.0]), |at, point| {
        let course = (at.y / 5.0) as i32;
        let mortar = at.y % 5.0 < 1.1 || (at.x + 4.0 * course as f32) % 8.0 < 1.0;
        Some(match (point.x.abs(), point.z) {
            (..3.5, ..12.0) => (Ramp::Earth, -0.3),
            (..1.6, 22.0..29.0) | (4.0..7.0, 36.0..42.0) => (Ramp::Stone, -3.0),
            _ => (Ramp::Stone, 1.7 - 0.7 * f32::from(mortar)),
        })
    });
    model.surface(vec2(100.0, 32.0), drum([16.0, 0.1], [50.0, 78.0]), |at, _| {
        Some((Ramp::Blue, 0.2 - f32::from(at.y % 5.0 < 1.2)))
    });
    model.ball(vec3(0.0, 0.0, 80.0), 2.0, (Ramp::Gold, 1.5));
    model.with_outline()
}

/// A plank bridge with its middle at the foot. `span` is from end to end on the map, in pixels.
pub fn bridge(span: Vec2, cells_wide: u32) -> Stamp {
    let wider = 32.0 * (cells_wide - 1) as f32;
    let size = (span + 56.0 + wider).as_uvec2();
    let mut model = Model::new(size, size / 2, 0.0);
    // The model's depth is foreshortened, and the map's is not.
    let unsquashed = |flat: Vec2| vec3(flat.x, flat.y / 0.6, 0.0);
    let (along, across) = (unsquashed(span), unsquashed(span.perp().normalize() * (24.0 + wider)));
    let deck = |place: Vec2| {
        along * (place.x - 0.5) + across * (place.y - 0.5) + Vec3::Z * (1.0 + 22.0 * place.x * (1.0 - place.x))
    };
    model.surface(vec2(span.length() * 1.4, 34.0 + 1.4 * wider), deck, |at, _| {
        let plank = (at.x / 7.0) as i32;
        Some((Ramp::Earth, if at.x % 7.0 < 1.4 { -1.2 } else { 0.1 + 0.5 * (plank * 5 % 3) as f32 }))
    });
    let posts = (span.length() / 14.0).round();
    for side in [0.0, 1.0] {
        for post in 0..=posts as u32 {
            let [foot, next] = [post as f32, (post as f32 + 1.0).min(posts)].map(|post| deck(vec2(post / posts, side)));
            model.limb(foot.with_z(-1.0), foot + Vec3::Z * 8.0, [1.5, 1.5], (Ramp::Earth, -0.5));
            model.limb(foot + Vec3::Z * 6.0, next + Vec3::Z * 6.0, [1.0, 1.0], (Ramp::Earth, 0.0));
        }
    }
    model.with_rim()
}
