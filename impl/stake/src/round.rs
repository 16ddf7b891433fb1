//! Rounding: from stakes and fractions to a plan that the kernel has checked.

use std::cmp::Reverse;

use num_integer::Integer;
use prefin_kernel::quorum::{fault_bound, finalization_threshold};
use prefin_kernel::rounding::{self, MAX_TOTAL_WEIGHT};
use prefin_kernel::{Stake, Weight};

use crate::search::{self, Gap, Problem};
use crate::stakes::canonical_key;
use crate::{Plan, PlanError, Ramp, Request, StakeTable};

impl Plan {
    /// Rounds `stakes` to weights that keep the fractions of `request`: the least total found
    /// or, with a budget and a fast path, the lowest fast threshold as a part of the total.
    ///
    /// The result depends only on the proportions of the stakes and on the validators' keys or
    /// names. Fractions looser than the required rules can give a plan that breaks those: see
    /// [`Plan::violations`].
    pub fn round(stakes: &StakeTable, request: &Request) -> Result<Self, PlanError> {
        if request.max_weight.is_some_and(|budget| budget > MAX_TOTAL_WEIGHT) {
            return Err(PlanError::TooLarge);
        }
        let committee = stakes.committee();
        let order = richest_first(stakes);
        // In their largest common unit, so that the file's unit cannot steer the search.
        let unit = committee.stakes().iter().fold(0, |unit, stake| stake.0.gcd(&unit));
        let sorted: Vec<_> = order.iter().map(|i| Stake(committee.stakes()[*i].0 / unit)).collect();
        let total = Stake(committee.total().0 / unit);
        let (asked, safe) = gaps(request, total);
        let found = find_weights(&sorted, &asked, &safe, request)?;
        let mut weights = vec![Weight(0); committee.size()];
        order.iter().zip(found).for_each(|(index, weight)| weights[*index] = Weight(weight));
        let mut plan = with_thresholds(stakes, weights, request)?;
        plan.request = Some(*request);
        Ok(plan)
    }
}

/// The validators with stake, in an order that the order of the rows does not affect.
fn richest_first(table: &StakeTable) -> Vec<usize> {
    let (stakes, validators) = (table.committee().stakes(), table.validators());
    let mut order: Vec<_> = (0..stakes.len()).filter(|index| stakes[*index].0 > 0).collect();
    order.sort_by_cached_key(|index| {
        let validator = &validators[*index];
        let key = validator.key.as_deref().map(canonical_key);
        (Reverse(stakes[*index]), key, &validator.name, &validator.region)
    });
    order
}

/// For each path, the gap that `request` asks for, and that gap narrowed to the required rules.
fn gaps(request: &Request, total: Stake) -> (Vec<Gap>, Vec<Gap>) {
    let gap = |ramp: Ramp| Gap {
        secret_below: ramp.secret_below(total),
        reconstructs_from: ramp.reconstructs_from(total),
    };
    let (slow, fast) = (gap(request.slow), request.fast.map(gap));
    let quorum = finalization_threshold(total);
    let safe_slow = Gap {
        secret_below: slow.secret_below.max(Stake(fault_bound(total).0 + 1)),
        reconstructs_from: slow.reconstructs_from.min(quorum),
    };
    let safe_fast = fast.map(|fast| Gap { secret_below: fast.secret_below.max(quorum), ..fast });
    ([slow].into_iter().chain(fast).collect(), [safe_slow].into_iter().chain(safe_fast).collect())
}

/// Weights for `stakes`, richest first. They keep the `safe` gaps too, unless that takes more
/// than the budget or, with no budget, more than the `asked` gaps take.
fn find_weights(
    stakes: &[Stake],
    asked: &[Gap],
    safe: &[Gap],
    request: &Request,
) -> Result<Vec<u32>, PlanError> {
    let mut problem = Problem::new(stakes, asked);
    let mut least = search::least_total(&problem, MAX_TOTAL_WEIGHT.0).ok_or(PlanError::NotFound)?;
    let total = Weight(least.iter().sum());
    let budget = request.max_weight.unwrap_or(total);
    if budget < total {
        return Err(PlanError::BudgetTooSmall { budget, least: total });
    }
    if safe != asked && safe.iter().all(|gap| gap.secret_below <= gap.reconstructs_from) {
        let narrower = Problem::new(stakes, safe);
        if let Some(weights) = search::least_total(&narrower, budget.0) {
            (problem, least) = (narrower, weights);
        }
    }
    let spends_budget = request.max_weight.is_some() && request.fast.is_some();
    Ok(if spends_budget { search::lowest_fast(&problem, least, budget.0) } else { least })
}

/// Gives each path the lowest threshold that keeps secrecy, and has the kernel check it.
fn with_thresholds(
    stakes: &StakeTable,
    weights: Vec<Weight>,
    request: &Request,
) -> Result<Plan, PlanError> {
    let committee = stakes.committee();
    let total = rounding::total_weight(&weights);
    let least = rounding::least_stakes(committee.stakes(), &weights, total);
    let lowest =
        |gap: &Gap| Weight(least.partition_point(|stake| *stake < gap.secret_below) as u32);
    let (asked, safe) = gaps(request, committee.total());
    let mut thresholds = Vec::new();
    for (asked, safe) in asked.iter().zip(&safe) {
        let keeps = |threshold: &Weight, gap: &Gap| {
            rounding::keeps_secret(committee, &weights, *threshold, gap.secret_below)
                && rounding::reconstructs(committee, &weights, *threshold, gap.reconstructs_from)
        };
        // The required secrecy comes first, if the fraction for reconstruction leaves room for it.
        let mut choices = [lowest(safe), lowest(asked)].into_iter();
        thresholds.push(choices.find(|choice| keeps(choice, asked)).ok_or(PlanError::NotFound)?);
    }
    Plan::new(weights, thresholds[0], thresholds.get(1).copied())
}
