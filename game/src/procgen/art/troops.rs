//! The sprite sheets of a battle: each side's pikemen, riders and archers as they march, fight and fall, and their icons.

use std::f32::consts::FRAC_PI_2;

use fogline_engine::glam::{UVec2, Vec2, Vec3, vec2, vec3};
use fogline_engine::{Colour, Error, Grid, Picture, Sheet};

use super::figures::{self, FACINGS, FOOT, FRAME, POSES, Pose, Weapon, cycle, facing_of, poses, waving};
use super::model::{Model, Stamp};
use super::palette::{Ink, Ramp, to_picture};

const SIDES: [Ramp; 4] = [Ramp::Blue, Ramp::Crimson, Ramp::Gold, Ramp::Violet];
/// Each side's name and its colour in the interface.
pub const SIDE_COLOURS: [(&str, Colour); 4] = [
    ("Blue", Colour::hex(0x63a0f2)),
    ("Red", Colour::hex(0xf0503c)),
    ("Gold", Colour::hex(0xf2d23c)),
    ("Violet", Colour::hex(0xc484f0)),
];

/// How far a weapon is thrust out in each frame of a fight: on guard, drawn back, striking and recovering.
const THRUSTS: [f32; 4] = [0.0, -0.8, 1.0, 0.5];
const FALLING_FRAMES: u32 = 4;
const COLUMNS: u32 = POSES + THRUSTS.len() as u32 + FALLING_FRAMES;
const ICON_SIDE: u32 = 32;

pub enum Deed {
    Posing(Pose),
    OnGuard,
    DrawingBack,
    Striking,
    Recovering,
    /// From 0 to 1.
    Falling(f32),
}

impl Deed {
    /// The frame of [`troops`], for the arm with this index and an angle clockwise from east.
    pub fn frame(self, arm: usize, angle: f32) -> u32 {
        let column = match self {
            Self::Posing(pose) => pose.column(),
            Self::OnGuard => POSES,
            Self::DrawingBack => POSES + 1,
            Self::Striking => POSES + 2,
            Self::Recovering => POSES + 3,
            Self::Falling(share) => {
                COLUMNS - FALLING_FRAMES + ((share * FALLING_FRAMES as f32) as u32).min(FALLING_FRAMES - 1)
            }
        };
        (arm as u32 * FACINGS + facing_of(angle)) * COLUMNS + column
    }
}

/// A sheet for each of so many sides.
pub fn troops(sides: usize) -> Result<Vec<Sheet>, Error> {
    let mut stamps = Vec::new();
    for (build, facing) in [figures::tramp, figures::ride, shoot]
        .into_iter()
        .flat_map(|arm| cycle(FACINGS).map(move |facing| (arm, facing)))
    {
        let upright = |phase, stride, weapon| build(Model::new(FRAME, FOOT, facing), phase, stride, weapon);
        stamps.extend(poses().map(|(phase, stride)| upright(phase, stride, Weapon::Carried)));
        stamps.extend(THRUSTS.map(|thrust| upright(0.0, 0.0, Weapon::Levelled(thrust))));
        stamps.extend((1..=FALLING_FRAMES).map(|frame| {
            let share = (frame as f32 / FALLING_FRAMES as f32).powi(2);
            // Its feet go from under it, which keeps it inside its frame.
            let feet = FOOT.as_vec2() + Vec2::from_angle(facing).perp() * vec2(11.0, 6.0) * share;
            build(
                Model::new(FRAME, feet.as_uvec2(), facing).rolled(0.94 * FRAC_PI_2 * share),
                1.0,
                0.5,
                Weapon::Dropped,
            )
        }));
    }
    let inks = Stamp::sheet(&stamps, COLUMNS);
    let in_colours = |&ramp: &Ramp| {
        let dyed = Grid::from_fn(inks.size(), |pixel| match inks[pixel] {
            Ink::Paint(Ramp::Blue | Ramp::Red, level) => Ink::Paint(ramp, level),
            other => other,
        });
        Sheet::cut(to_picture(&dyed), FRAME)
    };
    SIDES[..sides].iter().map(in_colours).collect()
}

