//! Multi-signatures: rogue keys, false signer lists, and exact stakes.

use blstrs::{G1Projective, G2Projective, Scalar};
use group::Group;
use prefin_crypto::bls::{PublicKey, SignatureError};
use prefin_crypto::multisig::{
    Certificate, CertificateError, Credential, CredentialError, DST, KeyShare, MultiSig,
};
use prefin_crypto::{CombineError, PointError, ThresholdScheme};
use prefin_kernel::Party;

use crate::support::*;

const POSSESSION_DST: &str = "BLS_POP_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_";

fn generate(stakes: &[u128]) -> (MultiSig, Vec<KeyShare>) {
    MultiSig::generate(&committee(stakes), &mut rng(1))
}

fn sign(secret: Scalar, dst: &str, message: &[u8]) -> [u8; 48] {
    (G1Projective::hash_to_curve(message, dst.as_bytes(), &[]) * secret).to_compressed()
}

/// `key`, with the best proof that the holder of `secret` can make for it.
fn credential(key: G2Projective, secret: Scalar) -> Credential {
    let public_key = key.to_compressed();
    Credential { public_key, proof_of_possession: sign(secret, POSSESSION_DST, &public_key) }
}

/// Why a committee of three is refused after `tamper`.
fn refusal(tamper: impl FnOnce(&mut Vec<Credential>)) -> Option<CredentialError> {
    let (scheme, _) = generate(&[1; 3]);
    let mut credentials = scheme.credentials().to_vec();
    tamper(&mut credentials);
    MultiSig::from_credentials(scheme.committee(), credentials).err()
}

#[test]
fn a_key_chosen_to_cancel_the_others_is_refused() {
    let secret = Scalar::from(7);
    let own_key = G2Projective::generator() * secret;
    assert_eq!(refusal(|all| all[2] = credential(own_key, secret)), None);
    let refusal = refusal(|all| {
        let [a, b] = [0, 1].map(|i| point::<G2Projective>(&all[i].public_key).unwrap());
        let rogue = own_key - a - b;
        let joint = PublicKey::from_bytes(&(a + b + rogue).to_compressed()).unwrap();
        assert_eq!(joint.verify(DST, INPUT, &sign(secret, DST, INPUT)), Ok(()), "it signs for all");
        all[2] = credential(rogue, secret);
    });
    assert_eq!(refusal, Some(CredentialError::Possession(Party(2))));
}

#[test]
fn a_signature_on_the_key_is_no_proof_of_possession() {
    let (scheme, keys) = generate(&[1; 3]);
    let share = scheme.partial_eval(&keys[0], &scheme.credentials()[0].public_key);
    let refusal = refusal(|all| all[0].proof_of_possession = share.0.try_into().unwrap());
    assert_eq!(refusal, Some(CredentialError::Possession(Party(0))));
}

#[test]
fn copied_missing_and_identity_keys_are_refused() {
    assert_eq!(refusal(|all| all[2] = all[0]), Some(CredentialError::SameKey(Party(0), Party(2))));
    assert_eq!(refusal(Vec::clear), Some(CredentialError::Count { expected: 3, found: 0 }));
    let identity = credential(G2Projective::identity(), Scalar::from(0));
    let expected = CredentialError::Key(Party(1), PointError::Identity);
    assert_eq!(refusal(|all| all[1] = identity), Some(expected));
}

#[test]
fn signers_whose_keys_cancel_certify_nothing() {
    let secrets = [Scalar::from(7), -Scalar::from(7)];
    let credentials = secrets.map(|secret| credential(G2Projective::generator() * secret, secret));
    let scheme = MultiSig::from_credentials(&committee(&[1u32; 2]), credentials.to_vec()).unwrap();
    let signature = G1Projective::identity().to_compressed().to_vec();
    let certificate = Certificate { signature, signers: vec![Party(0), Party(1)] };
    let expected = CertificateError::Signature(SignatureError::Mismatch);
    assert_eq!(scheme.check(INPUT, &certificate), Err(expected));
}

#[test]
fn a_certificate_lists_exactly_its_signers_and_they_are_a_quorum() {
    let dealt = generate(&[1; 4]);
    let scheme = &dealt.0;
    let certificate = scheme.certificate(&combine(&dealt, &[3, 0, 1]).unwrap()).unwrap();
    assert_eq!(certificate.signers, [0, 1, 3].map(Party));
    let check = |signers: &[u32]| {
        let signers = signers.iter().copied().map(Party).collect();
        scheme.check(INPUT, &Certificate { signers, ..certificate.clone() })
    };
    assert_eq!(check(&[0, 1, 3]), Ok(()));
    assert_eq!(check(&[0, 1, 2]), Err(CertificateError::Signature(SignatureError::Mismatch)));
    assert_eq!(check(&[0, 1, 1]), Err(CertificateError::Signer(Party(1))));
    assert_eq!(check(&[0, 1, 4]), Err(CertificateError::Signer(Party(4))));

    let signature = scheme.partial_eval(&dealt.1[0], INPUT).0;
    let true_but_alone = Certificate { signature, signers: vec![Party(0)] };
    assert_eq!(scheme.check(INPUT, &true_but_alone), Err(CertificateError::NoQuorum));
}

#[test]
fn one_unit_of_stake_in_2_to_the_100_decides_a_quorum() {
    let third = 1 << 100;
    let dealt = generate(&[2 * third, third - 1, 1]);
    assert_eq!(combine(&dealt, &[0]), Err(CombineError::BelowThreshold));
    assert_eq!(combine(&dealt, &[1, 2]), Err(CombineError::BelowThreshold));
    assert!(dealt.0.verify(INPUT, &combine(&dealt, &[0, 2]).unwrap()));
}

#[test]
fn the_fingerprint_covers_the_stakes() {
    let (first, second) = (generate(&[1, 1]).0, generate(&[1, 2]).0);
    assert_eq!(first.credentials(), second.credentials());
    assert_ne!(first.fingerprint(), second.fingerprint());
}

#[test]
fn a_signature_plus_a_point_of_small_order_is_false() {
    let (scheme, keys) = generate(&[1]);
    let mut share = scheme.partial_eval(&keys[0], INPUT);
    add_small_order_point(&mut share.0);
    assert!(scheme.partial_verify(Party(0), INPUT, &share).is_err());
}
