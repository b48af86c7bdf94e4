//! Finds the edges that cast each light's shadows, and bins them by direction, so that a texel tests only a few.
//!
//! All is measured on the plane, from the light. An edge stops light when its ends turn the positive way about that.

use std::ops::Range;

use fogline_map::error::Error;
use fogline_map::light::{Edge, Ground, Occluders, Thing};
use fogline_map::rect::Rect;
use glam::{DVec2, I16Vec2, IVec2, Mat2, Vec2, Vec3, Vec4, vec4};

use super::BRIGHTEST;
use super::grid::LightGrid;
use super::scene::{Lamp, Scene, Setting};

/// Mirrored in lights.wgsl.
pub(super) const LIST_WIDTH: u32 = 2048;
/// Every adapter has a texture of this many texels.
const MOST_ENTRIES: usize = (LIST_WIDTH * LIST_WIDTH) as usize;
const MOST_SECTORS: usize = 256;
/// In texels: how far a shape's shadow starts before its far side, so that filtering carries no light past it; and how far a
/// thing's starts behind it, so that none falls on its foot.
const WALL_MARGIN: f32 = 2.0;
const THING_MARGIN: f32 = 2.0;
/// A flame reaches at most this share of the way to the nearest edge.
const CLEARANCE: f32 = 0.8;
/// A light or a sun's shadow that is fewer texels long than this needs no edges.
const SHORTEST_SHADOW: f32 = 0.75;

/// Mirrors `Light` in lights.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct LightInstance {
    pub(super) place: Vec2,
    pub(super) radius: f32,
    flame: f32,
    colour: Vec3,
    unit: f32,
    cone: [f32; 4],
    sectors: [u32; 2],
}

/// The instances and the lists of all the frame's scenes.
#[derive(Default)]
pub(super) struct Shadows {
    pub(super) shades: Vec<[Vec2; 2]>,
    pub(super) lights: Vec<LightInstance>,
    pub(super) lists: Vec<[u32; 2]>,
    /// Scratch memory: one light's edges, and then their sectors.
    edges: Vec<LightsEdge>,
    spans: Vec<([u32; 2], Range<i32>)>,
}

struct LightsEdge {
    ends: [Vec2; 2],
    distance: f32,
    /// Whether it lies between texels, as a cell's side does.
    is_of_cell: bool,
}

/// What casts shadows in a scene. Its discs are sorted by x.
struct Casters<'a> {
    scene: &'a Scene,
    occluders: &'a Occluders,
    widest_disc: f32,
    texel: f32,
    /// From a move on the ground.
    to_plane: Mat2,
    /// The ends of each side of a cell, from its middle on the ground, with the cell's inside on their right.
    sides: [[Vec2; 2]; 6],
}

impl Shadows {
    pub(super) fn clear(&mut self) {
        self.shades.clear();
        self.lights.clear();
        // The one empty sector of all the lights that have no edges.
        self.lists.clear();
        self.lists.push([0, 0]);
    }

    /// Gives the scene's ranges of the shades and of the lights. Only shadows that fall in `near` are needed.
    pub(super) fn add(
        &mut self,
        scene: &mut Scene,
        setting: &Setting,
        grid: &LightGrid,
        near: Rect,
    ) -> Result<(Range<usize>, Range<usize>), Error> {
        scene.discs.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let (casters, first) = (Casters::new(scene, &setting.occluders, grid), (self.shades.len(), self.lights.len()));
        let (to_sums, stretch) = (grid.to_sums(), setting.occluders.ground.stretch);
        if let Some(sun) =
            setting.sun.filter(|sun| grid.stride == 1 && sun.shadow.length() > SHORTEST_SHADOW * casters.texel)
        {
            casters.under_sun(sun.shadow, to_sums.inverse().translation, near, &mut self.shades);
        }
        for lamp in &scene.lamps {
            let softness = lamp.softness.filter(|_| lamp.radius > SHORTEST_SHADOW * casters.texel);
            let position =
                if softness.is_some() { out_of_walls(&setting.occluders, lamp.position) } else { lamp.position };
            self.edges.clear();
            let flame = softness
                .map_or(lamp.radius, |softness| casters.around(position, lamp.radius, softness, near, &mut self.edges));
            let (sectors, unit) = self.list_edges(flame)?;
            self.lights.push(LightInstance {
                place: to_sums.transform_point2(position.as_dvec2()).as_vec2(),
                radius: lamp.radius,
                flame: flame.max(unit) / lamp.radius,
                colour: lamp.colour / BRIGHTEST,
                unit: unit / lamp.radius,
                cone: cone_of(lamp, stretch).into(),
                sectors,
            });
        }
        Ok((first.0..self.shades.len(), first.1..self.lights.len()))
    }

