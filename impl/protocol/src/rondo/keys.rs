//! A node's name is its public key, since its position changes from one committee to the next.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_crypto::ed25519::{self, SigningKey};
use prefin_crypto::{Signature, Signer, Verifier};
use prefin_kernel::Party;

/// A node's public key, unchecked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct NodeKey(pub [u8; 32]);

/// A signature scheme whose keys need not be known in advance.
pub trait Keys: Send + Sync {
    /// Whether `key` is well formed and signed `message`.
    fn verify(&self, key: &NodeKey, message: &[u8], signature: &Signature) -> bool;
}

/// Ed25519. Verification is strict, so that all nodes judge a signature alike.
#[derive(Clone, Copy, Debug)]
pub struct Ed25519;

/// A node's key for [`Ed25519`]. It is wiped when dropped.
pub struct NodeSecret(SigningKey);

/// Keys that are mere positions in a list that is known in advance, such as an ideal scheme's.
#[derive(Clone, Debug)]
pub struct Numbered<V>(pub V);

impl NodeKey {
    /// The key of `party` under [`Numbered`].
    pub fn numbered(party: Party) -> Self {
        let mut bytes = [0; 32];
        bytes[..4].copy_from_slice(&party.0.to_be_bytes());
        Self(bytes)
    }
}

impl NodeSecret {
    /// The key that a uniform, secret `seed` gives.
    pub fn new(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_seed(seed))
    }

    /// Its public side.
    pub fn key(&self) -> NodeKey {
        NodeKey(self.0.public_key())
    }
}

impl Signer for NodeSecret {
    fn sign(&self, message: &[u8]) -> Signature {
        self.0.sign(message)
    }
}

impl Keys for Ed25519 {
    fn verify(&self, key: &NodeKey, message: &[u8], signature: &Signature) -> bool {
        ed25519::verify(&key.0, message, signature)
    }
}

impl<V: Verifier + Send + Sync> Keys for Numbered<V> {
    fn verify(&self, key: &NodeKey, message: &[u8], signature: &Signature) -> bool {
        let [a, b, c, d, ..] = key.0;
        let party = Party(u32::from_be_bytes([a, b, c, d]));
        *key == NodeKey::numbered(party) && self.0.verify(party, message, signature)
    }
}

impl fmt::Debug for NodeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().take(4).try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
