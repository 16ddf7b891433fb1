//! Follows a file's blocks from the first committee, and checks beacons against them.

use std::sync::Arc;

use prefin_btc::Digest;
use prefin_crypto::vss::Breeze;
use prefin_kernel::rondo::epoch_of;
use prefin_protocol::rondo::{
    BlockError, Delivered, Ed25519, Genesis, GenesisError, Ledger, Schemes,
};

use super::lines::{BeaconLine, BlockLine, input};
use crate::outputs::Fault;

/// The chain as far as the file has proved it. Every rule is the [`Ledger`]'s.
pub(super) struct Replay {
    genesis: Genesis,
    start: Ledger,
    ledger: Ledger,
    /// The digest of each of the ledger's blocks, from height 1.
    blocks: Vec<Digest>,
}

impl Replay {
    pub(super) fn new(genesis: Genesis) -> Result<Self, GenesisError> {
        // BatchHAVEN commits to its secrets as Breeze does, so its beacons pass the same check.
        let schemes = Schemes {
            keys: Arc::new(Ed25519),
            sharing: Arc::new(|shape| Arc::new(Breeze::new(shape))),
        };
        let start = Ledger::new(&genesis, schemes)?;
        Ok(Self { genesis, ledger: start.clone(), start, blocks: Vec::new() })
    }

    pub(super) fn fingerprint(&self) -> Digest {
        self.start.tip()
    }

    /// Takes the next block. One of height 1 starts over, as the next of several joined files does.
    pub(super) fn deliver(&mut self, line: &BlockLine) -> Result<Delivered, Fault> {
        let decision = line.decision()?;
        let mut restart = (decision.block.height == 1).then(|| self.start.clone());
        let ledger = restart.as_mut().unwrap_or(&mut self.ledger);
        let delivered = ledger.deliver(&decision).map_err(|error| match error {
            BlockError::Height => Fault::OutOfOrder(ledger.height().saturating_add(1)),
            other => Fault::Block(other),
        })?;
        if let Some(ledger) = restart {
            self.ledger = ledger;
            self.blocks.clear();
        }
        self.blocks.push(delivered.digest);
        Ok(delivered)
    }

    pub(super) fn check(&self, line: &BeaconLine) -> Result<(), Fault> {
        let index = line.round.checked_sub(1).and_then(|index| usize::try_from(index).ok());
        let block = index.and_then(|index| self.blocks.get(index)).ok_or(Fault::Uncommitted)?;
        if line.epoch != epoch_of(line.round, self.genesis.batch) {
            Err(Fault::Epoch)
        } else if line.value.0 != block.0 {
            Err(Fault::Value)
        } else if line.input.0 != input(&self.genesis, line.round) {
            Err(Fault::Input)
        } else {
            let verdict = self.ledger.verify_beacon(&line.beacon()?).ok_or(Fault::Uncommitted)?;
            verdict.map_err(Fault::Beacon)
        }
    }
}
