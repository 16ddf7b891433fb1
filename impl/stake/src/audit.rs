//! Judges a plan. The kernel gives each verdict; this module finds the coalition that shows it.

use std::fmt;

use prefin_kernel::rounding::{self, least_stakes};
use prefin_kernel::{Committee, Party, Stake, Weight};
use serde::Serialize;

use crate::read::{listed, quoted};
use crate::{Plan, PlanError, Ramp, SharePath, StakeTable};

/// The two things that a threshold must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Too little stake must stay below it.
    Secrecy,
    /// Enough stake must reach it.
    Reconstruction,
}

/// A rule that a plan breaks, and the worst coalition for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The path whose threshold is at fault.
    pub path: SharePath,
    /// The rule that it breaks.
    pub rule: Rule,
    /// The validators, in order: those of least stake that reveal, or of most that fail.
    pub coalition: Vec<Party>,
    /// Their joint stake.
    pub stake: Stake,
    /// Their joint weight.
    pub weight: Weight,
    /// The path's threshold.
    pub threshold: Weight,
}

/// The stakes between which it depends on the coalition whether a threshold is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The least stake of a coalition that reaches the threshold, if one does.
    pub least_revealing: Option<Stake>,
    /// The greatest stake of a coalition that stays below it, if one does.
    pub greatest_failing: Option<Stake>,
}

impl Plan {
    /// The required rules that this plan breaks: slow secrecy, slow liveness and fast secrecy.
    /// There are none exactly when the kernel's `accepts_plan` holds.
    pub fn violations(&self, committee: &Committee) -> Result<Vec<Violation>, PlanError> {
        self.check_size(committee)?;
        let (weights, slow) = (self.weights(), self.slow());
        let mut found = Vec::new();
        if !rounding::slow_secrecy(committee, weights, slow) {
            found.push(self.witness(committee, SharePath::Slow, slow, Rule::Secrecy));
        }
        if !rounding::slow_liveness(committee, weights, slow) {
            found.push(self.witness(committee, SharePath::Slow, slow, Rule::Reconstruction));
        }
        if let Some(fast) = self.fast()
            && !rounding::fast_secrecy(committee, weights, fast)
        {
            found.push(self.witness(committee, SharePath::Fast, fast, Rule::Secrecy));
        }
        Ok(found)
    }

    /// Where the threshold of `path` does not keep the fractions of `ramp`.
    pub fn violations_of(
        &self,
        committee: &Committee,
        path: SharePath,
        ramp: Ramp,
    ) -> Result<Vec<Violation>, PlanError> {
        self.check_size(committee)?;
        let (weights, threshold, total) =
            (self.weights(), self.threshold(path)?, committee.total());
        let mut found = Vec::new();
        if !rounding::keeps_secret(committee, weights, threshold, ramp.secret_below(total)) {
            found.push(self.witness(committee, path, threshold, Rule::Secrecy));
        }
        if !rounding::reconstructs(committee, weights, threshold, ramp.reconstructs_from(total)) {
            found.push(self.witness(committee, path, threshold, Rule::Reconstruction));
        }
        Ok(found)
    }

    /// The least stake that reveals on `path`, and the greatest that fails.
    pub fn reach(&self, committee: &Committee, path: SharePath) -> Result<Reach, PlanError> {
        self.check_size(committee)?;
        let (weights, threshold) = (self.weights(), self.threshold(path)?);
        Ok(Reach {
            least_revealing: rounding::least_revealing_stake(committee, weights, threshold),
            greatest_failing: rounding::greatest_failing_stake(committee, weights, threshold),
        })
    }

    fn threshold(&self, path: SharePath) -> Result<Weight, PlanError> {
        match path {
            SharePath::Slow => Ok(self.slow()),
            SharePath::Fast => self.fast().ok_or(PlanError::NoFastPath),
        }
    }

    /// The worst coalition for `rule`, which the plan must break.
    fn witness(
        &self,
        committee: &Committee,
        path: SharePath,
        threshold: Weight,
        rule: Rule,
    ) -> Violation {
        let (stakes, weights) = (committee.stakes(), self.weights());
        // The richest coalition that fails is the rest of the poorest that blocks.
        let wanted = match rule {
            Rule::Secrecy => threshold,
            Rule::Reconstruction => Weight((self.total_weight().0 + 1).saturating_sub(threshold.0)),
        };
        let mut chosen = vec![false; committee.size()];
        choose_poorest(stakes, weights, wanted, &mut chosen);
        let is_member = |party: &Party| chosen[party.index()] == (rule == Rule::Secrecy);
        let coalition: Vec<_> = committee.parties().filter(is_member).collect();
        let stake = Stake(coalition.iter().map(|party| stakes[party.index()].0).sum());
        let weight = Weight(coalition.iter().map(|party| weights[party.index()].0).sum());
        Violation { path, rule, coalition, stake, weight, threshold }
    }
}

/// Marks a coalition of least stake among those with the weight `wanted`, which one must have.
///
/// It finds how much of that weight each half of the validators brings, and recurses. So it needs
/// no table of choices, which would hold validators × weight entries.
fn choose_poorest(stakes: &[Stake], weights: &[Weight], wanted: Weight, chosen: &mut [bool]) {
    if wanted.0 == 0 || chosen.len() == 1 {
        chosen.fill(wanted.0 > 0);
        return;
    }
    let half = chosen.len() / 2;
    let (stakes, weights) = (stakes.split_at(half), weights.split_at(half));
    let from_first = {
        let first = least_stakes(stakes.0, weights.0, wanted);
        let second = least_stakes(stakes.1, weights.1, wanted);
        let joint = first.iter().zip(second.iter().rev()).map(|(a, b)| a.0.saturating_add(b.0));
        joint.zip(0..).min().map_or(0, |(_, weight)| weight)
    };
    let (first, second) = chosen.split_at_mut(half);
    choose_poorest(stakes.0, weights.0, Weight(from_first), first);
    choose_poorest(stakes.1, weights.1, Weight(wanted.0 - from_first), second);
}

impl Violation {
    /// One sentence on this violation, with the first few members of the coalition.
    pub fn describe(&self, stakes: &StakeTable) -> String {
        let member = |party: &Party| match stakes.label(*party) {
            Some(label) => format!("{party} ({})", quoted(label)),
            None => party.to_string(),
        };
        let Self { path, rule, weight, threshold, .. } = self;
        let verb = if *rule == Rule::Secrecy { "reaches" } else { "misses" };
        format!(
            "{path} {rule}: the coalition {{{}}} has stake {} of {}, yet its weight {weight} \
             {verb} the threshold {threshold}",
            listed(self.coalition.iter().map(member)),
            stakes.amount(self.stake),
            stakes.amount(stakes.committee().total()),
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Secrecy => "secrecy",
            Self::Reconstruction => "reconstruction",
        })
    }
}
