//! `prefin audit`: judges anyone's plan.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use prefin_kernel::{Party, Stake};
use prefin_stake::{Plan, Ramp, Reach, Rule, SharePath, StakeTable, Violation};
use serde::Serialize;

use super::Verdict;
use crate::inputs::{StakeFileArgs, path_cells, percent, summary};
use crate::screen::{Screen, plain};

#[derive(Args)]
pub struct AuditArgs {
    /// The stake file: a number a line, a CSV or TSV table, or JSON
    stakes: PathBuf,
    /// The plan: JSON with `weights`, `slow.threshold` and, optionally, `fast.threshold`
    plan: PathBuf,
    /// Also check that less than SEC of the stake stays below the slow threshold, and REC reaches it
    #[arg(long, value_name = "SEC,REC")]
    slow: Option<Ramp>,
    /// The same for the fast threshold
    #[arg(long, value_name = "SEC,REC")]
    fast: Option<Ramp>,
    #[command(flatten)]
    file: StakeFileArgs,
}

/// A violation of a required rule, or else of the fractions given.
struct Finding {
    violation: Violation,
    is_required: bool,
}

pub fn run(args: AuditArgs, screen: &Screen) -> Result<Verdict> {
    let stakes = args.file.read(&args.stakes, screen)?;
    let plan = Plan::read(&args.plan, &stakes)?;
    ensure!(
        args.fast.is_none() || plan.fast().is_some(),
        "--fast was given, but the plan has no fast threshold"
    );
    let committee = stakes.committee();

    let progress = screen.progress(3).with_message("checking every coalition");
    let required = plan.violations(committee)?.into_iter();
    let mut findings: Vec<_> =
        required.map(|violation| Finding { violation, is_required: true }).collect();
    let mut reaches = Vec::new();
    for (path, _) in plan.paths() {
        progress.inc(1);
        reaches.push(plan.reach(committee, path)?);
        let Some(ramp) = (if path == SharePath::Slow { args.slow } else { args.fast }) else {
            continue;
        };
        for violation in plan.violations_of(committee, path, ramp)? {
            // The worst coalition is the same for a rule and for its fraction.
            if findings.iter().all(|finding| finding.violation != violation) {
                findings.push(Finding { violation, is_required: false });
            }
        }
    }
    progress.finish_and_clear();

    let audit = Audit { stakes, plan, reaches, findings };
    let has_fractions = args.slow.is_some() || args.fast.is_some();
    screen.report(&audit.document(), || audit.text(has_fractions))?;
    Ok(Verdict::holds_if(audit.findings.is_empty()))
}

struct Audit {
    stakes: StakeTable,
    plan: Plan,
    /// In the order of the plan's paths.
    reaches: Vec<Reach>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Document<'a> {
    holds: bool,
    total_stake: String,
    total_weight: u32,
    slow: Option<PathDocument>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fast: Option<PathDocument>,
    violations: Vec<ViolationDocument<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct PathDocument {
    threshold: u32,
    least_revealing_stake: Option<String>,
    greatest_failing_stake: Option<String>,
}

#[derive(Serialize)]
struct ViolationDocument<'a> {
    path: SharePath,
    rule: Rule,
    required: bool,
    stake: String,
    weight: u32,
    coalition: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<Option<&'a str>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keys: Option<Vec<Option<&'a str>>>,
}

impl Audit {
    fn document(&self) -> Document<'_> {
        let amount = |stake| self.stakes.amount(stake);
        let mut paths =
            self.plan.paths().zip(&self.reaches).map(|((_, threshold), reach)| PathDocument {
                threshold: threshold.0,
                least_revealing_stake: reach.least_revealing.map(amount),
                greatest_failing_stake: reach.greatest_failing.map(amount),
            });
        Document {
            holds: self.findings.is_empty(),
            total_stake: amount(self.stakes.committee().total()),
            total_weight: self.plan.total_weight().0,
            slow: paths.next(),
            fast: paths.next(),
            violations: self.findings.iter().map(|finding| self.violation(finding)).collect(),
            notes: self.stakes.notes(),
        }
    }

    fn violation(&self, Finding { violation, is_required }: &Finding) -> ViolationDocument<'_> {
        let validator = |party: &Party| &self.stakes.validators()[party.index()];
        let members = || violation.coalition.iter().map(validator);
        let if_any = |labels: Vec<_>| labels.iter().any(Option::is_some).then_some(labels);
        ViolationDocument {
            path: violation.path,
            rule: violation.rule,
            required: *is_required,
            stake: self.stakes.amount(violation.stake),
            weight: violation.weight.0,
            coalition: violation.coalition.iter().map(|party| party.0).collect(),
            names: if_any(members().map(|member| member.name.as_deref()).collect()),
            keys: if_any(members().map(|member| member.key.as_deref()).collect()),
        }
    }

    fn text(&self, has_fractions: bool) -> String {
        let Self { stakes, plan, reaches, findings } = self;
        let show = |stake: Option<Stake>| match stake {
            Some(stake) => format!("{} ({})", stakes.amount(stake), percent(stake, stakes)),
            None => "none".into(),
        };
        let mut text = summary(plan, stakes);
        text += "\n\npath\tthreshold\tleast stake that reveals\tgreatest stake that fails\n";
        for ((path, threshold), reach) in plan.paths().zip(reaches) {
            let (least, greatest) = (show(reach.least_revealing), show(reach.greatest_failing));
            text += &format!("{}\t{least}\t{greatest}\n", path_cells(plan, path, threshold));
        }
        for Finding { violation, is_required } in findings {
            let basis = if *is_required { "a required rule" } else { "the fractions given" };
            text += &format!("\nViolates {basis}, {}.\n", plain(&violation.describe(stakes)));
        }
        text + match (findings.is_empty(), has_fractions) {
            (false, _) => "\n--json lists every member of each coalition.",
            (true, true) => "\nThe required rules and the fractions hold for every coalition.",
            (true, false) => "\nThe required rules hold for every coalition.",
        }
    }
}
