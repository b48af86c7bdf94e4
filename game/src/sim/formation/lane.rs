//! The lane: a corridor along a formation's route, with a schedule of when and where each slot passes each section.
//!
//! Time is counted in beats, and one rank passes any section in each beat. Where the strip is narrow, a rank breaks
//! into several rows and covers more ground in a beat, as water runs faster in a narrow pipe. So the ranks before a gate
//! shuffle forward, the files hurry through it, and the ranks form again behind it, with no slot ever changing hands.

use fogline_map::map::Cell;
use glam::{FloatExt, Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::corridor::{Section, centre_line, cross_sections};
use super::free_space::{CLEARANCE, FreeSpace};
use super::shape::{Ranks, SPACING, Slot};
use crate::nav::Costs;
use crate::sim::steering::RADIUS;

/// In a gap, files close up to this, and rows follow each other at this.
const TIGHT_FILES: f32 = 0.8;
const TIGHT_ROWS: f32 = 0.95;

#[derive(Clone, Serialize, Deserialize)]
pub struct Lane {
    stations: Vec<Station>,
    files: u32,
    /// The stations at which the route starts and ends. There are more before and after, for the other ranks.
    pub start: usize,
    pub goal: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct Station {
    section: Section,
    /// When the front rank's first row passes.
    beat: f64,
    /// 0 at the narrowest of the gap that this is part of, and 1 at full width.
    openness: f32,
    fold: Fold,
}

/// How the ranks get through one gap.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Fold {
    /// How many rows a rank breaks into, which is also how many files merge into one.
    rows: u32,
    /// Neighbours go this many rows apart, which keeps them well spaced all the way down the funnel.
    skip: u32,
    /// After this many skips a row would come again, and the next is taken.
    round: u32,
    files: u32,
    spacing: f32,
}

/// A slot at a station.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Passing {
    pub beat: f64,
    pub place: Vec2,
}

impl Fold {
    fn new(files: u32, half_width: f32) -> Self {
        let rows = files.div_ceil(1 + (2.0 * half_width / TIGHT_FILES) as u32);
        // Skipping by the golden ratio spreads neighbouring files evenly over the rows.
        let skip = ((382 * u64::from(rows) + 500) / 1000).max(1) as u32;
        let round =
            (1..=rows).find(|&round| (u64::from(round) * u64::from(skip)).is_multiple_of(rows.into())).unwrap_or(rows);
        let files = files.div_ceil(rows);
        Self { rows, skip, round, files, spacing: SPACING.min(2.0 * half_width / (files - 1).max(1) as f32) }
    }

    /// How far behind its rank's first row a file goes, as a share of a beat.
    fn row(self, file: u32) -> f32 {
        let skipped = u64::from(file) * u64::from(self.skip) % u64::from(self.rows);
        (skipped as u32 + file % self.rows / self.round) as f32 / self.rows as f32
    }
}

impl Lane {
    /// A lane along a route's `corners`, of which no two in a row are the same.
    pub fn new(space: FreeSpace, corners: &[Vec2], ranks: &Ranks) -> Self {
        let Vec2 { x: half_depth, y: half_width } = ranks.half_size();
        let anchors = centre_line(space, corners);
        let beyond = |end: usize, inner: usize, length: f32| {
            let (end, way) = (anchors[end], (anchors[end] - anchors[inner]).normalize_or(Vec2::X));
            let length = space.ray_march(end, way, length.ceil()) as u32;
            (1..=length).map(move |step| end + way * step as f32)
        };
        let (last, near) = (anchors.len() - 1, (anchors.len() - 1).min(half_depth as usize + 3));
        let (before, after) = (beyond(0, near, half_depth + 1.0), beyond(last, last - near, half_depth));
        let start = before.clone().count();
        let anchors: Vec<Vec2> = before.rev().chain(anchors.iter().copied()).chain(after).collect();

        let is_narrow = |section: &Section| section.half_width < half_width - 0.01;
        let mut stations: Vec<Station> = Vec::with_capacity(anchors.len());
        for stretch in cross_sections(space, &anchors, 2.0 * half_depth).chunk_by(|a, b| is_narrow(a) == is_narrow(b)) {
            let narrowest = stretch.iter().map(|section| section.half_width).fold(half_width, f32::min);
            let fold = Fold::new(ranks.files(), narrowest);
            let tight = if fold.rows == 1 { SPACING } else { TIGHT_ROWS * fold.rows as f32 };
            for &section in stretch {
                let openness =
                    if is_narrow(&section) { (section.half_width - narrowest) / (half_width - narrowest) } else { 1.0 };
                let beat = stations.last().map_or(0.0, |before| {
                    let ahead = (section.centre - before.section.centre).dot(section.forward);
                    // In a wheel the ranks open out, so that they do not crowd the inner file.
                    let inner = ahead - section.half_width * section.forward.perp_dot(before.section.forward).abs();
                    let ahead = ahead.min(inner * SPACING / TIGHT_FILES).max(0.6 * ahead).max(0.2);
                    before.beat
                        + f64::from(ahead * tight.recip().lerp(SPACING.recip(), openness.midpoint(before.openness)))
                });
                stations.push(Station { section, beat, openness, fold });
            }
        }
        Self { stations, files: ranks.files(), start, goal: start + last }
    }

