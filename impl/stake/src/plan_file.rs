//! The plan file: one JSON document.

use std::collections::HashSet;
use std::path::Path;

use prefin_kernel::{Stake, Weight};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::read::number::{Decimal, DecimalMark};
use crate::read::{ReadError, json, quoted, text};
use crate::stakes::canonical_key;
use crate::{Plan, StakeTable, Validator, search};

const FORMAT: &str = "prefin-plan";
const VERSION: u32 = 1;

/// What we write. Stakes are strings, since most JSON readers round large numbers.
#[derive(Serialize)]
struct Written<'a> {
    format: &'static str,
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    rounding: Option<Rounding>,
    total_stake: String,
    total_weight: u32,
    weightless: usize,
    slow: WrittenPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    fast: Option<WrittenPath>,
    weights: Vec<u32>,
    validators: Vec<WrittenValidator<'a>>,
    notes: &'a [String],
}

/// All that it takes, with the stakes, to make the plan again.
#[derive(Serialize)]
struct Rounding {
    version: u32,
    slow: String,
    fast: Option<String>,
    max_weight: Option<u32>,
}

#[derive(Serialize)]
struct WrittenPath {
    threshold: u32,
    fewest_to_reveal: Option<usize>,
    fewest_to_halt: Option<usize>,
}

#[derive(Serialize)]
struct WrittenValidator<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'a str>,
    stake: String,
}

/// Read first, since another version may have other fields.
#[derive(Deserialize)]
#[serde(expecting = "a plan: an object with \"weights\" and \"slow\"")]
struct Header {
    format: Option<String>,
    version: Option<Box<RawValue>>,
}

/// What we read, from anyone's plan.
#[derive(Deserialize)]
struct Stored {
    weights: Vec<Whole>,
    total_weight: Option<Whole>,
    slow: StoredPath,
    fast: Option<StoredPath>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"threshold\"")]
struct StoredPath {
    threshold: Whole,
}

/// A whole number, which another tool may write as `2`, `2.0` or `"2"`.
#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
struct Whole(u32);

impl TryFrom<Box<RawValue>> for Whole {
    type Error = String;

    fn try_from(raw: Box<RawValue>) -> Result<Self, String> {
        let text = raw.get().trim_matches('"');
        let number = Decimal::parse(text, DecimalMark::Point)
            .ok()
            .filter(|n| n.places() == 0 && !text.contains(','));
        let whole = number.and_then(|number| number.scaled(0)?.try_into().ok());
        whole
            .map(Self)
            .ok_or_else(|| format!("{} is not a whole number from 0 to {}", quoted(text), u32::MAX))
    }
}

/// What we also read from a plan of our own format.
#[derive(Deserialize)]
struct Roster {
    #[serde(default)]
    validators: Vec<StoredValidator>,
}

#[derive(Deserialize)]
struct StoredValidator {
    name: Option<String>,
    key: Option<String>,
}

impl Plan {
    /// Reads the plan at `path`, for the validators of `stakes`.
    pub fn read(path: &Path, stakes: &StakeTable) -> Result<Self, ReadError> {
        text::read_file(path, |bytes| Self::parse(bytes, stakes))
    }

    /// Reads a plan file's content. It needs only `weights` and `slow.threshold`.
    /// The plan fits the validators of `stakes`, but is not judged: see [`Plan::violations`].
    pub fn parse(bytes: &[u8], stakes: &StakeTable) -> Result<Self, ReadError> {
        let text = text::decode(bytes, &mut Vec::new())?;
        check_names(&text)?;
        let is_ours = check_header(serde_json::from_str(&text).map_err(json::invalid)?)?;
        let stored: Stored = serde_json::from_str(&text).map_err(json::invalid)?;
        let weights = stored.weights.into_iter().map(|weight| Weight(weight.0)).collect();
        let fast = stored.fast.map(|fast| Weight(fast.threshold.0));
        let plan =
            Self::new(weights, Weight(stored.slow.threshold.0), fast).map_err(ReadError::new)?;
        plan.check_size(stakes.committee()).map_err(ReadError::new)?;
        let sum = plan.total_weight();
        if let Some(Whole(total)) = stored.total_weight.filter(|total| total.0 != sum.0) {
            let cause = format!("total_weight is {total}, but the weights add up to {sum}");
            return Err(ReadError::new(cause));
        }
        if is_ours {
            let roster: Roster = serde_json::from_str(&text).map_err(json::invalid)?;
            check_order(&roster.validators, stakes.validators())?;
        }
        Ok(plan)
    }

