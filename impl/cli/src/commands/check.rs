//! `prefin check`: runs TLC on the embedded models, and replays its behaviours on the code.

mod pool;
mod report;
mod select;
mod table;

use std::num::NonZeroUsize;
use std::thread;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use prefin_conformance::tlc::{ARTIFACT, Tlc};
use prefin_conformance::{model, replay};
use prefin_spec::{Catalogue, Model, Tier};

use super::Verdict;
use crate::screen::Screen;
use pool::Pool;
use report::{Document, ModelRow, ReplayRow};
use select::Selection;

/// Above this many rows, a run of a whole tier is shown by group.
const MAX_ROWS: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Models, replays or errata (such as L5) to check [default: the quick tier]
    #[arg(value_name = "MODEL")]
    names: Vec<String>,
    /// List the models and replays instead of running them
    #[arg(long)]
    list: bool,
    /// Check every model up to this tier
    #[arg(long, conflicts_with = "names", value_parser = tier_parser())]
    tier: Option<Tier>,
    /// After the models, replay TLC's behaviours on the code, up to the same tier
    #[arg(long)]
    replay: bool,
    /// Run every replay and no model
    #[arg(long, conflicts_with_all = ["names", "tier"])]
    replay_only: bool,
    /// The seed of the replayed behaviours
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Show a row for each model, however many there are
    #[arg(long)]
    each: bool,
    /// The most processor cores to use [default: all]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(Tier::ALL.map(Tier::name))
        .try_map(|name| Tier::ALL.into_iter().find(|tier| tier.name() == name).ok_or("no tier"))
}

pub fn run(args: Args, screen: &Screen) -> Result<Verdict> {
    let catalogue = Catalogue::embedded()?;
    let selection = Selection::new(&catalogue, &args)?;
    if args.list {
        screen.report(&report::listing(&selection), || table::listing(&selection))?;
        return Ok(Verdict::Holds);
    }

    let tlc = Tlc::find_or_install(|| eprintln!("Installing TLC ({ARTIFACT}) with Maven"))?;
    let document = check(&tlc, &selection, &args, screen);
    let is_named = !args.names.is_empty();
    let rows = document.models.len() + document.replays.len();
    let by_group = !is_named && !args.each && rows > MAX_ROWS;
    screen.report(&document, || table::results(&document, by_group, is_named))?;
    match &document.error {
        // Returning the error would put a second JSON document after the results.
        Some(error) if !document.has_violation() => {
            eprintln!("error: {error}");
            std::process::exit(2)
        }
        _ => Ok(Verdict::holds_if(document.holds)),
    }
}

fn check<'a>(tlc: &Tlc, selection: &Selection<'a>, args: &Args, screen: &Screen) -> Document<'a> {
    let cores = args.jobs.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let runs = selection.models.len() + selection.replays.len();
    let pool = Pool::new(cores, screen.progress(runs as u64));

    let mut models = Vec::new();
    for tier in Tier::ALL {
        let batch: Vec<&Model> =
            selection.models.iter().copied().filter(|model| model.tier == tier).collect();
        models.extend(pool.map(&batch, side_by_side(tier), |model, lane| {
            lane.show(&model.name);
            let on_progress = |states| lane.show(&format!("{} ({states} states)", model.name));
            let result = model::check(tlc, model, lane.cores, on_progress);
            ModelRow::new(model, result, lane.seconds())
        }));
    }
    models.sort_by_key(|row| selection.models.iter().position(|m| m.name == row.model.name));
    let replays = pool.map(&selection.replays, side_by_side(Tier::Quick), |entry, lane| {
        lane.show(&entry.name);
        let result = replay::run(tlc, entry, args.seed);
        ReplayRow::new(entry, result, args.seed, lane.seconds())
    });
    Document::new(models, replays, tlc.is_pinned())
}

/// How many JVMs of a tier fit in a small machine's memory at once.
fn side_by_side(tier: Tier) -> usize {
    match tier {
        Tier::Quick => 6,
        Tier::Test => 2,
        Tier::Deep => 1,
    }
}
