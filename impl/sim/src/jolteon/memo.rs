//! Jolteon's cryptography behind a memo, with a count of the calls.

use prefin_crypto::{
    Access, CombineError, FalseShare, Output, Share, Signature, ThresholdScheme, Verifier,
};
use prefin_kernel::Party;

use crate::Work;
use crate::memo::{Memo, Meter};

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
    work: Meter<Work>,
    checks: Memo<(Party, Vec<u8>, Share), Checked<S>>,
    /// By input alone. That is sound for a unique scheme, since a collector combines only an
    /// authorised set of verified shares.
    outputs: Memo<Vec<u8>, Result<Output, CombineError>>,
}

type Checked<S> = Result<<S as ThresholdScheme>::Verified, FalseShare>;

impl<S: ThresholdScheme> MemoScheme<S> {
    pub fn new(inner: S, is_on: bool, meter: &Meter, work: &Meter<Work>) -> Self {
        let (checks, outputs) = (Memo::new(is_on, meter), Memo::new(is_on && S::UNIQUE, meter));
        Self { inner, work: work.clone(), checks, outputs }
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
        self.work.tally().shares_made += 1.0;
        self.inner.partial_eval(key, input)
    }

    fn partial_verify(&self, sender: Party, input: &[u8], share: &Share) -> Checked<S> {
        self.work.tally().shares_checked += 1.0;
        self.checks.answer((sender, input.to_vec(), share.clone()), || {
            self.inner.partial_verify(sender, input, share)
        })
    }

    fn combine(&self, input: &[u8], shares: &[S::Verified]) -> Result<Output, CombineError> {
        self.work.tally().combinations += 1.0;
        self.outputs.answer(input.to_vec(), || self.inner.combine(input, shares))
    }

    fn verify(&self, input: &[u8], output: &Output) -> bool {
        self.inner.verify(input, output)
    }
}
