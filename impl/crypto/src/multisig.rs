//! State certification: a BLS multi-signature by a quorum, on exact stakes.
//!
//! Each validator has a key of its own, so there is no dealer and no rounding. A certificate
//! depends on who signed: it is no source of randomness.

use std::collections::BTreeMap;

use blstrs::{G1Affine, G1Projective, G2Affine, G2Projective};
use group::Group;
use prefin_kernel::{Committee, Party};
use rand_core::CryptoRng;

use crate::bls::{PublicKey, SecretKey, SignatureError};
use crate::curve::{G1_BYTES, G2_BYTES, Point, PointError, signs_in_g1};
use crate::hash::digest;
use crate::tally::Tally;
use crate::verified::{ShareContext, Verified};
use crate::{Access, CombineError, FalseShare, Output, Share, ThresholdScheme};

/// The ciphersuite, and the domain separation tag under which inputs are hashed to G1.
pub const DST: &str = "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_";
const POSSESSION_DST: &str = "BLS_POP_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_";
const FINGERPRINT_DST: &[u8] = b"prefin/multisig/committee/v1";

/// A committee's stakes and keys. The keys are distinct, and each has a proof of possession.
#[derive(Clone, Debug)]
pub struct MultiSig {
    committee: Committee,
    access: Access,
    credentials: Vec<Credential>,
    keys: Vec<G2Affine>,
    fingerprint: [u8; 32],
}

/// One validator's signing key. It is wiped when dropped.
#[derive(Clone, Debug)]
pub struct KeyShare(SecretKey);

/// What a validator publishes, unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Credential {
    /// Its key, a compressed point of G2.
    pub public_key: [u8; G2_BYTES],
    /// Its signature on that key. Without one, a key could be chosen to cancel the others.
    pub proof_of_possession: [u8; G1_BYTES],
}

/// An output, taken apart and unchecked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// The sum of the signers' signatures.
    pub signature: Vec<u8>,
    /// Who signed.
    pub signers: Vec<Party>,
}

/// Why credentials were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CredentialError {
    /// There is not one for each validator.
    #[error("there are {found} keys for {expected} validators")]
    Count {
        /// The number of validators.
        expected: usize,
        /// The number of credentials.
        found: usize,
    },
    /// This validator's key is no key.
    #[error("the key of validator {0} is refused: {1}")]
    Key(Party, PointError),
    /// This validator has not shown that it knows its secret key.
    #[error("the proof of possession of validator {0} is false")]
    Possession(Party),
    /// These two validators have one key. A proof of possession can be copied along with it.
    #[error("validators {0} and {1} have the same key")]
    SameKey(Party, Party),
}

/// Why a certificate was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// This signer is not in the committee, or is listed twice.
    #[error("signer {0} is no validator, or is listed twice")]
    Signer(Party),
    /// The signers hold too little stake.
    #[error("the signers are no quorum")]
    NoQuorum,
    /// The signature is not that of these signers.
    #[error(transparent)]
    Signature(SignatureError),
}

impl MultiSig {
    /// Fresh keys for a whole committee, in order.
    pub fn generate(committee: &Committee, rng: &mut impl CryptoRng) -> (Self, Vec<KeyShare>) {
        let secrets: Vec<_> =
            committee.parties().map(|_| KeyShare(SecretKey::random(rng))).collect();
        let publish = |KeyShare(secret): &KeyShare| {
            let key = secret.public_key();
            let public_key = key.to_compressed();
            let proof_of_possession = secret.sign(POSSESSION_DST, &public_key);
            (Credential { public_key, proof_of_possession }, key)
        };
        let (credentials, keys) = secrets.iter().map(publish).unzip();
        (Self::assemble(committee, credentials, keys), secrets)
    }

    /// The committee in which party i published `credentials[i]`, checked in full.
    pub fn from_credentials(
        committee: &Committee,
        credentials: Vec<Credential>,
    ) -> Result<Self, CredentialError> {
        let (expected, found) = (committee.size(), credentials.len());
        if expected != found {
            return Err(CredentialError::Count { expected, found });
        }
        let mut owners = BTreeMap::new();
        let mut keys = Vec::with_capacity(expected);
        for (party, credential) in committee.parties().zip(&credentials) {
            let Credential { public_key, proof_of_possession } = credential;
            let key = Point::decode_key(public_key).map_err(|e| CredentialError::Key(party, e))?;
            if let Some(owner) = owners.insert(public_key, party) {
                return Err(CredentialError::SameKey(owner, party));
            }
            PublicKey::in_g2(key)
                .verify(POSSESSION_DST, public_key, proof_of_possession)
                .map_err(|_| CredentialError::Possession(party))?;
            keys.push(key);
        }
        Ok(Self::assemble(committee, credentials, keys))
    }

