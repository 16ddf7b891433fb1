//! Finds dead actions in the report of `-coverage`.
//!
//! TLC counts an action on its own only if it is a plain disjunct of `Next`. One under a
//! conjunction, as in a wrapper that constrains the steps, hides in the count of the whole. So each
//! assignment `x' = …` is also traced to its definition, which is dead if none of them ever ran.

use std::collections::{BTreeMap, BTreeSet};

use super::output::{Transcript, code};
use crate::tla::is_name_char;

/// One disjunct of the next-state relation, as TLC splits it.
struct Disjunct<'a> {
    /// Its definition's name, with its line if it is only a part of that definition.
    name: String,
    is_part: bool,
    steps: u64,
    /// The definitions that hold its assignments, and how often each assignment ran.
    assignments: Vec<(&'a str, u64)>,
}

/// The actions that took no step, or `None` if there is no report. `source` gives a module's text.
pub(super) fn dead_actions<'a>(
    transcript: &Transcript,
    source: impl Fn(&str) -> Option<&'a str>,
) -> Option<BTreeSet<String>> {
    let disjuncts = read_report(transcript, source)?;
    let mut is_live: BTreeMap<&str, bool> = BTreeMap::new();
    for disjunct in &disjuncts {
        if !disjunct.is_part {
            *is_live.entry(&disjunct.name).or_default() |= disjunct.steps > 0;
        }
        for &(definition, runs) in &disjunct.assignments {
            *is_live.entry(definition).or_default() |= disjunct.steps > 0 && runs > 0;
        }
    }
    let mut dead: BTreeSet<String> =
        is_live.iter().filter(|(_, live)| !**live).map(|(name, _)| name.to_string()).collect();
    for part in disjuncts.iter().filter(|disjunct| disjunct.is_part && disjunct.steps == 0) {
        if !part.assignments.iter().any(|(definition, _)| dead.contains(*definition)) {
            dead.insert(part.name.clone());
        }
    }
    Some(dead)
}

fn read_report<'a>(
    transcript: &Transcript,
    source: impl Fn(&str) -> Option<&'a str>,
) -> Option<Vec<Disjunct<'a>>> {
    let start = transcript.messages.iter().rposition(|m| m.code == code::COVERAGE_START)?;
    let mut disjuncts = Vec::new();
    let mut is_in_action = false;
    for message in transcript.messages.iter().skip(start) {
        let text = message.text.trim();
        match message.code {
            code::COVERAGE_OF_ACTION => {
                disjuncts.push(read_heading(text)?);
                is_in_action = true;
            }
            code::COVERAGE_OF_INIT | code::COVERAGE_OF_PROPERTY | code::COVERAGE_OF_CONSTRAINT => {
                is_in_action = false;
            }
            code::COVERAGE_OF_EXPRESSION | code::COVERAGE_WITH_COST if is_in_action => {
                disjuncts.last_mut()?.assignments.extend(read_assignment(text, &source));
            }
            _ => {}
        }
    }
    (!disjuncts.is_empty()).then_some(disjuncts)
}

/// Reads `<Next line 9, col 1 to line 9, col 4 of module A (10 8 10 30)>: 4:6`. The position in
/// brackets is that of a part, and the counts are of new states and of steps.
fn read_heading<'a>(text: &str) -> Option<Disjunct<'a>> {
    let (heading, counts) = text.strip_prefix('<')?.rsplit_once(">: ")?;
    let (name, position) = heading.split_once(" line ")?;
    let line = position.split_once('(').and_then(|(_, part)| part.split(' ').next());
    Some(Disjunct {
        name: line.map_or(name.to_owned(), |line| format!("{name} (line {line})")),
        is_part: line.is_some(),
        steps: counts.split_once(':')?.1.parse().ok()?,
        assignments: Vec::new(),
    })
}

/// Reads `line 6, col 20 to line 6, col 29 of module A: 6`, if that expression starts with `x'`.
fn read_assignment<'a>(
    text: &str,
    source: impl Fn(&str) -> Option<&'a str>,
) -> Option<(&'a str, u64)> {
    let (line, rest) = text.trim_start_matches('|').strip_prefix("line ")?.split_once(", col ")?;
    let (column, rest) = rest.split_once(' ')?;
    let (module, counts) = rest.split_once("of module ")?.1.split_once(": ")?;
    let lines: Vec<&str> = source(module)?.lines().take(line.parse().ok()?).collect();
    let mut expression = lines.last()?.chars().skip(column.parse::<usize>().ok()?.checked_sub(1)?);
    if expression.find(|&c| !is_name_char(c))? != '\'' {
        return None;
    }
    let definition = lines.iter().rev().find_map(|line| defined_name(line))?;
    Some((definition, counts.split(':').next()?.parse().ok()?))
}

/// The name that a line starts with, in column 1. Only a definition's line has one there.
fn defined_name(line: &str) -> Option<&str> {
    let line = line.strip_prefix("LOCAL ").unwrap_or(line);
    line.split(|c| !is_name_char(c)).next().filter(|name| !name.is_empty())
}
