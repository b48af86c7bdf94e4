//! Lays a strip of open ground along a route: as wide as a formation where there is room, and centred in the gaps.

use fogline_engine::Cell;
use fogline_engine::glam::{FloatExt, Vec2};

use crate::nav::{BLOCKED, Costs};

/// How far a strip keeps its outer files' centres from walls.
pub const CLEARANCE: f32 = 0.45;
/// How fast an edge may close in, in cells to the side for each cell ahead.
const FUNNEL: f32 = 0.75;
/// The same, for swinging wide of a corner.
const SWING: f32 = 0.25;
/// A wider stretch that is shorter than twice this is not worth spreading out for.
const BRIEF: usize = 4;
/// The ranks part round an obstacle that is smaller than this, and than a third of their width.
const LARGEST_ISLAND: f32 = 12.0;

/// A line across the strip.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    /// Where the route crosses it. These are at most a cell apart.
    pub anchor: Vec2,
    pub centre: Vec2,
    /// Of length 1.
    pub forward: Vec2,
    pub half_width: f32,
}

/// Points at most a cell apart along a route, which swing wide of walls and round its bends, so that a formation of
/// this half width can wheel there. A cheapest route brushes each corner, and turns on the spot.
pub fn spine(costs: &Costs, corners: &[Vec2], half_width: f32) -> Vec<Vec2> {
    let (mut points, berth) = (spaced(costs, corners, half_width), 1.4 * half_width + 0.3);
    for _ in 0..2 {
        let (last, forward) = (points.len() - 1, headings(costs, &points, berth));
        let room = room(costs, &points, &forward, berth, half_width);
        let mut shifts: Vec<[f32; 2]> = room
            .iter()
            .map(|&[left, right]| {
                let width = berth.min((left + right) / 2.0);
                [(right - width).min(0.0), (width - left).max(0.0)]
            })
            .collect();
        funnel(&mut shifts, |own, other| [own[0].min(other[0] + SWING), own[1].max(other[1] - SWING)]);
        for (index, point) in points.iter_mut().enumerate() {
            // Its ends stay where they are.
            let (most, [left, right]) = (0.5 * index.min(last - index) as f32, room[index]);
            *point +=
                forward[index].perp() * (shifts[index][0] + shifts[index][1]).clamp(-left.min(most), right.min(most));
        }
        points = spaced(costs, &points, half_width);
        for stride in strides(0.7 * half_width).flat_map(|stride| [stride; 2]) {
            let rounded = |index: usize| {
                let stride = stride.min(index).min(points.len() - 1 - index);
                let (point, chord) = (points[index], points[index - stride].midpoint(points[index + stride]));
                let (way, far) = (chord - point).normalize_and_length();
                // No more than half way to a wall, which leaves room on the inside of the bend.
                if far < 1e-3 { point } else { point + way * open_run(costs, point, way, far, half_width) / 2.0 }
            };
            points = (0..points.len()).map(rounded).collect();
        }
        points = spaced(costs, &points, half_width);
    }
    points
}

/// Evenly along a line through `corners`, but for any that would be in a wall.
fn spaced(costs: &Costs, corners: &[Vec2], parting: f32) -> Vec<Vec2> {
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
    let cleared = |point: Vec2| match costs.fits(point, CLEARANCE) || is_island(costs, point, parting) {
        true => Some(point),
        false => (costs.weight_at(point) != BLOCKED).then(|| costs.pushed_clear(point, CLEARANCE)),
    };
    [first].into_iter().chain(points.into_iter().skip(1).filter_map(cleared)).chain([last]).collect()
}

/// A section for each of `anchors`, of which there are at least two.
pub fn survey(costs: &Costs, anchors: &[Vec2], half_width: f32) -> Vec<Section> {
    let (count, forward) = (anchors.len(), headings(costs, anchors, 0.4 * half_width));
    let room = room(costs, anchors, &forward, half_width, half_width);
    let widths = half_widths(&room, half_width);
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
    let section = |index: usize| Section {
        anchor: anchors[index],
        centre: centres[index],
        forward: forward[index],
        half_width: widths[index],
    };
    (0..count).map(section).collect()
}

/// Smoothing with each of these in turn spreads a bend over about twice `reach` each way.
fn strides(reach: f32) -> impl Iterator<Item = usize> {
    (0..).map(|power| 1 << power).take_while(move |&stride| stride as f32 <= reach + 1.0)
}

