//! `prefin plan`: rounds stakes to weights.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use prefin_stake::{Plan, Request, Rule, SharePath, StakeTable, Violation};

use super::Verdict;
use crate::inputs::{RoundingArgs, StakeFileArgs, path_cells, percent, summary};
use crate::screen::{Screen, plain};

/// The validators that the table shows. The plan file has all.
const SHOWN: usize = 10;

#[derive(Args)]
pub struct PlanArgs {
    /// The stake file: a number a line, a CSV or TSV table, or JSON
    stakes: PathBuf,
    #[command(flatten)]
    rounding: RoundingArgs,
    #[command(flatten)]
    file: StakeFileArgs,
}

pub fn run(args: PlanArgs, screen: &Screen) -> Result<Verdict> {
    let stakes = args.file.read(&args.stakes, screen)?;
    let request = args.rounding.request();
    let progress = screen.progress(2).with_message("searching for weights");
    let plan = Plan::round(&stakes, &request)?;
    progress.inc(1);
    progress.set_message("checking the required rules");
    let violations = plan.violations(stakes.committee())?;
    progress.finish_and_clear();
    for violation in &violations {
        let (what, fix) = (violation.describe(&stakes), fix(violation));
        screen.warn(&format!("the plan breaks a required rule, {what}; {fix}"));
    }
    screen.report(&plan.document(&stakes), || {
        let verdict = if violations.is_empty() {
            "The plan keeps these fractions and the required rules, for every coalition."
        } else {
            "The plan keeps these fractions, but breaks a required rule: it is not safe to run."
        };
        let (summary, paths) = (summary(&plan, &stakes), paths(&plan, &request));
        format!("{summary}\n\n{paths}\n{verdict}\n\n{}", largest(&plan, &stakes))
    })?;
    Ok(Verdict::Holds)
}

fn fix(violation: &Violation) -> &'static str {
    match (violation.path, violation.rule) {
        (SharePath::Slow, Rule::Secrecy) => "give --slow a SEC of at least 1/3",
        (SharePath::Slow, Rule::Reconstruction) => "give --slow a REC of at most 2/3",
        (SharePath::Fast, _) => "give --fast a SEC above 2/3",
    }
}

fn paths(plan: &Plan, request: &Request) -> String {
    let mut table = "path\tthreshold\tfractions\tfewest that reveal\tfewest that halt\n".to_owned();
    for (path, threshold) in plan.paths() {
        let ramp = request.ramp(path).map(|ramp| ramp.to_string()).unwrap_or_default();
        let [reveal, halt] = [plan.fewest_to_reveal(threshold), plan.fewest_to_halt(threshold)]
            .map(|count| count.map_or("none".into(), |count| count.to_string()));
        table += &format!("{}\t{ramp}\t{reveal}\t{halt}\n", path_cells(plan, path, threshold));
    }
    table
}

fn largest(plan: &Plan, stakes: &StakeTable) -> String {
    let committee = stakes.committee();
    let mut rows: Vec<_> =
        committee.parties().zip(committee.stakes()).zip(plan.weights()).collect();
    rows.sort_by_key(|((_, stake), _)| Reverse(**stake));
    let mut table = "validator\tstake\tof total\tweight\n".to_owned();
    for &((party, stake), weight) in rows.iter().take(SHOWN) {
        let label = plain(stakes.label(party).unwrap_or_default());
        let (amount, part) = (stakes.amount(*stake), percent(*stake, stakes));
        table += &format!("{party} {label}\t{amount}\t{part}\t{weight}\n");
    }
    if rows.len() > SHOWN {
        table += &format!("and {} more; --json writes the whole plan\n", rows.len() - SHOWN);
    }
    table
}
