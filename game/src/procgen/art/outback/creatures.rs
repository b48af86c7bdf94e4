//! The bandicoot, and what it meets. All face right.

use std::f32::consts::PI;

use fogline_engine::Grid;
use fogline_engine::glam::{Vec2, Vec3, uvec2, vec2, vec3};

use crate::procgen::art::figures::cycle;
use crate::procgen::art::model::{Finish, Model, Stamp};
use crate::procgen::art::palette::{Ink, Ramp};

const DARK: Finish = (Ramp::Stone, -4.0);
const WHITE: Finish = (Ramp::Snow, 3.0);

/// Frames of 80×56: four standing, eight running, rising, falling, hurt, and five of a spin.
pub fn hero() -> Grid<Ink> {
    let standing = cycle(4).map(|phase| bandicoot(0.3, phase, 0.0, 0.0, 0.0));
    let running = cycle(8).map(|phase| bandicoot(0.2, phase, 1.0, 0.0, 0.0));
    let flying = [(0.2, 1.2, 0.5), (0.2, 4.0, 1.0), (1.2, 2.6, 1.0)]
        .map(|(turn, phase, arms)| bandicoot(turn, phase, 0.8, arms, 0.0));
    let spinning = [(0.9, 0.3), (2.9, 1.0), (4.7, 1.0), (6.3, 1.0), (7.0, 0.3)]
        .map(|(turn, whip)| bandicoot(turn, 0.0, 0.0, 0.6, whip));
    Stamp::sheet(&standing.chain(running).chain(flying).chain(spinning).collect::<Vec<_>>(), 10)
}

/// Long in the snout and the foot, barred on the rump, in a neckerchief. `whip` swings its tail out.
fn bandicoot(turn: f32, phase: f32, stride: f32, arms: f32, whip: f32) -> Stamp {
    let [fur, pale, skin] = [(Ramp::Earth, 0.5), (Ramp::Sand, 2.2), (Ramp::Red, 2.2)];
    let mut model = Model::new(uvec2(80, 56), uvec2(40, 52), turn);
    let rise = stride * 1.5 * (2.0 * phase).cos() + (1.0 - stride) * 0.7 * phase.sin();
    let body = |x: f32, y: f32, z: f32| vec3(x + 0.16 * stride * z - 2.0, y, z + rise);
    for side in [-1.0, 1.0] {
        let (lift, swing) = (stride * (side * phase.cos()).max(0.0), stride * side * phase.sin());
        let heel = vec3(9.0 * swing - 3.0, 3.0 * side, 2.0 + 6.0 * lift);
        model.limb(body(-1.0, 4.0 * side, 14.0), heel, [4.6, 1.8], fur);
        model.limb(heel, heel + vec3(7.5, 0.0, 2.0 * swing), [1.8, 1.6], skin);
        let paw = body(8.0 - 5.0 * swing, (6.0 + 4.0 * arms) * side, 20.0 + 11.0 * arms);
        model.limb(body(2.0, 5.0 * side, 26.0), paw, [2.3, 1.6], fur);
        model.ball(paw, 1.9, skin);
        let ear = body(-3.0 - 4.0 * stride, 5.5 * side, 51.0 - 2.0 * stride);
        model.limb(body(0.0, 3.5 * side, 42.0), ear, [3.0, 1.6], fur);
        model.limb(body(1.0, 5.0 * side, 44.0), ear + vec3(1.0, side, -1.5), [1.7, 0.9], skin);
        model.ball(body(6.3, 4.3 * side, 39.5), 2.3, WHITE);
        model.ball(body(7.3, 5.2 * side, 39.9), 1.4, DARK);
    }
    model.limb(body(-1.0, 0.0, 16.0), body(1.5, 0.0, 26.0), [8.0, 5.8], fur);
    model.limb(body(2.0, 0.0, 15.5), body(3.5, 0.0, 25.0), [6.2, 4.4], pale);
    for bar in [0.0, 1.0, 2.0] {
        let z = 14.0 + 4.5 * bar;
        let (from, to) = (body(-7.0 + 1.2 * bar, 3.0, z + 1.5), body(-3.5 + bar, 6.6 - 0.5 * bar, z + 2.5));
        model.limb(from, to, [1.3, 0.9], (Ramp::Sand, 2.0));
    }
    let tail = body(-19.0 - 11.0 * whip, 0.0, 12.0 + 5.0 * phase.cos() + 8.0 * whip);
    model.limb(body(-7.0, 0.0, 12.0), tail, [2.2, 1.0], skin);
    model.ball(body(1.8, 0.0, 30.5), 5.6, (Ramp::Blue, 0.8));
    let neckerchief = body(-9.0 - 4.0 * stride, 3.0, 28.0 + stride * (5.0 + 2.0 * phase.sin()));
    model.limb(body(-3.0, 2.0, 31.0), neckerchief, [2.0, 1.3], (Ramp::Blue, 0.8));
    model.ball(body(2.5, 0.0, 37.5), 6.6, fur);
    model.limb(body(6.0, 0.0, 36.0), body(18.0, 0.0, 34.5), [4.2, 1.4], (Ramp::Earth, 1.6));
    model.ball(body(19.0, 0.0, 35.0), 1.8, DARK);
    let mut stamp = model.with_outline().without_shadow();
    if whip == 1.0 {
        let swirl = |along: f32| vec2(40.0, 35.0) + Vec2::from_angle(turn + along) * vec2(35.0, 7.0);
        let pixels = (0..400).flat_map(|step| [0.0, 1.0, -8.0].map(|down| swirl(step as f32 / 90.0) + Vec2::Y * down));
        for pixel in pixels.map(fogline_engine::Cell::containing) {
            stamp.inks[pixel] = if stamp.inks[pixel] == Ink::Clear { Ramp::Snow.shade(5.0) } else { stamp.inks[pixel] };
        }
    }
    stamp
}

