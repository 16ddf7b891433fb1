//! What verification found.

use std::collections::{BTreeMap, BTreeSet};

use prefin_crypto::PointError;
use prefin_crypto::bls::SignatureError;
use prefin_crypto::multisig::{CertificateError, CredentialError};
use prefin_kernel::{CommitteeError, Epoch, Round};
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::lines::OutputLine;

/// The findings on one file. [`Report::holds`] is the verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The header's scheme.
    pub scheme: String,
    /// The header's chain.
    pub chain: String,
    /// The header's key.
    #[serde(with = "hex")]
    pub public_key: Vec<u8>,
    /// Whether the keys were compared with trusted ones. If not, the file vouches for itself.
    pub pinned: bool,
    /// Whether inputs were taken as given, so that nothing binds an output to its round.
    pub raw: bool,
    /// How many distinct outputs passed every check.
    pub verified: usize,
    /// How many more lines passed, and repeat one of those.
    pub repeats: usize,
    /// The rounds that each epoch covers, in order.
    pub epochs: Vec<Span>,
    /// The lines that failed a check, in order.
    pub failures: Vec<Failure>,
    /// The rounds that are missing inside an epoch, in order.
    pub gaps: Vec<Span>,
    /// The rounds with verified outputs for different inputs, in order.
    pub conflicts: Vec<Conflict>,
}

/// Consecutive rounds of one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    /// The epoch.
    pub epoch: Epoch,
    /// The first round.
    pub first: Round,
    /// The last round, which may be the first.
    pub last: Round,
}

/// A line that failed a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The line, counted from 1.
    pub line: u64,
    /// The first check that it failed.
    pub reason: Fault,
}

/// Two or more values with an output in one round: evidence against the key's holders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// The epoch.
    pub epoch: Epoch,
    /// The round.
    pub round: Round,
    /// The first line of each of the outputs.
    pub lines: Vec<u64>,
}

/// What is false about a key or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The public key is no key.
    #[error("the public key is refused: {0}")]
    Key(PointError),
    /// The validators' stakes are no committee.
    #[error(transparent)]
    Stakes(CommitteeError),
    /// A validator's key or proof of possession is refused.
    #[error(transparent)]
    Credentials(CredentialError),
    /// The validators do not hash to the public key.
    #[error("`public_key` is not the fingerprint of `validators`")]
    Fingerprint,
    /// The key of the output's epoch, on this line, was refused.
    #[error("its key, on line {0}, was refused")]
    RefusedKey(u64),
    /// The key of the output's epoch, on this line, is not the one pinned for that epoch.
    #[error("its key, on line {0}, is not the key pinned for its epoch")]
    Unpinned(u64),
    /// The input is for another statement.
    #[error("`input` does not stand for this chain, epoch, round and value")]
    Input,
    /// The signature is false.
    #[error(transparent)]
    Signature(SignatureError),
    /// The multi-signature is false.
    #[error(transparent)]
    Certificate(CertificateError),
    /// The randomness is not that of the signature.
    #[error("`randomness` is not the SHA-256 of the signature")]
    Randomness,
}

impl Report {
    /// Whether there are outputs, and no failure, conflict or gap. Gaps do not count among raw
    /// outputs, whose rounds are only labels.
    pub fn holds(&self) -> bool {
        self.holds_but_for_gaps() && (self.raw || self.gaps.is_empty())
    }

    /// The verdict on an excerpt: whether there are outputs, and no failure or conflict.
    pub fn holds_but_for_gaps(&self) -> bool {
        self.verified > 0 && self.failures.is_empty() && self.conflicts.is_empty()
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The rounds seen so far, in any order.
#[derive(Default)]
pub(super) struct Rounds {
    /// False outputs too: they are reported as failures, and not again as gaps.
    listed: BTreeSet<(Epoch, Round)>,
    /// The first line that verified, by round and the hash of the input.
    verified: BTreeMap<(Epoch, Round, [u8; 32]), u64>,
    pub(super) repeats: usize,
}

impl Rounds {
    pub(super) fn add(&mut self, line: u64, output: &OutputLine, is_verified: bool) {
        self.listed.insert((output.epoch, output.round));
        if is_verified {
            let statement = (output.epoch, output.round, Sha256::digest(&output.input.0).into());
            if *self.verified.entry(statement).or_insert(line) != line {
                self.repeats += 1;
            }
        }
    }

    pub(super) fn last_epoch(&self) -> Option<Epoch> {
        self.listed.last().map(|&(epoch, _)| epoch)
    }

    pub(super) fn verified(&self) -> usize {
        self.verified.len()
    }

    pub(super) fn epochs(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for &(epoch, round) in &self.listed {
            match spans.last_mut() {
                Some(span) if span.epoch == epoch => span.last = round,
                _ => spans.push(Span { epoch, first: round, last: round }),
            }
        }
        spans
    }

    pub(super) fn gaps(&self) -> Vec<Span> {
        let neighbours = self.listed.iter().zip(self.listed.iter().skip(1));
        let between =
            |(&(epoch, before), &(next_epoch, after)): (&(Epoch, Round), &(Epoch, Round))| {
                let (first, last) = (before.checked_add(1)?, after.checked_sub(1)?);
                (epoch == next_epoch && first <= last).then_some(Span { epoch, first, last })
            };
        neighbours.filter_map(between).collect()
    }

    pub(super) fn conflicts(&self) -> Vec<Conflict> {
        let conflict = |&(epoch, round): &(Epoch, Round)| {
            let outputs =
                self.verified.range((epoch, round, [0; 32])..=(epoch, round, [u8::MAX; 32]));
            let mut lines: Vec<u64> = outputs.map(|(_, &line)| line).collect();
            lines.sort_unstable();
            (lines.len() > 1).then_some(Conflict { epoch, round, lines })
        };
        self.listed.iter().filter_map(conflict).collect()
    }
}
