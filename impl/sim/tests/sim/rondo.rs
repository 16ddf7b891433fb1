//! Whole runs of the real Rondo nodes.

use std::time::Duration;

use prefin_kernel::Party;
use prefin_records::outputs::{self, Options};
use prefin_sim::rondo::{Mode, Parameters, Report, Sharing, simulate};
use prefin_sim::{Adversary, Cpu, Cryptography, Delays, Property, Scenario, SimError, Sinks};

use crate::DELAY;

#[derive(Clone, Debug)]
struct Run(Scenario, Parameters);

impl Run {
    /// Every node is one [`DELAY`] from the others.
    fn new(members: usize, batch: usize, rounds: u64, joins: &[u64], leaves: &[u64]) -> Self {
        let mut parameters = Parameters::new(members, batch);
        (parameters.joins, parameters.leaves) = (joins.to_vec(), leaves.to_vec());
        let nodes = parameters.nodes().unwrap();
        let mut scenario =
            Scenario::new(nodes.clone(), Delays::new(&nodes, |_, _| DELAY).unwrap(), rounds);
        scenario.cryptography = Cryptography::Ideal;
        Self(scenario, parameters)
    }

    /// Three regions whose delays are asymmetric and break the triangle inequality. Odd seeds are
    /// decoupled.
    fn against(mut self, adversary: Adversary, seed: u64) -> Self {
        let Self(scenario, parameters) = &mut self;
        let ms = [[2, 20, 140], [25, 3, 40], [120, 45, 1]];
        let delay =
            |from: Party, to: Party| Duration::from_millis(ms[from.index() % 3][to.index() % 3]);
        scenario.delays = Delays::new(&scenario.committee, delay).unwrap();
        (scenario.adversary, scenario.seed) = (Some(adversary), seed);
        parameters.mode = [Mode::Sequential, Mode::Decoupled][seed as usize % 2];
        parameters.pick_faulty(scenario, 0).unwrap();
        self
    }

    fn on(mut self, cryptography: Cryptography) -> Self {
        self.0.cryptography = cryptography;
        self
    }

    fn report(&self) -> Report {
        simulate(&self.0, &self.1, Sinks::default()).unwrap()
    }

    /// A run that must keep every property.
    fn sound(&self) -> Report {
        let report = self.report();
        assert_eq!((&report.violation, report.beacons), (&None, self.0.rounds), "{self:?}");
        report
    }

    fn trace(&self) -> String {
        let (mut trace, mut sinks) = (Vec::new(), Sinks::default());
        sinks.trace = Some(&mut trace);
        simulate(&self.0, &self.1, sinks).unwrap();
        String::from_utf8(trace).unwrap()
    }
}

/// Eight members, of which one leaves and one joins, over several seeds.
fn reports(adversary: Adversary) -> Vec<Report> {
    (0..8).map(|seed| Run::new(8, 3, 15, &[2], &[1]).against(adversary, seed).sound()).collect()
}

fn caught(reports: &[Report], fault: &str) -> bool {
    reports
        .iter()
        .flat_map(|report| &report.culprits)
        .any(|culprit| culprit.fault.starts_with(fault))
}

fn total(reports: &[Report], count: fn(&Report) -> u64) -> u64 {
    reports.iter().map(count).sum()
}

#[test]
fn a_height_takes_seven_delays_and_its_beacon_one_more() {
    let report = Run::new(7, 5, 5, &[], &[]).sound();
    let delay = DELAY.as_millis() as f64;
    assert_eq!((report.consensus_ms.p50, report.overhead_ms.max), (7.0 * delay, 2.0 * delay));
    // Three for the sharing. The leader is one ahead of the others, so heights overlap by one.
    assert_eq!(report.elapsed_ms, (3.0 + 5.0 * 6.0 + 2.0) * delay);
    assert_eq!((report.view_changes, report.paths.sum), (0, 35));
}

#[test]
fn a_slow_network_alone_causes_no_view_change() {
    let mut run = Run::new(4, 1, 12, &[1], &[2]);
    run.0.delays = Delays::new(&run.0.committee, |_, _| Duration::from_secs(2)).unwrap();
    assert_eq!(run.sound().view_changes, 0);
}

#[test]
fn the_decoupled_mode_hides_every_sharing_but_the_first() {
    let mut run = Run::new(7, 2, 8, &[], &[]);
    let sequential = run.sound();
    run.1.mode = Mode::Decoupled;
    let decoupled = run.sound();
    assert_eq!(sequential.epochs[0].elapsed_ms, decoupled.epochs[0].elapsed_ms);
    for (slow, fast) in sequential.epochs.iter().zip(&decoupled.epochs).skip(1) {
        assert!(slow.elapsed_ms - fast.elapsed_ms >= 3.0 * DELAY.as_millis() as f64);
    }
}

#[test]
fn every_first_member_leaves_and_the_beacons_still_verify() {
    let Run(scenario, parameters) =
        Run::new(4, 2, 20, &[1; 4], &[3, 5, 7, 7]).on(Cryptography::Memoised);
    let (mut file, mut sinks) = (Vec::new(), Sinks::default());
    sinks.outputs = Some(&mut file);
    let report = simulate(&scenario, &parameters, sinks).unwrap();
    assert_eq!((report.violation, report.beacons, report.departed), (None, 20, vec![0, 1, 2, 3]));
    let newcomers_alone = report.epochs.iter().filter(|e| e.members.iter().all(|&node| node > 3));
    assert!(newcomers_alone.count() >= 4);
    let verdict = outputs::verify(file.as_slice(), &Options::default()).unwrap();
    assert_eq!(verdict.verified, 20);
}

