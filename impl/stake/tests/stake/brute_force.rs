//! The rules over every coalition in turn, with no knapsack and nothing from the kernel.

use proptest::collection::vec;
use proptest::prelude::*;

/// A fraction of the total stake, as a numerator and a denominator.
pub type Part = (u128, u128);

pub const SLOW: [Part; 2] = [(1, 2), (66, 100)];
pub const FAST: [Part; 2] = [(67, 100), (83, 100)];

/// Committees of up to `size`: tiny stakes, which sit on the thresholds, or huge ones.
pub fn committees(size: usize) -> impl Strategy<Value = Vec<u128>> {
    let nearly_equal = (1u128 << 100)..(1 << 100) + 3;
    prop_oneof![
        vec(0u128..6, 1..=size),
        vec(0u128..1_000, 1..=size),
        vec(0u128..1 << 100, 1..=size),
        vec(nearly_equal, 1..=size),
    ]
    .prop_filter("someone has stake", |stakes| stakes.iter().any(|stake| *stake > 0))
}

/// The stake and the weight of every coalition.
pub struct Coalitions {
    pub all: Vec<(u128, u32)>,
    pub total: u128,
}

impl Coalitions {
    pub fn new(stakes: &[u128], weights: &[u32]) -> Self {
        let mut all = vec![(0, 0)];
        for (stake, weight) in stakes.iter().zip(weights) {
            all.extend(all.clone().into_iter().map(|(s, w)| (s + stake, w + weight)));
        }
        Self { all, total: stakes.iter().sum() }
    }

    pub fn least_revealing(&self, threshold: u32) -> Option<u128> {
        self.all.iter().filter(|(_, weight)| *weight >= threshold).map(|(stake, _)| *stake).min()
    }

    pub fn greatest_failing(&self, threshold: u32) -> Option<u128> {
        self.all.iter().filter(|(_, weight)| *weight < threshold).map(|(stake, _)| *stake).max()
    }

    /// The lowest threshold that no coalition with less than `part` of the stake reaches.
    pub fn lowest_secret_threshold(&self, part: Part) -> u32 {
        let below = self.all.iter().filter(|(stake, _)| stake * part.1 < self.total * part.0);
        below.map(|(_, weight)| weight + 1).max().unwrap()
    }

    pub fn reconstructs(&self, threshold: u32, part: Part) -> bool {
        self.greatest_failing(threshold).is_none_or(|stake| stake * part.1 < self.total * part.0)
    }

    pub fn has_threshold(&self, [secrecy, reconstruction]: [Part; 2]) -> bool {
        self.reconstructs(self.lowest_secret_threshold(secrecy), reconstruction)
    }
}

/// Every list of `size` weights that adds up to `total`, in any order of size.
pub fn all_weights(size: usize, total: u32) -> Vec<Vec<u32>> {
    if size == 1 {
        return vec![vec![total]];
    }
    let ending_in = |last| {
        all_weights(size - 1, total - last).into_iter().map(move |rest| [rest, vec![last]].concat())
    };
    (0..=total).flat_map(ending_in).collect()
}
