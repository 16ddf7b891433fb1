//! Rondo's rules: epochs without division, and votes by what they rule out afterwards.

use super::stake::is_a_third_or_more;
use crate::rondo::{self, BftState, Height, Phase, View};
use crate::{Epoch, Party};

/// The number of heights in all epochs before `epoch`.
fn heights_before(epoch: u128, batch: u64) -> u128 {
    epoch.saturating_mul(batch.max(1) as u128)
}

pub(crate) fn epoch_of(height: Height, batch: u64, epoch: Epoch) -> bool {
    let height = height.max(1) as u128;
    heights_before(epoch as u128, batch) < height
        && height <= heights_before(epoch as u128 + 1, batch)
}

pub(crate) fn index_of(height: Height, batch: u64, index: u64) -> bool {
    let before = heights_before(rondo::epoch_of(height, batch) as u128, batch);
    before + index as u128 + 1 == height.max(1) as u128
}

pub(crate) fn opens_epoch(height: Height, batch: u64, result: bool) -> bool {
    result == (height as u128 == heights_before(rondo::epoch_of(height, batch) as u128, batch) + 1)
}

/// The first block of the epoch before is delivered.
pub(crate) fn knows_committee(delivered: Height, epoch: Epoch, batch: u64, result: bool) -> bool {
    result == (epoch == 0 || delivered as u128 > heights_before(epoch as u128 - 1, batch))
}

/// The next committee tolerates one fault.
pub(crate) fn may_reconfigure(height: Height, batch: u64, next_size: u64, result: bool) -> bool {
    result == (opens_epoch(height, batch, true) && !is_a_third_or_more(1, next_size as u128))
}

pub(crate) fn has_enough_dealers(dealers: &[Party], size: u64, result: bool) -> bool {
    let mut are_members = true;
    for (i, dealer) in dealers.iter().enumerate() {
        let follows_all = dealers[..i].iter().all(|earlier| earlier.0 < dealer.0);
        are_members = are_members && follows_all && (dealer.0 as u64) < size;
    }
    result == (are_members && is_a_third_or_more(dealers.len() as u128, size as u128))
}

pub(crate) fn has_enough_holders(holders: &[Party], size: u64, result: bool) -> bool {
    has_enough_dealers(holders, size, result)
}

pub(crate) fn may_release(delivered: Height, height: Height, result: bool) -> bool {
    result == (1..=delivered).contains(&height)
}

/// The first of the heights that are delivered and not yet output.
pub(crate) fn may_output_beacon(
    last_output: Height,
    delivered: Height,
    height: Height,
    result: bool,
) -> bool {
    super::may_output(last_output, delivered, height, result)
}

/// The epoch's last height is output and passed.
pub(crate) fn may_leave(
    delivered: Height,
    last_output: Height,
    epoch: Epoch,
    batch: u64,
    result: bool,
) -> bool {
    let last = heights_before(epoch as u128 + 1, batch);
    result == (delivered as u128 > last && last_output as u128 >= last)
}

/// How many of a view's three votes are behind the node.
fn votes_passed(voted: Option<Phase>) -> u8 {
    match voted {
        None => 0,
        Some(Phase::Prepare) => 1,
        Some(Phase::PreCommit) => 2,
        Some(Phase::Commit) => 3,
    }
}

/// The node can prepare any block in view 1.
pub(crate) fn at_height(height: Height, state: BftState) -> bool {
    rondo::may_prepare(state, height, 1, false, 0) && state.high_qc == 0
}

pub(crate) fn may_enter_view(state: BftState, height: Height, view: View, result: bool) -> bool {
    result == (height == state.height && view != view.min(state.view))
}

pub(crate) fn may_cast(
    state: BftState,
    phase: Phase,
    height: Height,
    view: View,
    result: bool,
) -> bool {
    let is_here = height == state.height && view == state.view;
    result == (is_here && votes_passed(state.voted) < votes_passed(Some(phase)))
}

/// No QC from the lock's own view or before unlocks.
pub(crate) fn unlocks(state: BftState, qc_view: View, result: bool) -> bool {
    result != (qc_view <= state.lock)
}

/// The view's first vote, and never against a lock that the proposal's QC does not outrank.
pub(crate) fn may_prepare(
    state: BftState,
    height: Height,
    view: View,
    is_locked_block: bool,
    qc_view: View,
    result: bool,
) -> bool {
    let breaks_lock = !is_locked_block && qc_view.max(1) <= state.lock;
    result
        == (may_cast(state, Phase::Prepare, height, view, true) && qc_view < view && !breaks_lock)
}

pub(crate) fn may_pre_commit(state: BftState, height: Height, qc_view: View, result: bool) -> bool {
    may_cast(state, Phase::PreCommit, height, qc_view, result)
}

pub(crate) fn may_commit(state: BftState, height: Height, qc_view: View, result: bool) -> bool {
    may_cast(state, Phase::Commit, height, qc_view, result)
}

/// The node's own height, if a next one exists.
pub(crate) fn may_deliver(state: BftState, height: Height, result: bool) -> bool {
    result
        == (rondo::after_deliver(state).height as u128 == height as u128 + 1
            && height >= state.height)
}

/// Every vote of the new view is open, and the lock and the high QC are kept.
pub(crate) fn after_enter_view(state: BftState, view: View, after: BftState) -> bool {
    rondo::may_cast(after, Phase::Prepare, state.height, view)
        && after.lock == state.lock
        && after.high_qc == state.high_qc
}

/// The node is where it was, and cannot cast this vote again.
fn has_cast(state: BftState, phase: Phase, after: BftState) -> bool {
    after.height == state.height
        && after.view == state.view
        && !rondo::may_cast(after, phase, state.height, state.view)
}

pub(crate) fn after_prepare(state: BftState, after: BftState) -> bool {
    has_cast(state, Phase::Prepare, after)
        && after.lock == state.lock
        && after.high_qc == state.high_qc
}

pub(crate) fn after_pre_commit(state: BftState, after: BftState) -> bool {
    has_cast(state, Phase::PreCommit, after)
        && after.lock == state.lock
        && after.high_qc == state.view
}

/// No QC up to this view unlocks the node.
pub(crate) fn after_commit(state: BftState, after: BftState) -> bool {
    has_cast(state, Phase::Commit, after)
        && !rondo::unlocks(after, state.view)
        && after.high_qc == state.high_qc
}

pub(crate) fn after_deliver(state: BftState, after: BftState) -> bool {
    state.height == Height::MAX || at_height(state.height + 1, after)
}
