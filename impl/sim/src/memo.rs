//! Shares the results of pure cryptographic calls among validators, and meters the calls.

use std::collections::HashMap;
use std::hash::Hash;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prefin_crypto::{
    Access, CombineError, FalseShare, Output, Share, Signature, ThresholdScheme, Verifier,
};
use prefin_kernel::Party;

use crate::Work;

/// Many rounds' worth for the largest committee.
const ENTRIES_PER_GENERATION: usize = 1 << 15;

/// What the calls since the last reading would have cost a validator on its own.
#[derive(Default)]
pub(crate) struct Reading {
    /// The original cost of every call that the memo answered.
    pub saved: Duration,
    pub work: Work,
}

#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<Mutex<Reading>>);

impl Meter {
    pub fn read(&self) -> Reading {
        mem::take(&mut lock(&self.0))
    }
}

/// Results with their costs. When the young generation is full, the old one is dropped.
struct Memo<Key, Answer> {
    is_on: bool,
    meter: Meter,
    generations: Mutex<[Generation<Key, Answer>; 2]>,
}

type Generation<Key, Answer> = HashMap<Key, (Answer, Duration)>;

impl<Key: Hash + Eq, Answer: Clone> Memo<Key, Answer> {
    fn new(is_on: bool, meter: &Meter) -> Self {
        Self { is_on, meter: meter.clone(), generations: Mutex::default() }
    }

    fn answer(&self, key: Key, compute: impl FnOnce() -> Answer) -> Answer {
        if !self.is_on {
            return compute();
        }
        let [young, old] = &mut *lock(&self.generations);
        if let Some((answer, cost)) = young.get(&key).or_else(|| old.get(&key)) {
            lock(&self.meter.0).saved += *cost;
            return answer.clone();
        }
        let start = Instant::now();
        let answer = compute();
        young.insert(key, (answer.clone(), start.elapsed()));
        if young.len() >= ENTRIES_PER_GENERATION {
            *old = mem::take(young);
        }
        answer
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct MemoVerifier<V> {
    inner: V,
    checks: Memo<(Party, Signature, Vec<u8>), bool>,
}

impl<V> MemoVerifier<V> {
    pub fn new(inner: V, is_on: bool, meter: &Meter) -> Self {
        Self { inner, checks: Memo::new(is_on, meter) }
    }
}

impl<V: Verifier> Verifier for MemoVerifier<V> {
    fn verify(&self, party: Party, message: &[u8], signature: &Signature) -> bool {
        self.checks.answer((party, *signature, message.to_vec()), || {
            self.inner.verify(party, message, signature)
        })
    }
}

pub(crate) struct MemoScheme<S: ThresholdScheme> {
    inner: S,
    meter: Meter,
    checks: Memo<(Party, Vec<u8>, Share), Checked<S>>,
    /// By input alone. That is sound for a unique scheme, since a collector combines only an
    /// authorised set of verified shares.
    outputs: Memo<Vec<u8>, Result<Output, CombineError>>,
}

type Checked<S> = Result<<S as ThresholdScheme>::Verified, FalseShare>;

impl<S: ThresholdScheme> MemoScheme<S> {
    pub fn new(inner: S, is_on: bool, meter: &Meter) -> Self {
        let (checks, outputs) = (Memo::new(is_on, meter), Memo::new(is_on && S::UNIQUE, meter));
        Self { inner, meter: meter.clone(), checks, outputs }
    }
}

impl<S: ThresholdScheme> ThresholdScheme for MemoScheme<S> {
    type KeyShare = S::KeyShare;
    type Verified = S::Verified;

    const UNIQUE: bool = S::UNIQUE;

    fn access(&self) -> &Access {
        self.inner.access()
    }

    fn shares_secret_with(&self, other: &Self) -> bool {
        self.inner.shares_secret_with(&other.inner)
    }

    fn partial_eval(&self, key: &S::KeyShare, input: &[u8]) -> Share {
        lock(&self.meter.0).work.shares_made += 1.0;
        self.inner.partial_eval(key, input)
    }

    fn partial_verify(&self, sender: Party, input: &[u8], share: &Share) -> Checked<S> {
        lock(&self.meter.0).work.shares_checked += 1.0;
        self.checks.answer((sender, input.to_vec(), share.clone()), || {
            self.inner.partial_verify(sender, input, share)
        })
    }

    fn combine(&self, input: &[u8], shares: &[S::Verified]) -> Result<Output, CombineError> {
        lock(&self.meter.0).work.combinations += 1.0;
        self.outputs.answer(input.to_vec(), || self.inner.combine(input, shares))
    }

    fn verify(&self, input: &[u8], output: &Output) -> bool {
        self.inner.verify(input, output)
    }
}
