//! A seeded property test of the spatial hash against brute force.

use super::SpatialHash;
use crate::map::Cell;

#[test]
fn it_finds_every_neighbour_once_and_keeps_the_order_given() {
    let mut hash = SpatialHash::<usize>::default();
    assert!(hash.around(Cell::new(0, 0)).iter().all(|row| row.is_empty()), "before the first rebuild");
    for seed in 1..=300u64 {
        let mut state = seed;
        let mut below = |limit: i32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as i32 % limit
        };
        let centre = [Cell::new(0, 0), Cell::new(i32::MAX, i32::MIN)][seed as usize % 2];
        let spread = 1 + below(40);
        let cells: Vec<Cell> = (0..below(200)).map(|_| centre.offset(below(spread) - 5, below(spread) - 5)).collect();
        let bucket_count = (1 << below(11)) - 1;
        hash.rebuild(bucket_count, cells.iter().copied().zip(0..));

        assert!(hash.buckets().all(<[usize]>::is_sorted), "seed {seed}");
        let mut all: Vec<usize> = hash.buckets().flatten().copied().collect();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..cells.len()), "seed {seed}");
        for (id, &cell) in cells.iter().enumerate() {
            let bucket = hash.buckets().find(|bucket| bucket.contains(&id)).unwrap();
            let found: Vec<usize> = hash.around(cell).into_iter().flat_map(|row| &hash.items()[row]).copied().collect();
            for (other_id, other) in cells.iter().enumerate() {
                let distance = cell.x.abs_diff(other.x).max(cell.y.abs_diff(other.y));
                let times = found.iter().filter(|&&found| found == other_id).count();
                assert!(distance > 0 || bucket.contains(&other_id), "seed {seed}: {cell} is split");
                assert!(distance > 1 || times > 0, "seed {seed}: {other} is not found from {cell}");
                assert!(bucket_count < 15 || times <= 1, "seed {seed}: {other} is found twice from {cell}");
                // This table is too large for cells so close to share a bucket.
                assert!(bucket_count < 1023 || !(2..20).contains(&distance) || times == 0, "seed {seed}");
            }
        }
    }
}
