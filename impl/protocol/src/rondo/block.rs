//! Blocks, and the proof that one is committed.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::Digest;
use prefin_kernel::rondo::Height;

use super::{NodeKey, Payload, Qc, Request};
use crate::breeze::Certificate;
use crate::common::hash;

/// A block. It names no view, so it stays the same when it is proposed again.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Block {
    /// One more than its parent's.
    pub height: Height,
    /// Its parent's digest, or that of the [`Genesis`](super::Genesis).
    pub parent: Digest,
    /// Who leads first at the next height, within an epoch. An honest proposer names itself.
    pub next_leader: NodeKey,
    /// The requests that it orders.
    pub payload: Payload,
    /// An epoch's first block has this, and no other does.
    pub opening: Option<Opening>,
}

/// What an epoch's first block decides.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Opening {
    /// The t + 1 dealings whose secrets give this epoch's beacons.
    pub certificates: Vec<Arc<Certificate>>,
    /// How the next epoch's committee differs from this one's.
    pub requests: Vec<Request>,
}

/// A block with its commitQC. It convinces anybody who has followed the chain up to its parent.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Decision {
    /// The block.
    pub block: Arc<Block>,
    /// A commitQC for it, of any view.
    pub qc: Arc<Qc>,
}

impl Block {
    /// Hashes the block. The digest covers the whole chain, back to the first committee.
    pub fn digest(&self) -> Digest {
        hash(&("prefin/rondo/block/v1", self))
    }
}
