//! Rondo's outputs files.

mod beacons;
mod blocks;
mod chain;
mod form;

use prefin_records::outputs::{Fault, Report};

use crate::support::*;

/// Three epochs of two rounds, with nodes 0 to 3, 0 to 4, and 1 to 4 as members. The block of
/// height h is on line 2h, and its beacon on line 2h + 1.
const SAMPLE: &str = include_str!("../../samples/outputs-rondo.jsonl");

fn sample() -> chain::Chain {
    chain::Chain::sample(chain::breeze())
}

fn bytes(number: usize, field: &str) -> Vec<u8> {
    hex::decode(line(SAMPLE, number)[field].as_str().unwrap()).unwrap()
}

/// Each epoch's members, by their numbers.
fn committees(report: &Report) -> Vec<Vec<chain::Node>> {
    let node = |key: &_| (0..=u8::MAX).find(|&node| chain::key(node) == *key).unwrap();
    let members = report.epochs.iter().map(|epoch| epoch.members.as_ref().unwrap());
    members.map(|members| members.keys().iter().map(node).collect()).collect()
}

/// The first fault of `file`, and how many beacons verified all the same.
fn first_fault(file: String) -> (u64, Fault, usize) {
    let report = check(file).unwrap();
    let (line, fault) = faults(&report)[0];
    (line, fault, report.verified)
}
