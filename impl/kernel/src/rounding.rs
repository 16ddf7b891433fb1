//! The rounding check: whether weights and thresholds are safe for every coalition.
//!
//! Each question is a knapsack problem, solved exactly in O(validators × total weight).

use alloc::{vec, vec::Vec};

use crate::quorum::{fault_bound, finalization_threshold};
use crate::{Committee, Stake, Weight};
#[cfg(hax)]
use {
    crate::contracts,
    hax_lib::{ensures, requires},
};

/// The largest total weight, which bounds the check's memory.
pub const MAX_TOTAL_WEIGHT: Weight = Weight(1 << 20);

/// Stands for "no coalition" in [`least_stakes`]. It is above every committee's total.
pub const UNREACHABLE: Stake = Stake(u128::MAX);

/// The sum of `weights`, or `u32::MAX` if that is less.
#[cfg_attr(hax, ensures(|result| contracts::total_weight(weights, result)))]
pub fn total_weight(weights: &[Weight]) -> Weight {
    let mut total: u32 = 0;
    for weight in weights.iter() {
        total = total.saturating_add(weight.0);
    }
    Weight(total)
}

/// Whether there is one weight a validator, and the total is within the limit.
/// The checks below refuse any other weights.
#[cfg_attr(hax, ensures(|result| contracts::is_well_formed(committee, weights, result)))]
pub fn is_well_formed(committee: &Committee, weights: &[Weight]) -> bool {
    weights.len() == committee.size() && total_weight(weights).0 <= MAX_TOTAL_WEIGHT.0
}

/// For each w up to `cap`, the least stake of a coalition with weight at least w.
/// A `cap` above [`MAX_TOTAL_WEIGHT`] is lowered to it, and the longer slice's tail is ignored.
#[cfg_attr(hax, ensures(|result| contracts::least_stakes(stakes, weights, cap, &result)))]
#[expect(
    clippy::arithmetic_side_effects,
    clippy::indexing_slicing,
    reason = "least_stakes_no_panic"
)]
pub fn least_stakes(stakes: &[Stake], weights: &[Weight], cap: Weight) -> Vec<Stake> {
    let cap = (if cap.0 < MAX_TOTAL_WEIGHT.0 { cap.0 } else { MAX_TOTAL_WEIGHT.0 }) as usize;
    let size = if stakes.len() < weights.len() { stakes.len() } else { weights.len() };
    let mut least = vec![UNREACHABLE; cap + 1];
    least[0] = Stake(0);
    for i in 0..size {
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
/// Weights that are not [well formed](is_well_formed) give `None` too, so test that first.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result|
    contracts::least_revealing_stake(committee, weights, threshold, result)
))]
#[expect(clippy::indexing_slicing, reason = "least_revealing_stake_no_panic")]
pub fn least_revealing_stake(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
) -> Option<Stake> {
    if is_well_formed(committee, weights) && threshold.0 <= total_weight(weights).0 {
        Some(least_stakes(committee.stakes(), weights, threshold)[threshold.0 as usize])
    } else {
        None
    }
}

/// The greatest stake of a coalition that stays below `threshold`, if one does.
/// Weights that are not [well formed](is_well_formed) give `None` too, so test that first.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result|
    contracts::greatest_failing_stake(committee, weights, threshold, result)
))]
#[expect(clippy::arithmetic_side_effects, reason = "greatest_failing_stake_no_panic")]
pub fn greatest_failing_stake(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
) -> Option<Stake> {
    // A coalition fails exactly when the other validators hold at least this much weight.
    let blocking = Weight(total_weight(weights).0.saturating_add(1).saturating_sub(threshold.0));
    least_revealing_stake(committee, weights, blocking)
        .map(|others| Stake(committee.total().0 - others.0))
}

/// Whether every coalition with less stake than `below` stays under `threshold`.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result|
    contracts::keeps_secret(committee, weights, threshold, below, result)
))]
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
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result|
    contracts::reconstructs(committee, weights, threshold, from, result)
))]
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
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result| contracts::slow_secrecy(committee, weights, threshold, result)))]
#[expect(clippy::arithmetic_side_effects, reason = "slow_secrecy_no_panic")]
pub fn slow_secrecy(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    keeps_secret(committee, weights, threshold, Stake(fault_bound(committee.total()).0 + 1))
}

/// The honest parties alone reconstruct: S ≥ N − t ⇒ W ≥ w.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result| contracts::slow_liveness(committee, weights, threshold, result)))]
pub fn slow_liveness(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    reconstructs(committee, weights, threshold, finalization_threshold(committee.total()))
}

/// Nothing short of a quorum learns the output: S < t_fin ⇒ W < w′.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result| contracts::fast_secrecy(committee, weights, threshold, result)))]
pub fn fast_secrecy(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    keeps_secret(committee, weights, threshold, finalization_threshold(committee.total()))
}

/// Whether the coalitions that reach `threshold` are exactly the quorums, as Algorithm 2 needs.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result| contracts::is_tight(committee, weights, threshold, result)))]
pub fn is_tight(committee: &Committee, weights: &[Weight], threshold: Weight) -> bool {
    fast_secrecy(committee, weights, threshold) && slow_liveness(committee, weights, threshold)
}

/// Whether a plan keeps every required rule. Without `fast` it is a plan for Algorithm 1.
#[cfg_attr(hax, requires(contracts::is_committee(committee)))]
#[cfg_attr(hax, ensures(|result| contracts::accepts_plan(committee, weights, slow, fast, result)))]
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
