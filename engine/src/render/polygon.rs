//! Polygons. They are triangulated by ear clipping, and anti-aliased by a fringe one pixel wide whose alpha falls to zero.

use fogline_map::colour::Colour;
use glam::Vec2;

use super::quad::Quad;
use super::shapes::SHAPE;
use super::sprites::{Instance, SpriteInput, SpriteRenderer, Traits};
use super::{Canvas, Paint};

/// The longest mitre at a sharp corner, in widths.
const MITRE_LIMIT: f32 = 4.0;

/// A corner, in target pixels.
#[derive(Clone, Copy)]
struct Corner {
    at: Vec2,
    /// The move that brings both its edges a pixel inwards.
    mitre: Vec2,
}

/// A copy of the outline that lies this many pixels inside it, and whether it has the full colour or none.
type Ring = (f32, bool);

impl Canvas<'_> {
    /// Draws a polygon, which may be concave. Its corners go either way round, and its edges must not cross.
    #[doc(alias = "triangle")]
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, paint: impl Into<Paint>) {
        let (paint, projection): (Paint, _) = (paint.into(), self.state().projection);
        let mut points: Vec<Vec2> = corners.into_iter().map(|corner| projection.to_target(corner)).collect();
        points.dedup();
        if points.first() == points.last() {
            points.pop();
        }
        let (low, high) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let is_valid = points.len() >= 3 && points.iter().all(|point| point.is_finite());
        let shows = is_valid && projection.shows(low.midpoint(high), (high - low) / 2.0 + MITRE_LIMIT);
        let triangles =
            if shows { triangles(&points, paint.outline * projection.zoom, paint.colour) } else { Vec::new() };
        self.layer::<SpriteRenderer>(SpriteInput::Unsorted(&triangles, Traits::SHAPE));
    }
}

/// With an `outline` of 0 they fill it.
fn triangles(points: &[Vec2], outline: f32, colour: Colour) -> Vec<Instance> {
    let edges = || points.iter().zip(points.iter().cycle().skip(1));
    let twice_area: f32 = edges().map(|(&from, &to)| (from - points[0]).perp_dot(to - points[0])).sum();
    let perimeter: f32 = edges().map(|(from, to)| from.distance(*to)).sum();
    let inward: Vec<Vec2> =
        edges().map(|(&from, &to)| (to - from).normalize_or_zero().perp() * twice_area.signum()).collect();
    let corner = |index: usize| {
        let (before, after) = (inward[(index + points.len() - 1) % points.len()], inward[index]);
        let mitre = (before + after) / (1.0 + before.dot(after)).max(f32::EPSILON);
        Corner { at: points[index], mitre: mitre.clamp_length_max(MITRE_LIMIT) }
    };
    let corners: Vec<Corner> = (0..points.len()).map(corner).collect();

    // About the radius of the largest circle inside it. An outline as wide as that fills it.
    let radius = twice_area.abs() / perimeter;
    let is_filled = outline <= 0.0 || outline >= radius;
    // What is thinner than a pixel is fainter, not broken.
    let thickness = if is_filled { 2.0 * radius } else { outline };
    let colour = colour.faded(thickness.min(1.0));
    let inner = (thickness - 0.5).max(0.5);
    let rings: &[Ring] = match is_filled {
        true => &[(-0.5, false), ((radius / 2.0).min(0.5), true)],
        false => &[(-0.5, false), (0.5, true), (inner, true), (inner + 1.0, false)],
    };

    let triangle = |vertices: [(usize, Ring); 3]| {
        let [corner, across, down] =
            vertices.map(|(index, (depth, _))| corners[index].at + corners[index].mitre * depth);
        let coverage = vertices.iter().rev().fold(0, |bits, &(_, (_, is_covered))| bits << 1 | u32::from(is_covered));
        Instance {
            quad: Quad { corner, across, down },
            region: bytemuck::cast([coverage | SHAPE, SHAPE]),
            tint: colour,
        }
    };
    let mut triangles = Vec::new();
    for &[outer, inner] in rings.array_windows() {
        for (this, next) in (0..points.len()).map(|index| (index, (index + 1) % points.len())) {
            triangles.push(triangle([(this, outer), (next, outer), (this, inner)]));
            triangles.push(triangle([(next, outer), (next, inner), (this, inner)]));
        }
    }
    if is_filled {
        let (ring, mut indices) = (rings[1], Vec::<u32>::new());
        let inset = corners.iter().map(|corner| (corner.at + corner.mitre * ring.0).as_dvec2().to_array());
        earcut::Earcut::new().earcut(inset, &[], &mut indices);
        triangles.extend(
            indices.as_chunks().0.iter().map(|three: &[u32; 3]| triangle(three.map(|index| (index as usize, ring)))),
        );
    }
    triangles
}
