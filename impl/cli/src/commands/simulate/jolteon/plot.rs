//! Overhead against total weight, as SVG.

use std::io::Write;

use anyhow::{Context, Result};

use super::sweep::Point;
use crate::chart::{Chart, svg};

pub fn write(file: &mut impl Write, points: &[Point]) -> Result<()> {
    let line = |overhead: fn(&Point) -> f64| {
        points.iter().map(|point| (f64::from(point.total_weight), overhead(point))).collect()
    };
    let chart = Chart {
        title: "Time from finalization to output (simulated)",
        x_label: "total weight",
        y_label: "mean overhead, ms",
        lines: vec![
            ("slow path".into(), line(|point| point.slow.overhead_ms.mean)),
            ("fast path".into(), line(|point| point.fast.overhead_ms.mean)),
        ],
    };
    file.write_all(svg(&[chart])?.as_bytes()).context("cannot write the plot")
}
