//! Finds the validators in JSON: a node's answer, a genesis file, or a plain list.

use prefin_kernel::{Committee, CommitteeError};

use super::columns::{self, Labels};
use super::{Entry, ReadOptions, Validator};
use crate::read::json::{Document, Node, Object};
use crate::read::number::is_number;
use crate::read::{ReadError, listed, quoted};

/// Members that hold the validators, and members that hold those.
const LISTS: [&str; 7] =
    ["validators", "current", "activeValidators", "active_validators", "stakes", "data", "result"];
const WRAPPERS: [&str; 4] = ["result", "data", "genesis", "consensus"];
const MAX_DEPTH: usize = 4;

/// Whether `text` is JSON rather than a table, which may start with a name in brackets.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let starts_value = |rest: &str| {
        rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || "{[]\"-".contains(c))
    };
    // JSON has no comments, but its parser is the one to say so.
    text.starts_with('{')
        || text.starts_with("//")
        || text.starts_with("/*")
        || text.strip_prefix('[').is_some_and(starts_value)
}

pub fn entries(
    text: &str,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Entry>, ReadError> {
    let document = Document::new(text);
    let items = match document.values()?.as_slice() {
        [root] => match find_list(*root, MAX_DEPTH, notes)? {
            Some(items) => items,
            None => return stakes_by_name(*root),
        },
        lines => lines.to_vec(),
    };
    if items.len() > Committee::MAX_SIZE {
        return Err(ReadError::new(CommitteeError::TooManyParties));
    }
    let (mut entries, mut inactive) = (Vec::new(), 0);
    for item in items {
        let (stake, validator) = match item.object()? {
            Some(object) => {
                inactive += usize::from(is_inactive(&object));
                record(item, &object, options)?
            }
            None => (item, Validator::default()),
        };
        entries.push(Entry { line: stake.line(), stake: stake.text(), validator, is_total: false });
    }
    if inactive > 0 {
        notes.push(counted(inactive, "jailed or unbonded"));
    }
    Ok(entries)
}

fn counted(validators: usize, kind: &str) -> String {
    match validators {
        1 => format!("1 {kind} validator is counted"),
        _ => format!("{validators} {kind} validators are counted"),
    }
}

fn find_list<'a>(
    node: Node<'a>,
    depth: usize,
    notes: &mut Vec<String>,
) -> Result<Option<Vec<Node<'a>>>, ReadError> {
    let Some(object) = node.object()? else { return Ok(node.items()) };
    if let Some(error) = object.get("error").filter(|error| !error.text().is_empty()) {
        let cause =
            format!("this is a node's error, not its validators: {}", quoted(&error.text()));
        return Err(ReadError::at(error.line(), cause));
    }
    let mut found = LISTS.iter().find_map(|name| object.get(name)?.items());
    if let (Some(items), Some(delinquent)) = (&mut found, object.get("delinquent")) {
        // They are behind in voting, but their stake is part of the total.
        let not_a_list = || ReadError::at(delinquent.line(), "\"delinquent\" is not a list");
        let delinquent = delinquent.items().ok_or_else(not_a_list)?;
        notes.extend((!delinquent.is_empty()).then(|| counted(delinquent.len(), "delinquent")));
        items.extend(delinquent);
    }
    for inner in WRAPPERS.iter().filter_map(|name| object.get(name)) {
        if found.is_none() && depth > 0 {
            found = find_list(inner, depth - 1, notes)?;
        }
    }
    if let Some(items) = &found {
        check_whole(&object, items.len())?;
        if let Some(pagination) = object.get("pagination").map(Node::object).transpose()?.flatten()
        {
            check_whole(&pagination, items.len())?;
        }
    }
    Ok(found)
}

/// Refuses one page of a longer list.
fn check_whole(object: &Object, listed: usize) -> Result<(), ReadError> {
    for (name, value) in &object.0 {
        let sign = match name.as_str() {
            // The Cosmos SDK gives a total of 0 when it was not asked to count.
            "total" | "count" | "total_count" | "totalCount" => match value.text().parse() {
                Ok(total) if listed < total => format!("it has {listed} of {total} validators"),
                _ => continue,
            },
            "next_key" | "next" | "hasNextPage" | "has_more" => match value.text().as_str() {
                "" | "false" => continue,
                _ => format!("\"{name}\" says that more follow"),
            },
            _ => continue,
        };
        let cause = format!(
            "this is one page of a longer list: {sign}; fetch every page, and join their \
             validators in one JSON array"
        );
        return Err(ReadError::at(value.line(), cause));
    }
    Ok(())
}

fn record<'a>(
    item: Node<'a>,
    object: &Object<'a>,
    options: &ReadOptions,
) -> Result<(Node<'a>, Validator), ReadError> {
    let mut members = object.0.clone();
    for (name, value) in &mut members {
        // CometBFT gives a key as {type, value}; the Cosmos SDK as {@type, key}, and a name
        // as {moniker, ...}.
        let Some(inner) = value.object()? else { continue };
        if let Some(moniker) = inner.get("moniker") {
            (*name, *value) = ("moniker".into(), moniker);
        } else if let Some(inner) = inner.get("value").or(inner.get("key")) {
            *value = inner;
        }
    }
    let (names, values): (Vec<String>, Vec<Node>) = members.into_iter().unzip();
    let stake = columns::find_stake(&names, options.column.as_deref())
        .map_err(|error| ReadError::at(item.line(), error))?;
    let stake = stake.ok_or_else(|| {
        let names = listed(names.iter().map(|name| quoted(name)));
        let cause = format!("none of the fields {names} is known as a stake; choose with --column");
        ReadError::at(item.line(), cause)
    })?;
    Ok((values[stake], Labels::find(&names, stake).validator(|field| values[field].text())))
}

fn is_inactive(validator: &Object) -> bool {
    validator.get("jailed").is_some_and(|jailed| jailed.text() == "true")
        || validator.get("status").is_some_and(|status| status.text().contains("UNBOND"))
}

/// Reads `{"alice": 10, "bob": 20}`.
fn stakes_by_name(root: Node) -> Result<Vec<Entry>, ReadError> {
    let members = root.object()?.map(|object| object.0).unwrap_or_default();
    let is_envelope = members.iter().any(|(name, _)| name == "jsonrpc" || columns::is_stake(name));
    let numbers = members.iter().filter(|(_, value)| is_number(&value.text())).count();
    if is_envelope || numbers * 2 <= members.len() {
        let cause = "found no validators in this JSON; give an array of them, or an object with \
                     one under \"validators\"";
        return Err(ReadError::new(cause));
    }
    let entry = |(name, stake): (String, Node)| Entry {
        line: stake.line(),
        stake: stake.text(),
        is_total: name.eq_ignore_ascii_case("total"),
        validator: Validator { name: Some(name), ..Validator::default() },
    };
    Ok(members.into_iter().map(entry).collect())
}
