//! A committee, the messages in flight, and the checks that every test gets.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use prefin_btc::{ChainId, Context};
use prefin_crypto::ideal;
use prefin_crypto::vss::{Batch, Breeze, Checked, Commitment, Dealing, Element, IdealVss};
use prefin_crypto::vss::{Polynomial, PolynomialCommitment, Row, Seed, Shape, Vss, VssError};
use prefin_kernel::{Party, Round};
use prefin_protocol::breeze::{Beacon, Certificate, Config, Dealer, Effect, Event, Fault, Input};
use prefin_protocol::breeze::{Member, Message, Path, Setup, Task};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

/// Every test runs epoch 1, so that a round is not its index plus one.
pub const BATCH: usize = 3;
pub const FIRST: Round = 4;
pub const LAST: Round = 6;

/// Sees a message's sender and receiver, may rewrite it, and says whether it arrives.
pub type Link = Box<dyn FnMut(u32, u32, &mut Message) -> bool>;

pub fn real(n: usize) -> Arc<dyn Vss> {
    Arc::new(Breeze::new(Shape::new(n, BATCH).unwrap()))
}

pub fn ideal(n: usize) -> Arc<dyn Vss> {
    Arc::new(IdealVss::new(Shape::new(n, BATCH).unwrap()))
}

pub fn context(chain: &str, epoch: u64) -> Context {
    Context { chain: ChainId::new(chain).unwrap(), epoch }
}

pub fn spoil(element: &mut Element) {
    *element = *element + Element::from(1);
}

/// A corrupt holder's scheme: it signs for any row.
struct Accomplice(Arc<dyn Vss>);

impl Vss for Accomplice {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn deal(&self, label: &[u8], batch: &Batch) -> Result<Dealing, VssError> {
        self.0.deal(label, batch)
    }

    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError> {
        self.0.check(label, commitment)
    }

    fn verify_row(&self, _: &Checked, _: Party, _: &Row) -> Result<(), VssError> {
        Ok(())
    }

    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool {
        self.0.opens(commitments, polynomial)
    }
}

pub struct Network {
    pub setup: Setup,
    pub members: Vec<Member>,
    pub corrupt: BTreeSet<u32>,
    pub link: Link,
    pub rng: ChaCha8Rng,
    in_flight: Vec<(u32, u32, Message)>,
    pub timers: Vec<(u32, Task)>,
    released: Vec<Round>,
    pub chosen: Vec<Dealer>,
    pub certificates: BTreeMap<u32, Arc<Certificate>>,
    /// All that honest members sent, before the link saw it.
    pub sent: Vec<(u32, u32, Message)>,
    /// Of honest members.
    pub events: Vec<(u32, Event)>,
    pub beacons: BTreeMap<(u32, Round), Beacon>,
}

impl Network {
    pub fn new(vss: Arc<dyn Vss>, corrupt: &[u32]) -> Self {
        let n = vss.shape().holders();
        let (verifier, signers) = ideal::signers(n);
        let setup = Setup { context: context("test", 1), vss, verifier: Arc::new(verifier) };
        let member = |(party, signer): (u32, ideal::IdealSigner)| {
            let mut setup = setup.clone();
            if corrupt.contains(&party) {
                setup.vss = Arc::new(Accomplice(setup.vss));
            }
            let (party, signer, patience) =
                (Party(party), Arc::new(signer), Duration::from_secs(1));
            Member::new(Config { setup, party, signer, patience }).unwrap()
        };
        Self {
            members: (0..).zip(signers).map(member).collect(),
            setup,
            corrupt: corrupt.iter().copied().collect(),
            link: Box::new(|_, _, _| true),
            rng: ChaCha8Rng::seed_from_u64(0),
            in_flight: Vec::new(),
            timers: Vec::new(),
            released: vec![0; n],
            chosen: Vec::new(),
            certificates: BTreeMap::new(),
            sent: Vec::new(),
            events: Vec::new(),
            beacons: BTreeMap::new(),
        }
    }

    pub fn parties(&self) -> std::ops::Range<u32> {
        0..self.members.len() as u32
    }

