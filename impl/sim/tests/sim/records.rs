//! What a run writes, and that shortcuts in the cryptography change none of it.

use prefin_sim::Adversary;

use crate::*;

/// The trace, and under real cryptography the outputs.
fn files(scenario: &Scenario, thresholds: &Thresholds) -> (String, String) {
    let (mut trace, mut outputs) = (Vec::new(), Vec::new());
    let mut sinks = Sinks::default();
    sinks.trace = Some(&mut trace);
    if scenario.cryptography != Cryptography::Ideal {
        sinks.outputs = Some(&mut outputs);
    }
    assert_eq!(simulate(scenario, thresholds, sinks).unwrap().violation, None);
    (String::from_utf8(trace).unwrap(), String::from_utf8(outputs).unwrap())
}

#[test]
fn memoised_real_and_ideal_cryptography_give_the_same_run() {
    for thresholds in paths_of_seven() {
        let [memoised, real, ideal] =
            [Cryptography::Memoised, Cryptography::Real, Cryptography::Ideal].map(|cryptography| {
                let mut scenario = seven(7);
                (scenario.cryptography, scenario.adversary) =
                    (cryptography, Some(Adversary::FalseShares));
                scenario.corrupt.insert(Party(1));
                files(&scenario, &thresholds)
            });
        assert_eq!(memoised, real);
        assert_eq!(memoised.0, ideal.0);
        assert_eq!(real.1.lines().count(), 1 + 7);
    }
}

#[test]
fn both_sharings_give_the_same_outputs() {
    let mut scenario = four(5);
    scenario.cryptography = Cryptography::Real;
    let [slow, _, _, fast] = paths_of_four();
    assert_eq!(sound_run(&scenario, &fast).won_by.fast, 1.0);
    assert_eq!(files(&scenario, &slow).1, files(&scenario, &fast).1);
}

#[test]
fn a_run_is_a_function_of_its_seed() {
    let trace = |seed| {
        let mut scenario = seven(10);
        (scenario.seed, scenario.adversary) = (seed, Some(Adversary::Partition));
        files(&scenario, &Thresholds::MultiSig).0
    };
    assert_eq!(trace(1), trace(1));
    assert_ne!(trace(1), trace(2));
}

/// The sample pins the trace format, and with its digests the encoding of blocks.
#[test]
fn the_trace_format_is_pinned() {
    let mut scenario = four(2);
    scenario.offline.insert(Party(0));
    let trace = files(&scenario, &bls(&[1; 4], Sharings::Fast { slow: 2, fast: 3 })).0;
    assert_eq!(trace, include_str!("../samples/trace-v1.jsonl"));
}
