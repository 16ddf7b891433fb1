//! Votes, quorum certificates, and the bytes that are signed.

use std::io;

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::{ChainId, Digest};
use prefin_kernel::Epoch;
use prefin_kernel::rondo::{Height, Phase, View};

use super::{Change, NodeKey, Signatures};
use crate::common::encode;

/// What a vote is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Vote {
    /// Encoded as one byte: 0 for prepare, 1 for pre-commit and 2 for commit.
    #[borsh(serialize_with = "write_phase", deserialize_with = "read_phase")]
    pub phase: Phase,
    /// The block's height.
    pub height: Height,
    /// The view in which the vote is cast, which is its QC's rank (erratum R1).
    pub view: View,
    /// The block.
    pub block: Digest,
}

/// A quorum certificate: one vote by n − t members of its own height's committee (erratum R2).
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Qc {
    /// What they voted.
    pub vote: Vote,
    /// On [`Statement::Vote`].
    pub signatures: Signatures,
}

/// Everything that a node's key signs, but for Breeze's receipts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize)]
pub enum Statement {
    /// "This is my only vote of its height, view and phase."
    Vote(Vote),
    /// "I ask for this change, in the first block of this epoch."
    Request {
        /// The change.
        change: Change,
        /// The epoch.
        epoch: Epoch,
        /// The signer.
        node: NodeKey,
    },
}

impl Statement {
    /// The signed bytes. They bind the chain, so a signature counts on no other.
    pub fn bytes(&self, chain: &ChainId) -> Vec<u8> {
        encode(&("prefin/rondo/statement/v1", chain.as_str(), self))
    }
}

fn write_phase<W: io::Write>(phase: &Phase, writer: &mut W) -> io::Result<()> {
    writer.write_all(match phase {
        Phase::Prepare => &[0],
        Phase::PreCommit => &[1],
        Phase::Commit => &[2],
    })
}

fn read_phase<R: io::Read>(reader: &mut R) -> io::Result<Phase> {
    match u8::deserialize_reader(reader)? {
        0 => Ok(Phase::Prepare),
        1 => Ok(Phase::PreCommit),
        2 => Ok(Phase::Commit),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, "there is no such phase")),
    }
}
