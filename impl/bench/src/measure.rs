//! Timing by this thread's CPU clock, which stands still while other processes run.

use std::hint::black_box;

use rustix::time::{ClockId, clock_gettime};

/// Work is repeated until it has taken this long, so the slowest is run only once.
const BUDGET_MS: f64 = 400.0;

fn now_ms() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// The median time of `work` in milliseconds, and its last result.
pub fn median_ms<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let (began, mut times) = (now_ms(), Vec::new());
    loop {
        let start = now_ms();
        let result = black_box(work());
        let end = now_ms();
        times.push(end - start);
        if end - began >= BUDGET_MS {
            times.sort_by(f64::total_cmp);
            return (times[times.len() / 2], result);
        }
    }
}
