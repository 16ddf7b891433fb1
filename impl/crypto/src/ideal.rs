//! **Insecure**, symbolic instances for conformance tests and fuzzing. Never deploy them.
//!
//! A share, an output or a signature is a hash of public values, so anybody can forge it. They
//! stand for the real ones against an adversary that uses only the keys it was dealt.

use prefin_kernel::Party;

use crate::hash::digest;
use crate::verified::{ShareContext, Verified};
use crate::{Access, CombineError, FalseShare, Output, Share, ThresholdScheme};
use crate::{Signature, Signer, Verifier};

const SHARING_DST: &[u8] = b"prefin/ideal/sharing";
const SHARE_DST: &[u8] = b"prefin/ideal/share";
const OUTPUT_DST: &[u8] = b"prefin/ideal/output";
const SIGNATURE_DST: &[u8] = b"prefin/ideal/signature";

/// An insecure threshold scheme whose output depends on the secret's label and the input alone.
#[derive(Clone, Debug)]
pub struct IdealScheme {
    secret_label: u64,
    access: Access,
    id: [u8; 32],
}

/// The right to make one party's shares under one [`IdealScheme`].
#[derive(Clone, Debug)]
pub struct KeyShare {
    sharing: [u8; 32],
    party: Party,
}

/// The right to sign as one party, insecurely.
#[derive(Clone, Debug)]
pub struct IdealSigner(Party);

/// Checks the signatures of a committee's [`IdealSigner`]s.
#[derive(Clone, Debug)]
pub struct IdealVerifier {
    size: usize,
}

impl IdealScheme {
    /// The sharing of the secret called `secret_label`, and each party's key share in order.
    /// The same arguments give the same sharing.
    pub fn deal(secret_label: u64, access: Access) -> (Self, Vec<KeyShare>) {
        let id =
            digest(SHARING_DST, &[&secret_label.to_be_bytes(), format!("{access:?}").as_bytes()]);
        let keys = parties(access.size()).map(|party| KeyShare { sharing: id, party }).collect();
        (Self { secret_label, access, id }, keys)
    }

    fn output(&self, input: &[u8]) -> Output {
        Output(digest::<32>(OUTPUT_DST, &[&self.secret_label.to_be_bytes(), input]).to_vec())
    }
}

impl ThresholdScheme for IdealScheme {
    type KeyShare = KeyShare;
    type Verified = Verified<()>;

    const UNIQUE: bool = true;

    fn access(&self) -> &Access {
        &self.access
    }

    fn shares_secret_with(&self, other: &Self) -> bool {
        self.secret_label == other.secret_label
    }

    fn partial_eval(&self, key: &KeyShare, input: &[u8]) -> Share {
        Share(digest::<32>(SHARE_DST, &[&key.sharing, &key.party.0.to_be_bytes(), input]).to_vec())
    }

    fn partial_verify(
        &self,
        sender: Party,
        input: &[u8],
        share: &Share,
    ) -> Result<Self::Verified, FalseShare> {
        let key = KeyShare { sharing: self.id, party: sender };
        if sender.index() < self.access.size() && *share == self.partial_eval(&key, input) {
            Ok(Verified { context: ShareContext::new(&self.id, input), sender, value: () })
        } else {
            Err(FalseShare { sender })
        }
    }

    fn combine(&self, input: &[u8], shares: &[Self::Verified]) -> Result<Output, CombineError> {
        ShareContext::new(&self.id, input).authorised(&self.access, shares)?;
        Ok(self.output(input))
    }

    fn verify(&self, input: &[u8], output: &Output) -> bool {
        *output == self.output(input)
    }
}

/// Insecure signers for `n` parties, in order, and their verifier.
pub fn signers(n: usize) -> (IdealVerifier, Vec<IdealSigner>) {
    (IdealVerifier { size: n }, parties(n).map(IdealSigner).collect())
}

impl Signer for IdealSigner {
    fn sign(&self, message: &[u8]) -> Signature {
        Signature(digest(SIGNATURE_DST, &[&self.0.0.to_be_bytes(), message]))
    }
}

impl Verifier for IdealVerifier {
    fn verify(&self, party: Party, message: &[u8], signature: &Signature) -> bool {
        party.index() < self.size && *signature == IdealSigner(party).sign(message)
    }
}

fn parties(n: usize) -> impl Iterator<Item = Party> {
    (0..=u32::MAX).take(n).map(Party)
}
