//! From a seed to keys and nodes, with their cryptography behind a memo.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use prefin_crypto::vss::{Batch, BatchHaven, Breeze, Checked, Commitment, Dealing, IdealVss};
use prefin_crypto::vss::{Polynomial, PolynomialCommitment, Row, Seed, Shape, Vss, VssError};
use prefin_crypto::{Signature, Signer, ideal};
use prefin_kernel::Party;
use prefin_protocol::rondo::bft::Config;
use prefin_protocol::rondo::{self, Ed25519, Genesis, Keys, Members, NodeKey, NodeSecret};
use prefin_protocol::rondo::{Numbered, Schemes};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::{Parameters, Sharing, patience};
use crate::memo::{Memo, Meter, lock};
use crate::scenario::Stream;
use crate::{Adversary, Cryptography, Scenario};

type SharedSigner = Arc<dyn Signer + Send + Sync>;

/// Every node's keys, and what all nodes share.
pub(super) struct Cast {
    pub genesis: Genesis,
    pub keys: Vec<NodeKey>,
    pub signers: Vec<SharedSigner>,
    pub meter: Meter,
    numbers: Arc<HashMap<NodeKey, Party>>,
    schemes: Schemes,
}

impl Cast {
    pub fn new(scenario: &Scenario, parameters: &Parameters) -> Self {
        let (meter, cryptography) = (Meter::default(), scenario.cryptography);
        let is_memoised = cryptography == Cryptography::Memoised;
        let (scheme, pairs) = keys(scenario);
        let (keys, signers): (Vec<_>, _) = pairs.into_iter().unzip();
        let checks = Memo::new(is_memoised, &meter);

        let (sharing, memo_meter) = (parameters.sharing, meter.clone());
        let made: Mutex<HashMap<Shape, Arc<dyn Vss>>> = Mutex::default();
        let sharing = move |shape| {
            let mut made = lock(&made);
            let make = || -> Arc<dyn Vss> {
                let inner: Box<dyn Vss> = match (cryptography, sharing) {
                    (Cryptography::Ideal, _) => Box::new(IdealVss::new(shape)),
                    (_, Sharing::Breeze) => Box::new(Breeze::new(shape)),
                    (_, Sharing::Haven) => Box::new(BatchHaven::new(shape)),
                };
                let checks = Memo::new(is_memoised, &memo_meter);
                Arc::new(MemoVss { inner, checks, openings: Memo::new(is_memoised, &memo_meter) })
            };
            made.entry(shape).or_insert_with(make).clone()
        };
        let members = keys[..parameters.members].to_vec();
        Self {
            genesis: Genesis { chain: Scenario::chain(), batch: parameters.batch as u64, members },
            numbers: Arc::new(keys.iter().copied().zip(scenario.committee.parties()).collect()),
            keys,
            signers,
            meter,
            schemes: Schemes {
                keys: Arc::new(MemoKeys { scheme, checks }),
                sharing: Arc::new(sharing),
            },
        }
    }

    /// Every node of the run is admitted, and is every other's contact.
    pub fn config(&self, scenario: &Scenario, node: Party) -> Config {
        let (numbers, mut schemes) = (self.numbers.clone(), self.schemes.clone());
        if scenario.adversary == Some(Adversary::FalseDealer) && scenario.corrupt.contains(&node) {
            schemes.sharing = self.crooked_sharing(scenario, node);
        }
        Config {
            genesis: self.genesis.clone(),
            schemes,
            admission: Arc::new(move |key, _| numbers.contains_key(key)),
            key: self.keys[node.index()],
            signer: self.signers[node.index()].clone(),
            contacts: self.keys.clone(),
            patience: patience(scenario),
        }
    }

    pub fn number(&self, key: &NodeKey) -> Party {
        self.numbers[key]
    }

    pub fn numbers(&self, members: &Members) -> Vec<Party> {
        members.keys().iter().map(|key| self.number(key)).collect()
    }

