//! Counts one kind of signed message towards certificates.

use std::collections::BTreeMap;

use prefin_kernel::{Coalition, Committee, Party};

use super::Signatures;

/// At most one ballot a party and round, grouped by the `Subject` that they are for. A round of
/// voting is Jolteon's round, or a phase of Rondo-BFT.
pub(crate) struct Ballots<Subject, Entry, Round = prefin_kernel::Round> {
    rounds: BTreeMap<Round, RoundBallots<Subject, Entry>>,
}

struct RoundBallots<Subject, Entry> {
    voters: Coalition,
    piles: BTreeMap<Subject, (Coalition, Signatures<Entry>)>,
    is_certified: bool,
}

impl<Subject: Ord, Entry, Round: Ord> Default for Ballots<Subject, Entry, Round> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Subject: Ord, Entry, Round: Ord> Ballots<Subject, Entry, Round> {
    pub fn new() -> Self {
        Self { rounds: BTreeMap::new() }
    }

    /// Whether a ballot from `party` could still count, and so is worth a signature check.
    pub fn wants(&self, round: Round, party: Party) -> bool {
        self.rounds
            .get(&round)
            .is_none_or(|ballots| !ballots.is_certified && !ballots.voters.contains(party))
    }

    /// Counts a checked ballot. Gives the subject's signatures when this one completes a quorum.
    pub fn add(
        &mut self,
        committee: &Committee,
        round: Round,
        party: Party,
        subject: Subject,
        entry: Entry,
    ) -> Option<Signatures<Entry>> {
        let ballots = self.rounds.entry(round).or_insert_with(|| RoundBallots {
            voters: Coalition::new(committee),
            piles: BTreeMap::new(),
            is_certified: false,
        });
        if ballots.is_certified || !ballots.voters.add(committee, party) {
            return None;
        }
        let (supporters, signatures) =
            ballots.piles.entry(subject).or_insert_with(|| (Coalition::new(committee), Vec::new()));
        supporters.add(committee, party);
        signatures.push((party.0, entry));
        ballots.is_certified = supporters.is_quorum();
        ballots.is_certified.then(|| std::mem::take(signatures))
    }

    /// Whether some honest party has cast a ballot in `round`.
    pub fn has_honest_voter(&self, round: Round) -> bool {
        self.rounds.get(&round).is_some_and(|ballots| ballots.voters.has_honest_party())
    }

    /// Whether the ballots counted here made a certificate for `round`.
    pub fn is_certified(&self, round: Round) -> bool {
        self.rounds.get(&round).is_some_and(|ballots| ballots.is_certified)
    }

    pub fn forget_before(&mut self, round: Round) {
        self.rounds = self.rounds.split_off(&round);
    }
}
