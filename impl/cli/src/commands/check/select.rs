//! Which models and replays the arguments ask for.

use anyhow::{Result, bail};
use prefin_spec::{Catalogue, Model, Replay, Tier};

use super::Args;

/// The most names offered in place of an unknown one.
const SUGGESTIONS: usize = 4;
/// The least Jaro similarity of a name that is offered.
const NEAR: f64 = 0.75;

/// In the catalogue's order, and each at most once.
pub struct Selection<'a> {
    pub models: Vec<&'a Model>,
    pub replays: Vec<&'a Replay>,
}

impl<'a> Selection<'a> {
    pub fn new(catalogue: &'a Catalogue, args: &Args) -> Result<Self> {
        for name in &args.names {
            let is_known = catalogue.models.iter().any(|model| answers_to(model, name))
                || catalogue.replays.iter().any(|replay| replay.name == *name);
            if !is_known {
                let hint = suggest(catalogue, name);
                bail!("no model is called {name:?}{hint}\n`prefin check --list` names them all.");
            }
        }
        let lists_all = args.list && args.names.is_empty() && args.tier.is_none();
        let tier = args.tier.unwrap_or(if lists_all { Tier::Deep } else { Tier::Quick });
        let wants_model = |model: &&Model| match args.names.as_slice() {
            [] => model.tier <= tier && !args.replay_only,
            names => names.iter().any(|name| answers_to(model, name)),
        };
        let wants_replay = |replay: &&Replay| {
            (args.replay && replay.tier <= tier)
                || args.replay_only
                || lists_all
                || args.names.contains(&replay.name)
        };
        Ok(Self {
            models: catalogue.models.iter().filter(wants_model).collect(),
            replays: catalogue.replays.iter().filter(wants_replay).collect(),
        })
    }
}

fn answers_to(model: &Model, name: &str) -> bool {
    model.name == name || model.erratum.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(name))
}

fn suggest(catalogue: &Catalogue, unknown: &str) -> String {
    let unknown = unknown.to_lowercase();
    let names = catalogue.models.iter().map(|model| model.name.as_str());
    let names = names.chain(catalogue.replays.iter().map(|replay| replay.name.as_str()));
    let mut near: Vec<(f64, &str)> = names
        .map(|name| (strsim::jaro(&unknown, &name.to_lowercase()), name))
        .filter(|&(similarity, name)| similarity >= NEAR || name.contains(&unknown))
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<&str> = near.into_iter().take(SUGGESTIONS).map(|(_, name)| name).collect();
    if near.is_empty() { String::new() } else { format!("; the nearest are {}", near.join(", ")) }
}
