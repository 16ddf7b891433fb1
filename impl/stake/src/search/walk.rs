//! Improves weights by moving single units at random, within a fixed amount of work.

use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::Candidate;
use super::gauge::{ONE, Problem, Reading};
use super::shapes::{give_unit, take_unit};
use crate::plan::is_within_limits;

/// The work that all walks of one search may do, in the steps of [`Problem::steps`].
const STEPS: u64 = 200_000_000;
/// The largest knapsack that a walk solves exactly.
const EXACT_IN_WALK: u64 = 1 << 18;
/// A walk ends after this many moves without progress.
const PATIENCE: u32 = 500;
/// How far above its lowest cost a walk may go, to get out of a dip.
const SLACK: i64 = ONE / 16;

pub(super) struct Walker<'a> {
    problem: &'a Problem<'a>,
    random: ChaCha8Rng,
    last_step: u64,
}

impl<'a> Walker<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self { problem, random: ChaCha8Rng::from_seed([0; 32]), last_step: problem.steps() + STEPS }
    }

    pub fn is_spent(&self) -> bool {
        self.problem.steps() >= self.last_step
    }

    /// Valid weights of the same total, if a walk finds any.
    pub fn repair(&mut self, weights: Vec<u32>) -> Option<Candidate> {
        let found = self.walk(weights, |reading| (!reading.is_valid).then_some(reading.strain));
        found.reading.is_valid.then_some(found)
    }

    /// Takes units from `valid` for as long as what is left can be repaired.
    pub fn shrink(&mut self, mut valid: Candidate) -> Candidate {
        while !self.is_spent() {
            let mut weights = valid.weights.clone();
            take_unit(&mut weights, self.random.next_u32());
            match self.repair(weights) {
                Some(smaller) => valid = smaller,
                None => break,
            }
        }
        valid
    }

    /// Weights of the same total, with the last path's threshold as low as a walk can bring it.
    pub fn lower_threshold(&mut self, weights: Vec<u32>) -> Candidate {
        self.walk(weights, |r| Some(if r.is_valid { r.secret_weight } else { i64::MAX }))
    }

    /// The cheapest point of a walk from `weights`. A `cost` of `None` is the goal, and ends it.
    fn walk(&mut self, mut weights: Vec<u32>, cost: impl Fn(&Reading) -> Option<i64>) -> Candidate {
        let reading = self.problem.measure(&weights, EXACT_IN_WALK);
        let mut best = Candidate { weights: weights.clone(), reading };
        let mut idle = 0;
        while let Some(lowest) = cost(&best.reading)
            && idle < PATIENCE
            && !self.is_spent()
        {
            idle += 1;
            let moved = self.neighbour(&weights);
            if moved == weights || !is_within_limits(moved.len(), reading.total) {
                continue;
            }
            let reading = self.problem.measure(&moved, EXACT_IN_WALK);
            if cost(&reading) < Some(lowest) {
                (best, idle) = (Candidate { weights: moved.clone(), reading }, 0);
            }
            if cost(&reading) < Some(lowest.saturating_add(SLACK)) {
                weights = moved;
            }
        }
        best
    }

    /// `weights` with one or two units moved.
    fn neighbour(&mut self, weights: &[u32]) -> Vec<u32> {
        let mut moved = weights.to_vec();
        for _ in 0..=self.random.next_u32() % 2 {
            take_unit(&mut moved, self.random.next_u32());
            give_unit(&mut moved, self.problem.stakes.len(), self.random.next_u32());
        }
        moved
    }
}