    /// A counting sort of the edges into sectors. Gives the first sector and their number, and the unit of the edges' numbers.
    fn list_edges(&mut self, flame: f32) -> Result<([u32; 2], f32), Error> {
        if self.edges.is_empty() {
            return Ok(([0, 1], 0.0));
        }
        let (first, count) = (self.lists.len(), self.edges.len().next_power_of_two().min(2 * MOST_SECTORS).div_ceil(2));
        let farthest =
            self.edges.iter().flat_map(|edge| edge.ends).fold(Vec2::ONE, |most, end| most.max(end.abs())).max_element();
        let (unit, per_quarter) = (farthest / f32::from(i16::MAX), count as f32 / 4.0);
        self.lists.resize(first + count, [0, 0]);
        self.spans.clear();
        for &LightsEdge { ends: [a, b], distance, is_of_cell } in &self.edges {
            let [from, to] = if a.perp_dot(b) < 0.0 { [b, a] } else { [a, b] }.map(pseudo_angle);
            let penumbra = (1.2 * flame / distance).min(1.0) + 1e-3;
            // Two turns on, so that all are positive.
            let (from, to) = (from + 8.0 - penumbra, to + if to < from { 12.0 } else { 8.0 } + penumbra);
            let start = (from * per_quarter) as i32;
            let span = start..((to * per_quarter) as i32 + 1).min(start + count as i32);
            for sector in span.clone() {
                self.lists[first + (sector as usize & (count - 1))][1] += 1;
            }
            let mut ends: [I16Vec2; 2] = [a, b].map(|end| (end / unit).as_i16vec2() & !1);
            ends[0].x |= i16::from(!is_of_cell);
            self.spans.push((bytemuck::cast(ends), span));
        }
        let mut end = self.lists.len() as u32;
        for range in &mut self.lists[first..] {
            (*range, end) = ([end, end], end + range[1]);
        }
        if end as usize > MOST_ENTRIES {
            return Err(Error::Size(format!(
                "the lights in view meet more edges than the limit of {MOST_ENTRIES}; give them less radius"
            )));
        }
        self.lists.resize(end as usize, [0, 0]);
        for (ends, span) in self.spans.drain(..) {
            for sector in span {
                let next = &mut self.lists[first + (sector as usize & (count - 1))][1];
                let place = std::mem::replace(next, *next + 1);
                self.lists[place as usize] = ends;
            }
        }
        Ok(([first as u32, count as u32], unit))
    }
}

impl<'a> Casters<'a> {
    fn new(scene: &'a Scene, occluders: &'a Occluders, grid: &LightGrid) -> Self {
        let (corners, to_plane) = (occluders.ground.corners(), grid.to_plane() / grid.stride as f32);
        let sides = std::array::from_fn(|side| {
            let (from, to) = (corners[(side + 5) % 6], corners[side]);
            if to_plane.determinant() < 0.0 { [to, from] } else { [from, to] }
        });
        let widest_disc = scene.discs.iter().map(|&(_, radius)| radius).fold(0.0, f32::max);
        Self { scene, occluders, widest_disc, texel: grid.texel(), to_plane, sides }
    }

    /// Visits the sides of walls, from `origin`. The cell `open` is no wall.
    #[inline]
    fn for_each_face(&self, within: Rect, origin: DVec2, open: Option<IVec2>, mut visit: impl FnMut([Vec2; 2])) {
        let ground = &self.occluders.ground;
        let place = ground.from_world.transform_point2(origin);
        let (base, offset) = (place.floor().as_ivec2(), (place.floor() + 0.5 - place).as_vec2());
        // In this order of sums, faces that meet have the very same end.
        self.occluders.for_each_face(ground.axials_around(within), open, |axial, side| {
            visit(self.sides[side].map(|corner| self.to_plane * ((axial - base).as_vec2() + corner + offset)));
        });
    }