#[test]
fn a_node_joins_after_everybody_that_it_knows_has_left() {
    let report = Run::new(4, 4, 100, &[1, 1, 1, 1, 50], &[5; 4]).sound();
    assert_eq!(report.departed, [0, 1, 2, 3]);
    assert!(report.epochs.last().unwrap().members.contains(&8));
}

#[test]
fn a_join_takes_effect_within_three_epochs_whenever_it_is_asked_for() {
    for round in 1..=8 {
        let report = Run::new(4, 2, round + 6, &[round], &[]).sound();
        assert!(report.epochs.last().unwrap().members.contains(&4), "round {round}");
    }
}

#[test]
fn a_leave_waits_for_the_join_that_keeps_four_members() {
    let report = Run::new(4, 2, 30, &[9], &[1]).sound();
    assert!(report.epochs.iter().all(|epoch| epoch.members.len() >= 4));
    assert_eq!(report.epochs[4].members, [0, 1, 2, 3]);
    assert_eq!(report.epochs.last().unwrap().members, [1, 2, 3, 4]);
}

#[test]
fn a_whole_committee_is_replaced_whatever_the_adversary() {
    for &adversary in Adversary::ALL {
        for seed in 0..12 {
            let batch = [1, 2, 5][seed as usize % 3];
            let run =
                Run::new(4, batch, 40, &[1, 1, 2, 3, 4], &[1, 2, 6, 6]).against(adversary, seed);
            let last = run.sound().epochs.pop().unwrap().members;
            let is_gone = |node| !last.contains(&node) || run.0.corrupt.contains(&Party(node));
            assert!((0..4).all(is_gone), "{last:?} in {run:?}");
        }
    }
}

#[test]
fn every_adversary_fails_against_the_real_schemes() {
    for &adversary in Adversary::ALL {
        Run::new(4, 2, 6, &[1], &[1]).against(adversary, 1).on(Cryptography::Memoised).sound();
    }
    let mut run = Run::new(4, 2, 4, &[1], &[]).against(Adversary::FalseDealer, 0);
    run.1.sharing = Sharing::Haven;
    run.on(Cryptography::Memoised).sound();
}

#[test]
fn faulty_leaders_and_partitions_cause_view_changes() {
    use Adversary::*;
    for adversary in [Crash, SilentLeader, EquivocatingLeader, Partition] {
        assert!(
            total(&reports(adversary), |report| report.view_changes as u64) > 0,
            "{adversary:?}"
        );
    }
}

#[test]
fn withheld_shares_cost_no_fallback() {
    let reports = reports(Adversary::WithheldShares);
    assert_eq!(total(&reports, |report| report.paths.leaves + report.paths.rows), 0);
}

#[test]
fn partial_dealers_force_the_leaves_open() {
    assert!(total(&reports(Adversary::PartialDealer), |report| report.paths.leaves) > 0);
}

#[test]
fn false_dealers_are_proved_faulty_and_lose_their_rows() {
    let reports = reports(Adversary::FalseDealer);
    assert!(caught(&reports, "a false row") && caught(&reports, "a dealing with false shares"));
    assert!(total(&reports, |report| report.paths.rows) > 0);
}

#[test]
fn liars_are_named() {
    assert!(caught(&reports(Adversary::LyingHolder), "a false summed share"));
    let reports = reports(Adversary::FalseShares);
    assert!(caught(&reports, "a false summed share") && caught(&reports, "a false polynomial"));
}

#[test]
fn a_leavers_votes_are_refused() {
    for report in reports(Adversary::VotingLeaver) {
        let culprits: Vec<_> = report.culprits.iter().map(|c| (c.validator, &*c.fault)).collect();
        assert_eq!(culprits, [(0, "a vote from outside its height's committee")]);
    }
}

#[test]
fn one_faulty_member_too_many_breaks_a_property() {
    let broken = |run: &Run| run.report().violation.unwrap().property;
    let (mut halted, mut spied_on) = (Run::new(4, 2, 4, &[], &[]), Run::new(4, 2, 4, &[], &[]));
    halted.0.offline.insert(Party(0));
    halted.sound();
    halted.0.offline.insert(Party(1));
    assert_eq!(broken(&halted), Property::Termination);
    spied_on.0.corrupt.extend([Party(0), Party(1)]);
    assert_eq!(broken(&spied_on), Property::Secrecy);
}

#[test]
fn the_memo_changes_nothing_and_computing_takes_time() {
    let run = Run::new(4, 2, 4, &[1], &[]).against(Adversary::LyingHolder, 0);
    let mut memoised = run.clone().on(Cryptography::Memoised);
    assert_eq!(memoised.trace(), run.on(Cryptography::Real).trace());
    let free = memoised.sound().epochs[0].elapsed_ms;
    memoised.0.cpu = Cpu::Measured;
    assert_ne!(memoised.sound().epochs[0].elapsed_ms, free);
}

#[test]
fn the_trace_is_the_pinned_sample() {
    let trace = Run::new(4, 1, 1, &[], &[]).trace();
    assert_eq!(trace, include_str!("../samples/rondo-trace-v1.jsonl"));
}

#[test]
fn ideal_beacons_are_not_written() {
    let Run(scenario, parameters) = Run::new(4, 1, 1, &[], &[]);
    let (mut file, mut sinks) = (Vec::new(), Sinks::default());
    sinks.outputs = Some(&mut file);
    assert!(matches!(simulate(&scenario, &parameters, sinks), Err(SimError::IdealOutputs)));
}
