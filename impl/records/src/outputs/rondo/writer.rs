//! Writes beacons as they come.

use std::collections::VecDeque;
use std::io::Write;

use prefin_kernel::Round;
use prefin_kernel::rondo::{Height, may_output_beacon};
use prefin_kernel::voting::is_next_round;
use prefin_protocol::breeze::Beacon;
use prefin_protocol::rondo::{Decision, Genesis};

use super::lines::{BeaconLine, BlockLine, HeaderLine};
use crate::jsonl::{write_header, write_line};
use crate::outputs::{FORMAT, VERSION, WriteError};

/// Writes the outputs file of a Rondo chain. It does not verify what it is given.
///
/// A block is held back until its beacon comes, so the file has no gap wherever the run stops.
#[derive(Debug)]
pub struct BeaconWriter<W> {
    out: W,
    genesis: Genesis,
    delivered: Height,
    last_output: Round,
    /// The blocks above `last_output`, in order.
    waiting: VecDeque<Decision>,
}

impl<W: Write> BeaconWriter<W> {
    /// Writes the header, whose `public_key` is [`Genesis::digest`].
    pub fn new(mut out: W, genesis: &Genesis) -> Result<Self, WriteError> {
        write_header(&mut out, FORMAT, VERSION, &HeaderLine::new(genesis))?;
        let genesis = genesis.clone();
        Ok(Self { out, genesis, delivered: 0, last_output: 0, waiting: VecDeque::new() })
    }

    /// Takes the committed block of the next height, from 1.
    pub fn block(&mut self, decision: &Decision) -> Result<(), WriteError> {
        let height = decision.block.height;
        if !is_next_round(self.delivered, height) {
            return Err(WriteError::BlockOutOfOrder(height));
        }
        self.delivered = height;
        self.waiting.push_back(decision.clone());
        Ok(())
    }

    /// Writes the beacon of the next round, from 1, after the block that was given for it.
    pub fn beacon(&mut self, beacon: &Beacon) -> Result<(), WriteError> {
        let is_due = may_output_beacon(self.last_output, self.delivered, beacon.round);
        let decision = self.waiting.front().filter(|_| is_due);
        let decision = decision.ok_or(WriteError::BeaconOutOfOrder(beacon.round))?;
        let line = BeaconLine::new(&self.genesis, decision.block.digest(), beacon)?;
        write_line(&mut self.out, &BlockLine::new(decision)?)?;
        write_line(&mut self.out, &line)?;
        self.waiting.pop_front();
        self.last_output = beacon.round;
        Ok(())
    }

    /// Flushes the destination and gives it back. Blocks that have no beacon yet are left out.
    pub fn finish(mut self) -> Result<W, WriteError> {
        self.out.flush()?;
        Ok(self.out)
    }
}
