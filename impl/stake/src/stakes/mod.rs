//! Stake files: who the validators are, and what each holds.

mod columns;
mod from_json;
mod from_table;

use std::collections::HashMap;
use std::path::Path;

use prefin_kernel::{Committee, Party, Stake};

use crate::read::number::{Decimal, DecimalMark, Evidence, find_mark, format_scaled};
use crate::read::{ReadError, quoted, text};

/// The validators of a stake file, in its order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StakeTable {
    committee: Committee,
    validators: Vec<Validator>,
    /// A [`Stake`] of 1 is 10^−`places` in the file's units.
    places: u32,
    notes: Vec<String>,
}

/// What a stake file says of a validator, besides its stake.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validator {
    /// A name for people, which need not be unique.
    pub name: Option<String>,
    /// A public key or an address, which no other validator has.
    pub key: Option<String>,
    /// A region of a latency matrix.
    pub region: Option<String>,
}

/// Answers to what a stake file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The column or JSON field with the stakes: its name, or its position counted from 1.
    pub column: Option<String>,
    /// The decimal mark, where the values do not show it.
    pub decimal_mark: Option<DecimalMark>,
}

/// A validator as the file spells it.
struct Entry {
    line: usize,
    stake: String,
    validator: Validator,
    /// The row calls itself a total.
    is_total: bool,
}

impl StakeTable {
    /// Reads the stake file at `path`.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        text::read_file(path, |bytes| Self::parse(bytes, options))
    }

    /// Reads a stake file's content: a number a line, a table, or JSON.
    pub fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Self, ReadError> {
        let mut notes = Vec::new();
        let text = text::decode(bytes, &mut notes)?;
        let mut mark = options.decimal_mark;
        let mut entries;
        if from_json::is_json(&text) {
            entries = from_json::entries(&text, options, &mut notes)?;
            let has_comma = entries.iter().any(|entry| entry.stake.contains(','));
            mark = mark.or((!has_comma).then_some(DecimalMark::Point));
        } else {
            entries = from_table::entries(&text, options, &mut notes)?;
        }
        if entries.is_empty() {
            return Err(ReadError::new("the file lists no validators"));
        }
        let mark = mark.map_or_else(|| decimal_mark(&entries, &mut notes), Ok)?;
        let (mut stakes, places) = whole_units(&entries, mark)?;
        if ends_in_total(&entries, &stakes, &mut notes)? {
            entries.pop();
            stakes.pop();
        }
        check_repeats(&entries, &mut notes)?;
        let committee = Committee::new(stakes).map_err(ReadError::new)?;
        let validators = entries.into_iter().map(|entry| entry.validator).collect();
        Ok(Self { committee, validators, places, notes })
    }

    /// The stakes, in the largest decimal unit that makes them all whole.
    pub fn committee(&self) -> &Committee {
        &self.committee
    }

    /// Each validator's name, key and region, in order.
    pub fn validators(&self) -> &[Validator] {
        &self.validators
    }

    /// What the user should know of how the file was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `stake` in the file's own units, exactly.
    pub fn amount(&self, stake: Stake) -> String {
        format_scaled(stake.0, self.places)
    }

    /// The name of `party`, or else its key.
    pub fn label(&self, party: Party) -> Option<&str> {
        let validator = self.validators.get(party.index())?;
        validator.name.as_deref().or(validator.key.as_deref())
    }
}

impl From<Committee> for StakeTable {
    fn from(committee: Committee) -> Self {
        let validators = vec![Validator::default(); committee.size()];
        Self { committee, validators, places: 0, notes: Vec::new() }
    }
}

fn decimal_mark(entries: &[Entry], notes: &mut Vec<String>) -> Result<DecimalMark, ReadError> {
    match find_mark(entries.iter().map(|entry| (entry.line, entry.stake.as_str())))? {
        Evidence::Settled(mark) => Ok(mark),
        Evidence::Open { text, uniform: true, .. } => {
            notes.push(format!(
                "{} is shown as {}; the other reading (--decimal-mark comma) scales all stakes \
                 alike, and gives the same plan",
                quoted(text),
                text.replace(',', "")
            ));
            Ok(DecimalMark::Point)
        }
        Evidence::Open { line, text, .. } => {
            let cause = format!(
                "the stake {} is ambiguous; pass --decimal-mark point if the file writes \
                 1,234.5, or --decimal-mark comma if it writes 1.234,5",
                quoted(text)
            );
            Err(ReadError::at(line, cause))
        }
    }
}

