//! Lays a strip of open ground along a route: as wide as a formation where there is room, and centred in the gaps.

use fogline_engine::Cell;
use fogline_engine::glam::{FloatExt, Vec2};

use crate::nav::Costs;

/// How far a strip keeps its outer files' centres from walls.
pub const CLEARANCE: f32 = 0.45;
/// How fast an edge may close in, in cells to the side for each cell ahead.
const FUNNEL: f32 = 0.75;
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

/// A section for each of `anchors`, of which there are at least two.
pub fn survey(costs: &Costs, anchors: &[Vec2], half_width: f32) -> Vec<Section> {
    let count = anchors.len();
    let both_sides = |index: usize, stride: usize| [index.saturating_sub(stride), (index + stride).min(count - 1)];
    let chord = |index| anchors[both_sides(index, 1)[1]] - anchors[both_sides(index, 1)[0]];
    let mut forward: Vec<Vec2> = (0..count).map(|index| chord(index).normalize_or(Vec2::X)).collect();

    // A wide formation wheels slowly, and the same one in a corridor turns with the corridor.
    let widths = half_widths(&room(costs, anchors, &forward, half_width), half_width);
    let strides = || (0..).map(|power| 1 << power).take_while(|&stride| stride as f32 <= half_width + 2.0);
    let smoothing = |index: usize, stride: usize| ((widths[index] + 2.0) / stride as f32 - 0.5).clamp(0.0, 1.0);
    for stride in strides() {
        let smoothed = |index: usize| {
            let around: Vec2 = both_sides(index, stride).map(|other| forward[other]).iter().sum();
            forward[index].lerp(around / 2.0, 0.6 * smoothing(index, stride)).normalize_or(forward[index])
        };
        forward = (0..count).map(smoothed).collect();
    }

    let room = room(costs, anchors, &forward, half_width);
    let widths = half_widths(&room, half_width);
    let centred = |index: usize, wanted: Vec2| {
        let ([left, right], across) = (room[index], forward[index].perp());
        let shift = (wanted - anchors[index]).dot(across).max(widths[index] - left).min(right - widths[index]);
        anchors[index] + across * shift
    };
    let mut centres: Vec<Vec2> = (0..count).map(|index| centred(index, anchors[index])).collect();
    for stride in strides().collect::<Vec<_>>().into_iter().rev().flat_map(|stride| [stride; 2]) {
        let smoothed = |index: usize| {
            let stride = stride.min(index).min(count - 1 - index);
            let around = centres[index - stride].midpoint(centres[index + stride]);
            centred(index, centres[index].lerp(around, 0.6 * smoothing(index, stride.max(1))))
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

/// How far the open ground reaches to the left and to the right of each anchor, with funnels before the gaps.
fn room(costs: &Costs, anchors: &[Vec2], forward: &[Vec2], half_width: f32) -> Vec<[f32; 2]> {
    let reach = |index: usize| {
        let turn = forward[index.saturating_sub(1)].perp_dot(forward[(index + 1).min(anchors.len() - 1)]) / 2.0;
        // On the inside of a bend, the ranks would run into each other.
        let limit = |side: f32| (2.0 * half_width + 1.0).min(0.6 / (turn * side).max(1e-6));
        [-1.0, 1.0].map(|side| open_run(costs, anchors[index], forward[index].perp() * side, limit(side), half_width))
    };
    let mut room: Vec<_> = (0..anchors.len()).map(reach).collect();
    let forwards = (1..room.len()).map(|index| (index - 1, index));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(before, after)| (after, before))) {
        room[to] = [0, 1].map(|side| room[to][side].min(room[from][side] + FUNNEL));
    }
    room
}

fn half_widths(room: &[[f32; 2]], most: f32) -> Vec<f32> {
    let around = |widths: Vec<f32>, pick: fn(f32, f32) -> f32| {
        let window = |index: usize| &widths[index.saturating_sub(BRIEF)..widths.len().min(index + BRIEF + 1)];
        (0..widths.len()).map(|index| window(index).iter().copied().fold(widths[index], pick)).collect()
    };
    around(around(room.iter().map(|[left, right]| most.min((left + right) / 2.0)).collect(), f32::min), f32::max)
}

/// How far a body can go one way, up to `limit`. A formation with this half width takes no notice of small obstacles.
pub fn open_run(costs: &Costs, from: Vec2, way: Vec2, limit: f32, half_width: f32) -> f32 {
    const STRIDE: f32 = 0.5;
    let (island, mut in_the_way) = (LARGEST_ISLAND.min(2.0 * half_width / 3.0), 0.0);
    let fits = |distance: f32| costs.fits(from + way * distance, CLEARANCE);
    let (mut open, mut tried) = (0.0, 0.0);
    while tried < limit {
        tried = limit.min(tried + STRIDE);
        if fits(tried) {
            open = tried;
            continue;
        }
        in_the_way += STRIDE;
        if in_the_way > 0.7 * half_width + 1.0 || !is_island(costs, from + way * tried, island as usize) {
            break;
        }
    }
    let mut blocked = limit.min(open + STRIDE);
    for _ in 0..if open < limit { 4 } else { 0 } {
        let middle = open.lerp(blocked, 0.5);
        *if fits(middle) { &mut open } else { &mut blocked } = middle;
    }
    open
}

/// Whether what a body touches at a place is a clump of no more than `most` cells.
fn is_island(costs: &Costs, at: Vec2, most: usize) -> bool {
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