    /// The plan file for the validators of `stakes`, to be written as JSON.
    pub fn document<'a>(&self, stakes: &'a StakeTable) -> impl Serialize + use<'a> {
        let path = |threshold: Weight| WrittenPath {
            threshold: threshold.0,
            fewest_to_reveal: self.fewest_to_reveal(threshold),
            fewest_to_halt: self.fewest_to_halt(threshold),
        };
        let validator = |(validator, stake): (&'a Validator, &Stake)| WrittenValidator {
            name: validator.name.as_deref(),
            key: validator.key.as_deref(),
            stake: stakes.amount(*stake),
        };
        let committee = stakes.committee();
        Written {
            format: FORMAT,
            version: VERSION,
            rounding: self.request.map(|request| Rounding {
                version: search::VERSION,
                slow: request.slow.to_string(),
                fast: request.fast.map(|fast| fast.to_string()),
                max_weight: request.max_weight.map(|budget| budget.0),
            }),
            total_stake: stakes.amount(committee.total()),
            total_weight: self.total_weight().0,
            weightless: self.weightless(),
            slow: path(self.slow()),
            fast: self.fast().map(path),
            weights: self.weights().iter().map(|weight| weight.0).collect(),
            validators: stakes.validators().iter().zip(committee.stakes()).map(validator).collect(),
            notes: stakes.notes(),
        }
    }
}

/// Refuses a fast threshold under another name, which would otherwise go unjudged.
fn check_names(text: &str) -> Result<(), ReadError> {
    let document = json::Document::new(text);
    let values = document.values()?;
    let Some(plan) = values.first().map(|root| root.object()).transpose()?.flatten() else {
        return Err(ReadError::new("a plan is a JSON object with \"weights\" and \"slow\""));
    };
    let is_like_fast = |name: &str| name.trim().to_lowercase().starts_with("fast");
    match plan.0.iter().find(|(name, _)| is_like_fast(name)) {
        Some((name, value)) if plan.get("fast").is_none() => {
            let fix = "write the fast threshold as \"fast\": {\"threshold\": N}";
            Err(ReadError::at(value.line(), format!("unknown field {}; {fix}", quoted(name))))
        }
        _ => Ok(()),
    }
}

/// Whether the plan is in our format. Another tool's `format` and `version` are its own affair.
fn check_header(Header { format, version }: Header) -> Result<bool, ReadError> {
    if format.as_deref() != Some(FORMAT) {
        return Ok(false);
    }
    let found = match version.map(Whole::try_from) {
        Some(Ok(Whole(VERSION))) => return Ok(true),
        Some(Ok(Whole(other))) => format!("version {other}"),
        _ => "no version number".into(),
    };
    Err(ReadError::new(format!("the plan has {found}, and this program reads version {VERSION}")))
}

/// Weights go by position, so a plan for the same validators in another order is not for these.
fn check_order(planned: &[StoredValidator], actual: &[Validator]) -> Result<(), ReadError> {
    let names: HashSet<_> = actual.iter().filter_map(|validator| validator.name.as_ref()).collect();
    for (index, (planned, actual)) in planned.iter().zip(actual).enumerate() {
        let (planned, actual) = match (&planned.key, &actual.key, &planned.name, &actual.name) {
            (Some(a), Some(b), ..) if canonical_key(a) == canonical_key(b) => continue,
            (Some(a), Some(b), ..) => (a, b),
            // A new name is only a validator that renamed itself.
            (.., Some(a), Some(b)) if a != b && names.contains(a) => (a, b),
            _ => continue,
        };
        return Err(ReadError::new(format!(
            "validator {index} is {} in the plan, but {} in the stake file; use the stake file \
             that the plan was made for, in its order",
            quoted(planned),
            quoted(actual)
        )));
    }
    Ok(())
}
