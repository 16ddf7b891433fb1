//! The rounding check by brute force: every coalition is listed.

use alloc::{vec, vec::Vec};

use super::stake::{is_a_third_or_more, is_over_two_thirds};
use crate::rounding::{MAX_TOTAL_WEIGHT, UNREACHABLE};
use crate::{Committee, Stake, Weight};

/// The stake and the weight of each of the 2ⁿ coalitions.
pub(super) fn coalitions(stakes: &[Stake], weights: &[Weight]) -> Vec<(u128, u128)> {
    let mut all: Vec<(u128, u128)> = vec![(0, 0)];
    for i in 0..stakes.len().min(weights.len()) {
        for without in 0..all.len() {
            let (stake, weight) = all[without];
            all.push((stake.saturating_add(stakes[i].0), weight + weights[i].0 as u128));
        }
    }
    all
}

fn exact_total(weights: &[Weight]) -> u128 {
    weights.iter().fold(0, |total, weight| total + weight.0 as u128)
}

/// Whether the weights are well formed and `rule(stake, reaches)` holds of every coalition.
fn holds_of_all<Rule: Fn(u128, bool) -> bool>(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    rule: Rule,
) -> bool {
    is_well_formed(committee, weights, true)
        && coalitions(committee.stakes(), weights)
            .iter()
            .all(|coalition| rule(coalition.0, coalition.1 >= threshold.0 as u128))
}

pub(crate) fn total_weight(weights: &[Weight], result: Weight) -> bool {
    result.0 as u128 == exact_total(weights).min(u32::MAX as u128)
}

pub(crate) fn is_well_formed(committee: &Committee, weights: &[Weight], result: bool) -> bool {
    let is_light = exact_total(weights) <= MAX_TOTAL_WEIGHT.0 as u128;
    result == (is_light && weights.len() == committee.stakes().len())
}

pub(crate) fn least_stakes(
    stakes: &[Stake],
    weights: &[Weight],
    cap: Weight,
    result: &[Stake],
) -> bool {
    let all = coalitions(stakes, weights);
    let mut holds = result.len() == cap.0.min(MAX_TOTAL_WEIGHT.0) as usize + 1;
    for (w, entry) in result.iter().enumerate() {
        let mut least = UNREACHABLE.0;
        for (stake, weight) in all.iter() {
            if *weight >= w as u128 && *stake < least {
                least = *stake;
            }
        }
        holds = holds && entry.0 == least;
    }
    holds
}

/// Nothing with less stake reveals, and something with just this stake does.
pub(crate) fn least_revealing_stake(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    result: Option<Stake>,
) -> bool {
    match result {
        Some(least) => {
            keeps_secret(committee, weights, threshold, least, true)
                && keeps_secret(
                    committee,
                    weights,
                    threshold,
                    Stake(least.0.saturating_add(1)),
                    false,
                )
        }
        None => {
            is_well_formed(committee, weights, false)
                || holds_of_all(committee, weights, threshold, |_, reaches| !reaches)
        }
    }
}

/// Nothing with more stake fails, and something with just this stake does.
pub(crate) fn greatest_failing_stake(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    result: Option<Stake>,
) -> bool {
    match result {
        Some(greatest) => {
            reconstructs(committee, weights, threshold, Stake(greatest.0.saturating_add(1)), true)
                && reconstructs(committee, weights, threshold, greatest, false)
        }
        None => {
            is_well_formed(committee, weights, false)
                || holds_of_all(committee, weights, threshold, |_, reaches| reaches)
        }
    }
}

pub(crate) fn keeps_secret(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    below: Stake,
    result: bool,
) -> bool {
    result
        == holds_of_all(committee, weights, threshold, |stake, reaches| {
            stake >= below.0 || !reaches
        })
}

pub(crate) fn reconstructs(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    from: Stake,
    result: bool,
) -> bool {
    result
        == holds_of_all(committee, weights, threshold, |stake, reaches| stake < from.0 || reaches)
}

pub(crate) fn slow_secrecy(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    result: bool,
) -> bool {
    let total = committee.total().0;
    let rule = |stake, reaches: bool| !reaches || is_a_third_or_more(stake, total);
    result == holds_of_all(committee, weights, threshold, rule)
}

pub(crate) fn slow_liveness(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    result: bool,
) -> bool {
    let total = committee.total().0;
    let rule = |stake, reaches: bool| reaches || !is_over_two_thirds(stake, total);
    result == holds_of_all(committee, weights, threshold, rule)
}

pub(crate) fn fast_secrecy(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    result: bool,
) -> bool {
    let total = committee.total().0;
    let rule = |stake, reaches: bool| !reaches || is_over_two_thirds(stake, total);
    result == holds_of_all(committee, weights, threshold, rule)
}

pub(crate) fn is_tight(
    committee: &Committee,
    weights: &[Weight],
    threshold: Weight,
    result: bool,
) -> bool {
    let total = committee.total().0;
    let rule = |stake, reaches: bool| reaches == is_over_two_thirds(stake, total);
    result == holds_of_all(committee, weights, threshold, rule)
}

pub(crate) fn accepts_plan(
    committee: &Committee,
    weights: &[Weight],
    slow: Weight,
    fast: Option<Weight>,
    result: bool,
) -> bool {
    let keeps_rules = slow_secrecy(committee, weights, slow, true)
        && slow_liveness(committee, weights, slow, true)
        && fast.is_none_or(|fast| fast_secrecy(committee, weights, fast, true));
    result == keeps_rules
}
