//! Thresholds without division, and committees and coalitions by their members.

use crate::{Coalition, Committee, CommitteeError, Party, Stake, Weight};

pub(crate) fn is_over_two_thirds(stake: u128, total: u128) -> bool {
    stake >= total || stake > (total - stake).saturating_mul(2)
}

pub(crate) fn is_a_third_or_more(stake: u128, total: u128) -> bool {
    stake > 0 && stake.saturating_mul(3) >= total
}

/// The greatest stake that is under a third.
pub(crate) fn fault_bound(total: Stake, t: Stake) -> bool {
    !is_a_third_or_more(t.0, total.0) && is_a_third_or_more(t.0.saturating_add(1), total.0)
}

/// The least stake that is over two thirds. Two such overlap in more than may be corrupt.
pub(crate) fn finalization_threshold(total: Stake, quorum: Stake) -> bool {
    let (total, quorum) = (total.0, quorum.0);
    if total == 0 || quorum == 0 || quorum > total {
        total == 0 && quorum == 0
    } else {
        is_over_two_thirds(quorum, total)
            && !is_over_two_thirds(quorum - 1, total)
            && is_a_third_or_more(quorum - (total - quorum), total)
    }
}

pub(crate) fn is_quorum(stake: Stake, total: Stake, result: bool) -> bool {
    result == is_over_two_thirds(stake.0, total.0)
}

pub(crate) fn has_honest_party(stake: Stake, total: Stake, result: bool) -> bool {
    result == is_a_third_or_more(stake.0, total.0)
}

/// No weight is missing.
pub(crate) fn reaches_threshold(weight: Weight, threshold: Weight, result: bool) -> bool {
    result == (threshold.0.saturating_sub(weight.0) == 0)
}

/// The exact sum of `stakes`, unless it is over the limit.
fn total_within_limit(stakes: &[Stake]) -> Option<u128> {
    let mut room = Some(Committee::MAX_TOTAL.0);
    for stake in stakes.iter() {
        room = room.and_then(|room| room.checked_sub(stake.0));
    }
    room.map(|room| Committee::MAX_TOTAL.0 - room)
}

/// The invariant of [`Committee`]. Rust's privacy keeps it; a prover has to be told.
pub(crate) fn is_committee(committee: &Committee) -> bool {
    committee.size() <= Committee::MAX_SIZE
        && committee.total().0 > 0
        && total_within_limit(committee.stakes()) == Some(committee.total().0)
}

/// The committee of these very stakes, or an error that is true of them.
pub(crate) fn committee_new(stakes: &[Stake], result: &Result<Committee, CommitteeError>) -> bool {
    match result {
        Ok(committee) => is_committee(committee) && committee.stakes() == stakes,
        Err(CommitteeError::TooManyParties) => stakes.len() > Committee::MAX_SIZE,
        Err(CommitteeError::NoStake) => total_within_limit(stakes) == Some(0),
        Err(CommitteeError::TooMuchStake) => total_within_limit(stakes).is_none(),
    }
}

/// Whether the stake of `coalition` is that of its members, each counted once.
fn counts_its_members(coalition: &Coalition, committee: &Committee) -> bool {
    let mut stake: u128 = 0;
    for i in 0..committee.size() {
        if coalition.contains(Party(i as u32)) {
            stake = stake.saturating_add(committee.stakes()[i].0);
        }
    }
    coalition.stake().0 == stake
}

pub(crate) fn coalition_new(committee: &Committee, result: &Coalition) -> bool {
    let mut is_empty = result.stake().0 == 0;
    for i in 0..committee.size() {
        is_empty = is_empty && !result.contains(Party(i as u32));
    }
    is_empty
}

/// Only `party` may join, the result says whether it did, and the count stays right.
pub(crate) fn coalition_add(
    before: &Coalition,
    committee: &Committee,
    party: Party,
    after: &Coalition,
    result: bool,
) -> bool {
    let mut holds = result == (after.contains(party) && !before.contains(party));
    for i in 0..committee.size() {
        let other = Party(i as u32);
        holds =
            holds && after.contains(other) == (before.contains(other) || result && other == party);
    }
    holds && (counts_its_members(after, committee) || !counts_its_members(before, committee))
}
