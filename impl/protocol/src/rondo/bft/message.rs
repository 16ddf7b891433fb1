//! What replicas send each other.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::Digest;
use prefin_crypto::Signature;
use prefin_kernel::rondo::{Height, View};

use crate::rondo::{Block, Decision, Qc, Request, Vote};

/// A message, whose sender the channel authenticates. Its wire form is its Borsh encoding.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Message {
    /// The leader's block.
    Proposal {
        /// The view that the sender leads.
        view: View,
        /// The block.
        block: Arc<Block>,
        /// A prepareQC of an earlier view for this very block.
        prepared: Option<Arc<Qc>>,
    },
    /// A vote, for the leader.
    Vote {
        /// What it is for.
        vote: Vote,
        /// On [`Statement::Vote`](crate::rondo::Statement::Vote).
        signature: Signature,
    },
    /// The paper's pre-commit, commit or decide message, by the QC's phase.
    Qc(Arc<Qc>),
    /// The sender has given up on the views below this one.
    NewView {
        /// Its height.
        height: Height,
        /// Its view.
        view: View,
        /// The last prepareQC that it pre-committed on at this height.
        high_qc: Option<Arc<Qc>>,
    },
    /// A new leader asks for the block of a prepareQC.
    BlockRequest(Digest),
    /// The answer to that.
    Block(Arc<Block>),
    /// Asks for the decisions from this height on.
    CatchUp(Height),
    /// At most [`Message::MAX_DECISIONS`] decisions, in order of height.
    Decisions(Vec<Decision>),
    /// A JOIN or a LEAVE, for whoever will lead.
    Request(Request),
}

impl Message {
    /// The longest answer to [`Message::CatchUp`].
    pub const MAX_DECISIONS: usize = 32;

    /// The height that it is a step of. Catching up and requests are steps of none.
    pub(super) fn height(&self) -> Option<Height> {
        match self {
            Self::Proposal { block, .. } => Some(block.height),
            Self::Vote { vote, .. } => Some(vote.height),
            Self::Qc(qc) => Some(qc.vote.height),
            Self::NewView { height, .. } => Some(*height),
            _ => None,
        }
    }
}
