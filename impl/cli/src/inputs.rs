//! The options and the words that every command with a stake file shares.

use std::path::Path;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use prefin_kernel::rounding::MAX_TOTAL_WEIGHT;
use prefin_kernel::{Stake, Weight};
use prefin_stake::{DecimalMark, Plan, Ramp, ReadOptions, Request, SharePath, StakeTable};

use crate::screen::Screen;

#[derive(Args)]
#[command(next_help_heading = "Stake file")]
pub struct StakeFileArgs {
    /// The column or JSON field with the stakes: its name, or its position from 1
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// How to read a stake such as 1,234, if the file does not show it
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<Mark>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl StakeFileArgs {
    /// Reads the stake file, and warns of whatever the reader noted.
    pub fn read(&self, path: &Path, screen: &Screen) -> Result<StakeTable> {
        let mut options = ReadOptions::default();
        options.column.clone_from(&self.column);
        options.decimal_mark = self.decimal_mark.map(|mark| match mark {
            Mark::Point => DecimalMark::Point,
            Mark::Comma => DecimalMark::Comma,
        });
        let stakes = StakeTable::read(path, &options)?;
        stakes.notes().iter().for_each(|note| screen.warn(note));
        Ok(stakes)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rounding")]
pub struct RoundingArgs {
    /// Slow path: less than SEC of the stake stays below the threshold, and REC reaches it
    /// [default: 1/2,0.66]
    #[arg(long, value_name = "SEC,REC")]
    slow: Option<Ramp>,
    /// The same for the fast path [default: 0.67,0.83]
    #[arg(long, value_name = "SEC,REC", conflicts_with = "no_fast")]
    fast: Option<Ramp>,
    /// Plan for the slow path alone
    #[arg(long)]
    no_fast: bool,
    /// Spend up to this total weight on a lower fast threshold; with --no-fast, only a limit
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_TOTAL_WEIGHT.0)))]
    max_weight: Option<u32>,
}

impl RoundingArgs {
    pub fn request(&self) -> Request {
        Request {
            slow: self.slow.unwrap_or(Ramp::SLOW),
            fast: (!self.no_fast).then(|| self.fast.unwrap_or(Ramp::FAST)),
            max_weight: self.max_weight.map(Weight),
        }
    }

    /// Whether the user gave any of these options.
    pub fn is_given(&self) -> bool {
        self.slow.is_some() || self.fast.is_some() || self.no_fast || self.max_weight.is_some()
    }
}

/// Refuses a plan that breaks a required rule, with a coalition for each.
pub fn require_safe(plan: &Plan, stakes: &StakeTable) -> Result<()> {
    let violations = plan.violations(stakes.committee())?;
    if !violations.is_empty() {
        let lines: Vec<_> = violations.iter().map(|violation| violation.describe(stakes)).collect();
        bail!("the plan breaks a required rule on these stakes\n{}", lines.join("\n"));
    }
    Ok(())
}

/// The size of the committee and of the plan, in one line.
pub fn summary(plan: &Plan, stakes: &StakeTable) -> String {
    let committee = stakes.committee();
    format!(
        "Validators: {}, of which {} with weight 0. Total stake: {}. Total weight: {}.",
        committee.size(),
        plan.weightless(),
        stakes.amount(committee.total()),
        plan.total_weight(),
    )
}

/// `stake` as a percentage of the total, for display only.
pub fn percent(stake: Stake, stakes: &StakeTable) -> String {
    format!("{:.2}%", 100.0 * stake.0 as f64 / stakes.committee().total().0 as f64)
}

/// A path and its threshold, as two cells of a table.
pub fn path_cells(plan: &Plan, path: SharePath, threshold: Weight) -> String {
    format!("{path}\t{threshold} of {}", plan.total_weight())
}
