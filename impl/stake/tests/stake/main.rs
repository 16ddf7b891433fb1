//! Tests of the readers, the rounding and the audit.

mod audit;
mod brute_force;
mod latency;
mod plan_file;
mod real_data;
mod rounding;
mod stake_files;

use prefin_kernel::{Committee, Stake, Weight};
use prefin_stake::{Plan, ReadOptions, Request, StakeTable};
use proptest::test_runner::{Config, RngSeed};

fn table(text: &str) -> StakeTable {
    StakeTable::parse(text.as_bytes(), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn anonymous(stakes: &[u128]) -> StakeTable {
    Committee::new(stakes.iter().copied().map(Stake).collect()).unwrap().into()
}

fn weights(plan: &Plan) -> Vec<u32> {
    plan.weights().iter().map(|weight| weight.0).collect()
}

fn slow_only(ramp: &str) -> Request {
    Request { slow: ramp.parse().unwrap(), fast: None, max_weight: None }
}

fn with_budget(budget: u32) -> Request {
    Request { max_weight: Some(Weight(budget)), ..Request::default() }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}
