//! The weights that the search tries.
//!
//! Giving the larger of two weights to the larger stake never hurts. So weights here never rise
//! from one validator to the next, and the zeros at the end are left off.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Offsets are counted in these parts of one weight.
const OFFSET_PARTS: u32 = 16;

/// The weights ⌊scale × stake + offset⌋ as the scale grows, one unit of weight at a time.
pub struct Scaling<'a> {
    stakes: &'a [u64],
    offset: u32,
    weights: Vec<u32>,
    total: u32,
    claims: BinaryHeap<Claim>,
}

/// A validator gets its next unit when the scale reaches `level` / `stake`.
#[derive(PartialEq, Eq)]
struct Claim {
    level: u32,
    stake: u64,
    validator: usize,
}

impl<'a> Scaling<'a> {
    pub fn new(stakes: &'a [u64], offset: u32) -> Self {
        let mut scaling =
            Self { stakes, offset, weights: Vec::new(), total: 0, claims: BinaryHeap::new() };
        scaling.enter(0);
        scaling
    }

    /// The weights once they add up to `total`, which must not fall from call to call.
    pub fn grow_to(&mut self, total: u32) -> &[u32] {
        while self.total < total
            && let Some(claim) = self.claims.pop()
        {
            if claim.validator == self.weights.len() {
                self.weights.push(0);
                self.enter(claim.validator + 1);
            }
            self.weights[claim.validator] += 1;
            self.total += 1;
            self.claims.push(Claim { level: claim.level + OFFSET_PARTS, ..claim });
        }
        &self.weights
    }

    fn enter(&mut self, validator: usize) {
        let level = OFFSET_PARTS - self.offset;
        self.claims.extend(self.stakes.get(validator).map(|&stake| Claim {
            level,
            stake,
            validator,
        }));
    }
}

/// The greatest claim is the one that comes first.
impl Ord for Claim {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| u128::from(a.stake) * u128::from(b.level);
        cross(self, other).cmp(&cross(other, self)).then(other.validator.cmp(&self.validator))
    }
}

impl PartialOrd for Claim {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Calls `visit` on every way to share `total` among at most `validators`.
pub fn for_each_split(total: u32, validators: usize, visit: &mut impl FnMut(&[u32])) {
    fn extend(weights: &mut Vec<u32>, left: u32, room: usize, visit: &mut impl FnMut(&[u32])) {
        if left == 0 {
            return visit(weights);
        }
        let largest = weights.last().map_or(left, |last| left.min(*last));
        for weight in (1..=largest).filter(|weight| *weight as usize * room >= left as usize) {
            weights.push(weight);
            extend(weights, left - weight, room - 1, visit);
            weights.pop();
        }
    }
    extend(&mut Vec::new(), total, validators, visit);
}

/// Takes a unit from the poorest validator of some weight. `choice` says which weight.
pub fn take_unit(weights: &mut Vec<u32>, choice: u32) {
    let ends = run_ends(weights);
    if !ends.is_empty() {
        weights[ends[choice as usize % ends.len()] - 1] -= 1;
        weights.pop_if(|last| *last == 0);
    }
}

/// Gives a unit to the richest validator of some weight, 0 included. `choice` says which weight.
pub fn give_unit(weights: &mut Vec<u32>, validators: usize, choice: u32) {
    let mut starts = run_ends(weights);
    starts.pop_if(|start| *start == validators);
    starts.push(0);
    match weights.get_mut(starts[choice as usize % starts.len()]) {
        Some(weight) => *weight += 1,
        None => weights.push(1),
    }
}

/// The position after each run of equal weights.
fn run_ends(weights: &[u32]) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut end = 0;
    while let Some(first) = weights.get(end) {
        end = weights.partition_point(|weight| weight >= first);
        ends.push(end);
    }
    ends
}
