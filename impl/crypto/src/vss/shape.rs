//! The size of a sharing.

use prefin_kernel::quorum::fault_bound;
use prefin_kernel::{Party, Stake};

use super::VssError;

/// n holders and B secrets. Any t + 1 holders reconstruct, for t = ⌊(n − 1)/3⌋ (erratum R2).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    holders: u32,
    batch: u32,
}

impl Shape {
    /// The most holders.
    pub const MAX_HOLDERS: usize = 1_000;
    /// The most secrets in a batch.
    pub const MAX_BATCH: usize = 10_000;

    /// Refuses fewer than 4 holders, an empty batch, and anything past the limits.
    pub fn new(holders: usize, batch: usize) -> Result<Self, VssError> {
        if !(4..=Self::MAX_HOLDERS).contains(&holders) {
            Err(VssError::Holders(holders))
        } else if !(1..=Self::MAX_BATCH).contains(&batch) {
            Err(VssError::Batch(batch))
        } else {
            Ok(Self { holders: holders as u32, batch: batch as u32 })
        }
    }

    /// n.
    pub fn holders(self) -> usize {
        self.holders as usize
    }

    /// B.
    pub fn batch(self) -> usize {
        self.batch as usize
    }

    /// t + 1: the shares that reconstruct a polynomial, and the coefficients that it has.
    pub fn threshold(self) -> usize {
        fault_bound(Stake(self.holders.into())).0 as usize + 1
    }

    /// Every holder, in order.
    pub fn parties(self) -> impl Iterator<Item = Party> + Clone {
        (0..self.holders).map(Party)
    }

    /// Whether `party` is a holder.
    pub fn contains(self, party: Party) -> bool {
        party.0 < self.holders
    }

    /// A leaf for each polynomial, one for the shares, and one for BatchHAVEN's columns.
    pub(super) fn commitment_leaves(self) -> usize {
        self.width() + 2
    }

    /// The polynomials in a dealing: one for each secret, and then the mask.
    pub(super) fn width(self) -> usize {
        self.batch() + 1
    }

    pub(super) fn to_bytes(self) -> [u8; 8] {
        (u64::from(self.holders) << 32 | u64::from(self.batch)).to_be_bytes()
    }
}
