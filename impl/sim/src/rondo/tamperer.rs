//! Corrupt nodes. Each runs the real machine, and the adversary tampers with what it sends.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use prefin_crypto::vss::Element;
use prefin_kernel::quorum::fault_bound;
use prefin_kernel::rondo::Phase;
use prefin_kernel::{Epoch, Party};
use prefin_protocol::breeze::Message as Breeze;
use prefin_protocol::rondo::bft::Message as Bft;
use prefin_protocol::rondo::{Block, Ledger, Message, Payload, Statement, Vote};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use super::nodes::Cast;
use crate::adversary::Crashes;
use crate::scenario::Stream;
use crate::{Adversary, Scenario};

/// The adversary's state in one run.
pub(super) struct Tamperer<'a> {
    scenario: &'a Scenario,
    cast: &'a Cast,
    rng: ChaCha20Rng,
    crashes: Crashes,
    /// Whom each partial dealer passes over in each epoch.
    unserved: BTreeMap<(Party, Epoch), Vec<Party>>,
}

impl<'a> Tamperer<'a> {
    pub fn new(scenario: &'a Scenario, cast: &'a Cast) -> Self {
        let mut rng = scenario.rng(Stream::Adversary);
        let crashes = Crashes::new(scenario, &mut rng);
        Self { scenario, cast, rng, crashes, unserved: BTreeMap::new() }
    }

    /// What `receiver` gets, if anything, when the machine of the corrupt `sender` sends `message`.
    pub fn tamper(
        &mut self,
        sender: Party,
        ledger: &Ledger,
        receiver: Party,
        message: &Rc<Message>,
    ) -> Option<Rc<Message>> {
        use Adversary::*;
        let is_passed_on = match (self.scenario.adversary, &**message) {
            (Some(Crash), _) => self.crashes.is_still_up(sender, ledger.height() + 1),
            _ if !self.scenario.is_honest(receiver) => true,
            (Some(SilentLeader), Message::Bft(Bft::Proposal { .. })) => false,
            (Some(EquivocatingLeader), Message::Bft(Bft::Proposal { view, block, .. }))
                if self.rng.random_ratio(1, 3) =>
            {
                let block = Arc::new(Block {
                    payload: Payload::new(b"twin".to_vec())?,
                    ..(**block).clone()
                });
                let twin = Bft::Proposal { view: *view, block, prepared: None };
                return Some(Rc::new(Message::Bft(twin)));
            }
            // Those who miss a QC enter the next view with other locks than the rest.
            (Some(EquivocatingLeader), Message::Bft(Bft::Qc(_))) => self.rng.random_ratio(2, 3),
            (Some(EquivocatingLeader), Message::Bft(Bft::Block(_) | Bft::Decisions(_))) => false,
            (Some(PartialDealer), Message::Breeze(epoch, Breeze::Deal { .. })) => {
                !self.unserved(sender, *epoch, ledger).contains(&receiver)
            }
            (Some(WithheldShares | PartialDealer), message) => !helps_to_reconstruct(message),
            (Some(LyingHolder), Message::Breeze(_, Breeze::Sum { .. }))
                if self.rng.random_bool(0.5) =>
            {
                return Some(Rc::new(falsify(message)));
            }
            (Some(FalseShares), _) => return Some(Rc::new(falsify(message))),
            _ => true,
        };
        is_passed_on.then(|| message.clone())
    }

    /// Whether the adversary delivers this at once. The first dealers to be certified are chosen,
    /// and the first sums are tried, so its own must come early.
    pub fn rushes(&self, sender: Party, receiver: Party, message: &Message) -> bool {
        use Adversary::*;
        let is_corrupt = |node| self.scenario.corrupt.contains(&node);
        matches!(
            self.scenario.adversary,
            Some(PartialDealer | FalseDealer | LyingHolder | FalseShares)
        ) && match message {
            Message::Breeze(_, Breeze::Receipt(_)) => is_corrupt(receiver),
            Message::Breeze(..) => is_corrupt(sender),
            _ => false,
        }
    }

    /// The votes that leavers send a leader, when it has asked `members` for theirs.
    pub fn leavers_votes(&self, members: &[Party], message: &Message) -> Vec<(Party, Message)> {
        let vote = match (self.scenario.adversary, message) {
            (Some(Adversary::VotingLeaver), Message::Bft(Bft::Proposal { view, block, .. })) => {
                Vote {
                    phase: Phase::Prepare,
                    height: block.height,
                    view: *view,
                    block: block.digest(),
                }
            }
            (Some(Adversary::VotingLeaver), Message::Bft(Bft::Qc(qc))) => match qc.vote.phase {
                Phase::Prepare => Vote { phase: Phase::PreCommit, ..qc.vote },
                Phase::PreCommit => Vote { phase: Phase::Commit, ..qc.vote },
                Phase::Commit => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let statement = Statement::Vote(vote).bytes(&self.cast.genesis.chain);
        let cast = |&leaver: &Party| {
            let signature = self.cast.signers[leaver.index()].sign(&statement);
            (leaver, Message::Bft(Bft::Vote { vote, signature }))
        };
        self.scenario.corrupt.iter().filter(|node| !members.contains(node)).map(cast).collect()
    }

    /// As many honest members as a certificate can do without.
    fn unserved(&mut self, dealer: Party, epoch: Epoch, ledger: &Ledger) -> &[Party] {
        self.unserved.entry((dealer, epoch)).or_insert_with(|| {
            let Some(configuration) = ledger.configuration(epoch) else { return Vec::new() };
            let mut members = self.cast.numbers(&configuration.members);
            let offline =
                members.iter().filter(|node| self.scenario.offline.contains(node)).count();
            let spare = fault_bound(configuration.members.committee().total()).0 as usize;
            members.retain(|&node| self.scenario.is_honest(node));
            members.shuffle(&mut self.rng);
            members.truncate(spare.saturating_sub(offline));
            members
        })
    }
}

fn helps_to_reconstruct(message: &Message) -> bool {
    matches!(
        message,
        Message::Beacons(_)
            | Message::Breeze(
                _,
                Breeze::Sum { .. }
                    | Breeze::Leaves { .. }
                    | Breeze::Polynomial { .. }
                    | Breeze::Row { .. }
                    | Breeze::Commitment { .. }
            )
    )
}

/// The same message, with every share and beacon in it off by one.
fn falsify(message: &Message) -> Message {
    let spoil = |element: &mut Element| *element = *element + Element::from(1);
    let mut message = message.clone();
    match &mut message {
        Message::Breeze(_, Breeze::Sum { share, .. }) => spoil(share),
        Message::Breeze(_, Breeze::Leaves { leaves, .. }) => {
            Arc::make_mut(leaves).iter_mut().for_each(|(_, leaf)| spoil(&mut leaf.share));
        }
        Message::Breeze(_, Breeze::Polynomial { polynomial, .. }) => {
            Arc::make_mut(polynomial).0.iter_mut().for_each(spoil);
        }
        Message::Beacons(beacons) => {
            beacons.iter_mut().for_each(|beacon| Arc::make_mut(beacon).value[0] ^= 1);
        }
        _ => {}
    }
    message
}
