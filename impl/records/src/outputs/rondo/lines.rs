//! The lines of a Rondo file, as they are spelled in JSON.

use borsh::BorshDeserialize;
use prefin_btc::{ChainId, Context, Digest};
use prefin_kernel::rondo::{Height, epoch_of};
use prefin_kernel::{Epoch, Round};
use prefin_protocol::breeze::Beacon;
use prefin_protocol::rondo::{Decision, Genesis, NodeKey};
use serde::{Deserialize, Serialize};

use crate::outputs::lines::Hex;
use crate::outputs::{Fault, RONDO};

/// The first line, less its `format` and `version`.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct HeaderLine {
    pub(super) scheme: String,
    pub(super) chain: String,
    pub(super) public_key: Hex,
    pub(super) dst: String,
    batch: u64,
    members: Vec<Hex<[u8; 32]>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct BlockLine {
    height: Height,
    block: Hex,
    commit_qc: Hex,
}

#[derive(Serialize, Deserialize)]
pub(super) struct BeaconLine {
    pub(super) epoch: Epoch,
    pub(super) round: Round,
    pub(super) value: Hex<[u8; 32]>,
    pub(super) input: Hex,
    pub(super) randomness: Hex<[u8; 32]>,
    proof: Hex,
}

/// What a beacon hashes before its secret.
pub(super) fn input(genesis: &Genesis, round: Round) -> Vec<u8> {
    let epoch = epoch_of(round, genesis.batch);
    Beacon::input(&Context { chain: genesis.chain.clone(), epoch }, round)
}

impl HeaderLine {
    pub(super) fn new(genesis: &Genesis) -> Self {
        Self {
            scheme: RONDO.into(),
            chain: genesis.chain.as_str().into(),
            public_key: Hex(genesis.digest().0.to_vec()),
            dst: Beacon::DST.into(),
            batch: genesis.batch,
            members: genesis.members.iter().map(|key| Hex(key.0)).collect(),
        }
    }

    pub(super) fn genesis(&self, chain: ChainId) -> Genesis {
        let members = self.members.iter().map(|key| NodeKey(key.0)).collect();
        Genesis { chain, batch: self.batch, members }
    }
}

impl BlockLine {
    pub(super) fn new(Decision { block, qc }: &Decision) -> std::io::Result<Self> {
        let (bytes, commit_qc) = (borsh::to_vec(block)?, borsh::to_vec(qc)?);
        Ok(Self { height: block.height, block: Hex(bytes), commit_qc: Hex(commit_qc) })
    }

    pub(super) fn decision(&self) -> Result<Decision, Fault> {
        let (block, qc) = (decode("block", &self.block)?, decode("commit_qc", &self.commit_qc)?);
        let decision = Decision { block, qc };
        if decision.block.height == self.height { Ok(decision) } else { Err(Fault::Height) }
    }
}

impl BeaconLine {
    pub(super) fn new(genesis: &Genesis, block: Digest, beacon: &Beacon) -> std::io::Result<Self> {
        Ok(Self {
            epoch: epoch_of(beacon.round, genesis.batch),
            round: beacon.round,
            value: Hex(block.0),
            input: Hex(input(genesis, beacon.round)),
            randomness: Hex(beacon.value),
            proof: Hex(borsh::to_vec(&beacon.proof)?),
        })
    }

    pub(super) fn beacon(&self) -> Result<Beacon, Fault> {
        let proof = decode("proof", &self.proof)?;
        Ok(Beacon { round: self.round, value: self.randomness.0, proof })
    }
}

/// Bytes that are left over are an error too, so a value has one spelling.
fn decode<T: BorshDeserialize>(field: &'static str, bytes: &Hex) -> Result<T, Fault> {
    borsh::from_slice(&bytes.0).map_err(|_| Fault::Encoding(field))
}
