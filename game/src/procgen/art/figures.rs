//! The sprite sheets of the soldiers and the flags.

use std::f32::consts::TAU;

use fogline_engine::glam::{UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use fogline_engine::{Animation, Error, Sheet};

use super::model::{Model, Stamp};
use super::palette::{Ramp, to_picture};

pub(super) const FRAME: UVec2 = uvec2(56, 60);
pub(super) const FOOT: UVec2 = uvec2(28, 46);
/// Where a soldier's or a banner's frame meets the ground, as a sprite's anchor.
pub const FEET: Vec2 = vec2(FOOT.x as f32 / FRAME.x as f32, FOOT.y as f32 / FRAME.y as f32);

pub(super) const FACINGS: u32 = 16;
const STANDING_FRAMES: u32 = 4;
const WALKING_FRAMES: u32 = 8;
pub(super) const POSES: u32 = STANDING_FRAMES + WALKING_FRAMES;
const WAVING_FRAMES: u32 = 8;

/// A walk cycle follows the ground covered, not the time, so that feet do not slide on heavy ground.
pub enum Pose {
    Standing { seconds: f64 },
    Walking { cells: f64 },
}

impl Pose {
    /// The frame of a figure's sheet, for an angle clockwise from east.
    pub fn frame(self, angle: f32) -> u32 {
        facing_of(angle) * POSES + self.column()
    }

    pub(super) fn column(self) -> u32 {
        match self {
            Self::Standing { seconds } => Animation::new(0..STANDING_FRAMES, 4.0).frame_at(seconds),
            Self::Walking { cells } => Animation::new(STANDING_FRAMES..POSES, 4.5).frame_at(cells),
        }
    }
}

pub(super) fn facing_of(angle: f32) -> u32 {
    (angle / TAU * FACINGS as f32).round().rem_euclid(FACINGS as f32) as u32
}

#[derive(Clone, Copy)]
pub(super) enum Weapon {
    Carried,
    /// With how far it is thrust out, from -1 to 1.
    Levelled(f32),
    Dropped,
}

/// A scout on a white horse.
pub fn rider() -> Result<Sheet, Error> {
    figure(|facing, phase, stride| ride(Model::new(FRAME, FOOT, facing), phase, stride, Weapon::Carried))
}

/// A foot soldier with a pike and a shield.
pub fn pikeman() -> Result<Sheet, Error> {
    figure(|facing, phase, stride| tramp(Model::new(FRAME, FOOT, facing), phase, stride, Weapon::Carried))
}

/// Angles that divide a full turn evenly.
pub(super) fn cycle(frames: u32) -> impl Iterator<Item = f32> {
    (0..frames).map(move |frame| TAU * frame as f32 / frames as f32)
}

/// Each column's phase of the step, and 1 if it walks or else 0.
pub(super) fn poses() -> impl Iterator<Item = (f32, f32)> {
    cycle(STANDING_FRAMES).map(|phase| (phase, 0.0)).chain(cycle(WALKING_FRAMES).map(|phase| (phase, 1.0)))
}

/// A row of frames for each facing. `pose` is given the facing and each of the [`poses`].
pub(super) fn figure(pose: fn(f32, f32, f32) -> Stamp) -> Result<Sheet, Error> {
    let row = |facing| poses().map(move |(phase, stride)| pose(facing, phase, stride));
    let stamps: Vec<Stamp> = cycle(FACINGS).flat_map(row).collect();
    Sheet::cut(to_picture(&Stamp::sheet(&stamps, POSES)), FRAME)
}

pub(super) fn ride(mut model: Model, phase: f32, stride: f32, weapon: Weapon) -> Stamp {
    let [coat, hair, cloth, steel] = [(Ramp::Snow, 0.8), (Ramp::Stone, -0.5), (Ramp::Blue, 0.4), (Ramp::Stone, 1.8)];
    let bounce = stride * phase.sin();
    let body = |x: f32, y: f32, z: f32| vec3(x, y, z + bounce * (0.9 + 0.06 * x));

    for (x, y, lag) in [(6.0, 2.2, 0.0), (6.0, -2.2, 1.0), (-6.5, 2.2, 2.8), (-6.5, -2.2, 3.8)] {
        let (lift, swing) = (stride * (phase + lag).cos().max(0.0), stride * (phase + lag).sin());
        let knee = vec3(x + 3.0 * swing + 2.0 * lift, y, 5.5 + 2.0 * lift);
        let hoof = vec3(x + 5.5 * swing, y, 0.8 + 3.5 * lift);
        model.limb(body(x, y, 11.0), knee, [2.2, 1.1], coat);
        model.limb(knee, hoof, [1.1, 0.9], coat);
        model.ball(hoof, 1.2, hair);
    }
    model.limb(body(-6.0, 0.0, 13.0), body(5.5, 0.0, 13.0), [4.3, 4.1], coat);
    let poll = body(11.0 + stride, 0.0, 21.0 - stride + 0.6 * phase.cos());
    model.limb(body(6.5, 0.0, 14.5), poll, [3.2, 2.1], coat);
    model.limb(poll, poll + vec3(4.8, 0.0, -3.4), [2.3, 1.5], coat);
    model.ball(poll + vec3(5.4, 0.0, -3.8), 1.2, hair);
    model.limb(body(4.5, 0.0, 18.0), poll + vec3(-1.0, 0.0, 2.0), [1.2, 1.2], hair);
    let tail = body(-12.5 - 3.0 * stride, 1.5 * phase.cos(), 7.5 + 5.0 * stride);
    model.limb(body(-10.0, 0.0, 15.0), tail, [1.2, 1.7], hair);

    model.limb(body(-2.5, 0.0, 13.2), body(1.0, 0.0, 13.2), [4.9, 4.9], (Ramp::Red, 0.2));
    model.limb(body(-1.0, 0.0, 19.0), body(-0.5 + stride, 0.0, 24.5), [2.7, 3.1], cloth);
    let hem = body(-5.0 - 3.0 * stride, phase.sin(), 19.5 + 2.5 * stride);
    model.limb(body(-2.5, 0.0, 25.0), hem, [2.0, 2.6], (Ramp::Blue, -0.3));
    let head = body(1.2 * stride, 0.0, 29.5);
    model.ball(head + vec3(0.6, 0.0, -0.4), 2.3, (Ramp::Sand, 1.2));
    model.ball(head + vec3(-0.3, 0.0, 0.9), 2.5, steel);
    model.limb(head + vec3(0.0, 0.0, 3.6), head + vec3(-2.5, 0.0, 3.4), [0.9, 1.1], (Ramp::Gold, 1.0));
    for side in [-1.0, 1.0] {
        model.ball(poll + vec3(1.5, 1.7 * side, 0.0), 0.7, (Ramp::Stone, -3.0));
        model.limb(body(0.0, 3.0 * side, 18.0), body(2.0, 5.0 * side, 11.5), [1.7, 1.3], (Ramp::Earth, -0.2));
        model.limb(body(stride, 3.2 * side, 25.0), body(3.5, 3.8 * side, 21.0), [1.4, 1.1], steel);
    }
    match weapon {
        Weapon::Carried => {
            model.limb(body(2.0, -4.6, 14.0), body(6.5, -4.6, 42.0), [0.65, 0.65], (Ramp::Earth, 1.0));
            wave(&mut model, body(6.2, -4.6, 41.0), vec2(-8.0, 4.5), phase, Ramp::Blue);
        }
        Weapon::Levelled(thrust) => {
            spear(&mut model, body(3.0 + 4.0 * thrust, -4.6, 21.0), vec3(0.96, 0.1, -0.26), [10.0, 15.0])
        }
        Weapon::Dropped => {}
    }
    model.with_outline()
}

/// A shaft along `way`, with so much of it behind the hand and before it, and then its point.
fn spear(model: &mut Model, hand: Vec3, way: Vec3, [behind, before]: [f32; 2]) {
    model.limb(hand - way * behind, hand + way * before, [0.65, 0.65], (Ramp::Earth, 1.2));
    model.limb(hand + way * before, hand + way * (before + 5.0), [1.3, 0.4], (Ramp::Snow, 1.0));
}

/// Adds the legs of a man on foot, and returns how far his step lifts his body.
pub(super) fn legs(model: &mut Model, phase: f32, stride: f32) -> f32 {
    let (rise, leather) = (stride * 0.7 * (2.0 * phase).cos() + (1.0 - stride) * 0.3 * phase.sin(), (Ramp::Earth, 0.0));
    for side in [-1.0, 1.0] {
        let (lift, swing) = (stride * (side * phase.cos()).max(0.0), stride * side * phase.sin());
        let heel = vec3(4.5 * swing, 1.9 * side, 1.2 + 2.4 * lift);
        let knee = vec3(2.2 * swing + 2.0 * lift, 1.9 * side, 5.5 + 1.2 * lift);
        model.limb(vec3(0.0, 1.7 * side, 10.0 + rise), knee, [1.9, 1.5], (Ramp::Sand, 0.0));
        model.limb(knee, heel, [1.5, 1.3], leather);
        model.limb(heel, heel + vec3(1.8, 0.0, -0.2), [1.3, 1.1], leather);
    }
    rise
}

pub(super) fn tramp(mut model: Model, phase: f32, stride: f32, weapon: Weapon) -> Stamp {
    let [cloth, steel] = [(Ramp::Blue, 0.5), (Ramp::Stone, 1.8)];
    let rise = legs(&mut model, phase, stride);
    let body = |x: f32, y: f32, z: f32| vec3(x, y, z + rise);
    for side in [-1.0, 1.0] {
        model.ball(body(0.0, 3.5 * side, 17.5), 1.9, steel);
    }
    model.limb(body(0.0, 0.0, 10.5), body(0.3, 0.0, 16.5), [3.4, 3.2], cloth);
    model.ball(body(1.0, 0.0, 21.6), 2.4, (Ramp::Sand, 1.2));
    model.ball(body(0.0, 0.0, 23.0), 2.7, steel);
    model.limb(body(0.0, 0.0, 25.0), body(-0.6, 0.0, 26.6), [1.2, 0.7], (Ramp::Red, 1.0));

    let hand = body(2.8 + if let Weapon::Levelled(thrust) = weapon { 3.5 * thrust } else { 0.0 }, 4.6, 13.5);
    model.limb(body(0.0, 3.8, 17.0), hand, [1.4, 1.2], cloth);
    match weapon {
        Weapon::Carried => spear(&mut model, hand, vec3(-0.2 * stride, 0.0, 1.0), [13.0 - 5.0 * stride, 22.0]),
        Weapon::Levelled(_) => spear(&mut model, hand, vec3(0.95, -0.1, 0.28), [13.0, 16.0]),
        Weapon::Dropped => {}
    }
    let shield = body(2.6, -4.2, 13.5);
    let disc = |place: Vec2| shield + vec3(6.6, 6.0, 0.0) * (place.x - 0.5) + Vec3::Z * 10.0 * (place.y - 0.5);
    model.surface(Vec2::splat(10.0), disc, |at, _| match at.distance(Vec2::splat(5.0)) {
        ..1.6 => Some((Ramp::Gold, 1.5)),
        ..4.9 => Some((Ramp::Red, 1.0)),
        _ => None,
    });
    model.with_outline()
}

/// Cloth that flies from `top`, `size.x` along the model's x.
fn wave(model: &mut Model, top: Vec3, size: Vec2, phase: f32, ramp: Ramp) {
    let cloth = |place: Vec2| {
        let ripple = (5.0 * place.x - phase).sin() * place.x * size.x / 7.0;
        top + vec3(size.x * place.x, ripple, -size.y * place.y)
    };
    let swallowtail = |at: Vec2| size.x.abs() - at.x > 0.3 * size.x.abs() - 0.9 * (at.y - size.y / 2.0).abs();
    model.surface(size.abs(), cloth, |at, _| swallowtail(at).then_some((ramp, 1.0)));
}

#[derive(Clone, Copy)]
pub enum Banner {
    Hidden,
    Taken,
}

impl Banner {
    /// The frame of [`banners`].
    pub fn frame(self, seconds: f64) -> u32 {
        waving_frame(self as u32, seconds)
    }
}

pub fn waving_frame(row: u32, seconds: f64) -> u32 {
    row * WAVING_FRAMES + Animation::new(0..WAVING_FRAMES, 10.0).frame_at(seconds)
}

pub fn banners() -> Result<Sheet, Error> {
    waving([Ramp::Red, Ramp::Blue].into_iter())
}

/// A row of frames of a flag in each colour.
pub(super) fn waving(colours: impl Iterator<Item = Ramp>) -> Result<Sheet, Error> {
    let banner = |ramp, phase| {
        let mut model = Model::new(FRAME, FOOT, 0.0);
        for stone in 0..6 {
            model.ball((Vec2::from_angle(stone as f32 * TAU / 6.0) * 3.5).extend(1.0), 2.4, (Ramp::Stone, 0.8));
        }
        model.limb(Vec3::ZERO, vec3(0.0, 0.0, 44.0), [1.1, 0.9], (Ramp::Earth, 1.0));
        model.ball(vec3(0.0, 0.0, 46.0), 1.9, (Ramp::Gold, 1.5));
        wave(&mut model, vec3(1.0, 0.0, 42.0), vec2(21.0, 15.0), phase, ramp);
        model.with_outline()
    };
    let row = |ramp| cycle(WAVING_FRAMES).map(move |phase| banner(ramp, phase));
    let stamps: Vec<Stamp> = colours.flat_map(row).collect();
    Sheet::cut(to_picture(&Stamp::sheet(&stamps, WAVING_FRAMES)), FRAME)
}
