//! The search for good weights. It is not trusted: the kernel checks what it finds.
//!
//! It scales the stakes with several rounding offsets, then moves single units of weight between
//! validators. Every step is integer arithmetic, and its random choices come from a fixed seed.

mod gauge;
mod shapes;
mod walk;

use std::collections::BTreeSet;

pub use gauge::{Gap, Problem};
use gauge::{ONE, Reading};
use shapes::{Scaling, for_each_split};
use walk::Walker;

use crate::plan::is_within_limits;

/// Raise this with any change that can alter a plan, a change of a constant included.
pub const VERSION: u32 = 1;

/// Up to this total, every way to share the weight is tried.
const EXHAUSTIVE_UP_TO: u32 = 24;
/// The rounding offsets in sixteenths, the most promising first.
const OFFSETS: [u32; 12] = [8, 9, 7, 10, 6, 11, 5, 12, 4, 13, 2, 0];
/// The largest knapsack that a scan solves exactly.
const EXACT_IN_SCAN: u64 = 1 << 13;

/// Weights, richest validator first, and their measure.
#[derive(Clone)]
struct Candidate {
    weights: Vec<u32>,
    reading: Reading,
}

/// A point of a scaling. There are thousands, so its weights are made again when needed.
struct Point {
    offset: u32,
    reading: Reading,
}

impl Point {
    fn candidate(&self, problem: &Problem) -> Candidate {
        let mut scaling = Scaling::new(&problem.stakes, self.offset);
        Candidate { weights: scaling.grow_to(self.reading.total).to_vec(), reading: self.reading }
    }
}

/// The valid weights of least total that the search finds, up to the total `limit`.
pub fn least_total(problem: &Problem, limit: u32) -> Option<Vec<u32>> {
    let least_strained = |total| all_valid(problem, total).min_by_key(|c| c.reading.strain);
    let small = (1..=limit.min(EXHAUSTIVE_UP_TO)).find_map(least_strained);
    if small.is_some() || limit <= EXHAUSTIVE_UP_TO {
        return small.map(|candidate| candidate.weights);
    }

    let (mut best, mut misses) = (None, Vec::new());
    let to_beat = |best: &Option<Candidate>| best.as_ref().map_or(limit + 1, |c| c.reading.total);
    for offset in OFFSETS {
        for point in scan(problem, offset, to_beat(&best) - 1) {
            if point.reading.is_valid {
                best = Some(point.candidate(problem));
                break;
            }
            misses.push(point);
        }
    }

    let mut walker = Walker::new(problem);
    best = best.map(|valid| walker.shrink(valid));
    // A much smaller total has little strain without being near to valid.
    misses.retain(|point| point.reading.total > EXHAUSTIVE_UP_TO.max(to_beat(&best) / 2));
    for miss in best_of_each_total(misses, |reading| reading.strain) {
        if miss.reading.total < to_beat(&best) && !walker.is_spent() {
            let repaired = walker.repair(miss.candidate(problem).weights);
            best = repaired.map(|valid| walker.shrink(valid)).or(best);
        }
    }
    best.map(|candidate| candidate.weights)
}

/// The valid weights within `budget` whose last threshold is the least part of their total, of
/// those that the search finds. `least` must be valid and within the budget.
pub fn lowest_fast(problem: &Problem, least: Vec<u32>, budget: u32) -> Vec<u32> {
    // Two such parts differ by at least 2⁻⁴⁰, so 42 bits order them exactly.
    let rank = |reading: &Reading| {
        let threshold = reading.secret_weight / ONE + 1;
        ((threshold << 42) / i64::from(reading.total), reading.total)
    };
    let promise =
        |reading: &Reading| ((reading.secret_weight + ONE / 2) << 20) / i64::from(reading.total);
    let points = OFFSETS.iter().flat_map(|offset| scan(problem, *offset, budget));
    let points: Vec<_> = points.filter(|point| point.reading.is_valid).collect();

    let small = (1..=budget.min(EXHAUSTIVE_UP_TO)).flat_map(|total| all_valid(problem, total));
    let scaled = points.iter().min_by_key(|point| rank(&point.reading));
    let mut found: Vec<_> = small.chain(scaled.map(|point| point.candidate(problem))).collect();
    let mut walker = Walker::new(problem);
    for point in best_of_each_total(points, promise) {
        if !walker.is_spent() {
            found.push(walker.lower_threshold(point.candidate(problem).weights));
        }
    }
    found.push(walker.lower_threshold(least.clone()));
    let valid = found.into_iter().filter(|candidate| candidate.reading.is_valid);
    valid.min_by_key(|candidate| rank(&candidate.reading)).map_or(least, |best| best.weights)
}

/// Every valid way to share `total`.
fn all_valid(problem: &Problem, total: u32) -> impl Iterator<Item = Candidate> {
    let mut valid = Vec::new();
    for_each_split(total, problem.stakes.len(), &mut |weights| {
        let reading = problem.measure(weights, u64::MAX);
        valid.extend(reading.is_valid.then(|| Candidate { weights: weights.to_vec(), reading }));
    });
    valid.into_iter()
}

/// Measures the scaling with `offset` at rising totals up to `limit`: at every total while that
/// is cheap, and then at ever fewer.
fn scan(problem: &Problem, offset: u32, limit: u32) -> impl Iterator<Item = Point> {
    let mut scaling = Scaling::new(&problem.stakes, offset);
    let (mut total, mut holders) = (0, 0);
    std::iter::from_fn(move || {
        if total >= limit {
            return None;
        }
        let points_per_doubling = (200_000 / (holders + 1)).clamp(16, 1_000) as u32;
        total = limit.min(total + 1 + total / points_per_doubling);
        let weights = scaling.grow_to(total);
        holders = weights.len();
        is_within_limits(holders, total)
            .then(|| Point { offset, reading: problem.measure(weights, EXACT_IN_SCAN) })
    })
}

/// The point of least `cost` at each total, the cheapest first.
fn best_of_each_total(mut points: Vec<Point>, cost: impl Fn(&Reading) -> i64) -> Vec<Point> {
    let mut totals = BTreeSet::new();
    points.sort_by_key(|point| cost(&point.reading));
    points.retain(|point| totals.insert(point.reading.total));
    points
}
