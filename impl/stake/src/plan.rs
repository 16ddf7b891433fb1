//! A plan: a weight for every validator, and a threshold for every path.

use std::cmp::Reverse;
use std::fmt;

use prefin_kernel::quorum::{finalization_threshold, reaches_threshold};
use prefin_kernel::rounding::{self, MAX_TOTAL_WEIGHT};
use prefin_kernel::{Committee, Stake, Weight};
use serde::Serialize;

use crate::Ramp;

/// The most that validators with weight × total weight may be: the steps of one exact check.
pub(crate) const MAX_CHECK_STEPS: u64 = 4_000_000_000;

/// Weights and thresholds, within the size limits. Whether they are safe depends on the stakes:
/// see [`Plan::violations`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    weights: Vec<Weight>,
    slow: Weight,
    fast: Option<Weight>,
    /// What [`Plan::round`] was asked for, if it made this plan.
    pub(crate) request: Option<Request>,
}

/// What to round for. The default is the paper's setting, with no budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// The fractions of the slow path.
    pub slow: Ramp,
    /// The fractions of the fast path, if there is to be one.
    pub fast: Option<Ramp>,
    /// A limit on the total weight, which is spent on a low fast threshold.
    pub max_weight: Option<Weight>,
}

/// One of the two sharings of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SharePath {
    /// Shares that are released at finalization.
    Slow,
    /// Shares that are released at prefinalization.
    Fast,
}

/// Why there is no plan, or no verdict on one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The search found plans only above the budget.
    #[error(
        "a total weight of {budget} is too small for these fractions: the least total found is \
         {least}; raise the budget, or move the fractions apart"
    )]
    BudgetTooSmall {
        /// The budget asked for.
        budget: Weight,
        /// The least total weight that the search found.
        least: Weight,
    },
    /// The search found no plan within the size limits.
    #[error("found no plan within the size limits; move the fractions apart")]
    NotFound,
    /// The weights, or the budget, are over a size limit.
    #[error(
        "the total weight may be at most {MAX_TOTAL_WEIGHT}, and its product with the number of \
         validators that have weight at most {MAX_CHECK_STEPS}"
    )]
    TooLarge,
    /// The plan is for a committee of another size.
    #[error("the plan has {weights} weights, but there are {validators} validators")]
    WrongSize {
        /// The number of weights in the plan.
        weights: usize,
        /// The size of the committee.
        validators: usize,
    },
    /// The fast path was asked about, but the plan has none.
    #[error("the plan has no fast path")]
    NoFastPath,
}

impl Plan {
    /// The plan in which validator i has `weights[i]`.
    pub fn new(
        weights: Vec<Weight>,
        slow: Weight,
        fast: Option<Weight>,
    ) -> Result<Self, PlanError> {
        let holders = weights.iter().filter(|weight| weight.0 > 0).count();
        if !is_within_limits(holders, rounding::total_weight(&weights).0) {
            return Err(PlanError::TooLarge);
        }
        Ok(Self { weights, slow, fast, request: None })
    }

    /// Weight 1 for everyone with stake, if a threshold then admits exactly the quorums, as it
    /// does when stakes are equal. That threshold is [`Plan::slow`].
    pub fn tight(committee: &Committee) -> Option<Self> {
        let unit = |stake: &Stake| Weight(u32::from(stake.0 > 0));
        let weights: Vec<_> = committee.stakes().iter().map(unit).collect();
        let quorum = finalization_threshold(Stake(rounding::total_weight(&weights).0.into()));
        let plan = Self::new(weights, Weight(quorum.0.try_into().ok()?), None).ok()?;
        rounding::is_tight(committee, &plan.weights, plan.slow).then_some(plan)
    }

    /// Each validator's weight, in order.
    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    /// The sum of the weights.
    pub fn total_weight(&self) -> Weight {
        rounding::total_weight(&self.weights)
    }

    /// w, the threshold of the slow path.
    pub fn slow(&self) -> Weight {
        self.slow
    }

    /// w′, the threshold of the fast path, if there is one.
    pub fn fast(&self) -> Option<Weight> {
        self.fast
    }

    /// Each path of the plan, with its threshold.
    pub fn paths(&self) -> impl Iterator<Item = (SharePath, Weight)> + use<> {
        let fast = self.fast.map(|fast| (SharePath::Fast, fast));
        [(SharePath::Slow, self.slow)].into_iter().chain(fast)
    }

    /// The number of validators with weight 0. They vote and output, but hold no share.
    pub fn weightless(&self) -> usize {
        self.weights.iter().filter(|weight| weight.0 == 0).count()
    }

    /// The fewest validators that reach `threshold`, if any do.
    pub fn fewest_to_reveal(&self, threshold: Weight) -> Option<usize> {
        self.heaviest_first().position(|weight| reaches_threshold(weight, threshold))
    }

    /// The fewest validators without whom the rest miss `threshold`, if any.
    pub fn fewest_to_halt(&self, threshold: Weight) -> Option<usize> {
        let total = self.total_weight().0;
        self.heaviest_first().position(|gone| !reaches_threshold(Weight(total - gone.0), threshold))
    }

    /// The joint weight of the heaviest 0, 1, 2, … validators.
    fn heaviest_first(&self) -> impl Iterator<Item = Weight> {
        let mut weights = self.weights.clone();
        weights.sort_unstable_by_key(|weight| Reverse(*weight));
        [Weight(0)].into_iter().chain(weights).scan(0, |sum, weight| {
            *sum += weight.0;
            Some(Weight(*sum))
        })
    }

    pub(crate) fn check_size(&self, committee: &Committee) -> Result<(), PlanError> {
        if rounding::is_well_formed(committee, &self.weights) {
            return Ok(());
        }
        Err(PlanError::WrongSize { weights: self.weights.len(), validators: committee.size() })
    }
}

/// Whether `holders` validators may share the weight `total`.
pub(crate) fn is_within_limits(holders: usize, total: u32) -> bool {
    total <= MAX_TOTAL_WEIGHT.0 && holders as u64 * u64::from(total) <= MAX_CHECK_STEPS
}

impl Request {
    /// The fractions of `path`, if it is asked for.
    pub fn ramp(&self, path: SharePath) -> Option<Ramp> {
        match path {
            SharePath::Slow => Some(self.slow),
            SharePath::Fast => self.fast,
        }
    }
}

impl Default for Request {
    fn default() -> Self {
        Self { slow: Ramp::SLOW, fast: Some(Ramp::FAST), max_weight: None }
    }
}

impl fmt::Display for SharePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Slow => "slow",
            Self::Fast => "fast",
        })
    }
}
