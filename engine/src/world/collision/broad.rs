//! Finds the pairs of boxes that meet, in time that follows their number.

use glam::{DVec2, IVec2};

use super::convex::Bounds;

/// A box over more squares than this is tested against all.
const MOST_SQUARES: i64 = 64;

/// A grid that wraps round, so that its size follows the boxes and not the map. It keeps its memory between ticks.
#[derive(Default)]
pub(super) struct Broad {
    /// Each with its owner's index, in rising order.
    pub(super) boxes: Vec<(Bounds, u32)>,
    /// Where each bucket starts among the entries. An entry is a square and a box's place in `boxes`.
    starts: Vec<u32>,
    entries: Vec<(IVec2, u32)>,
    squares: Vec<[IVec2; 2]>,
    large: Vec<u32>,
    /// By their owners' indices: in order, and the lower first.
    pub(super) pairs: Vec<[u32; 2]>,
    /// How many pairs of boxes were compared.
    pub(super) tests: u64,
}

fn each_square([first, last]: [IVec2; 2], mut visit: impl FnMut(IVec2)) {
    for y in first.y..last.y + 1 {
        (first.x..last.x + 1).for_each(|x| visit(IVec2::new(x, y)));
    }
}

impl Broad {
    pub(super) fn find_pairs(&mut self) {
        let Self { boxes, starts, entries, squares, large, pairs, tests } = self;
        // A few large boxes must not make the squares large for all, so the side follows the median of a sample.
        let sample = boxes.iter().step_by(boxes.len() / 64 + 1).map(|(own, _)| (own.max - own.min).max_element());
        let mut sizes: Vec<f64> = sample.collect();
        sizes.sort_by(f64::total_cmp);
        let scale = 1.0 / (4.0 * sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)).max(8.0);
        // Raised above 0 first, since `floor` may be a call.
        let square = |at: DVec2| (at * scale + 1e9).clamp(DVec2::ZERO, DVec2::splat(2e9)).as_ivec2();
        let size = (2 * boxes.len() as u32).next_power_of_two();
        let stride = size.isqrt() | 1;
        let bucket = |at: IVec2| ((at.y as u32).wrapping_mul(stride).wrapping_add(at.x as u32) & (size - 1)) as usize;

        starts.clear();
        starts.resize(size as usize + 1, 0);
        large.clear();
        squares.clear();
        for (index, (own, _)) in (0..).zip(&*boxes) {
            let mut ends = [square(own.min), square(own.max)];
            if (ends[1] - ends[0] + 1).as_i64vec2().element_product() > MOST_SQUARES {
                large.push(index);
                ends = [IVec2::ONE, IVec2::ZERO];
            }
            each_square(*squares.push_mut(ends), |at| starts[bucket(at)] += 1);
        }
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        entries.resize(total as usize, Default::default());
        for (index, &ends) in squares.iter().enumerate().rev() {
            each_square(ends, |at| {
                starts[bucket(at)] -= 1;
                entries[starts[bucket(at)] as usize] = (at, index as u32);
            });
        }

        pairs.clear();
        *tests = 0;
        for (index, &(own, owner)) in boxes.iter().enumerate() {
            let first_new = pairs.len();
            let mut test = |other: u32| {
                *tests += 1;
                pairs.extend(own.meets(boxes[other as usize].0).then_some([owner, boxes[other as usize].1]));
            };
            each_square(squares[index], |at| {
                let others = &entries[starts[bucket(at)] as usize..starts[bucket(at) + 1] as usize];
                // Two that share several squares are tested only in the first.
                let is_due = |&&(its, other): &&(IVec2, u32)| {
                    its == at && squares[index][0].max(squares[other as usize][0]) == at
                };
                others
                    .iter()
                    .rev()
                    .take_while(|(_, other)| *other as usize > index)
                    .filter(is_due)
                    .for_each(|&(_, other)| test(other));
            });
            match large.binary_search(&(index as u32)) {
                Ok(_) => (index as u32 + 1..boxes.len() as u32).for_each(test),
                Err(later) => large[later..].iter().copied().for_each(test),
            }
            pairs[first_new..].sort_unstable();
        }
    }
}
