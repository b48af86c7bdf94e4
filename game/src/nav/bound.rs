//! Reads a bound off the landmarks' table. A search spends much of its time here.

use glam::Vec4;
use prefetch_index::prefetch_index;

pub(super) const COUNT: usize = 32;
/// No cost in the table is higher.
pub(super) const FARTHEST: i32 = BIAS - (1 << 24);
/// With this added, the difference of two costs has the bits of an ordinary float, and is in the same order as that.
/// The highest of four floats is one instruction on any processor, and of four integers it is not.
const BIAS: i32 = 1 << 30;

pub(super) type Row = [i32; COUNT];

/// The landmarks' bound on the cost between any cell and the end that a search is heading for.
pub(super) struct Bound<'a> {
    rows: &'a [Row],
    /// That end's row, with the bias, for a route to it and for one from it. On ground of one weight both count. A
    /// column that is not to be used has a value that can show no cost.
    rise: Option<Row>,
    fall: Option<Row>,
    /// Whether the search is to go from the goal to the start.
    pub(super) is_backwards: bool,
}

impl<'a> Bound<'a> {
    pub(super) fn new(rows: &'a [Row], ends: [usize; 2], is_sound: impl Fn(usize) -> bool, is_two_way: bool) -> Self {
        // A landmark behind the end that a search heads for draws it along one line. One behind its back does not.
        let gain = |column: usize| rows[ends[1]][column] - rows[ends[0]][column];
        let best = (0..COUNT)
            .filter(|&column| is_sound(column))
            .max_by_key(|&column| if is_two_way { gain(column).abs() } else { gain(column) });
        let is_backwards = best.is_some_and(|column| column.is_multiple_of(2) == (gain(column) > 0));
        let end = &rows[ends[usize::from(!is_backwards)]];
        let or = |unused: [i32; 2]| {
            std::array::from_fn(|column| BIAS + if is_sound(column) { end[column] } else { unused[column % 2] })
        };
        let rise = (is_two_way || !is_backwards).then(|| or([0, -FARTHEST]));
        Self { rows, rise, fall: (is_two_way || is_backwards).then(|| or([FARTHEST, 0])), is_backwards }
    }

    /// Starts to load a cell's row, which is seldom in the cache. The index may be anything.
    #[inline(always)]
    pub(super) fn expect(&self, cell: usize) {
        for half in [0, COUNT / 2] {
            prefetch_index(self.rows.as_flattened(), cell.wrapping_mul(COUNT).wrapping_add(half));
        }
    }

    #[inline(always)]
    pub(super) fn from(&self, cell: usize) -> u64 {
        let mut most = 0;
        if let Some(rise) = &self.rise {
            most = most.max(extreme(rise, &self.rows[cell], Vec4::max).max_element().to_bits() as i32 - BIAS);
        }
        if let Some(fall) = &self.fall {
            most = most.max(BIAS - extreme(fall, &self.rows[cell], Vec4::min).min_element().to_bits() as i32);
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