    /// Visits the edges of shapes, those that stay and this frame's, in the world.
    fn for_each_edge(&self, within: Rect, mut visit: impl FnMut([Vec2; 2], Option<Thing>)) {
        self.occluders.for_each_edge(within, &mut visit);
        for (thing, corners) in self.scene.polygons.iter().filter(|(thing, _)| thing.bounds.grown(1.0).overlaps(within))
        {
            Edge::sides(&self.scene.corners[corners.clone()]).for_each(|ends| visit(ends, Some(*thing)));
        }
    }

    fn discs(&self, within: Rect) -> impl Iterator<Item = (Vec2, f32)> {
        let (within, discs) = (within.grown(self.widest_disc), &self.scene.discs);
        let [first, end] = [within.min.x, within.max.x].map(|x| discs.partition_point(|(centre, _)| centre.x < x));
        discs[first..end.max(first)].iter().copied().filter(move |(centre, _)| within.contains(*centre))
    }

    /// Adds a light's edges, and gives the radius of its flame: less than `softness` where that would reach through a wall.
    fn around(&self, light: Vec2, radius: f32, softness: f32, near: Rect, edges: &mut Vec<LightsEdge>) -> f32 {
        let ground = &self.occluders.ground;
        let (own, between) = (Rect::around(light, 2.0 * radius / ground.stretch), near.grown(softness));
        let within = Rect {
            min: own.min.max(between.min.min(light - softness)),
            max: own.max.min(between.max.max(light + softness)),
        };
        let mut add = |[a, b]: [Vec2; 2], is_of_cell: bool| {
            // An edge that is nearly in line with the light may face a part of its flame.
            let (along, turn) = (b - a, a.perp_dot(b));
            if turn > 0.0 || turn * turn <= softness * softness * along.length_squared() {
                let distance = (a + along * (-a.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length();
                if distance < radius {
                    edges.push(LightsEdge { ends: [a, b], distance, is_of_cell });
                }
            }
        };
        let own_cell = ground.axial_at(ground.from_world.transform_point2(light.as_dvec2()));
        // A wall's near faces cast its shadow, and it is lit from the floor before them. A shape's far sides cast its own.
        self.for_each_face(within, light.as_dvec2(), Some(own_cell), |[a, b]| add([b, a], true));
        self.for_each_edge(within, |ends, thing| {
            let shift = thing.map_or(-WALL_MARGIN * self.texel, |thing| THING_MARGIN * self.texel + thing.gap);
            let moved = |end: Vec2| end * (1.0 + shift / end.length().max(1e-3)).max(0.5);
            if thing.is_none_or(|thing| !thing.bounds.contains(light)) {
                add(ends.map(|end| moved((end - light) * ground.stretch)), false);
            }
            // An end that has been moved off a cell of wall is tied back to it.
            for end in ends.into_iter().filter(|&end| thing.is_none() && touches_wall(self.occluders, end)) {
                let end = (end - light) * ground.stretch;
                add([end, moved(end)], true);
                add([moved(end), end], true);
            }
        });
        for (centre, size) in self.discs(within) {
            let (direction, distance) = ((centre - light) * ground.stretch).normalize_and_length();
            // Its shadow shrinks to nothing as the light comes up to it, so whoever carries a torch casts none from that.
            if distance > size {
                add(self.chord(direction * distance, direction, size.min(distance - size)), false);
            }
        }
        // Of the edges that face away, only those matter whose line passes through the flame as it now is.
        let flame = edges.iter().map(|edge| CLEARANCE * edge.distance).fold(softness, f32::min);
        edges.retain(|&LightsEdge { ends: [a, b], .. }| a.perp_dot(b) >= -flame * a.distance(b));
        flame
    }

    /// The edge that stands for a disc, to light that goes in `direction`.
    fn chord(&self, centre: Vec2, direction: Vec2, radius: f32) -> [Vec2; 2] {
        [-radius, radius].map(|side| centre + direction * THING_MARGIN * self.texel + direction.perp() * side)
    }

    /// Adds the edges that face away from the sun, measured from `origin`.
    fn under_sun(&self, shadow: Vec2, origin: DVec2, near: Rect, edges: &mut Vec<[Vec2; 2]>) {
        let stretch = self.occluders.ground.stretch;
        let within = Rect { min: near.min - shadow.max(Vec2::ZERO), max: near.max - shadow.min(Vec2::ZERO) }
            .grown(0.1 * shadow.length());
        let (direction, on_plane) =
            ((shadow * stretch).normalize(), |at: Vec2| (at.as_dvec2() - origin).as_vec2() * stretch);
        let mut add = |[a, b]: [Vec2; 2]| edges.extend((direction.perp_dot(b - a) > 0.0).then_some([a, b]));
        self.for_each_face(within, origin, None, &mut add);
        self.for_each_edge(within, |ends, thing| {
            let shift = thing.map_or(0.0, |thing| THING_MARGIN * self.texel + thing.gap);
            add(ends.map(|end| on_plane(end) + direction * shift));
        });
        self.discs(within).for_each(|(centre, radius)| add(self.chord(on_plane(centre), direction, radius)));
    }
}

/// Whether a cell of wall is within a fiftieth of a cell.
fn touches_wall(occluders: &Occluders, point: Vec2) -> bool {
    let ground = &occluders.ground;
    let place = ground.from_world.transform_point2(point.as_dvec2());
    let mut around = [(-0.02, -0.02), (0.02, -0.02), (-0.02, 0.02), (0.02, 0.02)].into_iter().map(DVec2::from);
    occluders.has_walls() && around.any(|step| occluders.walls_from(ground.axial_at(place + step)) & 1 != 0)
}

/// A light in a wall hangs on its nearest open face, or of several on the lowest. In a pillar, it shines all round.
fn out_of_walls(occluders: &Occluders, light: Vec2) -> Vec2 {
    let ground = &occluders.ground;
    let place = ground.from_world.transform_point2(light.as_dvec2());
    let (own, is_open) = (ground.axial_at(place), |axial: IVec2| occluders.walls_from(axial) & 1 == 0);
    let steps = Ground::STEPS.into_iter().filter(|step| ground.has_hexagons() || step.element_product() == 0);
    let inside = place - own.as_dvec2() - 0.5;
    // On a face itself, it would be on neither side of that.
    if is_open(own) && touches_wall(occluders, light) {
        return ground.to_world.transform_point2(place - 0.04 * inside).as_vec2();
    }
    if is_open(own) || steps.clone().all(|step| is_open(own + step)) && inside.abs().max_element() < 0.45 {
        return light;
    }
    let nearness = |step: DVec2| inside.dot(step) + 1e-3 * ground.to_world.transform_vector2(step).normalize().y;
    let open = steps.filter(|&step| is_open(own + step)).map(|step| step.as_dvec2());
    open.max_by(|&a, &b| nearness(a).total_cmp(&nearness(b))).map_or(light, |step| {
        let along_face = inside - step * inside.dot(step) / step.length_squared();
        ground
            .to_world
            .transform_point2(own.as_dvec2() + 0.5 + 0.75 * step + along_face * f64::from(!ground.has_hexagons()) * 0.9)
            .as_vec2()
    })
}

/// The axis, the cosine at the edge, and how fast the light rises from there.
fn cone_of(lamp: &Lamp, stretch: Vec2) -> Vec4 {
    let Some([direction, width]) = lamp.cone.filter(|&[_, width]| width < std::f32::consts::TAU) else {
        return vec4(0.0, 0.0, -1.0, 1.0);
    };
    let (axis, [outer, inner]) =
        ((Vec2::from_angle(direction) * stretch).normalize(), [0.5, 0.3].map(|part| (part * width).cos()));
    vec4(axis.x, axis.y, outer, (inner - outer).max(1e-6).recip())
}

/// Rises with the angle, from 0 to 4. Mirrored in lights.wgsl.
fn pseudo_angle(direction: Vec2) -> f32 {
    let part = direction.x / direction.abs().element_sum().max(1e-9);
    if direction.y < 0.0 { 3.0 + part } else { 1.0 - part }
}
