//! What one call of `Canvas::lit` has been given, kept until the frame is prepared. Fog may still take things out of it.

use std::ops::Range;
use std::time::Duration;

use fogline_map::colour::Colour;
use fogline_map::light::{Light, Occluders, Sun, Thing};
use fogline_map::rect::Rect;
use fogline_map::sight::FogLayer;
use glam::{Vec2, Vec3, Vec4};

use super::LightInput;
use crate::render::layer::{LayerContext, Projection};

/// The largest radius, in world pixels. Past it a place would lose its precision.
const MOST_RADIUS: f32 = (1 << 20) as f32;

/// Places are in the lights' own world, whose origin is at `origin` in the canvas's.
#[derive(Default)]
pub(super) struct Scene {
    /// Taken when the frame is prepared, so that a game can change its walls with no copy.
    pub(super) setting: Option<Setting>,
    pub(super) lamps: Vec<Lamp>,
    /// Each with its radius.
    pub(super) discs: Vec<(Vec2, f32)>,
    pub(super) polygons: Vec<(Thing, Range<usize>)>,
    pub(super) corners: Vec<Vec2>,
    origin: Vec2,
    /// No light from outside this can show.
    near: Rect,
}

pub(super) struct Setting {
    /// The canvas's, until fog has been drawn under it; and the same with `origin` in it.
    view: Option<Projection>,
    pub(super) projection: Projection,
    pub(super) bounds: Option<Rect>,
    pub(super) ambient: Vec3,
    pub(super) sun: Option<Sun>,
    pub(super) occluders: Occluders,
}

/// A light as it is in this frame.
#[derive(Clone, Copy)]
pub(super) struct Lamp {
    pub(super) position: Vec2,
    pub(super) radius: f32,
    pub(super) colour: Vec3,
    pub(super) cone: Option<[f32; 2]>,
    /// `None` if it casts no shadows.
    pub(super) softness: Option<f32>,
    is_landmark: bool,
}

/// Alpha dims a light.
pub(super) fn light_of(colour: Colour) -> Vec3 {
    let colour = Vec4::from(colour.0.map(f32::from)) / 255.0;
    colour.truncate() * colour.w
}

impl Scene {
    /// Gives the light that needs no lightmap.
    pub(super) fn begin(&mut self, context: &LayerContext, (lights, origin, bounds): LightInput) -> Vec3 {
        let (view, ambient) = (context.projection(), light_of(lights.ambient));
        let projection = view.moved(origin.as_dvec2());
        let visible = projection.visible();
        (self.origin, self.near) = (origin, visible.grown(visible.size().max_element()));
        let sun = lights.sun.filter(|sun| sun.shadow.is_finite());
        self.setting =
            Some(Setting { view: Some(view), projection, bounds, ambient, sun, occluders: lights.occluders.clone() });
        self.lamps.clear();
        self.discs.clear();
        self.polygons.clear();
        self.corners.clear();
        for light in &lights.all {
            self.add_light(light, origin, context.time());
        }
        ambient + sun.map_or(Vec3::ZERO, |sun| light_of(sun.colour))
    }

    /// `shift` takes the light to the canvas's world.
    pub(super) fn add_light(&mut self, light: &Light, shift: Vec2, time: Duration) {
        let (position, radius) = (light.position_at(time) + (shift - self.origin), light.radius.min(MOST_RADIUS));
        if light.radius > 0.0
            && self.near.grown(radius).contains(position)
            && let intensity @ 0.0.. = light.intensity_at(time)
        {
            self.lamps.push(Lamp {
                position,
                radius,
                colour: light_of(light.colour) * intensity.min(1e6),
                cone: light.cone,
                softness: light.has_shadows.then_some((light.softness.max(0.0) * radius).min(radius)),
                is_landmark: light.is_landmark,
            });
        }
    }

    pub(super) fn add_disc(&mut self, centre: Vec2, radius: f32) {
        self.discs.extend(
            (centre.is_finite() && radius > 0.0 && radius < MOST_RADIUS).then_some((centre - self.origin, radius)),
        );
    }

    pub(super) fn add_polygon(&mut self, corners: &[Vec2]) {
        if corners.len() > 1 && corners.iter().all(|corner| corner.is_finite()) {
            let first = self.corners.len();
            self.corners.extend(corners.iter().map(|corner| corner - self.origin));
            let bounds = Rect::holding(self.corners[first..].iter().copied());
            self.polygons.push((Thing { bounds, gap: 0.0 }, first..self.corners.len()));
        }
    }

    pub(super) fn hide(&mut self, fog: &FogLayer, view: Projection) {
        if self.setting.as_mut().and_then(|setting| setting.view.take_if(|own| *own == view)).is_some() {
            let exposure = |at: Vec2, is_landmark| fog.exposure(at + self.origin, is_landmark);
            for lamp in &mut self.lamps {
                lamp.colour *= exposure(lamp.position, lamp.is_landmark);
            }
            for (centre, radius) in &mut self.discs {
                *radius *= exposure(*centre, false);
            }
            self.discs.retain(|&(_, radius)| radius > 0.0);
            self.polygons.retain(|(thing, _)| exposure(thing.bounds.centre(), false) > 0.0);
        }
    }
}