/// Frames of 56×56, eight to a row: six of a coin and two hearts; four of a sparkle and four of a goanna; three of a toad,
/// four of a magpie and a signpost; a bare pole and four of its flag.
pub fn things() -> Grid<Ink> {
    let made = |turn: f32, build: &dyn Fn(&mut Model)| {
        let mut model = Model::new(uvec2(56, 56), uvec2(28, 53), turn);
        build(&mut model);
        model.with_outline().without_shadow()
    };
    let mut stamps: Vec<Stamp> = cycle(6).map(|phase| made(phase / 2.0, &coin)).collect();
    stamps.extend([(Ramp::Red, 0.9), (Ramp::Stone, -0.8)].map(|finish| made(0.0, &|model| heart(model, finish))));
    stamps.extend((0..4).map(|age| made(0.0, &|model| sparkle(model, age as f32))));
    stamps.extend(cycle(4).map(|phase| made(0.1, &|model| goanna(model, phase))));
    stamps.extend([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].map(|(puff, leap)| made(0.4, &|model| toad(model, puff, leap))));
    stamps.extend(cycle(4).map(|phase| made(0.1, &|model| magpie(model, phase))));
    stamps.push(made(0.0, &signpost));
    stamps.extend([None].into_iter().chain(cycle(4).map(Some)).map(|phase| made(0.0, &|model| pole(model, phase))));
    Stamp::sheet(&stamps, 8)
}

fn coin(model: &mut Model) {
    for side in [-1.0, 0.0, 1.0] {
        model.face(vec3(-9.0, side, 8.0), [Vec3::X * 18.0, Vec3::Z * 22.0], |at| {
            match ((at - vec2(9.0, 11.0)) / vec2(9.0, 11.0)).length() {
                ..0.3 => Some((Ramp::Gold, 3.5)),
                0.6..0.74 => Some((Ramp::Gold, 0.8)),
                ..1.0 => Some((Ramp::Gold, 2.2)),
                _ => None,
            }
        });
    }
}

fn heart(model: &mut Model, finish: Finish) {
    [-4.2, 4.2].into_iter().for_each(|x| model.limb(vec3(x, 0.0, 23.0), Vec3::Z * 9.0, [5.2, 1.2], finish));
}

fn sparkle(model: &mut Model, age: f32) {
    for way in cycle(7).map(|angle| Vec2::from_angle(angle + age / 5.0) * (6.0 + 4.0 * age)) {
        model.ball(vec3(way.x, 0.0, 24.0 + way.y * 1.2), 3.4 - 0.7 * age, (Ramp::Gold, 3.0));
    }
}

