//! Tallies rounds, to find repeats, gaps and conflicts.

use std::collections::{BTreeMap, BTreeSet};

use prefin_kernel::{Epoch, Round};
use sha2::{Digest, Sha256};

use super::{Conflict, Span};

/// The rounds seen so far, in any order.
#[derive(Default)]
pub(super) struct Rounds {
    /// False outputs too: they are reported as failures, and not again as gaps.
    listed: BTreeSet<(Epoch, Round)>,
    /// The first line that verified, by round and the hash of its statement.
    verified: BTreeMap<(Epoch, Round, [u8; 32]), u64>,
    pub(super) repeats: usize,
}

impl Rounds {
    /// Lists a round, with the `statement` that `line` proves for it, if it proves any.
    pub(super) fn add(
        &mut self,
        line: u64,
        (epoch, round): (Epoch, Round),
        statement: Option<&[u8]>,
    ) {
        self.listed.insert((epoch, round));
        if let Some(statement) = statement {
            let key = (epoch, round, Sha256::digest(statement).into());
            if *self.verified.entry(key).or_insert(line) != line {
                self.repeats += 1;
            }
        }
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = (Epoch, Round)> {
        self.listed.iter().copied()
    }

    pub(super) fn last_epoch(&self) -> Option<Epoch> {
        self.listed.last().map(|&(epoch, _)| epoch)
    }

    pub(super) fn verified(&self) -> usize {
        self.verified.len()
    }

    pub(super) fn epochs(&self) -> Vec<Span> {
        spans(self.listed(), |_, _| true)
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

/// Groups ascending `rounds` by epoch, and ends a span at a round that `joins` does not put after
/// its last.
pub(super) fn spans(
    rounds: impl Iterator<Item = (Epoch, Round)>,
    joins: impl Fn(Round, Round) -> bool,
) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (epoch, round) in rounds {
        match spans.last_mut() {
            Some(span) if span.epoch == epoch && joins(span.last, round) => span.last = round,
            _ => spans.push(Span { epoch, first: round, last: round }),
        }
    }
    spans
}