/// The stakes as whole numbers, and the decimal places by which they were shifted.
fn whole_units(entries: &[Entry], mark: DecimalMark) -> Result<(Vec<Stake>, u32), ReadError> {
    let refuse = |entry: &Entry, cause: String| {
        let name = entry.validator.name.as_ref().or(entry.validator.key.as_ref());
        let owner = name.map(|name| format!(" of {}", quoted(name))).unwrap_or_default();
        let value = if entry.stake.is_empty() {
            String::new()
        } else {
            format!(" {}", quoted(&entry.stake))
        };
        ReadError::at(entry.line, format!("the stake{value}{owner} {cause}"))
    };
    let parse = |entry: &Entry| {
        Decimal::parse(&entry.stake, mark).map_err(|error| refuse(entry, error.to_string()))
    };
    let values = entries.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let places = values.iter().map(|value| value.places()).max().unwrap_or(0);
    let scale = |(entry, value): (&Entry, Decimal)| {
        let stake = value.scaled(places).map(Stake).filter(|stake| *stake <= Committee::MAX_TOTAL);
        stake.ok_or_else(|| {
            refuse(entry, format!("is above 2^126 when counted to the file's {places} decimals"))
        })
    };
    Ok((entries.iter().zip(values).map(scale).collect::<Result<_, _>>()?, places))
}

/// Whether the last row is the total of the others. Counted, it would hold half the stake.
fn ends_in_total(
    entries: &[Entry],
    stakes: &[Stake],
    notes: &mut Vec<String>,
) -> Result<bool, ReadError> {
    let (Some((last, others)), Some((stake, rest))) = (entries.split_last(), stakes.split_last())
    else {
        return Ok(false);
    };
    let is_sum =
        rest.iter().try_fold(0u128, |sum, stake| sum.checked_add(stake.0)) == Some(stake.0);
    if let Some(total) = others.iter().chain((!is_sum).then_some(last)).find(|e| e.is_total) {
        let cause = "this row is called a total, but is not the last row and the sum of all \
                     others; check that no row is missing, then delete or rename it";
        return Err(ReadError::at(total.line, cause));
    }
    let is_nameless = |entry: &Entry| entry.validator == Validator::default();
    let is_total =
        last.is_total || (is_sum && is_nameless(last) && !others.iter().any(is_nameless));
    let is_total = is_total && !others.is_empty();
    if is_total {
        notes.push(format!("line {} is the total of the others, and is not counted", last.line));
    } else if is_sum && others.len() > 1 {
        let line = last.line;
        notes.push(format!(
            "line {line} is counted as a validator, but equals the sum of the others; delete it \
             if it is a total"
        ));
    }
    Ok(is_total)
}

/// A repeated key is an error. A repeated name, with no key to tell the two apart, gets a note.
fn check_repeats(entries: &[Entry], notes: &mut Vec<String>) -> Result<(), ReadError> {
    let (mut keys, mut names, mut repeats) = (HashMap::new(), HashMap::new(), Vec::new());
    for Entry { line, validator, .. } in entries {
        if let Some(key) = &validator.key {
            if let Some(first) = keys.insert(canonical_key(key), line) {
                let cause = format!("the key {} is also on line {first}; keep one", quoted(key));
                return Err(ReadError::at(*line, cause));
            }
        } else if let Some(name) = &validator.name
            && let Some(first) = names.insert(name.to_lowercase(), line)
        {
            repeats.push(format!("{} (lines {first} and {line})", quoted(name)));
        }
    }
    if !repeats.is_empty() {
        let repeats = crate::read::listed(repeats);
        notes.push(format!("rows with one name are counted as separate validators: {repeats}"));
    }
    Ok(())
}

/// One spelling for a key: hexadecimal has two letter cases, and may start with `0x`.
pub(crate) fn canonical_key(key: &str) -> String {
    let digits = key.strip_prefix("0x").unwrap_or(key);
    let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hex { digits.to_ascii_lowercase() } else { key.to_owned() }
}
