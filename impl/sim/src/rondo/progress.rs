//! Progress after GST, as deadlines for the slowest honest node and for each honest joiner.

use std::collections::BTreeMap;
use std::time::Duration;

use prefin_kernel::rondo::Height;
use prefin_kernel::{Epoch, Party};

use super::patience;
use crate::Property::Termination;
use crate::{Scenario, Violation};

/// Timeouts that catching up may take. A node asks for blocks and then for beacons, and each
/// request reaches every peer within ten.
const CATCH_UP_TIMEOUTS: u32 = 32;
/// Epochs that a join may take. A request aims at most eight ahead, and may have just been missed.
const JOIN_EPOCHS: Epoch = 32;

pub(super) struct Progress {
    gst: Duration,
    /// The longest that the slowest honest node may go without an output.
    allowance: Duration,
    deadline: Duration,
    /// The last output of each honest node that has started and has not left.
    last_outputs: BTreeMap<Party, Height>,
    completed: Height,
    /// The last epoch whose committee is fixed.
    epoch: Epoch,
    /// Each honest joiner that waits: since when, and how many committees have passed it over.
    joiners: BTreeMap<Party, (Duration, Epoch)>,
}

impl Progress {
    pub fn new(scenario: &Scenario) -> Self {
        // At worst the faulty leaders follow each other, and each costs two timeouts.
        let allowance =
            patience(scenario) * (2 * scenario.faulty().count() as u32 + CATCH_UP_TIMEOUTS);
        let (gst, last_outputs) = (scenario.gst(), BTreeMap::new());
        Self {
            gst,
            allowance,
            deadline: gst + allowance,
            last_outputs,
            completed: 0,
            epoch: 0,
            joiners: BTreeMap::new(),
        }
    }

    /// The last beacon that all of them have output.
    pub fn completed(&self) -> Height {
        self.completed
    }

    /// `node` has started, output a beacon, or left.
    pub fn moved(&mut self, node: Party, last_output: Option<Height>, now: Duration) {
        match last_output {
            Some(height) => self.last_outputs.insert(node, height),
            None => self.last_outputs.remove(&node),
        };
        let completed = self.last_outputs.values().copied().min().unwrap_or(self.completed);
        if completed != self.completed {
            (self.completed, self.deadline) = (completed, now.max(self.gst) + self.allowance);
        }
    }

    /// `node` has started, and asks to join.
    pub fn await_join(&mut self, node: Party, now: Duration) {
        if self.last_outputs.contains_key(&node) {
            self.joiners.insert(node, (now.max(self.gst), 0));
        }
    }

    /// An honest node has learnt who is in `epoch`.
    pub fn committee(
        &mut self,
        epoch: Epoch,
        members: &[Party],
        now: Duration,
    ) -> Result<(), Violation> {
        let is_missed = epoch > self.epoch && now >= self.gst;
        self.epoch = self.epoch.max(epoch);
        self.joiners.retain(|node, _| !members.contains(node));
        self.joiners.iter_mut().try_for_each(|(node, (since, missed))| {
            *missed += Epoch::from(is_missed);
            Termination.require(*missed <= JOIN_EPOCHS || now <= *since + self.allowance, || {
                format!("node {node} was left out of {missed} committees after GST")
            })
        })
    }

    pub fn check_deadline(&self, now: Duration) -> Result<(), Violation> {
        Termination.require(now <= self.deadline, || {
            let (height, seconds) = (self.completed + 1, self.allowance.as_secs());
            format!("an honest node had no beacon {height} after waiting {seconds} s past GST")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Delays;
    use crate::rondo::Parameters;

    #[test]
    fn a_joiner_cannot_be_passed_over_for_ever() {
        let nodes = Parameters::new(5, 1).nodes().unwrap();
        let delays = Delays::new(&nodes, |_, _| Duration::ZERO).unwrap();
        let scenario = Scenario::new(nodes, delays, 100);
        let first_failure = |members: &[Party]| {
            let mut progress = Progress::new(&scenario);
            progress.moved(Party(4), Some(0), Duration::ZERO);
            progress.await_join(Party(4), Duration::ZERO);
            (1..100).find(|&e| progress.committee(e, members, Duration::from_secs(2 * e)).is_err())
        };
        assert_eq!((first_failure(&[Party(4)]), first_failure(&[Party(0)])), (None, Some(33)));
    }
}