    /// The validators' stakes.
    pub fn committee(&self) -> &Committee {
        &self.committee
    }

    /// Each validator's key and proof of possession, in order.
    pub fn credentials(&self) -> &[Credential] {
        &self.credentials
    }

    /// A hash of every stake and key in order: all that a verifier has to trust.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }

    /// Takes `output` apart. It is the signature and then a bit for each validator, least
    /// significant bit first. `None` if its length is wrong or a spare bit is set.
    pub fn certificate(&self, output: &Output) -> Option<Certificate> {
        let (signature, bitmap) = output.0.split_at_checked(G1_BYTES)?;
        if bitmap.len() != self.keys.len().div_ceil(8) {
            return None;
        }
        let bits = bitmap.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
        let signers: Vec<_> =
            bits.zip(0..).filter_map(|(set, i)| set.then_some(Party(i))).collect();
        let all_are_members = signers.iter().all(|signer| signer.index() < self.keys.len());
        all_are_members.then(|| Certificate { signature: signature.to_vec(), signers })
    }

    /// Checks that a quorum signed `input`.
    pub fn check(&self, input: &[u8], certificate: &Certificate) -> Result<(), CertificateError> {
        let mut tally = Tally::new(&self.access);
        let mut joint_key = G2Projective::identity();
        for &signer in &certificate.signers {
            let key = self.keys.get(signer.index()).filter(|_| tally.add(&self.access, signer));
            joint_key += key.ok_or(CertificateError::Signer(signer))?;
        }
        if !tally.is_authorised() {
            return Err(CertificateError::NoQuorum);
        }
        // Signers who collude can make their keys cancel, and the identity would sign everything.
        if joint_key.is_identity().into() {
            return Err(CertificateError::Signature(SignatureError::Mismatch));
        }
        let joint_key = PublicKey::in_g2(joint_key.into());
        joint_key.verify(DST, input, &certificate.signature).map_err(CertificateError::Signature)
    }

    fn assemble(committee: &Committee, credentials: Vec<Credential>, keys: Vec<G2Affine>) -> Self {
        let members =
            committee.stakes().iter().zip(&credentials).flat_map(|(stake, credential)| {
                stake.0.to_be_bytes().into_iter().chain(credential.public_key)
            });
        let fingerprint = digest(FINGERPRINT_DST, &[&members.collect::<Vec<u8>>()]);
        let access = Access::Quorum(committee.clone());
        Self { committee: committee.clone(), access, credentials, keys, fingerprint }
    }
}

impl ThresholdScheme for MultiSig {
    type KeyShare = KeyShare;
    type Verified = Verified<G1Affine>;

    const UNIQUE: bool = false;

    fn access(&self) -> &Access {
        &self.access
    }

    /// There is no joint secret, so this asks for the same stakes and keys.
    fn shares_secret_with(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }

    fn partial_eval(&self, key: &KeyShare, input: &[u8]) -> Share {
        Share(key.0.sign(DST, input).to_vec())
    }

    fn partial_verify(
        &self,
        sender: Party,
        input: &[u8],
        share: &Share,
    ) -> Result<Self::Verified, FalseShare> {
        let false_share = FalseShare { sender };
        let key = self.keys.get(sender.index()).ok_or(false_share)?;
        let signature = G1Affine::decode(&share.0).map_err(|_| false_share)?;
        if !signs_in_g1(*key, Point::hash(DST.as_bytes(), input), signature) {
            return Err(false_share);
        }
        let context = ShareContext::new(&self.fingerprint, input);
        Ok(Verified { context, sender, value: signature })
    }

    fn combine(&self, input: &[u8], shares: &[Self::Verified]) -> Result<Output, CombineError> {
        let shares =
            ShareContext::new(&self.fingerprint, input).authorised(&self.access, shares)?;
        let mut signature = G1Projective::identity();
        let mut bitmap = vec![0u8; self.keys.len().div_ceil(8)];
        for share in shares {
            let i = share.sender.index();
            *bitmap.get_mut(i / 8).ok_or(CombineError::ForeignShare)? |= 1 << (i % 8);
            signature += share.value;
        }
        Ok(Output([signature.to_compressed().as_slice(), &bitmap].concat()))
    }

    fn verify(&self, input: &[u8], output: &Output) -> bool {
        self.certificate(output).is_some_and(|certificate| self.check(input, &certificate).is_ok())
    }
}
