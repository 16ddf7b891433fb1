//! The paper's latency claims, in virtual time.

use prefin_sim::Cpu;

use crate::*;

#[test]
fn the_slow_path_costs_one_message_delay_and_the_others_none() {
    for (thresholds, overhead_ms) in paths_of_four().iter().zip([50.0, 0.0, 0.0, 0.0]) {
        let report = sound_run(&four(12), thresholds);
        assert_eq!((report.consensus_ms.mean, report.consensus_ms.max), (150.0, 150.0));
        assert_eq!((report.overhead_ms.mean, report.overhead_ms.max), (overhead_ms, overhead_ms));
        assert_eq!(report.total_ms.mean, 150.0 + overhead_ms);
        assert_eq!((report.overhead_ms.count, report.round_latency_ms.count), (4 * 12, 12));
    }
}

#[test]
fn the_tight_path_is_free_on_directly_finalized_rounds_of_an_uneven_network() {
    let report = sound_run(&seven(28), &Thresholds::MultiSig);
    assert!(report.direct_overhead_ms.count > 7 * 14);
    assert_eq!(report.direct_overhead_ms.max, 0.0);
}

#[test]
fn the_fast_path_is_never_slower_and_does_not_delay_consensus() {
    let [slow, _, fast] = paths_of_seven().map(|thresholds| sound_run(&seven(28), &thresholds));
    assert_eq!(fast.consensus_ms, slow.consensus_ms);
    assert!(fast.overhead_ms.mean < slow.overhead_ms.mean);
    assert!(fast.overhead_ms.max <= slow.overhead_ms.max);
    assert!(fast.won_by.fast > 0.0 && fast.won_by.slow > 0.0);
    assert_eq!(fast.bytes.shares_at_finalize, slow.bytes.shares_at_finalize);
    assert!(fast.bytes.shares_at_prefinalize > 0.0 && slow.bytes.shares_at_prefinalize == 0.0);
    // Not quite two: a validator that finalizes a round before it sees the QC makes no fast share.
    assert!(slow.work.shares_made == 1.0 && (1.5..2.0).contains(&fast.work.shares_made));
}

#[test]
fn one_offline_validator_of_four_leaves_only_the_slow_path() {
    let mut scenario = four(12);
    scenario.offline.insert(Party(2));
    let report = sound_run(&scenario, &paths_of_four()[3]);
    assert_eq!((report.won_by.slow, report.bottom_rounds), (1.0, 3));
    assert_eq!(report.overhead_ms.p50, 50.0);
}

#[test]
fn measured_computing_only_adds_time() {
    let mut scenario = four(3);
    (scenario.cpu, scenario.cryptography) = (Cpu::Measured, Cryptography::Memoised);
    let report = sound_run(&scenario, &paths_of_four()[0]);
    assert!(report.consensus_ms.p50 > 150.0);
}
