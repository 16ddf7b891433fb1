//! Batched verifiable secret sharing with no trusted setup, from "Rondo: Scalable and
//! Reconfiguration-Friendly Randomness Beacon".
//!
//! A dealer shares a [`Batch`] of B secrets among n holders, each by a polynomial of degree t.
//! Everybody gets the [`Commitment`], and each holder its [`Row`]: one share of every secret, and
//! one proof for them all. That proof cannot vouch for a single share (erratum R6), so a share is
//! opened as a [`Leaf`] of a Merkle tree, which shows only that the dealer dealt it. Whether t + 1
//! shares are *true* is settled by interpolating them and asking [`Vss::opens`].
//!
//! The group is ristretto255: nothing here needs a pairing.

mod batch;
mod breeze;
mod commitment;
mod field;
mod haven;
#[cfg(feature = "ideal")]
mod ideal;
mod inner_product;
mod merkle;
mod pedersen;
mod row;
mod shape;

use std::sync::Arc;

use prefin_kernel::Party;

pub use batch::{Batch, Seed};
pub use breeze::Breeze;
pub use commitment::{Checked, Column, Commitment, Entry, PolynomialCommitment, Root};
pub use field::{Element, Polynomial};
pub use haven::{BatchHaven, Echo, VerifiedEcho};
#[cfg(feature = "ideal")]
pub use ideal::IdealVss;
pub use row::{Leaf, OpenableRow, Row};
pub use shape::Shape;

/// A batched verifiable sharing for one [`Shape`]. Every method is a pure function.
///
/// A `label` names one dealing, such as by its chain, epoch and dealer. Nothing that was made
/// under one label passes under another.
pub trait Vss: Send + Sync {
    /// The numbers of holders and of secrets.
    fn shape(&self) -> Shape;

    /// BatchCommit and BatchEval. Fails only if the batch has another shape.
    fn deal(&self, label: &[u8], batch: &Batch) -> Result<Dealing, VssError>;

    /// The part of BatchVerifyEval that is the same for every holder.
    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError>;

    /// The rest of it: whether every share in `row` is the committed polynomial's value at
    /// `holder`, and is the leaf that the root binds.
    fn verify_row(&self, checked: &Checked, holder: Party, row: &Row) -> Result<(), VssError>;

    /// Whether `polynomial` has t + 1 coefficients, and is the sum of those that `commitments`
    /// commit to. It takes variable time, so the polynomial must be public.
    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool;
}

/// What a dealer sends.
#[derive(Clone, Debug)]
pub struct Dealing {
    /// The name of the commitment.
    pub root: Root,
    /// For everybody.
    pub commitment: Arc<Commitment>,
    /// For each holder in order, over a private channel.
    pub rows: Vec<Arc<Row>>,
}

/// Why a shape, a commitment or a row is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VssError {
    /// With fewer than 4 holders t is 0, and every share is the secret.
    #[error("a sharing has 4 to {max} holders, not {0}", max = Shape::MAX_HOLDERS)]
    Holders(usize),
    /// There are no secrets, or too many.
    #[error("a batch has 1 to {max} secrets, not {0}", max = Shape::MAX_BATCH)]
    Batch(usize),
    /// The batch or the checked commitment is for other numbers of holders or secrets.
    #[error("it was made for another shape")]
    OtherShape,
    /// A list is too long or too short for the shape.
    #[error("a list has {found} entries, not {expected}")]
    Length {
        /// What the shape calls for.
        expected: usize,
        /// What was given.
        found: usize,
    },
    /// A polynomial commitment encodes no element of the group.
    #[error("a commitment is not a point of ristretto255")]
    Point,
    /// The root does not bind these values at this place.
    #[error("the root does not bind it")]
    Unbound,
    /// The proof does not show that the shares lie on the committed polynomials.
    #[error("the proof of the shares fails")]
    Proof,
}

fn expect_length<T>(list: &[T], expected: usize) -> Result<(), VssError> {
    let found = list.len();
    if found == expected { Ok(()) } else { Err(VssError::Length { expected, found }) }
}

#[expect(clippy::expect_used, reason = "only a list of 2^32 items fails, and a shape bounds all")]
fn encode(value: &impl borsh::BorshSerialize) -> Vec<u8> {
    borsh::to_vec(value).expect("encoding to memory succeeds")
}