    /// Whether one that was read from a file is whole.
    pub fn is_sound(&self) -> bool {
        let is_good = |Station { fold, .. }: &Station| fold.rows > 0 && fold.round > 0 && fold.files > 0;
        self.start < self.goal && self.goal < self.stations.len() && self.stations.iter().all(is_good)
    }

    pub fn last(&self) -> usize {
        self.stations.len() - 1
    }

    pub fn section(&self, station: usize) -> &Section {
        &self.stations[station].section
    }

    /// When the front rank is at a place along the lane, which may be between its stations or beyond its ends.
    pub fn beat_at(&self, along: f32) -> f64 {
        let station = (along as usize).min(self.last() - 1);
        let [from, to] = [station, station + 1].map(|station| self.stations[station].beat);
        from + (to - from) * f64::from(along - station as f32)
    }

    pub fn passing(&self, costs: &Costs, station: usize, slot: Slot) -> Passing {
        let Station { section, beat, openness, fold } = self.stations[station];
        let narrow = match fold.rows {
            1 => slot.offset.y * fold.spacing / SPACING,
            _ => ((slot.file / fold.rows) as f32 - (fold.files - 1) as f32 / 2.0) * fold.spacing,
        };
        let beat = beat + f64::from(slot.rank) + f64::from(fold.row(slot.file) * (3.0 - 3.0 * openness).min(1.0));
        // Along a stretch of one width, they keep to as many files as there is room for.
        let is_even = |other: &Station| other.section.half_width == section.half_width;
        let is_even =
            self.stations[station.saturating_sub(1)..self.stations.len().min(station + 2)].iter().all(is_even);
        let wanted = if is_even && fold.rows > 1 && openness > 0.0 && openness < 0.6 {
            let (files, all) = (1 + (2.0 * section.half_width / TIGHT_FILES) as u32, self.files);
            let spacing = SPACING.min(2.0 * section.half_width / (files - 1).max(1) as f32);
            (((slot.file as f32 + 0.5) * files as f32 / all as f32) as u32 as f32 - (files - 1) as f32 / 2.0) * spacing
        } else {
            narrow.lerp(slot.offset.y, openness)
        };
        let across = section.forward.perp();
        // Round an obstacle that the ranks part for, by its nearer side.
        let shifts = (0..24).map(|tried: u8| 0.25 * f32::from(tried.div_ceil(2)) * [1.0, -1.0][usize::from(tried % 2)]);
        let mut places = shifts.map(|shift| section.centre + across * (wanted + shift));
        let nearest_open = || costs.nearest_open(section.anchor).map_or(section.anchor, Cell::centre);
        Passing { beat, place: places.find(|&place| costs.fits(place, RADIUS + 0.05)).unwrap_or_else(nearest_open) }
    }

    /// A place as x stations along the lane and y cells to the right of its middle, by the stations up to `last`. It is
    /// quick if the place is on the lane, and in line with the station `guess`.
    pub fn locate(&self, place: Vec2, guess: usize, last: usize) -> Vec2 {
        let last = last.min(self.last());
        let offset = |station: usize| {
            let Section { centre, forward, .. } = *self.section(station);
            vec2((place - centre).dot(forward), (place - centre).dot(forward.perp()))
        };
        let onward = |station: usize, _| ((station as f32 + offset(station).x + 0.5) as usize).min(last);
        let mut station = (0..3).fold(guess.min(last), onward);
        if offset(station).abs().cmpgt(vec2(1.0, self.section(station).half_width + 1.0)).any() {
            station = self.nearest(place, last);
        }
        let step = offset(station).x.signum() as isize;
        while let Some(next) = station.checked_add_signed(step).filter(|&next| next <= last)
            && offset(next).x.abs() < offset(station).x.abs()
        {
            station = next;
        }
        offset(station) + vec2(station as f32, 0.0)
    }

    /// Roughly the nearest station, without measuring to each.
    fn nearest(&self, place: Vec2, last: usize) -> usize {
        let distance = |station: usize| self.section(station).anchor.distance(place);
        // A first look at a few, so that the second can pass over most.
        let (mut nearest, mut station) = ((f32::INFINITY, 0), 0);
        for station in (0..=last).step_by(last.isqrt() + 1) {
            nearest = if distance(station) < nearest.0 { (distance(station), station) } else { nearest };
        }
        while station <= last {
            nearest = if distance(station) < nearest.0 { (distance(station), station) } else { nearest };
            station += ((distance(station) - nearest.0) as usize).max(1 + nearest.0 as usize / 8);
        }
        nearest.1
    }

    /// Whether a body that has been [located](Self::locate) stands on the lane or beside it, and not behind a wall.
    pub fn is_beside(&self, costs: &Costs, place: Vec2, located: Vec2) -> bool {
        let Section { centre, forward, half_width, anchor } =
            *self.section((located.x.round() as usize).min(self.last()));
        let nearest = centre + forward.perp() * located.y.clamp(-half_width, half_width);
        nearest.distance(place) < 4.0 + half_width
            && [nearest, anchor].iter().any(|&to| costs.is_clear(place, to, RADIUS))
    }

    /// Whether an obstacle in a cell with this centre would be in the way of the stations from `first` on.
    pub fn passes(&self, place: Vec2, first: usize) -> bool {
        let reach = |section: &Section| section.half_width + CLEARANCE + 1.5;
        self.stations[first..].iter().any(|Station { section, .. }| {
            section.centre.distance(place) < reach(section) || section.anchor.distance(place) < 2.0
        })
    }
}
