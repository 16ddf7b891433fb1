//! The stakes of real chains, and the totals that Swiper reaches on them.

use prefin_stake::{LatencyMatrix, Plan, ReadOptions, Request, SharePath, StakeTable};

use crate::{slow_only, with_budget};

fn read(name: &str) -> Option<StakeTable> {
    let path = prefin_testdata::find(&format!("stakes/{name}"))?;
    Some(StakeTable::read(&path, &ReadOptions::default()).unwrap())
}

fn round_and_audit(stakes: &StakeTable, request: &Request) -> Plan {
    let plan = Plan::round(stakes, request).unwrap();
    for (path, _) in plan.paths() {
        let ramp = request.ramp(path).unwrap();
        assert_eq!(plan.violations_of(stakes.committee(), path, ramp), Ok(vec![]));
    }
    plan
}

#[test]
fn every_file_is_read_whole() {
    let files = [
        ("aptos-mainnet-129.txt", 129, "8546825655426651200"),
        ("swiper/aptos.dat", 104, "847080774.04157327"),
        ("swiper/tezos.dat", 382, "675792076"),
        ("swiper/filecoin.dat", 3700, "25242327027280000000"),
        ("swiper/algorand.dat", 42920, "9722329598.57269"),
        ("sui-2025-04.csv", 106, "8079274410.8510828"),
        ("formats/solana-getVoteAccounts.json", 98, "34802679176409892"),
        ("formats/cometbft-genesis-cosmoshub-2.json", 99, "121093091"),
        ("formats/cometbft-validators-celestia-mocha4-157001.json", 100, "367767574"),
    ];
    for (name, size, total) in files {
        let Some(stakes) = read(name) else { return };
        let committee = stakes.committee();
        assert_eq!((committee.size(), stakes.amount(committee.total())), (size, total.into()));
        let expected = name.contains("solana").then_some("6 delinquent validators are counted");
        assert_eq!(stakes.notes(), expected.as_slice(), "{name}");
    }
}

#[test]
fn the_aws_matrix_is_read_by_source() {
    let Some(path) = prefin_testdata::find("latency/aws-cloudping-p50.csv") else { return };
    let matrix = LatencyMatrix::read(&path).unwrap();
    assert_eq!(matrix.regions().len(), 33);
    let micros = |from, to| matrix.one_way(from, to).unwrap().as_micros();
    assert_eq!([micros(0, 0), micros(0, 1), micros(1, 0)], [2_228, 173_776, 176_563]);
}

#[test]
fn aptos_needs_at_most_212_and_a_budget_lowers_its_fast_threshold() {
    let Some(stakes) = read("aptos-mainnet-129.txt") else { return };
    assert!(round_and_audit(&stakes, &Request::default()).total_weight().0 <= 212);
    for (budget, fast, of) in [(244, 180, 243), (1_000, 572, 839)] {
        let plan = round_and_audit(&stakes, &with_budget(budget));
        assert!(plan.total_weight().0 <= budget);
        assert!(plan.fast().unwrap().0 * of <= fast * plan.total_weight().0);
        assert_eq!(plan.violations(stakes.committee()), Ok(vec![]));
    }
}

#[test]
fn one_weight_too_low_is_caught_on_aptos() {
    let Some(stakes) = read("aptos-mainnet-129.txt") else { return };
    let plan = Plan::round(&stakes, &Request::default()).unwrap();
    let mut lower = plan.fast().unwrap();
    lower.0 -= 1;
    let mutant = Plan::new(plan.weights().to_vec(), plan.slow(), Some(lower)).unwrap();
    let found = mutant.violations_of(stakes.committee(), SharePath::Fast, prefin_stake::Ramp::FAST);
    assert!(found.unwrap()[0].stake.0 * 100 < stakes.committee().total().0 * 67);
}

/// No row above Swiper's total, and at least half below it.
fn compare_with_swiper(rows: usize, is_wanted: impl Fn(&str, &str) -> bool) {
    let Some(path) = prefin_testdata::find("stakes/swiper/tickets.csv") else { return };
    let mut is_less = Vec::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        if let [chain, "ws", secrecy, reconstruction, "full", theirs] =
            line.split(',').collect::<Vec<_>>()[..]
            && is_wanted(chain, secrecy)
        {
            let stakes = read(&format!("swiper/{chain}.dat")).unwrap();
            let request = slow_only(&format!("{secrecy},{reconstruction}"));
            let ours = round_and_audit(&stakes, &request).total_weight().0;
            let theirs: u32 = theirs.parse().unwrap();
            println!("{chain} {}: {ours}, Swiper {theirs}", request.slow);
            assert!(ours <= theirs, "{line}: {ours}");
            is_less.push(ours < theirs);
        }
    }
    assert_eq!(is_less.len(), rows);
    assert!(is_less.iter().filter(|less| **less).count() * 2 >= rows);
}

#[test]
fn totals_beat_swiper_on_the_quick_rows() {
    compare_with_swiper(8, |chain, secrecy| {
        ["aptos", "tezos"].contains(&chain) || secrecy == "1/3"
    });
}

#[test]
#[ignore = "slow: run by `make deep`"]
fn totals_beat_swiper_on_every_row() {
    compare_with_swiper(12, |_, _| true);
}
