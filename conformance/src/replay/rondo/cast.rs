//! Every node's keys, and the constants of a behaviour.

use std::collections::BTreeSet;
use std::sync::Arc;

use prefin_btc::ChainId;
use prefin_crypto::vss::{Breeze, IdealVss};
use prefin_crypto::{Signer, ideal};
use prefin_kernel::{Epoch, Party};
use prefin_protocol::rondo::{Ed25519, Genesis, NodeKey, NodeSecret, Numbered, Schemes};

use crate::replay::Crypto;
use crate::replay::step::{party_value, read_party};
use crate::tla::{ShapeError, Value};

pub(super) type SharedSigner = Arc<dyn Signer + Send + Sync>;

/// The most nodes in a behaviour: a node's number is its key's seed.
const MAX_NODES: usize = u8::MAX as usize;

pub(super) struct Cast {
    pub genesis: Genesis,
    pub schemes: Schemes,
    pub corrupt: BTreeSet<Party>,
    /// By epoch, the joiners that the admission rule lets in.
    pub joins: Vec<BTreeSet<Party>>,
    /// By epoch, the honest members that sign a LEAVE.
    leaves: Vec<BTreeSet<Party>>,
    keys: Vec<(NodeKey, SharedSigner)>,
}

pub(super) fn read_nodes(value: &Value) -> Result<BTreeSet<Party>, ShapeError> {
    value.set()?.iter().map(read_party).collect()
}

impl Cast {
    pub fn read(setup: &Value, crypto: Crypto) -> Result<Self, ShapeError> {
        let size = setup.field("nodes")?.set()?.len();
        if size > MAX_NODES {
            return Err(ShapeError::new(format_args!("at most {MAX_NODES} nodes"), size));
        }
        let (schemes, keys) = match crypto {
            Crypto::Ideal => ideal_keys(size),
            Crypto::Real => real_keys(size),
        };
        let by_epoch = |name| -> Result<Vec<_>, ShapeError> {
            setup.field(name)?.function()?.values().map(read_nodes).collect()
        };
        let chain = ChainId::new("replay").ok_or_else(|| ShapeError::new("a chain", "none"))?;
        let mut cast = Self {
            genesis: Genesis { chain, batch: setup.field("batch")?.int()?, members: Vec::new() },
            schemes,
            corrupt: read_nodes(setup.field("corrupt")?)?,
            joins: by_epoch("joins")?,
            leaves: by_epoch("leaves")?,
            keys,
        };
        let founders = read_nodes(setup.field("founders")?)?.into_iter().map(|node| cast.key(node));
        cast.genesis.members = founders.collect::<Result<_, _>>()?;
        Ok(cast)
    }

    pub fn honest(&self) -> impl Iterator<Item = Party> {
        (0..self.keys.len() as u32).map(Party).filter(|node| !self.corrupt.contains(node))
    }

    pub fn key(&self, node: Party) -> Result<NodeKey, ShapeError> {
        self.entry(node).map(|(key, _)| *key)
    }

    pub fn signer(&self, node: Party) -> Result<&SharedSigner, ShapeError> {
        self.entry(node).map(|(_, signer)| signer)
    }

    pub fn node(&self, key: &NodeKey) -> Result<Party, ShapeError> {
        let index = self.keys.iter().position(|(other, _)| other == key);
        let unknown = || ShapeError::new("a node's key", format_args!("{key:?}"));
        index.map(|index| Party(index as u32)).ok_or_else(unknown)
    }

    pub fn signs_leave(&self, node: Party, epoch: Epoch) -> bool {
        self.corrupt.contains(&node)
            || self.leaves.get(epoch as usize).is_some_and(|leavers| leavers.contains(&node))
    }

    fn entry(&self, node: Party) -> Result<&(NodeKey, SharedSigner), ShapeError> {
        self.keys.get(node.index()).ok_or_else(|| ShapeError::new("a node", party_value(node)))
    }
}

fn ideal_keys(size: usize) -> (Schemes, Vec<(NodeKey, SharedSigner)>) {
    let (verifier, signers) = ideal::signers(size);
    let schemes = Schemes {
        keys: Arc::new(Numbered(verifier)),
        sharing: Arc::new(|shape| Arc::new(IdealVss::new(shape))),
    };
    let entry = |(number, signer)| (NodeKey::numbered(Party(number)), Arc::new(signer) as _);
    (schemes, (0..).zip(signers).map(entry).collect())
}

fn real_keys(size: usize) -> (Schemes, Vec<(NodeKey, SharedSigner)>) {
    let schemes = Schemes {
        keys: Arc::new(Ed25519),
        sharing: Arc::new(|shape| Arc::new(Breeze::new(shape))),
    };
    let secrets = (0..size).map(|number| NodeSecret::new(&[number as u8; 32]));
    (schemes, secrets.map(|secret| (secret.key(), Arc::new(secret) as _)).collect())
}
