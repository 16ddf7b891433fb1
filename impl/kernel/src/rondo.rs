//! Rondo's safety rules: voting in Rondo-BFT, membership, and the release of Breeze's shares.
//!
//! Every member has one unit of stake, so [`crate::quorum`] gives t and the quorum n − t
//! (erratum R2). `batch` is the paper's B, the number of heights in an epoch; 0 counts as 1.

use crate::{Epoch, Party, Stake, quorum::has_honest_party, voting::is_next_round};
#[cfg(hax)]
use {crate::contracts, hax_lib::ensures};

/// A block's place in the chain. Genesis is height 0, and each later height gives one beacon.
pub type Height = u64;

/// One leader's attempt at a height. Each height starts in view 1, and 0 stands for "none".
pub type View = u64;

/// The fewest members that tolerate a fault.
pub const MIN_COMMITTEE_SIZE: u64 = 4;

/// The three votes of a view, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// For a proposal. A quorum of these is a prepareQC.
    Prepare,
    /// For a prepareQC. A quorum of these is a precommitQC.
    PreCommit,
    /// For a precommitQC. A quorum of these is a commitQC.
    Commit,
}

/// What a node must remember to stay safe, across a crash too, beside the block that it is locked
/// on. The height never falls, and within a height no view does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BftState {
    /// The height that it works on. It has delivered every block below.
    pub height: Height,
    /// Its view at that height.
    pub view: View,
    /// The last vote that it cast in that view.
    pub voted: Option<Phase>,
    /// The view of the last prepareQC that it pre-committed on at this height: the paper's highQC.
    pub high_qc: View,
    /// The view of the last precommitQC that it locked on at this height: the paper's lockedQC.
    pub lock: View,
}

/// The state on reaching `height`. Locks are per height, so a joiner starts like anyone (R3).
#[cfg_attr(hax, ensures(|result| contracts::at_height(height, result)))]
pub fn at_height(height: Height) -> BftState {
    BftState { height, view: 1, voted: None, high_qc: 0, lock: 0 }
}

/// The epoch of a height above genesis. Epochs count from 0.
#[cfg_attr(hax, ensures(|result| contracts::epoch_of(height, batch, result)))]
#[expect(clippy::arithmetic_side_effects, reason = "batch_no_panic")]
pub fn epoch_of(height: Height, batch: u64) -> Epoch {
    height.saturating_sub(1) / batch.max(1)
}

/// Which secret of its epoch's batch gives the beacon of `height`, counted from 0.
#[cfg_attr(hax, ensures(|result| contracts::index_of(height, batch, result)))]
#[expect(clippy::arithmetic_side_effects, reason = "batch_no_panic")]
pub fn index_of(height: Height, batch: u64) -> u64 {
    height.saturating_sub(1) % batch.max(1)
}

/// Whether the block of `height` names its epoch's dealers and fixes the next committee.
#[cfg_attr(hax, ensures(|result| contracts::opens_epoch(height, batch, result)))]
pub fn opens_epoch(height: Height, batch: u64) -> bool {
    height > 0 && index_of(height, batch) == 0
}

/// Whether a node that has `delivered` this height knows who is in `epoch`. From then on a member
/// may deal for it, and accept shares of it.
#[cfg_attr(hax, ensures(|result| contracts::knows_committee(delivered, epoch, batch, result)))]
#[expect(clippy::arithmetic_side_effects, reason = "knows_committee_no_panic")]
pub fn knows_committee(delivered: Height, epoch: Epoch, batch: u64) -> bool {
    epoch == 0 || (delivered > 0 && epoch - 1 <= epoch_of(delivered, batch))
}

/// Whether the block of `height` may carry requests that leave `next_size` members (R12).
#[cfg_attr(hax, ensures(|result| contracts::may_reconfigure(height, batch, next_size, result)))]
pub fn may_reconfigure(height: Height, batch: u64, next_size: u64) -> bool {
    opens_epoch(height, batch) && next_size >= MIN_COMMITTEE_SIZE
}

/// Whether `dealers` are more than t distinct members of a committee of `size`, so that one is
/// honest (R11). They must be in ascending order.
#[cfg_attr(hax, ensures(|result| contracts::has_enough_dealers(dealers, size, result)))]
pub fn has_enough_dealers(dealers: &[Party], size: u64) -> bool {
    includes_honest_member(dealers, size)
}

/// Whether the shares of `holders` fix a polynomial of degree t. If they are authentic and it is not
/// the committed one, they prove its dealer faulty (R6). They must be in ascending order.
#[cfg_attr(hax, ensures(|result| contracts::has_enough_holders(holders, size, result)))]
pub fn has_enough_holders(holders: &[Party], size: u64) -> bool {
    includes_honest_member(holders, size)
}

#[expect(clippy::arithmetic_side_effects, reason = "includes_honest_member_no_panic")]
fn includes_honest_member(parties: &[Party], size: u64) -> bool {
    let mut least: u64 = 0;
    let mut are_distinct = true;
    for party in parties.iter() {
        are_distinct = are_distinct && party.0 as u64 >= least;
        least = party.0 as u64 + 1;
    }
    are_distinct
        && least <= size
        && has_honest_party(Stake(parties.len() as u128), Stake(size as u128))
}

