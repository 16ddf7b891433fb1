//! Blocks, and the names that they go by.

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::{Context, Digest};
use prefin_kernel::Round;

use crate::common::{Payload, hash};

/// A block's round and digest. The digest covers the whole chain, back to the epoch's genesis.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct BlockRef {
    /// The round that it was proposed in.
    pub round: Round,
    /// Its value for [`prefin_btc`].
    pub digest: Digest,
}

/// A proposal's content. The rounds between its parent's and its own are ⊥.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Block {
    /// The round that it is proposed in.
    pub round: Round,
    /// The certified block that it extends.
    pub parent: BlockRef,
    /// What it orders.
    pub payload: Payload,
}

impl BlockRef {
    /// The block of round 0, which is certified and final from the start.
    pub fn genesis(context: &Context) -> Self {
        let digest = hash(&("prefin/jolteon/genesis/v1", context.chain.as_str(), context.epoch));
        Self { round: 0, digest }
    }
}

impl Block {
    /// Hashes the block.
    pub fn reference(&self) -> BlockRef {
        BlockRef { round: self.round, digest: hash(&("prefin/jolteon/block/v1", self)) }
    }
}
