//! The rounding check: whether weights and thresholds are safe for every coalition.
//!
//! Each question is a knapsack problem, solved exactly in O(validators × total weight).

use alloc::{vec, vec::Vec};

use crate::quorum::{fault_bound, finalization_threshold};
use crate::{Committee, Stake, Weight};

/// The largest total weight, which bounds the check's memory.
pub const MAX_TOTAL_WEIGHT: Weight = Weight(1 << 20);

/// Stands for "no coalition" in [`least_stakes`]. It is above every committee's total.
pub const UNREACHABLE: Stake = Stake(u128::MAX);

/// The sum of `weights`, or `u32::MAX` if that is less.
pub fn total_weight(weights: &[Weight]) -> Weight {
    let mut total: u32 = 0;
    for weight in weights.iter() {
        total = total.saturating_add(weight.0);
    }
    Weight(total)
}

/// Whether there is one weight a validator, and the total is within the limit.
/// The checks below refuse any other weights.
pub fn is_well_formed(committee: &Committee, weights: &[Weight]) -> bool {
    weights.len() == committee.size() && total_weight(weights).0 <= MAX_TOTAL_WEIGHT.0
}

/// For each w up to `cap`, the least stake of a coalition with weight at least w.
/// The slices must be equally long.
pub fn least_stakes(stakes: &[Stake], weights: &[Weight], cap: Weight) -> Vec<Stake> {
    let cap = cap.0 as usize;
    let mut least = vec![UNREACHABLE; cap + 1];
    least[0] = Stake(0);
    for i in 0..stakes.len() {
        let weight = weights[i].0 as usize;
        if weight > 0 {
            // Downwards, so that an entry is read before this validator has joined it.
            for step in 0..cap {
                let w = cap - step;
                let joined = least[w.saturating_sub(weight)].0.saturating_add(stakes[i].0);
                if joined < least[w].0 {
                    least[w] = Stake(joined);
                }
            }
        }
    }
    least
}

/// The least stake of a coalition that reaches `threshold`, if one does.
/// The weights must be well formed.
pub fn least_revealing_stake(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
) -> Option<Stake> {
    if threshold.0 > total_weight(weights).0 {
        None
    } else {
        Some(least_stakes(committee.stakes(), weights, threshold)[threshold.0 as usize])
    }
}

/// The greatest stake of a coalition that stays below `threshold`, if one does.
/// The weights must be well formed.
pub fn greatest_failing_stake(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
) -> Option<Stake> {
    // A coalition fails exactly when the other validators hold at least this much weight.
    let blocking = Weight((total_weight(weights).0 + 1).saturating_sub(threshold.0));
    match least_revealing_stake(committee, weights, blocking) {
        Some(others) => Some(Stake(committee.total().0 - others.0)),
        None => None,
    }
}

/// Whether every coalition with less stake than `below` stays under `threshold`.
pub fn keeps_secret(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    below: Stake,
) -> bool {
    is_well_formed(committee, weights)
        && match least_revealing_stake(committee, weights, threshold) {
            Some(least) => least.0 >= below.0,
            None => true,
        }
}

/// Whether every coalition with at least the stake `from` reaches `threshold`.
pub fn reconstructs(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    from: Stake,
) -> bool {
    is_well_formed(committee, weights)
        && match greatest_failing_stake(committee, weights, threshold) {
            Some(greatest) => greatest.0 < from.0,
            None => true,
        }
}

/// The corrupt parties alone learn nothing: S ≤ t ⇒ W < w.
pub fn slow_secrecy(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    keeps_secret(committee, weights, threshold, Stake(fault_bound(committee.total()).0 + 1))
}

/// The honest parties alone reconstruct: S ≥ N − t ⇒ W ≥ w.
pub fn slow_liveness(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    reconstructs(committee, weights, threshold, finalization_threshold(committee.total()))
}

/// Nothing short of a quorum learns the output: S < t_fin ⇒ W < w′.
pub fn fast_secrecy(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    keeps_secret(committee, weights, threshold, finalization_threshold(committee.total()))
}

/// Whether the coalitions that reach `threshold` are exactly the quorums, as Algorithm 2 needs.
pub fn is_tight(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    fast_secrecy(committee, weights, threshold) && slow_liveness(committee, weights, threshold)
}

/// Whether a plan keeps every required rule. Without `fast` it is a plan for Algorithm 1.
pub fn accepts_plan(
    committee: &Committee,
    weights: &[Weight],
    slow: Weight,
    fast: Option<Weight>,
) -> bool {
    slow_secrecy(committee, weights, slow)
        && slow_liveness(committee, weights, slow)
        && match fast {
            Some(fast) => fast_secrecy(committee, weights, fast),
            None => true,
        }
}
