//! A beacon, and the check of its value that anybody can make (erratum R12).

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_btc::Context;
use prefin_crypto::vss::{Element, Entry, Polynomial, Vss};
use prefin_kernel::rondo::{epoch_of, index_of};
use prefin_kernel::{Party, Round};
use sha2::{Digest, Sha256};

use super::setup::{bind, label};
use super::{Dealer, common_subset};

/// One round's random value. Every honest member gives the same bytes, proof included.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Beacon {
    /// The round, which is the height that released it. Epoch e has rounds eB + 1 to eB + B.
    pub round: Round,
    /// The SHA-256 of the chain, the epoch, the round and the summed secret (erratum R8).
    pub value: [u8; 32],
    /// That no other value is possible for these dealers.
    pub proof: BeaconProof,
}

/// An opening of the sum of the chosen dealers' commitments for one round.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct BeaconProof {
    /// The sum of their polynomials. Its constant term is the secret.
    pub polynomial: Polynomial,
    /// Their commitments for this round, in ascending order of dealer.
    pub entries: Vec<Entry>,
}

/// Why a beacon is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BeaconError {
    /// The round belongs to another epoch, or is 0.
    #[error("its round is not in this epoch")]
    OtherEpoch,
    /// The dealers that it is checked against cannot be an epoch's.
    #[error("the dealers are not t + 1 distinct members")]
    Dealers,
    /// The proof has too many commitments or too few.
    #[error("its proof does not have one commitment for each dealer")]
    Entries,
    /// A commitment is not the one that this dealer's root binds for the round.
    #[error("its proof has a commitment that dealer {0} did not make for this round")]
    Entry(Party),
    /// The polynomial is not the committed one.
    #[error("its polynomial does not match the dealers' commitments")]
    Polynomial,
    /// The value is not the hash of the polynomial's secret.
    #[error("its value is not the hash of its secret")]
    Value,
}

fn value(context: &Context, round: Round, secret: Element) -> [u8; 32] {
    Sha256::new()
        .chain_update(Beacon::input(context, round))
        .chain_update(secret.to_bytes())
        .finalize()
        .into()
}

impl Beacon {
    /// The tag with which every [`Self::input`] begins.
    pub const DST: &str = "prefin/breeze/beacon/v1";

    /// What a round's value hashes before its secret.
    pub fn input(context: &Context, round: Round) -> Vec<u8> {
        bind(Self::DST.as_bytes(), context, &[&round.to_be_bytes()])
    }

    pub(super) fn new(context: &Context, round: Round, proof: BeaconProof) -> Self {
        Self { round, value: value(context, round, proof.polynomial.secret()), proof }
    }

    /// Checks the value against the `dealers` that the epoch's first block names, in any order.
    /// The caller vouches that this block is committed, and that `vss` has the epoch's shape.
    pub fn verify(
        &self,
        context: &Context,
        vss: &dyn Vss,
        dealers: &[Dealer],
    ) -> Result<(), BeaconError> {
        let (shape, BeaconProof { polynomial, entries }) = (vss.shape(), &self.proof);
        let batch = shape.batch() as u64;
        if self.round == 0 || epoch_of(self.round, batch) != context.epoch {
            return Err(BeaconError::OtherEpoch);
        }
        let dealers = common_subset(shape, dealers).ok_or(BeaconError::Dealers)?;
        if entries.len() != dealers.len() {
            return Err(BeaconError::Entries);
        }
        let index = index_of(self.round, batch) as usize;
        for (dealer, entry) in dealers.iter().zip(entries) {
            let party = Party(dealer.party);
            if !entry.is_in(&dealer.root, &label(context, party), shape, index) {
                return Err(BeaconError::Entry(party));
            }
        }
        let commitments: Vec<_> = entries.iter().map(|entry| entry.commitment).collect();
        if !vss.opens(&commitments, polynomial) {
            Err(BeaconError::Polynomial)
        } else if self.value != value(context, self.round, polynomial.secret()) {
            Err(BeaconError::Value)
        } else {
            Ok(())
        }
    }
}
