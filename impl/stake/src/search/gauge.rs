//! How near a set of weights is to keeping every gap.
//!
//! All turns on K(c), the most weight that a coalition with at most the stake c can have.
//! A threshold exists when K(secret side) + K(the side that may be absent) < total weight.

use std::cell::Cell;

use prefin_kernel::rounding::least_stakes;
use prefin_kernel::{Stake, Weight};

/// What one path asks of the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// Less stake than this must stay below the threshold.
    pub secret_below: Stake,
    /// This much stake must reach it.
    pub reconstructs_from: Stake,
}

/// A weight of 1, in the fixed-point numbers of a [`Reading`].
pub const ONE: i64 = 1 << 20;

/// Stakes, richest first, and the gaps of the slow path and then the fast.
pub struct Problem<'a> {
    exact: &'a [Stake],
    /// The stakes without their lowest `shift` bits, so that products with weights fit.
    pub stakes: Vec<u64>,
    shift: u32,
    /// For each path, the most stake that must learn nothing, and the most that may be absent.
    capacities: Vec<[u128; 2]>,
    steps: Cell<u64>,
}

/// The measure of one set of weights. It may err, but only towards "invalid".
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub total: u32,
    /// Whether every path has a threshold.
    pub is_valid: bool,
    /// A smooth measure of how far the weights are from valid. Lower is better.
    pub strain: i64,
    /// K on the secret side of the last path. Its threshold is the next whole number.
    pub secret_weight: i64,
}

/// A validator's shortened stake, and its weight.
type Item = (u64, u32);

impl<'a> Problem<'a> {
    pub fn new(stakes: &'a [Stake], gaps: &[Gap]) -> Self {
        let total: u128 = stakes.iter().map(|stake| stake.0).sum();
        let shift = u64::BITS.saturating_sub(total.leading_zeros());
        let sides = |gap: &Gap| [gap.secret_below.0 - 1, total - gap.reconstructs_from.0];
        Self {
            exact: stakes,
            stakes: stakes.iter().map(|stake| (stake.0 >> shift) as u64).collect(),
            shift,
            capacities: gaps.iter().map(sides).collect(),
            steps: Cell::new(0),
        }
    }

    /// The work done so far. Searches stop by this, never by a clock, to be reproducible.
    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// Measures `weights`, which belong to the richest validators and are all positive: by the
    /// knapsack if that takes at most `exact_up_to` steps, and otherwise by its relaxation.
    pub fn measure(&self, weights: &[u32], exact_up_to: u64) -> Reading {
        let total: u32 = weights.iter().sum();
        let cells = weights.len() as u64 * u64::from(total);
        if cells <= exact_up_to {
            self.charge(cells);
            let weights: Vec<_> = weights.iter().copied().map(Weight).collect();
            let least = least_stakes(&self.exact[..weights.len()], &weights, Weight(total));
            return self.reading(total, |capacity| interpolate(&least, capacity));
        }
        // A sort costs about as much for each validator as this many steps of the knapsack.
        self.charge(weights.len() as u64 * 40);
        let items = self.stakes.iter().zip(weights).map(|(&stake, &weight)| (stake, weight));
        // Poorest first, so that each run of equal weights is sorted already.
        let mut items: Vec<Item> = items.rev().collect();
        let cross = |a: &Item, b: &Item| u128::from(a.0) * u128::from(b.1);
        items.sort_by(|a, b| cross(a, b).cmp(&cross(b, a)));
        // Shortening the stakes only adds coalitions that fit a capacity, so K is never too low.
        self.reading(total, |capacity| fill_greedily(&items, (capacity >> self.shift) as u64))
    }

    fn charge(&self, steps: u64) {
        const OVERHEAD: u64 = 200;
        self.steps.set(self.steps() + steps + OVERHEAD);
    }

    fn reading(&self, total: u32, most_weight: impl Fn(u128) -> i64) -> Reading {
        let mut reading = Reading { total, is_valid: true, strain: i64::MIN, secret_weight: 0 };
        for capacities in &self.capacities {
            let [secret, absent] = capacities.map(&most_weight);
            reading.is_valid &= secret / ONE + absent / ONE < i64::from(total);
            reading.strain = reading.strain.max(secret + absent - i64::from(total) * ONE);
            reading.secret_weight = secret;
        }
        reading
    }
}

/// K(`capacity`) from the knapsack's table, with a fraction that tells how near the next weight is.
fn interpolate(least: &[Stake], capacity: u128) -> i64 {
    let weight = least.partition_point(|stake| stake.0 <= capacity) - 1;
    let nearness = least.get(weight + 1).map_or(0, |next| {
        let (spare, needed) = (capacity - least[weight].0, next.0 - least[weight].0);
        let shift = u64::BITS.saturating_sub(needed.leading_zeros());
        part((spare >> shift) as u64, (needed >> shift) as u64, 1).min(ONE - 1)
    });
    weight as i64 * ONE + nearness
}

/// A bound on K(`capacity`): the cheapest weight first, and a part of the first that is too dear.
fn fill_greedily(items: &[Item], mut capacity: u64) -> i64 {
    let mut taken = 0;
    for &(stake, weight) in items {
        if stake > capacity {
            return taken + part(capacity, stake, weight);
        }
        capacity -= stake;
        taken += i64::from(weight) * ONE;
    }
    taken
}

/// `above` / `below` of `weight`, in fixed point and rounded down.
fn part(above: u64, below: u64, weight: u32) -> i64 {
    (u128::from(above) * u128::from(weight) * ONE as u128 / u128::from(below)) as i64
}
