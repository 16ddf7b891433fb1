//! The results of a run of Rondo, for scripts and for people.

use std::collections::BTreeSet;

use prefin_sim::rondo::{Bytes, EpochReport, Mode, Parameters, Paths, Report, Sharing};
use prefin_sim::{Scenario, Violation};
use serde::Serialize;

use super::sweep::{Figures, Point, Points};
use crate::commands::simulate::args::Protocol;
use crate::commands::simulate::setting::Setting;
use crate::commands::simulate::{SimulateArgs, words};

#[derive(Serialize)]
pub struct Document {
    protocol: Protocol,
    simulated: bool,
    synthetic: Synthetic,
    nodes: usize,
    batch: usize,
    sharing: &'static str,
    decoupled: bool,
    #[serde(flatten)]
    setting: Setting,
    #[serde(flatten)]
    report: Report,
    /// The joins and leaves that the last epoch's committee does not show yet.
    pending: Pending,
    sweep: Points,
}

#[derive(Serialize)]
struct Synthetic {
    latency: bool,
}

#[derive(Serialize)]
struct Pending {
    joins: usize,
    leaves: usize,
}

impl Document {
    pub fn new(
        args: &SimulateArgs,
        scenario: &Scenario,
        parameters: &Parameters,
        report: Report,
        sweep: Points,
    ) -> Self {
        let served: BTreeSet<_> = report.epochs.iter().flat_map(|epoch| &epoch.members).collect();
        let left = served.len() - report.epochs.last().map_or(0, |epoch| epoch.members.len());
        let joined = served.len().saturating_sub(parameters.members);
        Self {
            protocol: args.protocol,
            simulated: true,
            synthetic: Synthetic { latency: args.latency.is_none() },
            nodes: parameters.members,
            batch: parameters.batch,
            sharing: parameters.sharing.name(),
            decoupled: parameters.mode == Mode::Decoupled,
            setting: Setting::new(scenario),
            pending: Pending {
                joins: parameters.joins.len() - joined,
                leaves: parameters.leaves.len() - left,
            },
            report,
            sweep,
        }
    }

    pub fn violations(&self) -> impl Iterator<Item = (&str, &Violation)> {
        let swept = self.sweep.all().flat_map(|point| [&point.rondo, &point.threshold_bls]);
        let swept = swept.filter_map(|figures| Some(("sweep", figures.violation.as_ref()?)));
        self.report.violation.iter().map(|violation| ("rondo", violation)).chain(swept)
    }

    pub fn text(&self, args: &SimulateArgs) -> String {
        let mut lines = vec![format!(
            "Simulated Rondo: {} members, B = {}, {}{}, {} network, {} rounds, seed {}, {}.",
            self.nodes,
            self.batch,
            self.sharing,
            if self.decoupled { ", decoupled" } else { "" },
            words::origin(self.synthetic.latency),
            self.setting.rounds,
            self.setting.seed,
            words::cpu(args.cpu),
        )];
        if args.rondo.sharing == Some(Sharing::Haven) {
            lines.push(
                "BatchHAVEN's commitments and rows ran without its echo and ready rounds.".into(),
            );
        }
        lines.extend(self.setting.adversary.map(|name| format!("Adversary: {name}.")));
        let kinds = [("Corrupt", &self.setting.corrupt), ("Offline", &self.setting.offline)];
        let kinds = kinds.into_iter().filter(|(_, nodes)| !nodes.is_empty());
        lines.extend(kinds.map(|(kind, nodes)| format!("{kind}: node {}.", names(nodes))));
        lines.extend(self.committees());
        lines.extend(self.figures());
        if self.sweep.all().next().is_some() {
            lines.push("\nn\tB\tRondo: beacons/s\tkB\tthreshold BLS: beacons/s\tkB".into());
            lines.extend(self.sweep.all().map(row));
            lines.push("Honest runs with a fixed committee; kB sent per beacon and node.\n".into());
        }
        lines.extend(words::culprits(self.report.culprits.iter(), "node", |node| node.to_string()));
        lines.extend(self.violations().map(|(run, violation)| words::violated(run, violation)));
        if self.violations().next().is_none() {
            lines.push(
                "The specification's invariants held at every step, and Termination after GST."
                    .into(),
            );
        }
        for (what, file) in
            [("trace", &args.trace), ("beacons", &args.outputs), ("plot", &args.plot)]
        {
            lines.extend(words::wrote(what, file));
        }
        if args.outputs.is_some() {
            lines.push(format!(
                "Pin the first committee with: verify --public-key {}",
                self.report.genesis
            ));
        }
        lines.join("\n")
    }

    /// A row for each committee, however many epochs it lasted.
    fn committees(&self) -> Vec<String> {
        let mut lines = vec!["\nepochs\tbeacons\tn\tmembers".to_owned()];
        for span in self.report.epochs.chunk_by(|a, b| a.members == b.members) {
            let EpochReport { epoch: first, members, .. } = &span[0];
            let epochs = match span.len() as u64 {
                1 => first.to_string(),
                count => format!("{first}-{}", first + count - 1),
            };
            let beacons: u64 = span.iter().map(|epoch| epoch.beacons).sum();
            lines.push(format!("{epochs}\t{beacons}\t{}\t{}", members.len(), names(members)));
        }
        let Pending { joins, leaves } = self.pending;
        if joins + leaves > 0 {
            lines.push(format!(
                "Not in effect by the last round: {joins} of the joins and {leaves} of the leaves. A change takes effect two or three epochs on, and later if it is passed over."
            ));
        }
        lines
    }

    fn figures(&self) -> [String; 4] {
        let report = &self.report;
        let Bytes { sharing, agreement, reconstruction, catch_up, .. } = report.bytes;
        let Paths { sum, leaves, rows, relayed, .. } = report.paths;
        let [all, sharing, agreement, reconstruction, catch_up] =
            [report.bytes_per_beacon, sharing, agreement, reconstruction, catch_up]
                .map(|b| b / 1000.0);
        [
            format!(
                "\n{} beacons in {:.1} s: {} a second. View changes: {}.",
                report.beacons,
                report.elapsed_ms / 1000.0,
                rate(report.beacons_per_second),
                report.view_changes,
            ),
            format!(
                "Mean time to commit {:.1} ms, and from there to the beacon {:.1} ms.",
                report.consensus_ms.mean, report.overhead_ms.mean,
            ),
            format!(
                "All nodes sent {all:.1} kB per beacon: sharing {sharing:.1}, agreement {agreement:.1}, reconstruction {reconstruction:.1}, catching up {catch_up:.1}."
            ),
            format!(
                "Members finished from sums {sum} times, leaves {leaves}, rows {rows}, and a peer's polynomial {relayed}."
            ),
        ]
    }
}

/// Consecutive numbers as a range.
fn names(nodes: &[u32]) -> String {
    let name = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u32::to_string).collect(),
    };
    words::list(nodes.chunk_by(|a, b| a + 1 == *b).map(name).collect::<Vec<_>>().into_iter())
}

fn rate(beacons_per_second: Option<f64>) -> String {
    beacons_per_second.map_or("unbounded".into(), |rate| format!("{rate:.2}"))
}

fn row(point: &Point) -> String {
    let cells = |figures: &Figures| {
        format!("{}\t{:.1}", rate(figures.beacons_per_second), point.kilobytes(figures))
    };
    format!(
        "{}\t{}\t{}\t{}",
        point.nodes,
        point.batch,
        cells(&point.rondo),
        cells(&point.threshold_bls)
    )
}