    fn crooked_sharing(&self, scenario: &Scenario, node: Party) -> rondo::Sharing {
        let honest = self.schemes.sharing.clone();
        let seed = scenario.rng(Stream::Adversary).random::<u64>() ^ u64::from(node.0);
        Arc::new(move |shape| {
            let rng = Mutex::new(ChaCha20Rng::seed_from_u64(seed));
            Arc::new(CrookedVss { inner: honest(shape), position: Mutex::new(node), rng })
        })
    }
}

fn keys(scenario: &Scenario) -> (Box<dyn Keys>, Vec<(NodeKey, SharedSigner)>) {
    let nodes = scenario.committee.parties();
    if scenario.cryptography == Cryptography::Ideal {
        let (verifier, signers) = ideal::signers(scenario.committee.size());
        let pair = |(node, signer)| (NodeKey::numbered(node), Arc::new(signer) as SharedSigner);
        return (Box::new(Numbered(verifier)), nodes.zip(signers).map(pair).collect());
    }
    let mut rng = scenario.rng(Stream::VoteKeys);
    let secrets = nodes.map(|_| NodeSecret::new(&rng.random()));
    let pair = |secret: NodeSecret| (secret.key(), Arc::new(secret) as SharedSigner);
    (Box::new(Ed25519), secrets.map(pair).collect())
}

struct MemoKeys {
    scheme: Box<dyn Keys>,
    checks: Memo<(NodeKey, Signature, Vec<u8>), bool>,
}

impl Keys for MemoKeys {
    fn verify(&self, key: &NodeKey, message: &[u8], signature: &Signature) -> bool {
        let compute = || self.scheme.verify(key, message, signature);
        self.checks.answer((*key, *signature, message.to_vec()), compute)
    }
}

/// Remembers the two calls that are the same at every holder.
struct MemoVss {
    inner: Box<dyn Vss>,
    checks: Memo<Labelled, Result<Checked, VssError>>,
    openings: Memo<(Vec<PolynomialCommitment>, Polynomial), bool>,
}

type Labelled = (Vec<u8>, Arc<Commitment>);

impl Vss for MemoVss {
    fn shape(&self) -> Shape {
        self.inner.shape()
    }

    fn deal(&self, label: &[u8], batch: &Batch) -> Result<Dealing, VssError> {
        self.inner.deal(label, batch)
    }

    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError> {
        let key = (label.to_vec(), commitment.clone());
        self.checks.answer(key, || self.inner.check(label, commitment))
    }

    fn verify_row(&self, checked: &Checked, holder: Party, row: &Row) -> Result<(), VssError> {
        self.inner.verify_row(checked, holder, row)
    }

    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool {
        let key = (commitments.to_vec(), polynomial.clone());
        self.openings.answer(key, || self.inner.opens(commitments, polynomial))
    }
}

/// A false dealer's scheme. It spoils its own row, and at times another's, and accepts any row.
struct CrookedVss {
    inner: Arc<dyn Vss>,
    /// Where it last saw itself in a committee.
    position: Mutex<Party>,
    rng: Mutex<ChaCha20Rng>,
}

impl Vss for CrookedVss {
    fn shape(&self) -> Shape {
        self.inner.shape()
    }

    fn deal(&self, label: &[u8], _: &Batch) -> Result<Dealing, VssError> {
        let (shape, mut rng) = (self.shape(), lock(&self.rng));
        let mut batch = Batch::random(shape, label, &Seed::new(rng.random()));
        let own = *lock(&self.position);
        let victim = Party(rng.random_range(0..shape.holders() as u32));
        for index in 0..shape.batch() {
            batch.falsify(own, index);
        }
        batch.falsify(victim, rng.random_range(0..2 * shape.batch()));
        self.inner.deal(label, &batch)
    }

    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError> {
        self.inner.check(label, commitment)
    }

    fn verify_row(&self, _: &Checked, holder: Party, _: &Row) -> Result<(), VssError> {
        *lock(&self.position) = holder;
        Ok(())
    }

    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool {
        self.inner.opens(commitments, polynomial)
    }
}
