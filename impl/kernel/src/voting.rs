//! Jolteon's safety rules, with order votes.

use crate::Round;
#[cfg(hax)]
use {crate::contracts, hax_lib::ensures};

/// All that a party must remember, across a crash too, to stay safe. No field ever falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VotingState {
    /// The highest round that it voted in.
    pub last_voted: Round,
    /// The highest round that it timed out in.
    pub last_timeout: Round,
    /// The round of the highest quorum certificate (QC) that it holds.
    pub high_qc: Round,
}

/// What the rules need of a timeout certificate (TC).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TcSummary {
    /// The round that a quorum timed out in.
    pub round: Round,
    /// The highest QC round that any of them reported.
    pub high_qc: Round,
}

/// Whether `next` directly follows `round`.
#[cfg_attr(hax, ensures(|result| contracts::is_next_round(round, next, result)))]
#[expect(clippy::arithmetic_side_effects, reason = "is_next_round_no_panic")]
pub fn is_next_round(round: Round, next: Round) -> bool {
    next > 0 && next - 1 == round
}

/// Whether a block of `round` may extend the certified block of `qc_round`: it does so directly,
/// or a TC for the previous round shows that no higher block can have been decided.
#[cfg_attr(hax, ensures(|result| contracts::is_justified(round, qc_round, tc, result)))]
pub fn is_justified(round: Round, qc_round: Round, tc: Option<TcSummary>) -> bool {
    is_next_round(qc_round, round)
        || match tc {
            Some(tc) => {
                is_next_round(tc.round, round) && tc.high_qc <= qc_round && qc_round < round
            }
            None => false,
        }
}

/// Whether the party may vote for a block of `round` whose parent's QC is of `qc_round`.
#[cfg_attr(hax, ensures(|result| contracts::may_vote(state, round, qc_round, tc, result)))]
pub fn may_vote(state: VotingState, round: Round, qc_round: Round, tc: Option<TcSummary>) -> bool {
    round > state.last_voted
        && round > state.last_timeout
        && round > state.high_qc
        && is_justified(round, qc_round, tc)
}

/// Whether the party may order-vote for the certified block of `round`. A timeout of this round or
/// a later one did not report that QC, so it could justify a fork (erratum L5).
#[cfg_attr(hax, ensures(|result| contracts::may_order_vote(state, round, result)))]
pub fn may_order_vote(state: VotingState, round: Round) -> bool {
    round > state.last_timeout
}

/// Whether the party may time out in `round`, reporting `state.high_qc`.
#[cfg_attr(hax, ensures(|result| contracts::may_timeout(state, round, result)))]
pub fn may_timeout(state: VotingState, round: Round) -> bool {
    round >= state.last_voted && round > state.last_timeout && round > state.high_qc
}

/// The 2-chain rule: whether a QC for a block of `child_round` decides its parent.
#[cfg_attr(hax, ensures(|result| contracts::is_two_chain(parent_round, child_round, result)))]
pub fn is_two_chain(parent_round: Round, child_round: Round) -> bool {
    is_next_round(parent_round, child_round)
}

/// The state on holding a QC of `qc_round`. An order vote needs this first.
#[cfg_attr(hax, ensures(|result| contracts::after_qc(state, qc_round, result)))]
pub fn after_qc(state: VotingState, qc_round: Round) -> VotingState {
    let high_qc = if qc_round > state.high_qc { qc_round } else { state.high_qc };
    VotingState { high_qc, ..state }
}

/// The state after a vote that [`may_vote`] allowed.
#[cfg_attr(hax, ensures(|result| contracts::after_vote(state, round, qc_round, result)))]
pub fn after_vote(state: VotingState, round: Round, qc_round: Round) -> VotingState {
    VotingState { last_voted: round, ..after_qc(state, qc_round) }
}

/// The state after a timeout that [`may_timeout`] allowed.
#[cfg_attr(hax, ensures(|result| contracts::after_timeout(state, round, result)))]
pub fn after_timeout(state: VotingState, round: Round) -> VotingState {
    VotingState { last_timeout: round, ..state }
}
