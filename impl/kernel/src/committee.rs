//! A committee's stakes, and sets of its members.

use alloc::{vec, vec::Vec};

#[cfg(hax)]
use crate::contracts;
use crate::{Party, Stake, quorum};

/// The validators of one epoch. The total stake is positive and no sum of stakes overflows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Committee {
    stakes: Vec<Stake>,
    total: Stake,
}

/// Why a list of stakes is no committee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommitteeError {
    /// Nobody has stake.
    NoStake,
    /// There are more than [`Committee::MAX_SIZE`] validators.
    TooManyParties,
    /// The total is above [`Committee::MAX_TOTAL`].
    TooMuchStake,
}

#[cfg_attr(hax, hax_lib::attributes)]
impl Committee {
    /// The most validators in a committee.
    pub const MAX_SIZE: usize = 1_000_000;
    /// The largest total stake, 2¹²⁶: a sum of three totals still fits.
    pub const MAX_TOTAL: Stake = Stake(1 << 126);

    /// The committee in which party i holds `stakes[i]`.
    #[cfg_attr(hax, hax_lib::ensures(|result| contracts::committee_new(&stakes, &result)))]
    pub fn new(stakes: Vec<Stake>) -> Result<Self, CommitteeError> {
        let mut total: u128 = 0;
        for stake in stakes.iter() {
            total = total.saturating_add(stake.0);
        }
        if stakes.len() > Self::MAX_SIZE {
            Err(CommitteeError::TooManyParties)
        } else if total == 0 {
            Err(CommitteeError::NoStake)
        } else if total > Self::MAX_TOTAL.0 {
            Err(CommitteeError::TooMuchStake)
        } else {
            Ok(Self { stakes, total: Stake(total) })
        }
    }

    /// The number of validators.
    pub fn size(&self) -> usize {
        self.stakes.len()
    }

    /// Each validator's stake, in order.
    pub fn stakes(&self) -> &[Stake] {
        &self.stakes
    }

    /// N, the total stake.
    pub fn total(&self) -> Stake {
        self.total
    }

    /// Whether `party` is a validator.
    pub fn contains(&self, party: Party) -> bool {
        party.index() < self.stakes.len()
    }
}

// An opaque iterator type is no plain data, and no rule depends on it.
#[cfg_attr(hax, hax_lib::exclude)]
impl Committee {
    /// Every validator, in order.
    pub fn parties(&self) -> impl Iterator<Item = Party> + use<> {
        (0..self.stakes.len() as u32).map(Party)
    }
}

/// A set of validators and their joint stake. Use it with one committee only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coalition {
    members: Vec<bool>,
    stake: Stake,
    total: Stake,
}

#[cfg_attr(hax, hax_lib::attributes)]
impl Coalition {
    /// The empty set.
    #[cfg_attr(hax, hax_lib::ensures(|result| contracts::coalition_new(committee, &result)))]
    pub fn new(committee: &Committee) -> Self {
        Self { members: vec![false; committee.size()], stake: Stake(0), total: committee.total }
    }

    /// Adds `party`. A repeat or a stranger changes nothing, and gives `false`.
    #[cfg_attr(hax, hax_lib::ensures(|result|
        contracts::coalition_add(self, committee, party, future(self), result)
    ))]
    #[expect(clippy::indexing_slicing, reason = "coalition_no_panic")]
    pub fn add(&mut self, committee: &Committee, party: Party) -> bool {
        let i = party.index();
        let is_new = committee.contains(party) && i < self.members.len() && !self.members[i];
        if is_new {
            self.members[i] = true;
            self.stake = Stake(self.stake.0.saturating_add(committee.stakes[i].0));
        }
        is_new
    }

    /// Whether `party` is a member.
    #[expect(clippy::indexing_slicing, reason = "coalition_no_panic")]
    pub fn contains(&self, party: Party) -> bool {
        party.index() < self.members.len() && self.members[party.index()]
    }

    /// The members' joint stake.
    pub fn stake(&self) -> Stake {
        self.stake
    }

    /// See [`quorum::is_quorum`].
    pub fn is_quorum(&self) -> bool {
        quorum::is_quorum(self.stake, self.total)
    }

    /// See [`quorum::has_honest_party`].
    pub fn has_honest_party(&self) -> bool {
        quorum::has_honest_party(self.stake, self.total)
    }
}
