//! The assignment of units to slots: sorting into ranks, then pairwise swaps that lower the sum of squared distances.

use glam::Vec2;

/// Up to this many, every pair is tried. Among more, only those that stand near each other.
const FEW: usize = 300;
const MOST_PASSES: usize = 12;

/// For each of `places`, the index of one of as many `walkers`. Both have x forward, and `files` stand side by side.
///
/// Two walkers that would gain nothing by a swap never meet, if they set out and arrive together.
pub fn assign(walkers: &[Vec2], places: &[Vec2], files: usize) -> Vec<usize> {
    let in_ranks = |points: &[Vec2]| {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[b].x.total_cmp(&points[a].x));
        for rank in order.chunks_mut(files) {
            rank.sort_by(|&a, &b| points[a].y.total_cmp(&points[b].y));
        }
        order.into_iter().map(|index| (index, points[index])).collect::<Vec<_>>()
    };
    let (mut walkers, places, count) = (in_ranks(walkers), in_ranks(places), places.len());
    let gaps: Vec<usize> = match count {
        ..=FEW => (1..count).collect(),
        _ => vec![8 * files, 3 * files, files + 1, files, files - 1, 8, 3, 2, 1],
    };
    for _ in 0..MOST_PASSES {
        let mut is_settled = true;
        for &gap in &gaps {
            for (a, b) in (0..).zip(gap..count) {
                if (walkers[a].1 - walkers[b].1).dot(places[a].1 - places[b].1) < -1e-3 {
                    walkers.swap(a, b);
                    is_settled = false;
                }
            }
        }
        if is_settled {
            break;
        }
    }
    let mut chosen = vec![0; count];
    for ((place, _), (walker, _)) in places.into_iter().zip(walkers) {
        chosen[place] = walker;
    }
    chosen
}
