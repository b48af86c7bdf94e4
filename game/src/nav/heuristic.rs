//! The ALT heuristic, evaluated with SIMD from the table in `landmarks`. It is the hot loop of a search.

use glam::Vec4;
use prefetch_index::prefetch_index;

pub(super) const LANDMARKS: usize = 32;
/// Costs in the table are clamped to this.
pub(super) const MAX_COST: i32 = BIAS - (1 << 24);
/// With this added, the difference of two costs has the bits of a normal float, and floats order as their bits do.
/// That matters because SSE2 has a maximum of four floats, but none of four `i32`s.
const BIAS: i32 = 1 << 30;

pub(super) type Row = [i32; LANDMARKS];

/// An admissible estimate of the cost between any cell and the end that a search heads for.
pub(super) struct LandmarkHeuristic<'a> {
    rows: &'a [Row],
    /// That end's biased row, for routes to it and from it. On uniform ground both apply. A column that is not valid
    /// holds a value that never gives a positive estimate.
    to_end: Option<Row>,
    from_end: Option<Row>,
    /// Whether the search is to go from the goal to the start.
    pub(super) is_backwards: bool,
}

impl<'a> LandmarkHeuristic<'a> {
    pub(super) fn new(rows: &'a [Row], ends: [usize; 2], is_valid: impl Fn(usize) -> bool, is_two_way: bool) -> Self {
        // Search towards the best landmark: one beyond the target narrows a search, and one behind its start does not.
        let gain = |column: usize| rows[ends[1]][column] - rows[ends[0]][column];
        let best = (0..LANDMARKS)
            .filter(|&column| is_valid(column))
            .max_by_key(|&column| if is_two_way { gain(column).abs() } else { gain(column) });
        let is_backwards = best.is_some_and(|column| column.is_multiple_of(2) == (gain(column) > 0));
        let end = &rows[ends[usize::from(!is_backwards)]];
        let biased = |unused: [i32; 2]| {
            std::array::from_fn(|column| BIAS + if is_valid(column) { end[column] } else { unused[column % 2] })
        };
        let to_end = (is_two_way || !is_backwards).then(|| biased([0, -MAX_COST]));
        let from_end = (is_two_way || is_backwards).then(|| biased([MAX_COST, 0]));
        Self { rows, to_end, from_end, is_backwards }
    }

    /// Starts to load a cell's row, which is seldom in the cache. An index out of range is harmless.
    #[inline(always)]
    pub(super) fn prefetch(&self, cell: usize) {
        for half in [0, LANDMARKS / 2] {
            prefetch_index(self.rows.as_flattened(), cell.wrapping_mul(LANDMARKS).wrapping_add(half));
        }
    }

    #[inline(always)]
    pub(super) fn estimate(&self, cell: usize) -> u64 {
        let mut most = 0;
        if let Some(to_end) = &self.to_end {
            most = most.max(extreme(to_end, &self.rows[cell], Vec4::max).max_element().to_bits() as i32 - BIAS);
        }
        if let Some(from_end) = &self.from_end {
            most = most.max(BIAS - extreme(from_end, &self.rows[cell], Vec4::min).min_element().to_bits() as i32);
        }
        most as u64
    }
}

#[inline(always)]
fn extreme(goal: &Row, here: &Row, pick: impl Fn(Vec4, Vec4) -> Vec4) -> Vec4 {
    let four = |first: usize| {
        let gain = |column: usize| f32::from_bits((goal[first + column] - here[first + column]).cast_unsigned());
        Vec4::new(gain(0), gain(1), gain(2), gain(3))
    };
    let sixteen = |first: usize| pick(pick(four(first), four(first + 4)), pick(four(first + 8), four(first + 12)));
    pick(sixteen(0), sixteen(16))
}
