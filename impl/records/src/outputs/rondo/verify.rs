//! Checks a whole Rondo file, a line at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;
use std::sync::Arc;

use prefin_kernel::{Epoch, Round};
use prefin_protocol::breeze::Beacon;
use prefin_protocol::rondo::{Delivered, Members};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::lines::{BeaconLine, BlockLine, HeaderLine};
use super::replay::Replay;
use crate::jsonl::{Line, Lines, ReadError};
use crate::outputs::reader::{chain_id, require_same_header};
use crate::outputs::rounds::{Rounds, spans};
use crate::outputs::{Conflict, Coverage, Failure, Fault, Options, Report, Span, VerifyError};

/// The fields that tell the kinds of line apart.
#[derive(Deserialize)]
struct Kind {
    format: Option<IgnoredAny>,
    public_key: Option<IgnoredAny>,
    block: Option<IgnoredAny>,
    commit_qc: Option<IgnoredAny>,
    round: Option<IgnoredAny>,
    randomness: Option<IgnoredAny>,
}

enum Record {
    Header,
    Block(BlockLine),
    Beacon(BeaconLine),
}

/// What the lines so far have shown.
#[derive(Default)]
struct Findings {
    blocks: Rounds,
    committees: BTreeMap<Epoch, Arc<Members>>,
    beacons: Rounds,
    /// False outputs too, whatever epoch they claim: they are failures, and not gaps as well.
    listed: BTreeSet<Round>,
    failures: Vec<Failure>,
}

/// Checks the `lines` that follow the header `first`.
pub(in crate::outputs) fn verify(
    first: &Line,
    lines: Lines<impl BufRead>,
    options: &Options,
) -> Result<Report, VerifyError> {
    let (header, replay) = open(first, options)?;
    let mut findings = Findings::default();
    // Nothing is worth checking under a first committee that is not the trusted one.
    let mut replay = if header.public_key.0 != replay.fingerprint().0 {
        findings.failures.push(Failure { line: first.number, reason: Fault::Genesis });
        Err(Fault::RefusedKey(first.number))
    } else if options.pins.get(&0).is_some_and(|pin| *pin != header.public_key.0) {
        Err(Fault::Unpinned(first.number))
    } else {
        Ok(replay)
    };
    for line in lines {
        let line = line?;
        match (read(&line, &header)?, &mut replay) {
            (Record::Header, _) | (Record::Block(_), Err(_)) => {}
            (Record::Block(block), Ok(replay)) => findings.block(&line, replay.deliver(&block)),
            (Record::Beacon(beacon), Ok(replay)) => {
                findings.beacon(&line, &beacon, replay.check(&beacon));
            }
            (Record::Beacon(beacon), Err(fault)) => findings.beacon(&line, &beacon, Err(*fault)),
        }
    }
    findings.listed.first().ok_or(VerifyError::NoOutputs)?;
    Ok(Report {
        scheme: header.scheme,
        chain: header.chain,
        public_key: header.public_key.0,
        pinned: !options.pins.is_empty(),
        raw: false,
        verified: findings.beacons.verified(),
        repeats: findings.beacons.repeats,
        epochs: findings.epochs(),
        gaps: findings.gaps(),
        conflicts: findings.conflicts(),
        failures: findings.failures,
    })
}

fn open(line: &Line, options: &Options) -> Result<(HeaderLine, Replay), VerifyError> {
    if options.raw {
        return Err(line.error("Rondo's beacons cannot be checked as raw BLS outputs").into());
    }
    if let Some(&epoch) = options.pins.keys().find(|&&epoch| epoch > 0) {
        return Err(VerifyError::LaterPin(epoch));
    }
    let header: HeaderLine = line.parse()?;
    if header.dst != Beacon::DST {
        return Err(line.error(format_args!("Rondo's `dst` is {:?}", Beacon::DST)).into());
    }
    let replay = Replay::new(header.genesis(chain_id(&header.chain, line)?));
    let refused = |error| line.error(format_args!("`members` or `batch` is refused: {error}"));
    Ok((header, replay.map_err(refused)?))
}

fn read(line: &Line, header: &HeaderLine) -> Result<Record, ReadError> {
    let kind: Kind = line.parse()?;
    let is_block = kind.block.is_some() || kind.commit_qc.is_some();
    let is_output = kind.round.is_some() || kind.randomness.is_some();
    match (kind.format.is_some(), is_block, is_output) {
        (true, false, false) => require_same_header(line, header).map(|()| Record::Header),
        (false, ..) if kind.public_key.is_some() => {
            Err(line.error("only the header has a `public_key`: blocks fix the later committees"))
        }
        (false, true, false) => line.parse().map(Record::Block),
        (false, false, _) => line.parse().map(Record::Beacon),
        _ => Err(line.error("a line is a header, a block or an output, and not two of them")),
    }
}

impl Findings {
    fn block(&mut self, line: &Line, verdict: Result<Delivered, Fault>) {
        match verdict {
            Ok(Delivered { block, digest, epoch, members, .. }) => {
                self.blocks.add(line.number, (epoch, block.height), Some(&digest.0));
                self.committees.entry(epoch).or_insert(members);
            }
            Err(reason) => self.failures.push(Failure { line: line.number, reason }),
        }
    }

    fn beacon(&mut self, line: &Line, beacon: &BeaconLine, verdict: Result<(), Fault>) {
        self.listed.insert(beacon.round);
        match verdict {
            Ok(()) => {
                let statement = [beacon.value.0, beacon.randomness.0].concat();
                self.beacons.add(line.number, (beacon.epoch, beacon.round), Some(&statement));
            }
            Err(reason) => self.failures.push(Failure { line: line.number, reason }),
        }
    }

    fn epochs(&self) -> Vec<Coverage> {
        let cover = |rounds: Span| Coverage {
            rounds,
            members: self.committees.get(&rounds.epoch).cloned(),
        };
        self.blocks.epochs().into_iter().map(cover).collect()
    }

    /// The committed rounds that have no output.
    fn gaps(&self) -> Vec<Span> {
        let missing = self.blocks.listed().filter(|(_, round)| !self.listed.contains(round));
        spans(missing, |last, round| last.checked_add(1) == Some(round))
    }

    /// A fork is shown by its blocks. Two beacons for one block would break the commitments.
    fn conflicts(&self) -> Vec<Conflict> {
        let mut conflicts = [self.blocks.conflicts(), self.beacons.conflicts()].concat();
        conflicts.sort_by_key(|conflict| conflict.round);
        conflicts.dedup_by_key(|conflict| conflict.round);
        conflicts
    }
}
