//! The sprite sheets of the penguins, and of the child who chases them.

use fogline_engine::glam::{Mat3, Vec3, vec3};
use fogline_engine::{Error, Sheet};

use super::figures::{FOOT, FRAME, figure};
use super::model::{Finish, Model, Stamp};
use super::palette::Ramp;

/// A little larger than life, so that they read from afar.
const SIZE: f32 = 1.2;
const COAT: Finish = (Ramp::Stone, -1.7);
const BELLY: Finish = (Ramp::Snow, 2.0);
const HORN: Finish = (Ramp::Red, 2.4);
const EYE: Finish = (Ramp::Stone, -4.0);

/// A penguin that waddles.
pub fn penguin() -> Result<Sheet, Error> {
    figure(|facing, phase, stride| {
        let lean = Mat3::from_rotation_x((0.05 + 0.17 * stride) * phase.sin()) * Mat3::from_rotation_y(0.1 * stride);
        let mut model = Model::new(FRAME, FOOT, facing).enlarged(SIZE);
        for side in [-1.0, 1.0] {
            let (lift, swing) = (stride * (side * phase.cos()).max(0.0), stride * side * phase.sin());
            let heel = vec3(1.5 + 3.0 * swing, 3.2 * side, 0.8 + 2.0 * lift);
            model.limb(heel, heel + vec3(4.5, side, 0.0), [1.4, 1.7], HORN);
        }
        bird(model, |at| lean * at, Mat3::IDENTITY, 1.5 + 3.0 * stride + phase.cos())
    })
}

/// A penguin that flees on its belly.
pub fn sliding_penguin() -> Result<Sheet, Error> {
    figure(|facing, phase, stride| {
        let prone = Mat3::from_rotation_z(0.08 * stride * phase.sin()) * Mat3::from_rotation_y(1.35);
        let place = |at: Vec3| prone * (at - Vec3::Z * 11.0) + Vec3::Z * 7.5;
        let mut model = Model::new(FRAME, FOOT, facing).enlarged(SIZE);
        for side in [-1.0, 1.0] {
            let kick = vec3(2.5 * stride * side * phase.sin(), 3.2 * side, -3.5);
            model.limb(place(vec3(0.0, 3.0 * side, 2.0)), place(kick), [1.4, 1.8], HORN);
        }
        bird(model, place, Mat3::from_rotation_y(-1.2), 6.0 + 2.0 * stride * phase.cos())
    })
}

/// All but the feet. `nod` turns the head on the neck, and `spread` is how far the flippers stand off.
fn bird(mut model: Model, place: impl Fn(Vec3) -> Vec3, nod: Mat3, spread: f32) -> Stamp {
    let (body, head) = (|x, y, z| place(vec3(x, y, z)), |x, y, z| place(Vec3::Z * 21.0 + nod * vec3(x, y, z)));
    model.limb(body(0.0, 0.0, 8.5), body(0.0, 0.0, 16.0), [7.6, 6.0], COAT);
    model.limb(body(2.0, 0.0, 8.3), body(1.9, 0.0, 14.5), [6.6, 5.3], BELLY);
    model.limb(body(-5.5, 0.0, 4.0), body(-9.5, 0.0, 1.5), [2.6, 1.0], COAT);
    model.ball(head(0.3, 0.0, 1.5), 5.6, COAT);
    model.limb(head(5.2, 0.0, 0.8), head(9.2, 0.0, 0.0), [1.7, 0.7], HORN);
    for side in [-1.0, 1.0] {
        model.ball(head(2.9, 2.0 * side, 1.9), 2.9, BELLY);
        model.ball(head(5.0, 2.6 * side, 2.8), 0.95, EYE);
        model.limb(head(1.5, 4.2 * side, 5.0), head(-2.5, 6.2 * side, 6.0), [0.9, 0.7], (Ramp::Gold, 2.0));
        let flipper = body(-0.5, (8.0 + spread) * side, 6.5 + 0.6 * spread);
        model.limb(body(0.0, 6.0 * side, 16.0), flipper, [2.0, 1.2], COAT);
    }
    model.with_outline()
}

/// A child in a coat, a scarf and a bobble hat, with both arms out.
pub fn chaser() -> Result<Sheet, Error> {
    figure(|facing, phase, stride| {
        let [coat, wool, boots] = [(Ramp::Gold, 1.0), (Ramp::Blue, 0.4), (Ramp::Earth, -0.3)];
        let mut model = Model::new(FRAME, FOOT, facing).enlarged(SIZE);
        let rise = stride * (2.0 * phase).cos() + (1.0 - stride) * 0.4 * phase.sin();
        let body = |x: f32, y: f32, z: f32| vec3(x + 0.14 * stride * z, y, z + rise);
        for side in [-1.0, 1.0] {
            let (lift, swing) = (stride * (side * phase.cos()).max(0.0), stride * side * phase.sin());
            let heel = vec3(6.5 * swing, 2.6 * side, 1.6 + 4.0 * lift);
            model.limb(body(0.0, 2.4 * side, 11.0), heel, [2.4, 1.8], (Ramp::Pine, 0.0));
            model.limb(heel, heel + vec3(2.4, 0.0, -0.2), [2.0, 1.6], boots);
            let hand = body(1.5 + 6.5 * stride - 2.5 * swing, 7.0 * side, 13.0 + 6.0 * stride);
            model.limb(body(0.0, 4.8 * side, 20.5), hand, [2.2, 1.8], coat);
            model.ball(hand, 2.1, wool);
            model.ball(body(5.0, 1.9 * side, 28.6), 0.85, EYE);
        }
        model.limb(body(0.0, 0.0, 13.0), body(0.0, 0.0, 19.5), [5.6, 4.8], coat);
        model.ball(body(0.0, 0.0, 23.4), 4.2, wool);
        let tail = body(-6.0 - 6.0 * stride, 2.0 * phase.sin(), 16.0 + stride * (7.0 + 1.5 * phase.cos()));
        model.limb(body(-3.0, 0.0, 23.5), tail, [1.7, 1.5], wool);
        model.ball(body(0.9, 0.0, 28.5), 4.8, (Ramp::Sand, 2.0));
        model.limb(body(-0.9, 0.0, 30.6), body(-2.0, 0.0, 35.0), [4.9, 2.6], coat);
        model.ball(body(-2.6, 0.0, 39.0), 2.3, wool);
        model.with_outline()
    })
}
