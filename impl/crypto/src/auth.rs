//! Ordinary signatures, for votes. A threshold share is no evidence of who voted: whoever holds
//! enough shares can compute anybody's.

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_kernel::Party;

/// One party's signature, unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Signature(pub [u8; 64]);

/// One party's signing key.
pub trait Signer {
    /// Signs `message`, deterministically.
    fn sign(&self, message: &[u8]) -> Signature;
}

/// The public keys of a committee.
pub trait Verifier {
    /// Whether `party` is a member and signed `message`.
    fn verify(&self, party: Party, message: &[u8], signature: &Signature) -> bool;
}