    pub fn honest(&self) -> Vec<u32> {
        self.parties().filter(|party| !self.corrupt.contains(party)).collect()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    /// What `dealer` deals, unless a test says otherwise.
    pub fn batch(&self, dealer: u32) -> Batch {
        Batch::random(self.setup.vss.shape(), &self.setup.label(Party(dealer)), &seed(dealer))
    }

    pub fn deal(&mut self, dealer: u32) {
        self.give(dealer, Input::Deal(&seed(dealer)));
    }

    /// The dealers deal, unless they have, and are certified and chosen by all.
    pub fn share(&mut self, dealers: &[u32]) {
        for &dealer in dealers {
            let dealt = self.members[dealer as usize].handle(Input::Deal(&seed(dealer)));
            self.apply(dealer, dealt.unwrap_or_default());
        }
        self.deliver_all();
        let chosen = self.agree_on(dealers);
        self.parties().for_each(|party| drop(self.give(party, Input::Choose(&chosen))));
    }

    pub fn agree_on(&mut self, dealers: &[u32]) -> Vec<Dealer> {
        let certificates: Vec<_> = dealers.iter().map(|d| self.certificates[d].clone()).collect();
        self.chosen = self.setup.check_certificates(&certificates).unwrap();
        self.chosen.clone()
    }

    pub fn release(&mut self, round: Round) {
        self.parties().for_each(|party| drop(self.give(party, Input::Release(round))));
        self.deliver_all();
    }

    pub fn give(&mut self, party: u32, input: Input<'_>) -> Vec<Effect> {
        if let Input::Release(round) = input {
            self.released[party as usize] = self.released[party as usize].max(round);
        }
        let effects = self.members[party as usize].handle(input).unwrap();
        self.apply(party, effects.clone());
        effects
    }

    /// Asserts that `message` is a fault of its sender, and has no other effect.
    #[track_caller]
    pub fn refuses(&mut self, (from, to): (u32, u32), message: &Message, fault: Fault) {
        let effects = self.members[to as usize].handle(Input::Message(Party(from), message));
        assert_eq!(effects.unwrap(), [Effect::Event(Event::Fault(Party(from), fault))]);
    }

    fn apply(&mut self, party: u32, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Send(to, message) => self.post(party, to.0, message),
                Effect::Broadcast(m) => {
                    self.parties().for_each(|to| self.post(party, to, m.clone()))
                }
                Effect::Schedule { task, .. } => self.timers.push((party, task)),
                _ if self.corrupt.contains(&party) => {}
                Effect::Certified(all) => drop(self.setup.check_certificates(&all).unwrap()),
                Effect::Beacon(beacon) => self.record(party, beacon),
                Effect::Event(event) => {
                    if let Event::Fault(culprit, fault) = event {
                        assert!(self.corrupt.contains(&culprit.0), "{culprit} is framed: {fault}");
                    }
                    self.events.push((party, event));
                }
            }
        }
    }

    fn record(&mut self, party: u32, beacon: Beacon) {
        assert!(beacon.round <= self.released[party as usize]);
        assert_eq!(beacon.verify(&self.setup.context, &*self.setup.vss, &self.chosen), Ok(()));
        let secret =
            |d: &Dealer| self.batch(d.party).secret((beacon.round - FIRST) as usize).unwrap();
        assert_eq!(beacon.proof.polynomial.secret(), self.chosen.iter().map(secret).sum());
        assert!(self.beacons.values().all(|other| other.round != beacon.round || *other == beacon));
        assert_eq!(self.beacons.insert((party, beacon.round), beacon), None, "a second beacon");
    }

    fn post(&mut self, from: u32, to: u32, message: Message) {
        if let Message::Certificate(certificate) = &message {
            self.certificates.insert(from, certificate.clone());
        }
        if !self.corrupt.contains(&from) {
            self.assert_keeps_secrets(from, to, &message);
            self.sent.push((from, to, message.clone()));
        }
        self.in_flight.push((from, to, message));
    }

    fn assert_keeps_secrets(&self, from: u32, to: u32, message: &Message) {
        match message {
            Message::Sum { index, .. }
            | Message::Leaves { index, .. }
            | Message::Polynomial { index, .. } => {
                assert!(FIRST + Round::from(*index) <= self.released[from as usize], "R10");
            }
            Message::Row { dealer, .. } => assert!(self.corrupt.contains(dealer), "a row leaks"),
            Message::Deal { commitment, row } => {
                let vss = &self.setup.vss;
                let checked = vss.check(&self.setup.label(Party(from)), commitment).unwrap();
                assert_eq!(vss.verify_row(&checked, Party(to), row), Ok(()), "R4");
            }
            _ => {}
        }
    }

    /// Delivers any one message, through its wire form. Gives `false` if there is none.
    pub fn deliver_one(&mut self) -> bool {
        if self.in_flight.is_empty() {
            return false;
        }
        let position = self.below(self.in_flight.len());
        let (from, to, mut message) = self.in_flight.swap_remove(position);
        if (self.link)(from, to, &mut message) {
            let message = borsh::from_slice(&borsh::to_vec(&message).unwrap()).unwrap();
            self.give(to, Input::Message(Party(from), &message));
        }
        true
    }

    pub fn deliver_all(&mut self) {
        while self.deliver_one() {}
    }

    /// Fires every timer, and delivers what follows.
    pub fn time_out(&mut self) {
        for (party, task) in mem::take(&mut self.timers) {
            self.give(party, Input::Task(task));
        }
        self.deliver_all();
    }

    pub fn all_have(&self, round: Round) -> bool {
        self.honest().iter().all(|&party| self.beacons.contains_key(&(party, round)))
    }

    pub fn paths(&self) -> BTreeSet<Path> {
        let path = |(_, event): &(u32, Event)| match event {
            Event::Finished { path, .. } => Some(*path),
            _ => None,
        };
        self.events.iter().filter_map(path).collect()
    }

    pub fn faults(&self) -> BTreeSet<(u32, Fault)> {
        let fault = |(_, event): &(u32, Event)| match event {
            Event::Fault(party, fault) => Some((party.0, *fault)),
            _ => None,
        };
        self.events.iter().filter_map(fault).collect()
    }

    /// The honest members that had this event.
    pub fn who(&self, event: Event) -> BTreeSet<u32> {
        self.events.iter().filter(|(_, each)| *each == event).map(|&(party, _)| party).collect()
    }
}

fn seed(dealer: u32) -> Seed {
    Seed::new([dealer as u8; 32])
}
