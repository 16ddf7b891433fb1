//! The flags of `prefin simulate`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use prefin_kernel::release::Path;
use prefin_sim::{Adversary, Cpu};
use prefin_stake::Fraction;
use serde::Serialize;

use crate::inputs::{RoundingArgs, StakeFileArgs};

#[derive(Args)]
pub struct SimulateArgs {
    /// The consensus protocol
    #[arg(long, value_enum, default_value_t)]
    pub protocol: Protocol,
    /// A stake file [default: 32 synthetic validators]
    #[arg(long, value_name = "FILE")]
    pub stakes: Option<PathBuf>,
    /// A matrix of round trips in ms [default: 8 synthetic regions]
    #[arg(long, value_name = "FILE")]
    pub latency: Option<PathBuf>,
    /// Weights and thresholds to use, instead of rounding the stakes
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// Run one path [default: each that applies]
    #[arg(long, value_parser = one_of(&[Path::Slow, Path::Tight, Path::Fast], Path::name))]
    pub path: Option<Path>,
    /// Run the tight path as a multi-signature, even if the stakes are equal
    #[arg(long)]
    pub multisig: bool,
    /// How many rounds every honest validator must output
    #[arg(long, value_name = "N", default_value_t = 32)]
    pub rounds: u64,
    /// Fixes the keys, who is faulty, and what the adversary does
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// What computing costs: nothing, or what it takes here, on one core a validator
    #[arg(long, default_value = "none", value_parser = one_of(&[Cpu::None, Cpu::Measured], cpu_name))]
    pub cpu: Cpu,
    /// Have every validator compute every check itself: slower, with the same result
    #[arg(long)]
    pub no_memo: bool,
    /// Corrupt as much stake as the protocol tolerates, or split the network before GST
    #[arg(long, value_name = "NAME", value_parser = one_of(Adversary::ALL, Adversary::name))]
    pub adversary: Option<Adversary>,
    /// Take seeded validators with up to this part of the stake offline
    #[arg(long, value_name = "FRACTION", value_parser = fraction)]
    pub offline: Option<Fraction>,
    /// Move the first validators, with at least this part of the stake, to one region
    #[arg(long, value_name = "FRACTION,REGION", value_parser = cluster)]
    pub cluster: Option<(Fraction, String)>,
    /// Write the honest validators' steps; of several paths, the last one's
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write the outputs, for `prefin verify`; of several paths, the last one's
    #[arg(long, value_name = "FILE")]
    pub outputs: Option<PathBuf>,
    /// Plot overhead against total weight
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Also run the slow and fast paths at these weight budgets [default with --plot: 1 to 8 times
    /// the least total]
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', conflicts_with = "no_fast")]
    pub sweep: Vec<u32>,
    #[command(flatten)]
    pub stake_file: StakeFileArgs,
    #[command(flatten)]
    pub rounding: RoundingArgs,
}

#[derive(Clone, Copy, Default, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Jolteon with order votes
    #[default]
    Jolteon,
}

pub fn cpu_name(cpu: Cpu) -> &'static str {
    match cpu {
        Cpu::None => "none",
        Cpu::Measured => "measured",
    }
}

/// Takes the name of one of a library's values.
fn one_of<T>(values: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |given| {
        values.iter().copied().find(|&value| name(value) == given).ok_or("unknown name")
    })
}

fn fraction(text: &str) -> Result<Fraction, &'static str> {
    Fraction::parse(text).ok_or("expected a fraction from 0 to 1, such as 0.3 or 1/4")
}

fn cluster(text: &str) -> Result<(Fraction, String), &'static str> {
    let (part, region) =
        text.split_once(',').ok_or("expected a fraction and a region: 0.7,eu-west-1")?;
    Ok((fraction(part)?, region.trim().to_owned()))
}
