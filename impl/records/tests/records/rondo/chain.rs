//! Seeded Rondo chains with real keys and dealings, built without a network.

use std::sync::Arc;

use prefin_crypto::Signer;
use prefin_crypto::vss::{Batch, Breeze, Checked, Polynomial, Seed};
use prefin_kernel::rondo::{Phase, index_of, opens_epoch};
use prefin_kernel::{Party, Round};
use prefin_protocol::breeze::{Beacon, BeaconProof, Certificate, Dealer};
use prefin_protocol::rondo::{
    Admission, Block, Change, Decision, Ed25519, Genesis, Ledger, NodeKey, NodeSecret, Opening,
    Payload, Qc, Request, Schemes, Sharing, Statement, Vote,
};
use prefin_records::outputs::BeaconWriter;
use sha2::{Digest, Sha256};

use crate::support::context;

/// Nodes are numbered from 0, and 0 to 3 are the first committee.
pub type Node = u8;

#[derive(Clone)]
pub struct Chain {
    pub genesis: Genesis,
    pub decisions: Vec<Decision>,
    pub beacons: Vec<Beacon>,
    ledger: Ledger,
    /// The current epoch's chosen dealings, each with its polynomials.
    dealings: Vec<(Checked, Vec<Polynomial>)>,
}

fn secret(node: Node) -> NodeSecret {
    NodeSecret::new(&[node; 32])
}

pub fn key(node: Node) -> NodeKey {
    secret(node).key()
}

pub fn request(change: Change, epoch: u64, node: Node) -> Request {
    Request::new(&context(0).chain, change, epoch, key(node), &secret(node))
}

/// `block`, with a commitQC that these `signers` sign as positions 0, 1, and so on.
pub fn decide(block: Block, signers: &[Node]) -> Decision {
    let vote = Vote { phase: Phase::Commit, height: block.height, view: 1, block: block.digest() };
    Decision { block: Arc::new(block), qc: Arc::new(certify(vote, signers)) }
}

pub fn certify(vote: Vote, signers: &[Node]) -> Qc {
    let message = Statement::Vote(vote).bytes(&context(0).chain);
    let signatures = (0..).zip(signers.iter().map(|&node| secret(node).sign(&message)));
    Qc { vote, signatures: signatures.collect() }
}

/// The `input` of a round of the chain "sample", byte for byte as the manual has it.
pub fn input(epoch: u64, round: Round) -> Vec<u8> {
    [b"prefin/breeze/beacon/v1\x06sample", &epoch.to_be_bytes()[..], &round.to_be_bytes()].concat()
}

/// The beacon whose randomness is the hash of `proof`'s secret, whether or not that is true.
pub fn beacon(epoch: u64, round: Round, proof: BeaconProof) -> Beacon {
    let hash = Sha256::new_with_prefix(input(epoch, round));
    let value = hash.chain_update(proof.polynomial.secret().to_bytes()).finalize().into();
    Beacon { round, value, proof }
}

pub fn breeze() -> Sharing {
    Arc::new(|shape| Arc::new(Breeze::new(shape)))
}

impl Chain {
    pub fn new(batch: u64, sharing: Sharing) -> Self {
        let genesis =
            Genesis { chain: context(0).chain, batch, members: (0..4).map(key).collect() };
        let ledger = Ledger::new(&genesis, Schemes { keys: Arc::new(Ed25519), sharing }).unwrap();
        Self { genesis, decisions: Vec::new(), beacons: Vec::new(), ledger, dealings: Vec::new() }
    }

    /// The chain of the pinned sample: B = 2, node 4 joins, and then node 0 leaves.
    pub fn sample(sharing: Sharing) -> Self {
        let mut chain = Self::new(2, sharing);
        chain.epoch(&[(Change::Join, 4)]).epoch(&[(Change::Leave, 0)]).epoch(&[]);
        chain
    }

    /// Adds an epoch, whose first block carries these requests.
    pub fn epoch(&mut self, changes: &[(Change, Node)]) -> &mut Self {
        let epoch = self.ledger.current().epoch();
        let mut requests: Vec<Request> =
            changes.iter().map(|&(change, node)| request(change, epoch, node)).collect();
        for _ in 0..self.genesis.batch {
            self.round(std::mem::take(&mut requests));
        }
        self
    }

    fn round(&mut self, requests: Vec<Request>) {
        let (height, batch) = (self.ledger.height() + 1, self.genesis.batch);
        let opening =
            opens_epoch(height, batch).then(|| Opening { certificates: self.deal(), requests });
        let (parent, payload) = (self.ledger.tip(), Payload::new(vec![height as u8]).unwrap());
        let quorum = self.quorum();
        let block = Block { height, parent, next_leader: key(quorum[0]), payload, opening };
        let anybody: Admission = Arc::new(|_, _| true);
        self.ledger.check_proposal(&block, &anybody).unwrap();
        let decision = decide(block, &quorum);
        let epoch = self.ledger.deliver(&decision).unwrap().epoch;

        let index = index_of(height, batch) as usize;
        let proof = BeaconProof {
            polynomial: self.dealings.iter().map(|(_, polynomials)| &polynomials[index]).sum(),
            entries: self.dealings.iter().map(|(dealt, _)| dealt.entry(index).unwrap()).collect(),
        };
        self.beacons.push(beacon(epoch, height, proof));
        self.decisions.push(decision);
    }

    /// The first n − t members of the next height's committee.
    fn quorum(&self) -> Vec<Node> {
        let keys = self.ledger.current().members.keys();
        let node = |member: &NodeKey| (0..=Node::MAX).find(|&node| key(node) == *member).unwrap();
        keys.iter().take(keys.len() - (keys.len() - 1) / 3).map(node).collect()
    }

    /// The first t + 1 members deal.
    fn deal(&mut self) -> Vec<Arc<Certificate>> {
        let (setup, quorum) = (&self.ledger.current().setup, self.quorum());
        let shape = setup.vss.shape();
        let first = || shape.parties().take(shape.threshold());
        let deal = |party: Party| {
            let label = setup.label(party);
            let batch = Batch::random(shape, &label, &Seed::new([7; 32]));
            let dealing = setup.vss.deal(&label, &batch).unwrap();
            let polynomial = |index| {
                let share = |holder: Party| (holder, dealing.rows[holder.index()].shares[index]);
                Polynomial::interpolate(shape, &Vec::from_iter(first().map(share))).unwrap()
            };
            let polynomials = (0..shape.batch()).map(polynomial).collect();
            let dealer = Dealer { party: party.0, root: dealing.root };
            let receipts = quorum.iter().map(|&node| secret(node).sign(&setup.receipt(&dealer)));
            let certificate = Certificate { dealer, signatures: (0..).zip(receipts).collect() };
            let checked = setup.vss.check(&label, &dealing.commitment).unwrap();
            (Arc::new(certificate), (checked, polynomials))
        };
        let certificates;
        (certificates, self.dealings) = first().map(deal).unzip();
        certificates
    }

    /// The header on line 1, the block of height h on line 2h, and its beacon on line 2h + 1.
    pub fn file(&self) -> String {
        let mut writer = BeaconWriter::new(Vec::new(), &self.genesis).unwrap();
        self.decisions.iter().for_each(|decision| writer.block(decision).unwrap());
        self.beacons.iter().for_each(|beacon| writer.beacon(beacon).unwrap());
        String::from_utf8(writer.finish().unwrap()).unwrap()
    }
}