/// Whether a node may move to `view` of its `height`.
#[cfg_attr(hax, ensures(|result| contracts::may_enter_view(state, height, view, result)))]
pub fn may_enter_view(state: BftState, height: Height, view: View) -> bool {
    height == state.height && view > state.view
}

/// Whether the node is in this view, and has cast neither this vote nor a later one there.
#[cfg_attr(hax, ensures(|result| contracts::may_cast(state, phase, height, view, result)))]
pub fn may_cast(state: BftState, phase: Phase, height: Height, view: View) -> bool {
    height == state.height
        && view == state.view
        && match state.voted {
            None => true,
            Some(Phase::Prepare) => phase != Phase::Prepare,
            Some(Phase::PreCommit) => phase == Phase::Commit,
            Some(Phase::Commit) => false,
        }
}

/// Whether a prepareQC frees a node from its lock. A QC has the rank of the view in which it
/// formed, not of its block (R1).
#[cfg_attr(hax, ensures(|result| contracts::unlocks(state, qc_view, result)))]
pub fn unlocks(state: BftState, qc_view: View) -> bool {
    qc_view > state.lock
}

/// Whether a member may prepare a valid child of its last block. `qc_view` is the view of the
/// prepareQC for that very block that the proposal shows, or 0.
#[cfg_attr(hax, ensures(|result|
    contracts::may_prepare(state, height, view, is_locked_block, qc_view, result)
))]
pub fn may_prepare(
    state: BftState,
    height: Height,
    view: View,
    is_locked_block: bool,
    qc_view: View,
) -> bool {
    may_cast(state, Phase::Prepare, height, view)
        && qc_view < view
        && (state.lock == 0 || is_locked_block || unlocks(state, qc_view))
}

/// Whether a member may pre-commit on a prepareQC. One of an old view will not do (R1).
#[cfg_attr(hax, ensures(|result| contracts::may_pre_commit(state, height, qc_view, result)))]
pub fn may_pre_commit(state: BftState, height: Height, qc_view: View) -> bool {
    may_cast(state, Phase::PreCommit, height, qc_view)
}

/// Whether a member may lock on a precommitQC and send its commit vote.
#[cfg_attr(hax, ensures(|result| contracts::may_commit(state, height, qc_view, result)))]
pub fn may_commit(state: BftState, height: Height, qc_view: View) -> bool {
    may_cast(state, Phase::Commit, height, qc_view)
}

/// Whether a node, member or not, may deliver a block on a commitQC of any view.
#[cfg_attr(hax, ensures(|result| contracts::may_deliver(state, height, result)))]
pub fn may_deliver(state: BftState, height: Height) -> bool {
    height == state.height && height < Height::MAX
}

/// Whether a holder may release anything of the secret of `height` (R10).
#[cfg_attr(hax, ensures(|result| contracts::may_release(delivered, height, result)))]
pub fn may_release(delivered: Height, height: Height) -> bool {
    height > 0 && height <= delivered
}

/// Beacons follow delivery, in the same order.
#[cfg_attr(hax, ensures(|result|
    contracts::may_output_beacon(last_output, delivered, height, result)
))]
pub fn may_output_beacon(last_output: Height, delivered: Height, height: Height) -> bool {
    is_next_round(last_output, height) && height <= delivered
}

/// Whether a node whose last epoch as a member is `epoch` may stop: its last beacon is out, and the
/// next committee has delivered a block, so a quorum of that committee has caught up.
#[cfg_attr(hax, ensures(|result|
    contracts::may_leave(delivered, last_output, epoch, batch, result)
))]
pub fn may_leave(delivered: Height, last_output: Height, epoch: Epoch, batch: u64) -> bool {
    epoch_of(delivered, batch) > epoch && epoch_of(last_output.saturating_add(1), batch) > epoch
}

/// The state after a move that [`may_enter_view`] allowed.
#[cfg_attr(hax, ensures(|result| contracts::after_enter_view(state, view, result)))]
pub fn after_enter_view(state: BftState, view: View) -> BftState {
    BftState { view, voted: None, ..state }
}

/// The state after a vote that [`may_prepare`] allowed.
#[cfg_attr(hax, ensures(|result| contracts::after_prepare(state, result)))]
pub fn after_prepare(state: BftState) -> BftState {
    BftState { voted: Some(Phase::Prepare), ..state }
}

/// The state after a vote that [`may_pre_commit`] allowed.
#[cfg_attr(hax, ensures(|result| contracts::after_pre_commit(state, result)))]
pub fn after_pre_commit(state: BftState) -> BftState {
    BftState { voted: Some(Phase::PreCommit), high_qc: state.view, ..state }
}

/// The state after a vote that [`may_commit`] allowed. The node is now locked on that vote's block,
/// and the lock's view rises even if it was locked on that block before.
#[cfg_attr(hax, ensures(|result| contracts::after_commit(state, result)))]
pub fn after_commit(state: BftState) -> BftState {
    BftState { voted: Some(Phase::Commit), lock: state.view, ..state }
}

/// The state after a delivery that [`may_deliver`] allowed.
#[cfg_attr(hax, ensures(|result| contracts::after_deliver(state, result)))]
pub fn after_deliver(state: BftState) -> BftState {
    at_height(state.height.saturating_add(1))
}
