//! A software rasteriser with a depth buffer. It turns spheres and faces into pixel art, so one model gives every facing.
//!
//! Models are in pixels: x to the right, y towards the viewer, z up.

use fogline_engine::glam::{Mat3, UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use fogline_engine::{Cell, Grid};

use super::palette::{Ink, Ramp};

const UP_THE_SCREEN: Vec3 = vec3(0.0, -0.6, 0.8);
const TO_THE_EYE: Vec3 = vec3(0.0, 0.8, 0.6);
const TO_THE_SUN: Vec3 = vec3(-0.62, 0.18, 0.76);
const SHADOW_PER_HEIGHT: Vec2 = vec2(0.42, 0.1);

/// A material, and how many shades lighter than usual it is.
pub type Finish = (Ramp, f32);

/// A small picture, and the anchor (`foot`) by which it is placed.
#[derive(Clone)]
pub struct Stamp {
    pub inks: Grid<Ink>,
    pub foot: Cell,
}

impl Stamp {
    /// For a view from the side, where there is no ground to shade.
    pub fn without_shadow(mut self) -> Self {
        self.inks.values_mut().iter_mut().filter(|ink| **ink == Ink::Shadow).for_each(|ink| *ink = Ink::Clear);
        self
    }

    pub fn press(&self, onto: &mut Grid<Ink>, at: Cell) {
        for (pixel, &ink) in Cell::all(self.inks.size()).zip(self.inks.values()).filter(|&(_, &ink)| ink != Ink::Clear)
        {
            if let Some(below) = onto.get_mut(at.offset(pixel.x - self.foot.x, pixel.y - self.foot.y)) {
                *below = ink.over(*below);
            }
        }
    }

    /// Lays stamps of one size out in reading order.
    pub fn sheet(stamps: &[Self], columns: u32) -> Grid<Ink> {
        let (size, grid) = (stamps[0].inks.size(), uvec2(columns, (stamps.len() as u32).div_ceil(columns)));
        let mut sheet = Grid::filled(size * grid, Ink::Clear);
        for (place, stamp) in Cell::all(grid).zip(stamps) {
            let corner = Cell::from(place.coordinates().as_uvec2() * size);
            stamp.press(&mut sheet, corner.offset(stamp.foot.x, stamp.foot.y));
        }
        sheet
    }
}

pub struct Model {
    stamp: Stamp,
    /// The depth buffer.
    nearness: Grid<f32>,
    turn: Mat3,
    scale: f32,
}

impl Model {
    /// `facing` turns the model clockwise, as seen from above.
    pub fn new(size: UVec2, foot: UVec2, facing: f32) -> Self {
        let stamp = Stamp { inks: Grid::filled(size, Ink::Clear), foot: foot.into() };
        Self { stamp, nearness: Grid::filled(size, f32::MIN), turn: Mat3::from_rotation_z(facing), scale: 1.0 }
    }

    /// Scales everything that is added from now on.
    pub fn enlarged(self, scale: f32) -> Self {
        Self { turn: self.turn * scale, scale, ..self }
    }

    /// Tips everything that is added from now on to its left.
    pub fn rolled(self, angle: f32) -> Self {
        Self { turn: self.turn * Mat3::from_rotation_x(angle), ..self }
    }

    pub fn ball(&mut self, centre: Vec3, radius: f32, finish: Finish) {
        let (centre, radius) = (self.turn * centre, self.scale * radius);
        let middle = self.project(centre);
        for pixel in Cell::block(Cell::containing(middle - radius), Cell::containing(middle + radius)) {
            let across = (pixel.centre() - middle) / radius;
            if across.length_squared() <= 1.0 {
                let normal =
                    Vec3::X * across.x - UP_THE_SCREEN * across.y + TO_THE_EYE * (1.0 - across.length_squared()).sqrt();
                self.light(pixel, centre + normal * radius, normal, finish);
                self.shade_ground(centre + (across * radius).extend(0.0));
            }
        }
    }

    /// A rod whose radius goes from the first to the second.
    pub fn limb(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], finish: Finish) {
        for along in fractions(from.distance(to)) {
            self.ball(from.lerp(to, along), radii[0] + (radii[1] - radii[0]) * along, finish);
        }
    }

    /// Any surface, given a point for each pair of fractions. `extent` is about its size along each.
    pub fn surface(
        &mut self,
        extent: Vec2,
        point: impl Fn(Vec2) -> Vec3,
        finish: impl Fn(Vec2, Vec3) -> Option<Finish>,
    ) {
        let step = 0.5 / extent;
        for place in fractions(extent.y).flat_map(|v| fractions(extent.x).map(move |u| vec2(u, v))) {
            let here = point(place);
            let Some(finish) = finish(place * extent, here) else { continue };
            let normal = self.turn * (point(place + step * Vec2::X) - here).cross(point(place + step * Vec2::Y) - here);
            let here = self.turn * here;
            let normal = normal.normalize_or(Vec3::Z) * normal.dot(TO_THE_EYE).signum();
            self.light(Cell::containing(self.project(here)), here, normal, finish);
            self.shade_ground(here);
        }
    }

    /// A flat face. `finish` is asked for each point, in pixels along the two edges.
    pub fn face(&mut self, corner: Vec3, edges: [Vec3; 2], finish: impl Fn(Vec2) -> Option<Finish>) {
        let extent = Vec2::from(edges.map(Vec3::length));
        self.surface(extent, |place| corner + edges[0] * place.x + edges[1] * place.y, |place, _| finish(place));
    }

    /// Where a point of the model is drawn, from its foot.
    pub fn drawn_at(&self, point: Vec3) -> Vec2 {
        self.project(self.turn * point) - self.stamp.foot.centre()
    }

    pub fn plain(self) -> Stamp {
        self.stamp
    }

    /// Darkens the lower and right rims, which sets scenery off from what is behind it.
    pub fn with_rim(self) -> Stamp {
        self.retouch(|ink, paint_at| if paint_at(1, 0).and(paint_at(0, 1)).is_none() { ink.darker(1) } else { ink })
    }

    /// Draws a dark line all round, so that a figure reads on any ground.
    pub fn with_outline(self) -> Stamp {
        self.retouch(|ink, paint_at| {
            let beside = [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().find_map(|(dx, dy)| paint_at(dx, dy));
            beside.filter(|_| paint_at(0, 0).is_none()).map_or(ink, |paint| paint.darker(5))
        })
    }

    fn retouch(self, change: impl Fn(Ink, &dyn Fn(i32, i32) -> Option<Ink>) -> Ink) -> Stamp {
        let old = &self.stamp.inks;
        let inks = Grid::from_fn(old.size(), |pixel| {
            let paint_at = |dx, dy| old.get(pixel.offset(dx, dy)).copied().filter(|ink| matches!(ink, Ink::Paint(..)));
            change(old[pixel], &paint_at)
        });
        Stamp { inks, ..self.stamp }
    }

    fn project(&self, point: Vec3) -> Vec2 {
        self.stamp.foot.centre() + vec2(point.x, -point.dot(UP_THE_SCREEN))
    }

    fn light(&mut self, pixel: Cell, point: Vec3, normal: Vec3, (ramp, lighter): Finish) {
        let nearness = point.dot(TO_THE_EYE);
        if let Some(nearest) = self.nearness.get_mut(pixel).filter(|nearest| **nearest < nearness) {
            *nearest = nearness;
            self.stamp.inks[pixel] = ramp.shade(2.0 + 2.0 * normal.dot(TO_THE_SUN) + lighter);
        }
    }

    fn shade_ground(&mut self, point: Vec3) {
        let pixel = Cell::containing(self.project((point.truncate() + SHADOW_PER_HEIGHT * point.z).extend(0.0)));
        if let Some(ink @ Ink::Clear) = self.stamp.inks.get_mut(pixel) {
            *ink = Ink::Shadow;
        }
    }
}

/// From 0 to 1, in steps that leave no gap along this many pixels.
fn fractions(length: f32) -> impl Iterator<Item = f32> {
    let steps = (2.0 * length).ceil().max(1.0);
    (0..=steps as u32).map(move |step| step as f32 / steps)
}
