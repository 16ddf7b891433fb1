//! What the names of columns and JSON fields mean.

use super::Validator;
use crate::read::{ReadError, listed, quoted};

const STAKE: &[&str] = &[
    "stake",
    "stakes",
    "staked",
    "stakeamount",
    "totalstake",
    "activestake",
    "activatedstake",
    "power",
    "votingpower",
    "tokens",
    "weight",
    "amount",
    "balance",
];
// In each list below, an earlier name wins over a later one.
const NAME: &[&str] = &["name", "moniker", "validatorname", "validator", "operator", "node", "id"];
const KEY: &[&str] = &[
    "votepubkey",
    "pubkey",
    "publickey",
    "key",
    "consensuspubkey",
    "address",
    "addr",
    "validatoraddress",
    "operatoraddress",
    "suiaddress",
    "identity",
    "nodepubkey",
];
const REGION: &[&str] = &["region"];
const COUNTER: &[&str] = &["#", "id", "index", "no", "rank", "row"];

/// `heading` without its case, its punctuation, or a unit in brackets.
fn normal(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|c| c.is_alphanumeric() || *c == '%').flat_map(char::to_lowercase).collect()
}

pub fn is_stake(heading: &str) -> bool {
    STAKE.contains(&normal(heading).as_str())
}

/// Whether `heading` names a column that only numbers the rows.
pub fn is_counter(heading: &str) -> bool {
    COUNTER.contains(&heading.to_lowercase().trim_end_matches('.'))
}

/// Whether `heading` is the one that the user asked for.
pub fn is_called(heading: &str, wanted: &str) -> bool {
    heading == wanted || (!normal(wanted).is_empty() && normal(heading) == normal(wanted))
}

/// The column of stakes among `headings`: the `wanted` one, or else one with a usual name.
pub fn find_stake(headings: &[String], wanted: Option<&str>) -> Result<Option<usize>, ReadError> {
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|column| test(&headings[*column])).collect()
    };
    let mut found = those(&|heading| wanted.map_or_else(|| is_stake(heading), |w| heading == w));
    if let (Some(wanted), true) = (wanted, found.is_empty()) {
        found = those(&|heading| is_called(heading, wanted));
        let position = wanted.parse::<usize>().ok().filter(|n| (1..=headings.len()).contains(n));
        if found.is_empty() {
            let all = describe(headings, 0..headings.len());
            let cause = format!("there is no column {}; the columns are {all}", quoted(wanted));
            return position.map(|n| Some(n - 1)).ok_or_else(|| ReadError::new(cause));
        }
    }
    if found.len() > 1 {
        return Err(ambiguous(headings, found));
    }
    Ok(found.first().copied())
}

/// The error for stakes that could be in any of `columns`.
pub fn ambiguous(headings: &[String], columns: impl IntoIterator<Item = usize>) -> ReadError {
    let columns = describe(headings, columns);
    ReadError::new(format!("the stakes could be in any of columns {columns}; choose with --column"))
}

fn describe(headings: &[String], columns: impl IntoIterator<Item = usize>) -> String {
    listed(columns.into_iter().map(|column| match headings.get(column) {
        Some(heading) if !heading.is_empty() => format!("{} ({})", column + 1, quoted(heading)),
        _ => (column + 1).to_string(),
    }))
}

/// The columns that say who a validator is, each list in order of preference.
pub struct Labels {
    pub names: Vec<usize>,
    pub keys: Vec<usize>,
    regions: Vec<usize>,
}

impl Labels {
    pub fn find(headings: &[String], stake: usize) -> Self {
        let headings: Vec<_> = headings.iter().map(|heading| normal(heading)).collect();
        let find = |names: &[&str]| {
            let columns = names.iter().filter_map(|name| headings.iter().position(|h| h == name));
            columns.filter(|column| *column != stake).collect()
        };
        Self { names: find(NAME), keys: find(KEY), regions: find(REGION) }
    }

    pub fn validator(&self, cell: impl Fn(usize) -> String) -> Validator {
        let first = |columns: &[usize]| columns.iter().map(|c| cell(*c)).find(|c| !c.is_empty());
        Validator { name: first(&self.names), key: first(&self.keys), region: first(&self.regions) }
    }
}
