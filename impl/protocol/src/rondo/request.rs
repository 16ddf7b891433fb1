//! JOIN and LEAVE, each signed by the node that it is about (erratum R12).

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::ChainId;
use prefin_crypto::{Signature, Signer};
use prefin_kernel::Epoch;

use super::{Keys, NodeKey, Statement};

/// What a node asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Change {
    /// To become a member.
    Join,
    /// To stop being one.
    Leave,
}

/// A membership request. It counts in one block of one chain, so it cannot be replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Request {
    /// What is asked.
    pub change: Change,
    /// The epoch whose first block may carry it. It takes effect in the epoch after.
    pub epoch: Epoch,
    /// Who asks.
    pub node: NodeKey,
    /// On [`Statement::Request`].
    pub signature: Signature,
}

impl Request {
    /// The request of `node`, whose key `signer` has.
    pub fn new(
        chain: &ChainId,
        change: Change,
        epoch: Epoch,
        node: NodeKey,
        signer: &dyn Signer,
    ) -> Self {
        let signature = signer.sign(&Statement::Request { change, epoch, node }.bytes(chain));
        Self { change, epoch, node, signature }
    }

    pub(super) fn is_signed(&self, chain: &ChainId, keys: &dyn Keys) -> bool {
        let Self { change, epoch, node, signature } = *self;
        keys.verify(&node, &Statement::Request { change, epoch, node }.bytes(chain), &signature)
    }
}
