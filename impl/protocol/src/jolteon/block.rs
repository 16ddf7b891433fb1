//! Blocks, and the names that they go by.

use std::io;

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::{Context, Digest};
use prefin_kernel::Round;
use sha2::{Digest as _, Sha256};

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

/// What a block orders: at most [`Payload::MAX_BYTES`] bytes that consensus does not read.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize)]
pub struct Payload(Vec<u8>);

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

impl Payload {
    /// The size limit, 1 MiB.
    pub const MAX_BYTES: usize = 1 << 20;

    /// `None` if there are too many bytes.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        (bytes.len() <= Self::MAX_BYTES).then_some(Self(bytes))
    }

    /// The bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl BorshDeserialize for Payload {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        Self::new(Vec::deserialize_reader(reader)?)
            .ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "a payload is over 1 MiB"))
    }
}

impl Block {
    /// Hashes the block.
    pub fn reference(&self) -> BlockRef {
        BlockRef { round: self.round, digest: hash(&("prefin/jolteon/block/v1", self)) }
    }
}

fn hash(value: &impl BorshSerialize) -> Digest {
    Digest(Sha256::digest(encode(value)).into())
}

#[expect(clippy::expect_used, reason = "only a list of 2^32 items fails, and none is that long")]
pub(super) fn encode(value: &impl BorshSerialize) -> Vec<u8> {
    borsh::to_vec(value).expect("encoding to memory succeeds")
}
