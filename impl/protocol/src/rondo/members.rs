//! One committee, and the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use prefin_crypto::{Signature, Verifier};
use prefin_kernel::{Committee, Party, Stake};

use super::{BlockError, Change, Keys, NodeKey, Request};

/// Distinct keys in order, with one unit of stake each. A [`Party`] is a position in that order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Members {
    keys: Vec<NodeKey>,
    positions: BTreeMap<NodeKey, Party>,
    committee: Committee,
}

impl Members {
    /// `None` if there is no key, or one comes twice.
    pub(super) fn new(keys: Vec<NodeKey>) -> Option<Self> {
        let committee = Committee::new(vec![Stake(1); keys.len()]).ok()?;
        let positions: BTreeMap<_, _> = keys.iter().copied().zip(committee.parties()).collect();
        (positions.len() == keys.len()).then_some(Self { keys, positions, committee })
    }

    /// Every member, in order.
    pub fn keys(&self) -> &[NodeKey] {
        &self.keys
    }

    /// The member at a position.
    pub fn key(&self, party: Party) -> Option<NodeKey> {
        self.keys.get(party.index()).copied()
    }

    /// The position of a member.
    pub fn party(&self, key: &NodeKey) -> Option<Party> {
        self.positions.get(key).copied()
    }

    /// Whether `key` is a member's.
    pub fn contains(&self, key: &NodeKey) -> bool {
        self.positions.contains_key(key)
    }

    /// The stakes, for the kernel's quorum rules.
    pub fn committee(&self) -> &Committee {
        &self.committee
    }

    /// Whether `request` would change anything.
    pub(super) fn is_changed_by(&self, request: &Request) -> bool {
        self.contains(&request.node) == (request.change == Change::Leave)
    }

    /// Those that stay, in their order, and then the joiners in the order of their requests.
    pub(super) fn after(&self, requests: &[Request]) -> Result<Vec<NodeKey>, BlockError> {
        let mut named = BTreeSet::new();
        if !requests.iter().all(|request| self.is_changed_by(request) && named.insert(request.node))
        {
            return Err(BlockError::VoidRequest);
        }
        let stayers = self.keys.iter().filter(|key| !named.contains(key));
        let joins = requests.iter().filter(|request| request.change == Change::Join);
        Ok(stayers.chain(joins.map(|request| &request.node)).copied().collect())
    }
}

/// Checks a signature by its signer's position.
pub(super) struct Roster {
    pub members: Arc<Members>,
    pub keys: Arc<dyn Keys>,
}

impl Verifier for Roster {
    fn verify(&self, party: Party, message: &[u8], signature: &Signature) -> bool {
        self.members.key(party).is_some_and(|key| self.keys.verify(&key, message, signature))
    }
}
