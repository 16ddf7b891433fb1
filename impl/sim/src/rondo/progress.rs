//! Progress after GST, as a deadline for the slowest honest node.

use std::collections::BTreeMap;
use std::time::Duration;

use prefin_kernel::Party;
use prefin_kernel::rondo::Height;

use crate::Property::Termination;
use crate::{Scenario, Violation};

/// Timeouts that catching up may take. A node asks for blocks and then for beacons, and each
/// request reaches every peer within ten.
const CATCH_UP_TIMEOUTS: u32 = 32;

pub(super) struct Progress {
    gst: Duration,
    /// The longest that the slowest honest node may go without an output.
    allowance: Duration,
    deadline: Duration,
    /// The last output of each honest node that has started and has not left.
    last_outputs: BTreeMap<Party, Height>,
    completed: Height,
}

impl Progress {
    pub fn new(scenario: &Scenario) -> Self {
        // At worst the faulty leaders follow each other, and each costs two timeouts.
        let allowance =
            scenario.patience() * (2 * scenario.faulty().count() as u32 + CATCH_UP_TIMEOUTS);
        let (gst, last_outputs) = (scenario.gst(), BTreeMap::new());
        Self { gst, allowance, deadline: gst + allowance, last_outputs, completed: 0 }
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

    pub fn check_deadline(&self, now: Duration) -> Result<(), Violation> {
        Termination.require(now <= self.deadline, || {
            let (height, seconds) = (self.completed + 1, self.allowance.as_secs());
            format!("an honest node had no beacon {height} after waiting {seconds} s past GST")
        })
    }
}
