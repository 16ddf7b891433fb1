//! Beacons that are true or false, on a chain of blocks that is true.

use std::sync::Arc;

use prefin_crypto::vss::{BatchHaven, Element};
use prefin_kernel::Party;
use prefin_protocol::breeze::{BeaconError, BeaconProof};
use prefin_records::outputs::{Fault, Span};
use serde_json::json;

use super::chain::{Chain, beacon};
use super::{SAMPLE, bytes, committees, sample};
use crate::support::*;

/// The faults of the sample if round 3 has this proof, and the randomness that goes with it.
fn faults_with(proof: impl FnOnce(&Chain) -> BeaconProof) -> Vec<(u64, Fault)> {
    let mut chain = sample();
    chain.beacons[2] = beacon(1, 3, proof(&chain));
    faults_in(chain.file())
}

#[test]
fn the_pinned_sample_verifies_across_two_changes_of_committee() {
    let report = check(SAMPLE).unwrap();
    assert!(report.holds() && !report.pinned);
    assert_eq!((report.verified, report.repeats), (6, 0));
    assert_eq!(committees(&report), [&[0, 1, 2, 3][..], &[0, 1, 2, 3, 4], &[1, 2, 3, 4]]);
    assert_eq!(report.epochs[1].rounds, Span { epoch: 1, first: 3, last: 4 });
}

#[test]
fn batch_havens_beacons_pass_the_same_check() {
    let file = Chain::sample(Arc::new(|shape| Arc::new(BatchHaven::new(shape)))).file();
    assert_ne!(line(&file, 3)["proof"], line(SAMPLE, 3)["proof"]);
    let report = check(file).unwrap();
    assert!(report.holds() && report.verified == 6);
}

#[test]
fn a_wrong_value_fails_though_its_dealers_are_genuine() {
    let claimed = set(SAMPLE, 7, "randomness", hex::encode([0; 32]));
    assert_eq!(faults_in(claimed), [(7, Fault::Beacon(BeaconError::Value))]);

    let another_secret = faults_with(|chain| {
        let mut proof = chain.beacons[2].proof.clone();
        proof.polynomial.0[0] = proof.polynomial.0[0] + Element::from(1);
        proof
    });
    assert_eq!(another_secret, [(7, Fault::Beacon(BeaconError::Polynomial))]);
}

#[test]
fn a_proof_of_another_round_or_epoch_fails() {
    // Round 4 has the same dealers, and rounds 1 and 5 the same place in their batches.
    for round in [4, 1, 5] {
        let faults = faults_with(|chain| chain.beacons[round - 1].proof.clone());
        assert_eq!(faults, [(7, Fault::Beacon(BeaconError::Entry(Party(0))))], "{round}");
    }
}

#[test]
fn a_dealer_cannot_be_left_out_or_counted_twice() {
    let with_dealers = |dealers: &[usize]| {
        faults_with(|chain| {
            let BeaconProof { polynomial, entries } = chain.beacons[2].proof.clone();
            BeaconProof {
                polynomial,
                entries: dealers.iter().map(|&i| entries[i].clone()).collect(),
            }
        })
    };
    assert_eq!(with_dealers(&[0, 1]), []);
    assert_eq!(with_dealers(&[0]), [(7, Fault::Beacon(BeaconError::Entries))]);
    assert_eq!(with_dealers(&[0, 0]), [(7, Fault::Beacon(BeaconError::Entry(Party(1))))]);
}

#[test]
fn a_beacon_cannot_be_moved_to_another_statement() {
    let other = line(SAMPLE, 7);
    for (field, value, fault) in [
        ("epoch", json!(0), Fault::Epoch),
        ("round", json!(3), Fault::Value),
        ("round", json!(0), Fault::Uncommitted),
        ("round", json!(u64::MAX), Fault::Uncommitted),
        ("value", other["value"].clone(), Fault::Value),
        ("input", other["input"].clone(), Fault::Input),
    ] {
        assert_eq!(faults_in(set(SAMPLE, 9, field, value)), [(9, fault)], "{field}");
    }
}

#[test]
fn every_byte_of_a_round_is_checked() {
    let file = pick(SAMPLE, &[1, 2, 3]);
    let block = ["block", "commit_qc"].map(|field| (2, field));
    let output = ["value", "input", "randomness", "proof"].map(|field| (3, field));
    for (number, field) in block.into_iter().chain(output) {
        let genuine = bytes(number, field);
        let flip = |i: usize| [&genuine[..i], &[genuine[i] ^ 1], &genuine[i + 1..]].concat();
        for i in 0..genuine.len() {
            let report = check(set(&file, number, field, hex::encode(flip(i)))).unwrap();
            let found = (report.verified, report.failures[0].line);
            assert_eq!(found, (0, number as u64), "{field}, byte {i}");
        }
    }
}

#[test]
fn beacons_may_come_in_any_order_but_not_before_their_blocks() {
    let report = check(pick(SAMPLE, &[1, 2, 4, 6, 7, 3, 5, 3])).unwrap();
    assert!(report.holds());
    assert_eq!((report.verified, report.repeats), (3, 1));
    // Its dealers are known by then, but a round may not be released before it commits.
    assert_eq!(faults_in(pick(SAMPLE, &[1, 2, 3, 5, 4])), [(4, Fault::Uncommitted)]);
}

#[test]
fn every_committed_round_without_a_beacon_is_a_gap() {
    let report = check(pick(SAMPLE, &[1, 2, 4, 5, 6, 8, 10, 11, 12])).unwrap();
    let gap = |epoch, first, last| Span { epoch, first, last };
    assert_eq!(report.gaps, [gap(0, 1, 1), gap(1, 3, 4), gap(2, 6, 6)]);
    assert!(!report.holds() && report.holds_but_for_gaps());
    assert_eq!(check(set(SAMPLE, 7, "epoch", 0)).unwrap().gaps, []);
}