/// A hooded archer with a longbow.
fn shoot(mut model: Model, phase: f32, stride: f32, weapon: Weapon) -> Stamp {
    let [cloth, hood, leather, yew] = [(Ramp::Blue, 0.6), (Ramp::Blue, 1.1), (Ramp::Earth, 0.6), (Ramp::Sand, 1.2)];
    let rise = figures::legs(&mut model, phase, stride);
    let body = |x: f32, y: f32, z: f32| vec3(x, y, z + rise);
    model.limb(body(0.0, 0.0, 10.0), body(0.3, 0.0, 16.5), [3.0, 2.8], cloth);
    model.ball(body(1.2, 0.0, 20.6), 2.2, (Ramp::Sand, 1.2));
    model.ball(body(-0.3, 0.0, 21.4), 2.7, hood);
    model.limb(body(-1.0, 0.0, 22.6), body(-4.0, 0.0, 24.0), [1.8, 0.5], hood);
    model.limb(body(-3.6, -1.0, 11.0), body(-3.8, 1.8, 19.0), [1.4, 1.5], leather);
    model.ball(body(-3.9, 2.2, 20.8), 1.4, (Ramp::Snow, 1.5));
    let (grip, aim, draw) = match weapon {
        Weapon::Dropped => return model.with_outline(),
        Weapon::Carried => (body(3.5, -4.0, 13.0), Vec3::X, 3.5),
        Weapon::Levelled(thrust) => (body(7.5, -1.5, 20.0), vec3(0.92, 0.0, 0.39), 4.5 - 5.0 * thrust.min(0.0)),
    };
    let (up, nock) = (aim.cross(Vec3::Y), grip - aim * draw);
    let bow = |along: f32| grip + up * 11.5 * along - aim * 4.0 * along * along;
    for step in -3..3 {
        model.limb(bow(step as f32 / 3.0), bow((step + 1) as f32 / 3.0), [0.8, 0.8], yew);
    }
    model.limb(body(0.0, -3.0, 16.5), grip, [1.3, 1.1], cloth);
    if let Weapon::Levelled(thrust) = weapon {
        model.limb(body(0.0, 3.0, 16.5), nock, [1.3, 1.1], cloth);
        if thrust <= 0.0 {
            model.limb(nock, nock + aim * 13.0, [0.5, 0.6], (Ramp::Snow, 1.0));
        }
    }
    model.with_outline()
}

/// A village's flag: a row for each side, and a last one for none.
pub fn village_flags() -> Result<Sheet, Error> {
    waving(SIDES.into_iter().chain([Ramp::Snow]))
}

/// How far a point is outside an arm's icon, whose half width is 1: a square for pikemen, a wedge for riders, and a disc for archers.
fn outside_icon(arm: u32, at: Vec2) -> f32 {
    match arm {
        0 => at.abs().max_element() - 0.78,
        1 => (at.y - 0.8).max(0.87 * at.x.abs() - 0.5 * at.y - 0.48),
        _ => at.length() - 0.88,
    }
}

/// For each arm, a white shape with a dark rim, to be tinted, and then for each the shape alone.
pub fn arm_icons() -> Result<Sheet, Error> {
    let half = ICON_SIDE as f32 / 2.0;
    let picture = Picture::from_fn(6 * ICON_SIDE, ICON_SIDE, |x, y| {
        let pixels =
            half * outside_icon(x / ICON_SIDE % 3, (vec2((x % ICON_SIDE) as f32, y as f32) + 0.5) / half - 1.0);
        let [opacity, white] =
            [0.5 - pixels, if x / ICON_SIDE < 3 { -3.0 - pixels } else { 1.0 }].map(|share| (255.0 * share) as u8);
        [white.max(24), white.max(24), white.max(24), opacity].into()
    });
    Sheet::cut(picture, UVec2::splat(ICON_SIDE))
}
