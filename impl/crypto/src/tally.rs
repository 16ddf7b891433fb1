//! Counts distinct parties towards an authorised set.

use prefin_kernel::quorum::reaches_threshold;
use prefin_kernel::{Coalition, Party, Weight};

use crate::Access;

/// A set of parties under one [`Access`]. Each operation but `new` takes constant time.
#[derive(Clone, Debug)]
pub(crate) enum Tally {
    Weighted { members: Vec<bool>, weight: Weight, threshold: Weight },
    Quorum(Coalition),
}

impl Tally {
    pub(crate) fn new(access: &Access) -> Self {
        match access {
            Access::Weighted { weights, threshold } => Self::Weighted {
                members: vec![false; weights.len()],
                weight: Weight(0),
                threshold: *threshold,
            },
            Access::Quorum(committee) => Self::Quorum(Coalition::new(committee)),
        }
    }

    /// Adds `party`. A repeat or a stranger changes nothing, and gives `false`.
    pub(crate) fn add(&mut self, access: &Access, party: Party) -> bool {
        match (self, access) {
            (Self::Weighted { members, weight, .. }, Access::Weighted { weights, .. }) => {
                match (members.get_mut(party.index()), weights.get(party.index())) {
                    (Some(is_member @ false), Some(held)) => {
                        *is_member = true;
                        *weight = Weight(weight.0.saturating_add(held.0));
                        true
                    }
                    _ => false,
                }
            }
            (Self::Quorum(coalition), Access::Quorum(committee)) => coalition.add(committee, party),
            _ => false,
        }
    }

    pub(crate) fn is_authorised(&self) -> bool {
        match self {
            Self::Weighted { weight, threshold, .. } => reaches_threshold(*weight, *threshold),
            Self::Quorum(coalition) => coalition.is_quorum(),
        }
    }
}

impl Access {
    /// The number of parties, those without weight or stake included.
    pub fn size(&self) -> usize {
        match self {
            Self::Weighted { weights, .. } => weights.len(),
            Self::Quorum(committee) => committee.size(),
        }
    }
}
