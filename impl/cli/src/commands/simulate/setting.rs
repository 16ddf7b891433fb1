//! The fields that both protocols' JSON has.

use std::collections::BTreeSet;

use prefin_kernel::Party;
use prefin_sim::{Adversary, Scenario};
use serde::Serialize;

use super::args::cpu_name;

#[derive(Serialize)]
pub struct Setting {
    pub rounds: u64,
    pub seed: u64,
    pub cpu: &'static str,
    pub adversary: Option<&'static str>,
    pub corrupt: Vec<u32>,
    pub offline: Vec<u32>,
}

impl Setting {
    pub fn new(scenario: &Scenario) -> Self {
        let numbers = |parties: &BTreeSet<Party>| parties.iter().map(|party| party.0).collect();
        Self {
            rounds: scenario.rounds,
            seed: scenario.seed,
            cpu: cpu_name(scenario.cpu),
            adversary: scenario.adversary.map(Adversary::name),
            corrupt: numbers(&scenario.corrupt),
            offline: numbers(&scenario.offline),
        }
    }
}
