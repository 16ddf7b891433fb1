//! Rondo: one run with its joins and leaves, and the sweeps.

mod report;
mod sweep;

use anyhow::{Context, Result};
use prefin_kernel::Stake;
use prefin_sim::rondo::{Mode, Parameters, simulate};
use prefin_sim::{Delays, Scenario};
use prefin_stake::{LatencyMatrix, Placement};

use super::files::Files;
use super::{SimulateArgs, configure, latency};
use crate::commands::Verdict;
use crate::screen::Screen;
use report::Document;
use sweep::Sweep;

const DEFAULT_NODES: usize = 7;
const DEFAULT_BATCH: usize = 8;

pub fn run(args: &SimulateArgs, screen: &Screen) -> Result<Verdict> {
    let matrix = latency(args, screen)?;
    let rondo = &args.rondo;
    let mut parameters =
        Parameters::new(rondo.nodes.unwrap_or(DEFAULT_NODES), rondo.batch.unwrap_or(DEFAULT_BATCH));
    parameters.mode = if rondo.decoupled { Mode::Decoupled } else { Mode::Sequential };
    parameters.sharing = rondo.sharing.unwrap_or(parameters.sharing);
    (parameters.joins, parameters.leaves) = (rondo.join.clone(), rondo.leave.clone());
    let mut scenario = scenario(args, &matrix, &parameters, args.rounds)?;
    let offline = args.offline.map(|part| part.floor_of(Stake(parameters.members as u128)));
    parameters.pick_faulty(&mut scenario, offline.map_or(0, |members| members.0 as usize))?;
    let sweep = Sweep::new(args, &matrix, &parameters)?;

    let mut files = Files::create(args)?;
    let bar = screen.progress(scenario.rounds + sweep.rounds());
    let on_round = || bar.inc(1);
    let mut sinks = files.sinks();
    sinks.on_round = Some(&on_round);
    let report = simulate(&scenario, &parameters, sinks)?;
    let points = sweep.run(&on_round)?;
    bar.finish_and_clear();

    if let Some(file) = &mut files.plot {
        points.plot(file)?;
    }
    let document = Document::new(args, &scenario, &parameters, report, points);
    screen.report(&document, || document.text(args))?;
    Ok(Verdict::holds_if(document.violations().next().is_none()))
}

/// A checked scenario in which nobody is faulty yet. Nodes take the regions in turn.
fn scenario(
    args: &SimulateArgs,
    matrix: &LatencyMatrix,
    parameters: &Parameters,
    rounds: u64,
) -> Result<Scenario> {
    let (nodes, all) = (parameters.nodes()?, matrix.regions());
    let position = |name: &String| {
        let found = all.iter().position(|region| region.eq_ignore_ascii_case(name.trim()));
        found.with_context(|| {
            format!("there is no region {name:?}; the matrix has {}", all.join(", "))
        })
    };
    let regions: Vec<usize> = match args.rondo.regions.as_slice() {
        [] => (0..all.len()).collect(),
        names => names.iter().map(position).collect::<Result<_>>()?,
    };
    let in_turn = regions.into_iter().cycle().take(nodes.size()).collect();
    let placement = Placement::new(matrix, in_turn).context("a region is not in the matrix")?;
    let delays = Delays::new(&nodes, |from, to| placement.delay(from, to))?;
    let mut scenario = Scenario::new(nodes, delays, rounds);
    configure(&mut scenario, args);
    parameters.check(&scenario)?;
    Ok(scenario)
}