/// The way ahead at each point. It turns slowly in the open, and in a corridor with the corridor.
fn headings(costs: &Costs, points: &[Vec2], reach: f32) -> Vec<Vec2> {
    let count = points.len();
    let both_sides = |index: usize, stride: usize| [index.saturating_sub(stride), (index + stride).min(count - 1)];
    let chord = |index| points[both_sides(index, 1)[1]] - points[both_sides(index, 1)[0]];
    let mut forward: Vec<Vec2> = (0..count).map(|index| chord(index).normalize_or(Vec2::X)).collect();
    let widths = half_widths(&room(costs, points, &forward, reach, 2.0 * reach), reach);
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

/// Lets each value bear on its neighbours, in both directions.
fn funnel(values: &mut [[f32; 2]], bear: impl Fn([f32; 2], [f32; 2]) -> [f32; 2]) {
    (1..values.len()).for_each(|index| values[index] = bear(values[index], values[index - 1]));
    (1..values.len()).rev().for_each(|index| values[index - 1] = bear(values[index - 1], values[index]));
}

/// How far the open ground reaches to the left and to the right of each anchor, with funnels before the gaps.
fn room(costs: &Costs, anchors: &[Vec2], forward: &[Vec2], half_width: f32, parting: f32) -> Vec<[f32; 2]> {
    let reach = |index: usize| {
        let turn = forward[index.saturating_sub(1)].perp_dot(forward[(index + 1).min(anchors.len() - 1)]) / 2.0;
        // On the inside of a bend, the ranks would run into each other.
        let limit = |side: f32| (2.0 * half_width + 1.0).min(0.6 / (turn * side).max(1e-6));
        [-1.0, 1.0].map(|side| open_run(costs, anchors[index], forward[index].perp() * side, limit(side), parting))
    };
    let mut room: Vec<_> = (0..anchors.len()).map(reach).collect();
    funnel(&mut room, |own, other| [0, 1].map(|side| own[side].min(other[side] + FUNNEL)));
    room
}

/// Each gap gets a throat, so that the files are in line before they reach it.
fn half_widths(room: &[[f32; 2]], most: f32) -> Vec<f32> {
    let around = |widths: Vec<f32>, reach: usize, pick: fn(f32, f32) -> f32| {
        let window = |index: usize| &widths[index.saturating_sub(reach)..widths.len().min(index + reach + 1)];
        (0..widths.len()).map(|index| window(index).iter().copied().fold(widths[index], pick)).collect()
    };
    let widths = room.iter().map(|[left, right]| most.min((left + right) / 2.0)).collect();
    around(around(widths, BRIEF + 1, f32::min), BRIEF, f32::max)
}

/// How far a body can go one way, up to `limit`. It goes past obstacles that ranks with a half width of `parting` part for.
pub fn open_run(costs: &Costs, from: Vec2, way: Vec2, limit: f32, parting: f32) -> f32 {
    const STRIDE: f32 = 0.5;
    let mut in_the_way = 0.0;
    let fits = |distance: f32| costs.fits(from + way * distance, CLEARANCE);
    let (mut open, mut tried) = (0.0, 0.0);
    while tried < limit {
        tried = limit.min(tried + STRIDE);
        if costs.is_in_the_open(from + way * tried) {
            // So there is room a stride farther on, too.
            tried = limit.min(tried + STRIDE);
            open = tried;
            continue;
        } else if fits(tried) {
            open = tried;
            continue;
        }
        in_the_way += STRIDE;
        if in_the_way > 0.7 * parting + 1.0 || !is_island(costs, from + way * tried, parting) {
            break;
        } else if tried == limit {
            return limit;
        }
    }
    let mut blocked = limit.min(open + STRIDE);
    for _ in 0..if open < limit { 4 } else { 0 } {
        let middle = open.lerp(blocked, 0.5);
        *if fits(middle) { &mut open } else { &mut blocked } = middle;
    }
    open
}

/// Whether what a body touches at a place is a clump that ranks with a half width of `parting` part for.
fn is_island(costs: &Costs, at: Vec2, parting: f32) -> bool {
    let most = LARGEST_ISLAND.min(2.0 * parting / 3.0) as usize;
    let touched = Cell::block(Cell::containing(at - CLEARANCE), Cell::containing(at + CLEARANCE));
    let mut clump: Vec<Cell> = touched.filter(|&cell| !costs.is_open(cell)).collect();
    let mut done = 0;
    while let Some(&cell) = clump.get(done).filter(|_| clump.len() <= most) {
        for next in Cell::block(cell.offset(-1, -1), cell.offset(1, 1)) {
            if !costs.is_open(next) && !clump.contains(&next) {
                clump.push(next);
            }
        }
        done += 1;
    }
    clump.len() <= most
}
