//! The Mann–Whitney U test, with its exact distribution. It assumes nothing about the shape of the noise.

/// The chance that `higher` would lie as far above `lower` as it does, or further, if both came from one distribution.
pub(super) fn chance(lower: &[f64], higher: &[f64]) -> f64 {
    // A tie counts against a change.
    let against = lower
        .iter()
        .map(|low| higher.iter().filter(|&high| high.partial_cmp(low).is_none_or(|order| order.is_le())).count());
    chance_of_at_most(against.sum(), lower.len(), higher.len())
}

/// The share of all orderings of two samples that have at most `pairs` pairs the wrong way round.
pub(super) fn chance_of_at_most(pairs: usize, first: usize, second: usize) -> f64 {
    // The numbers of orderings are the coefficients of a Gaussian binomial, which is built up a factor at a time.
    let mut orderings = vec![0i128; first * second + 1];
    orderings[0] = 1;
    for step in 1..=first {
        for index in (second + step..orderings.len()).rev() {
            orderings[index] -= orderings[index - second - step];
        }
        for index in step..orderings.len() {
            orderings[index] += orderings[index - step];
        }
    }
    orderings[..=pairs].iter().sum::<i128>() as f64 / orderings.iter().sum::<i128>() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_are_those_of_counting_every_ordering() {
        for (first, second) in [(1, 1), (2, 5), (4, 4), (6, 5), (0, 3)] {
            let orderings = (0u32..1 << (first + second)).filter(|bits| bits.count_ones() as usize == first);
            let split = |bits: u32, side: u32| -> Vec<f64> {
                (0..(first + second) as u32).filter(|place| bits >> place & 1 == side).map(f64::from).collect()
            };
            let chances: Vec<f64> = orderings.map(|bits| chance(&split(bits, 1), &split(bits, 0))).collect();
            for chance in &chances {
                let share = chances.iter().filter(|other| *other <= chance).count() as f64 / chances.len() as f64;
                assert!((share - chance).abs() < 1e-12, "{first} and {second}");
            }
        }
        assert_eq!(chance(&[1.0; 9], &[1.0; 9]), 1.0);
        assert!((chance_of_at_most(799, 40, 40) - 0.5).abs() < 0.01);
    }
}
