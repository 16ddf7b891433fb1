//! The quantities that the rules speak of.

/// A round of consensus. Genesis is round 0, and the first block is in round 1.
pub type Round = u64;

/// A span of rounds with one committee and one key.
pub type Epoch = u64;

/// A validator, by its position in the committee, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Party(pub u32);

/// Voting power in consensus, in the chain's smallest unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stake(pub u128);

/// A number of points on a sharing polynomial: stake after rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weight(pub u32);

impl Party {
    /// The party's position in any list that is in committee order.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