fn goanna(model: &mut Model, phase: f32) {
    let scales = (Ramp::Pine, 1.2);
    for (x, side, lag) in [(7.0, 1.0, 0.0), (7.0, -1.0, PI), (-6.0, 1.0, PI), (-6.0, -1.0, 0.0)] {
        model.limb(vec3(x, 3.0 * side, 9.0), vec3(x + 4.0 * (phase + lag).sin(), 3.5 * side, 2.0), [2.4, 1.6], scales);
    }
    model.limb(vec3(-8.0, 0.0, 11.0), vec3(-25.0, 0.0, 8.0 + 3.0 * phase.sin()), [4.0, 0.9], scales);
    model.limb(vec3(-7.0, 0.0, 11.0), vec3(6.0, 0.0, 12.0), [5.0, 5.4], scales);
    model.limb(vec3(8.0, 0.0, 13.0), vec3(14.0, 0.0, 20.0), [4.2, 3.6], scales);
    model.limb(vec3(14.0, 0.0, 20.5), vec3(22.0, 0.0, 19.0), [4.0, 2.2], scales);
    model.limb(vec3(22.0, 0.0, 18.5), vec3(24.5 + 1.5 * phase.cos(), 0.0, 17.5), [0.7, 0.7], (Ramp::Red, 1.0));
    for spot in 0..5 {
        model.ball(vec3(-11.0 + 4.5 * spot as f32, 3.6, 13.0 + 0.6 * spot as f32), 1.3, (Ramp::Gold, 2.0));
    }
    model.ball(vec3(16.0, 3.0, 23.0), 1.5, WHITE);
    model.ball(vec3(16.6, 3.8, 23.5), 0.8, DARK);
}

fn toad(model: &mut Model, puff: f32, leap: f32) {
    let (hide, up) = ((Ramp::Leaf, 0.8), 8.0 * leap);
    model.limb(vec3(-4.0, 0.0, 10.0 + up), vec3(4.0, 0.0, 14.0 + up), [9.0, 8.0], hide);
    model.ball(vec3(7.0, 1.0, 10.0 + up), 5.5 + 1.5 * puff, (Ramp::Sand, 1.8));
    for side in [-1.0, 1.0] {
        model.limb(vec3(-6.0, 6.0 * side, 9.0 + up), vec3(-1.0 - 12.0 * leap, 5.0 * side, 3.0), [4.5, 2.0], hide);
        model.limb(vec3(5.0, 6.0 * side, 9.0 + up), vec3(9.0, 5.0 * side, 3.0 + up), [2.0, 1.7], hide);
        model.ball(vec3(6.0, 4.2 * side, 22.5 + up), 3.2, (Ramp::Gold, 2.0));
        model.ball(vec3(7.8, 4.2 * side + 1.4, 23.8 + up), 1.6, DARK);
    }
}

fn magpie(model: &mut Model, phase: f32) {
    let black = (Ramp::Stone, -1.8);
    model.limb(vec3(-19.0, 0.0, 22.0), vec3(-6.0, 0.0, 20.0), [2.6, 3.0], black);
    model.limb(vec3(-5.0, 0.0, 20.0), vec3(5.0, 0.0, 20.0), [4.2, 5.6], black);
    model.ball(vec3(6.5, 0.0, 24.0), 4.4, WHITE);
    model.ball(vec3(10.5, 0.0, 23.5), 4.5, black);
    model.limb(vec3(14.0, 0.0, 23.0), vec3(21.0, 0.0, 22.0), [1.8, 0.6], WHITE);
    model.ball(vec3(12.0, 3.4, 26.0), 1.2, (Ramp::Red, 2.0));
    for feather in 0..4 {
        let tip = vec3(1.0 - 3.5 * feather as f32, 6.0, 25.0 + (16.0 - feather as f32) * phase.cos());
        model.limb(vec3(1.0 - feather as f32, 4.0, 23.0), tip, [2.6, 1.4], if feather == 1 { WHITE } else { black });
    }
}

fn signpost(model: &mut Model) {
    model.limb(Vec3::ZERO, Vec3::Z * 58.0, [2.4, 2.2], (Ramp::Earth, 0.4));
    model.face(vec3(-20.0, 3.0, 34.0), [Vec3::X * 44.0, Vec3::Z * 24.0], |at| {
        let off = (at.y - 12.0).abs();
        let is_arrow = (6.0..26.0).contains(&at.x) && off < 2.5 || at.x >= 24.0 && off < 34.0 - at.x;
        (off < 1.2 * (44.0 - at.x)).then_some(if is_arrow { (Ramp::Red, 0.0) } else { (Ramp::Gold, 2.2) })
    });
}

fn pole(model: &mut Model, phase: Option<f32>) {
    model.limb(Vec3::ZERO, Vec3::Z * 58.0, [1.7, 1.4], (Ramp::Snow, 0.5));
    model.ball(Vec3::Z * 60.0, 2.6, (Ramp::Gold, 1.5));
    let (top, size, ramp) =
        if phase.is_some() { (56.0, vec2(22.0, 17.0), Ramp::Blue) } else { (24.0, vec2(11.0, 12.0), Ramp::Red) };
    let cloth = |at: Vec2| {
        vec3(1.0 + size.x * at.x, 3.5 * at.x * (5.0 * at.x - phase.unwrap_or(0.0)).sin(), top - size.y * at.y)
    };
    model.surface(size, cloth, |_, _| Some((ramp, 1.2)));
}
