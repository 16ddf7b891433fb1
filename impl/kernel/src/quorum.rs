//! Thresholds on stake and on weight.

use crate::{Stake, Weight};
#[cfg(hax)]
use {crate::contracts, hax_lib::ensures};

/// t, the most stake that may be corrupt: the largest t with 3t < `total`.
#[cfg_attr(hax, ensures(|result| contracts::fault_bound(total, result)))]
pub fn fault_bound(total: Stake) -> Stake {
    Stake(total.0.saturating_sub(1) / 3)
}

/// t_fin = N − t. The paper's 2t + 1 is the same only when N = 3t + 1 (erratum L11).
#[cfg_attr(hax, ensures(|result| contracts::finalization_threshold(total, result)))]
#[expect(clippy::arithmetic_side_effects, reason = "finalization_threshold_no_panic")]
pub fn finalization_threshold(total: Stake) -> Stake {
    Stake(total.0 - fault_bound(total).0)
}

/// Whether `stake` is a quorum. Any two quorums share an honest party.
#[cfg_attr(hax, ensures(|result| contracts::is_quorum(stake, total, result)))]
pub fn is_quorum(stake: Stake, total: Stake) -> bool {
    stake.0 >= finalization_threshold(total).0
}

/// Whether parties that hold `stake` must include an honest one.
#[cfg_attr(hax, ensures(|result| contracts::has_honest_party(stake, total, result)))]
pub fn has_honest_party(stake: Stake, total: Stake) -> bool {
    stake.0 > fault_bound(total).0
}

/// Whether shares of this much `weight` reconstruct the output.
#[cfg_attr(hax, ensures(|result| contracts::reaches_threshold(weight, threshold, result)))]
pub fn reaches_threshold(weight: Weight, threshold: Weight) -> bool {
    weight.0 >= threshold.0
}
