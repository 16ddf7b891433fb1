//! Traces: what the honest validators did, a step a line. `docs/simulator.md` has the format.

use std::io::{self, Write};
use std::time::Duration;

use prefin_btc::{Setup, Value};
use prefin_crypto::{Access, ThresholdScheme};
use prefin_kernel::release::Path;
use prefin_kernel::{Epoch, Party, Round};
use serde::{Serialize, Serializer};

use crate::jsonl::{write_header, write_line};

const FORMAT: &str = "prefin-trace";
const VERSION: u32 = 1;

/// One step. The first four are all that BTC knows; the rest are Jolteon's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// The node prefinalized `value`. In Jolteon this is an order vote.
    Prefinalize {
        round: Round,
        #[serde(serialize_with = "digest")]
        value: Value,
    },
    /// It released its share of `value` under the sharing `path`.
    Share {
        round: Round,
        #[serde(serialize_with = "digest")]
        value: Value,
        #[serde(serialize_with = "name")]
        path: Path,
    },
    /// It finalized `value`.
    Finalize {
        round: Round,
        #[serde(serialize_with = "digest")]
        value: Value,
    },
    /// It output for `value`.
    Output {
        round: Round,
        #[serde(serialize_with = "digest")]
        value: Value,
    },
    /// It voted for the block `value`, a child of the block `parent` of `parent_round`.
    Vote {
        round: Round,
        #[serde(serialize_with = "digest")]
        value: Value,
        parent_round: Round,
        #[serde(serialize_with = "digest")]
        parent: Value,
    },
    /// It timed out, and reported a QC of the round `high_qc`.
    Timeout { round: Round, high_qc: Round },
}

/// Writes the trace of one epoch.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    epoch: Epoch,
}

#[derive(Serialize)]
struct Header<'a> {
    protocol: &'a str,
    chain: &'a str,
    path: &'a str,
    /// As strings, since many JSON readers round numbers above 2⁵³.
    stakes: Vec<String>,
    /// `None` if the quorums themselves produce outputs.
    plan: Option<Plan>,
    corrupt: Vec<u32>,
}

#[derive(Default, Serialize)]
struct Plan {
    weights: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slow: Option<Threshold>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tight: Option<Threshold>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fast: Option<Threshold>,
}

#[derive(Serialize)]
struct Threshold {
    threshold: u32,
}

#[derive(Serialize)]
struct Line {
    node: u32,
    epoch: Epoch,
    #[serde(flatten)]
    event: Event,
    time_us: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header for a run of Jolteon. The sharings of `setup` must have the same weights.
    pub fn new<S: ThresholdScheme>(
        mut out: W,
        setup: &Setup<S>,
        corrupt: &[Party],
    ) -> io::Result<Self> {
        let header = Header {
            protocol: "jolteon",
            chain: setup.context().chain.as_str(),
            path: setup.sharings().path().name(),
            stakes: setup.committee().stakes().iter().map(ToString::to_string).collect(),
            plan: plan_of(setup)?,
            corrupt: corrupt.iter().map(|party| party.0).collect(),
        };
        write_header(&mut out, FORMAT, VERSION, &header)?;
        Ok(Self { out, epoch: setup.context().epoch })
    }

    /// Writes a step that `node` took, `time` after the start on its own clock.
    pub fn event(&mut self, node: Party, event: Event, time: Duration) -> io::Result<()> {
        let time_us = u64::try_from(time.as_micros()).unwrap_or(u64::MAX);
        write_line(&mut self.out, &Line { node: node.0, epoch: self.epoch, event, time_us })
    }

    /// Flushes the destination and gives it back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }
}

fn plan_of<S: ThresholdScheme>(setup: &Setup<S>) -> io::Result<Option<Plan>> {
    let mut plan: Option<Plan> = None;
    for (path, scheme) in setup.sharings().iter() {
        let Access::Weighted { weights, threshold } = scheme.access() else { continue };
        let weights: Vec<_> = weights.iter().map(|weight| weight.0).collect();
        let plan = plan.get_or_insert_with(|| Plan { weights: weights.clone(), ..Plan::default() });
        if plan.weights != weights {
            return Err(io::Error::other("a trace has one list of weights for all sharings"));
        }
        *match path {
            Path::Slow => &mut plan.slow,
            Path::Tight => &mut plan.tight,
            Path::Fast => &mut plan.fast,
        } = Some(Threshold { threshold: threshold.0 });
    }
    Ok(plan)
}

fn digest<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    value.map(|digest| hex::encode(digest.0)).serialize(to)
}

fn name<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(path.name())
}
