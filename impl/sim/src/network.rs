//! How long a message takes, and whether it arrives.

use std::time::Duration;

use prefin_kernel::{Committee, Party};
use rand::RngExt;
use rand_chacha::ChaCha20Rng;

use crate::scenario::Stream;
use crate::{Scenario, SimError};

/// The one-way delay from each validator to each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delays(Vec<Vec<Duration>>);

impl Delays {
    /// The longest delay.
    pub const MAX: Duration = Duration::from_secs(3600);

    /// Tabulates `delay(from, to)` for `committee`. A message to oneself takes no time.
    pub fn new(
        committee: &Committee,
        delay: impl Fn(Party, Party) -> Duration,
    ) -> Result<Self, SimError> {
        if committee.size() > Scenario::MAX_VALIDATORS {
            return Err(SimError::TooManyValidators(committee.size()));
        }
        let cell = |from, to| if from == to { Duration::ZERO } else { delay(from, to) };
        let row = |from| committee.parties().map(|to| cell(from, to)).collect();
        let delays = Self(committee.parties().map(row).collect());
        if delays.longest() > Self::MAX { Err(SimError::TooSlow) } else { Ok(delays) }
    }

    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn longest(&self) -> Duration {
        self.0.iter().flatten().copied().max().unwrap_or_default()
    }
}

/// The delays, and before GST a partition that shifts.
pub(crate) struct Network<'a> {
    delays: &'a Delays,
    gst: Duration,
    patience: Duration,
    rng: ChaCha20Rng,
    is_cut_off: Vec<bool>,
    next_shift: Duration,
}

impl<'a> Network<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            delays: &scenario.delays,
            gst: scenario.gst(),
            patience: scenario.patience(),
            rng: scenario.rng(Stream::Network),
            is_cut_off: vec![false; scenario.committee.size()],
            next_shift: Duration::ZERO,
        }
    }

    /// When a message that is sent `now` arrives, if it does.
    pub fn arrival(&mut self, from: Party, to: Party, now: Duration) -> Option<Duration> {
        let delay = self.delays.0[from.index()][to.index()];
        if now >= self.gst || from == to {
            return Some(now + delay);
        }
        if now >= self.next_shift {
            self.shift(now);
        }
        // Within a side, messages are late enough to race the timeouts, and some are lost too.
        let is_lost = self.is_cut_off[from.index()] != self.is_cut_off[to.index()]
            || self.rng.random_ratio(1, 20);
        let held_back = self.rng.random_range(Duration::ZERO..self.patience / 3);
        (!is_lost).then(|| (now + held_back).min(self.gst) + delay)
    }

    /// Cuts off a half, so that neither side has a quorum, or a few, who are then left behind.
    fn shift(&mut self, now: Duration) {
        let one_in = if self.rng.random_ratio(1, 3) { 2 } else { 5 };
        self.is_cut_off.fill_with(|| self.rng.random_ratio(1, one_in));
        self.next_shift = now + self.rng.random_range(self.patience..self.patience * 4);
    }
}
