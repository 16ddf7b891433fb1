//! Checks a whole file, a line at a time.

use std::collections::BTreeMap;
use std::io::BufRead;

use prefin_kernel::Epoch;
use serde::Deserialize;

use super::keys::Key;
use super::lines::{KeyLine, OutputLine};
use super::reader::{Origin, Reader, Record};
use super::rounds::Rounds;
use super::{Coverage, FORMAT, Failure, Fault, RONDO, Report, VERSION, rondo};
use crate::jsonl::{Lines, ReadError};

/// What to trust, and what to leave unchecked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Trusted values of `public_key`, each from its epoch until the next one's. If there is any,
    /// an output verifies only under the key pinned for its epoch: nothing in a file shows that a
    /// later key follows from an earlier one. Rondo's files do show that, and take one pin, for
    /// epoch 0.
    pub pins: BTreeMap<Epoch, Vec<u8>>,
    /// Takes another chain's BLS outputs, with the header's `dst` and each `input` as they are.
    pub raw: bool,
}

/// Why there is no verdict on a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// It is no outputs file.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// Its header is another chain's, and [`Options::raw`] is not set.
    #[error("the header's `{field}`, {found:?}, is not prefin's")]
    Foreign {
        /// `scheme` or `dst`.
        field: &'static str,
        /// What the header has there.
        found: String,
    },
    /// There is nothing to verify.
    #[error("the file has no outputs")]
    NoOutputs,
    /// It is a Rondo file, and a key is pinned for this epoch, which is not the first.
    #[error("Rondo takes no pin for epoch {0}: every committee follows from the first")]
    LaterPin(Epoch),
}

/// A key of the file. It serves from its epoch until the next one's.
struct EpochKey {
    number: u64,
    line: KeyLine,
    key: Result<Key, Fault>,
}

/// Checks every key, block and output in the file `input`.
pub fn verify(input: impl BufRead, options: &Options) -> Result<Report, VerifyError> {
    #[derive(Deserialize)]
    struct Header {
        scheme: String,
    }
    let (lines, header) = Lines::open(input, FORMAT, VERSION)?;
    if header.parse::<Header>()?.scheme == RONDO {
        rondo::verify(&header, lines, options)
    } else {
        verify_signatures(Reader::open(&header, lines, options.raw)?, options)
    }
}

fn verify_signatures(
    mut reader: Reader<impl BufRead>,
    options: &Options,
) -> Result<Report, VerifyError> {
    let mut keys: BTreeMap<Epoch, EpochKey> = BTreeMap::new();
    let mut rounds = Rounds::default();
    let mut failures = Vec::new();
    while let Some((number, record)) = reader.next_record()? {
        let fault = match record {
            Record::Key(line) => {
                let is_new = is_new_key(&keys, rounds.last_epoch(), &line);
                if !is_new.map_err(|reason| ReadError { line: number, reason })? {
                    continue;
                }
                let key = Key::decode(&reader.origin, &line);
                let fault = key.as_ref().err().copied();
                keys.insert(line.epoch, EpochKey { number, line, key });
                fault
            }
            Record::Output(output) => {
                let fault = check(&reader.origin, &keys, options, &output).err();
                let statement = fault.is_none().then_some(output.input.0.as_slice());
                rounds.add(number, (output.epoch, output.round), statement);
                fault
            }
        };
        failures.extend(fault.map(|reason| Failure { line: number, reason }));
    }
    rounds.last_epoch().ok_or(VerifyError::NoOutputs)?;
    let cover = |rounds| Coverage { rounds, members: None };
    Ok(Report {
        scheme: reader.header.scheme,
        chain: reader.header.chain,
        public_key: reader.header.public_key.0,
        pinned: !options.pins.is_empty(),
        raw: options.raw,
        verified: rounds.verified(),
        repeats: rounds.repeats,
        epochs: rounds.epochs().into_iter().map(cover).collect(),
        failures,
        gaps: rounds.gaps(),
        conflicts: rounds.conflicts(),
    })
}

/// A key may be repeated, but may not change the key of an epoch that the file has already used.
fn is_new_key(
    keys: &BTreeMap<Epoch, EpochKey>,
    last_epoch: Option<Epoch>,
    line: &KeyLine,
) -> Result<bool, String> {
    let epoch = line.epoch;
    match (keys.get(&epoch), last_epoch) {
        (Some(known), _) if known.line == *line => Ok(false),
        (Some(known), _) => Err(format!("epoch {epoch} has another key on line {}", known.number)),
        (None, Some(last)) if epoch <= last => {
            Err(format!("the key of epoch {epoch} comes after an output of epoch {last}"))
        }
        (None, _) => Ok(true),
    }
}

fn check(
    origin: &Origin,
    keys: &BTreeMap<Epoch, EpochKey>,
    options: &Options,
    output: &OutputLine,
) -> Result<(), Fault> {
    // The header's key is filed under epoch 0, so every epoch has one.
    let EpochKey { number, line, key } =
        in_force(keys, output.epoch).ok_or(Fault::RefusedKey(1))?;
    if !options.pins.is_empty() && in_force(&options.pins, output.epoch) != Some(&line.public_key.0)
    {
        return Err(Fault::Unpinned(*number));
    }
    key.as_ref().map_err(|_| Fault::RefusedKey(*number))?.check(origin, output)
}

fn in_force<T>(since: &BTreeMap<Epoch, T>, epoch: Epoch) -> Option<&T> {
    since.range(..=epoch).next_back().map(|(_, value)| value)
}
