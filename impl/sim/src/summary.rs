//! The parts that every report is made of.

use std::time::Duration;

use serde::Serialize;

/// A distribution. Percentiles are by nearest rank; with no samples, all is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of samples.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// Their median.
    pub p50: f64,
    /// Their 99th percentile.
    pub p99: f64,
    /// The greatest.
    pub max: f64,
}

/// A validator that an honest one caught.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Culprit {
    /// The validator, counted from 0.
    pub validator: u32,
    /// What it sent.
    pub fault: String,
    /// How often an honest validator saw that.
    pub times: u64,
}

impl Summary {
    pub(crate) fn of(mut samples: Vec<Duration>) -> Self {
        samples.sort_unstable();
        let count = samples.len();
        let percentile = |p: usize| {
            samples.get((count * p).div_ceil(100).saturating_sub(1)).map_or(0.0, |&time| ms(time))
        };
        let mean = ms(samples.iter().sum()) / count.max(1) as f64;
        Self { count, mean, p50: percentile(50), p99: percentile(99), max: percentile(100) }
    }
}

pub(crate) fn ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let summary = Summary::of((1..=200).rev().map(Duration::from_millis).collect());
        assert_eq!(
            summary,
            Summary { count: 200, mean: 100.5, p50: 100.0, p99: 198.0, max: 200.0 }
        );
        assert_eq!(Summary::of(Vec::new()), Summary::default());
    }
}
