//! Fits a corridor to a route: smoothed, as wide as the formation where there is room, and centred in gaps.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::free_space::{CLEARANCE, FreeSpace, taper};
use crate::nav::BLOCKED;

/// How fast it swings wide of a corner, in cells to the side for each cell ahead.
const SWING: f32 = 0.25;
/// It is not worth spreading out for fewer cells than twice this and its own depth.
const BRIEF: usize = 3;

/// A cross-section of the corridor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Section {
    /// Where the route crosses it. These are at most a cell apart.
    pub anchor: Vec2,
    pub centre: Vec2,
    /// Of length 1.
    pub forward: Vec2,
    pub half_width: f32,
}

/// Points at most a cell apart along a route, which swing wide of walls and round its bends, so that a formation
/// can wheel there. A cheapest route brushes each corner, and turns on the spot.
pub fn centre_line(space: FreeSpace, corners: &[Vec2]) -> Vec<Vec2> {
    let (mut points, berth) = (resampled(space, corners), 1.4 * space.half_width + 0.3);
    for _ in 0..2 {
        let (last, forward) = (points.len() - 1, headings(space, &points, berth));
        let room = space.beside(&points, &forward, berth);
        let shift = |&[left, right]: &[f32; 2]| {
            let width = berth.min((left + right) / 2.0);
            [(right - width).min(0.0), (width - left).max(0.0)]
        };
        let mut shifts: Vec<[f32; 2]> = room.iter().map(shift).collect();
        taper(&mut shifts, |own, other| [own[0].min(other[0] + SWING), own[1].max(other[1] - SWING)]);
        for (index, point) in points.iter_mut().enumerate() {
            // Its ends stay where they are.
            let (most, [left, right]) = (0.5 * index.min(last - index) as f32, room[index]);
            *point +=
                forward[index].perp() * (shifts[index][0] + shifts[index][1]).clamp(-left.min(most), right.min(most));
        }
        points = resampled(space, &points);
        for stride in strides(0.7 * space.half_width).flat_map(|stride| [stride; 2]) {
            let rounded = |index: usize| {
                let stride = stride.min(index).min(points.len() - 1 - index);
                let (point, chord) = (points[index], points[index - stride].midpoint(points[index + stride]));
                let (way, far) = (chord - point).normalize_and_length();
                // No more than half way to a wall, which leaves room on the inside of the bend.
                if far < 1e-3 { point } else { point + way * space.ray_march(point, way, far) / 2.0 }
            };
            points = (0..points.len()).map(rounded).collect();
        }
        points = resampled(space, &points);
    }
    points
}

/// Evenly spaced points along a polyline, without any that would be in a wall.
fn resampled(space: FreeSpace, corners: &[Vec2]) -> Vec<Vec2> {
    let length: f64 = corners.array_windows().map(|[from, to]| f64::from(from.distance(*to))).sum();
    let (gap, mut next, mut points) = ((length / length.ceil()) as f32, 0.0, Vec::new());
    for &[from, to] in corners.array_windows() {
        while next < from.distance(to) {
            points.push(from.move_towards(to, next));
            next += gap;
        }
        next -= from.distance(to);
    }
    let (first, last) = (corners[0], corners[corners.len() - 1]);
    points.pop_if(|point| point.distance(last) < 0.5 * gap);
    let cleared = |point: Vec2| match space.is_passable(point) {
        true => Some(point),
        false => (space.costs.weight_at(point) != BLOCKED).then(|| space.costs.pushed_clear(point, CLEARANCE)),
    };
    [first].into_iter().chain(points.into_iter().skip(1).filter_map(cleared)).chain([last]).collect()
}

/// A section for each of `anchors`, of which there are at least two, for a formation this deep.
pub fn cross_sections(space: FreeSpace, anchors: &[Vec2], depth: f32) -> Vec<Section> {
    let half_width = space.half_width;
    let (count, forward) = (anchors.len(), headings(space, anchors, 0.4 * half_width));
    let room = space.beside(anchors, &forward, half_width);
    let widths = half_widths(&room, half_width, BRIEF + depth.min(4.0 * half_width) as usize);
    let centred = |index: usize, wanted: Vec2| {
        let ([left, right], across) = (room[index], forward[index].perp());
        let shift = (wanted - anchors[index]).dot(across).max(widths[index] - left).min(right - widths[index]);
        anchors[index] + across * shift
    };
    let mut centres: Vec<Vec2> = (0..count).map(|index| centred(index, anchors[index])).collect();
    for stride in [2, 1, 1] {
        let smoothed = |index: usize| {
            let stride = stride.min(index).min(count - 1 - index);
            centred(index, centres[index].midpoint(centres[index - stride].midpoint(centres[index + stride])))
        };
        centres = (0..count).map(smoothed).collect();
    }
    let parts = anchors.iter().zip(centres).zip(forward).zip(widths);
    parts.map(|(((&anchor, centre), forward), half_width)| Section { anchor, centre, forward, half_width }).collect()
}

/// Smoothing with each of these in turn spreads a bend over about twice `reach` each way.
fn strides(reach: f32) -> impl Iterator<Item = usize> {
    (0..).map(|power| 1 << power).take_while(move |&stride| stride as f32 <= reach + 1.0)
}

/// The way ahead at each point. It turns slowly in the open, and in a corridor with the corridor.
fn headings(space: FreeSpace, points: &[Vec2], reach: f32) -> Vec<Vec2> {
    let count = points.len();
    let both_sides = |index: usize, stride: usize| [index.saturating_sub(stride), (index + stride).min(count - 1)];
    let chord = |index| points[both_sides(index, 1)[1]] - points[both_sides(index, 1)[0]];
    let mut forward: Vec<Vec2> = (0..count).map(|index| chord(index).normalize_or(Vec2::X)).collect();
    let widths = half_widths(&space.beside(points, &forward, reach), reach, BRIEF);
    for stride in strides(reach) {
        let smoothed = |index: usize| {
            let around: Vec2 = both_sides(index, stride).map(|other| forward[other]).iter().sum();
            let share = 0.6 * ((widths[index] + 2.0) / stride as f32 - 0.5).clamp(0.0, 1.0);
            forward[index].lerp(around / 2.0, share).normalize_or(forward[index])
        };
        forward = (0..count).map(smoothed).collect();
    }
    forward
}

/// A morphological opening of the widths, which removes wide stretches shorter than twice `brief`. It erodes one cell
/// more than it dilates, so that the files are in line before they reach a gap.
fn half_widths(room: &[[f32; 2]], most: f32, brief: usize) -> Vec<f32> {
    let over = |widths: Vec<f32>, reach: usize, pick: fn(f32, f32) -> f32| {
        widths.windows(2 * reach + 1).map(|window| window.iter().copied().fold(window[0], pick)).collect()
    };
    let margin = 2 * brief + 1;
    let width = |index: usize| room[index.saturating_sub(margin).min(room.len() - 1)].iter().sum::<f32>() / 2.0;
    let widths = (0..room.len() + 2 * margin).map(|index| most.min(width(index))).collect();
    over(over(widths, brief + 1, f32::min), brief, f32::max)
}
