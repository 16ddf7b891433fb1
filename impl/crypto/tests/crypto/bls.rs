//! Threshold BLS: false shares that a weaker check would pass, and the standard form of outputs.

use blstrs::G1Projective;
use group::Group;
use prefin_crypto::bls::{DST, PublicKey, SecretKey, SignatureError};
use prefin_crypto::ideal::IdealScheme;
use prefin_crypto::multisig::MultiSig;
use prefin_crypto::{CombineError, PointError, Share, ThresholdScheme, ed25519};
use prefin_kernel::Party;

use crate::support::*;

/// Whether the share of a party of weight 3 passes after `tamper`.
fn passes_after(tamper: impl FnOnce(&mut [[u8; 48]])) -> bool {
    let (scheme, keys) = deal_bls(1, &[1, 3], 3);
    let mut share = scheme.partial_eval(&keys[1], INPUT);
    tamper(share.0.as_chunks_mut().0);
    scheme.partial_verify(Party(1), INPUT, &share).is_ok()
}

#[test]
fn each_point_of_a_share_is_checked() {
    assert!(passes_after(|_| ()));
    for i in 0..3 {
        assert!(!passes_after(|points| shift(&mut points[i], G1Projective::generator())));
        assert!(!passes_after(|points| points[i] = G1Projective::identity().to_compressed()));
    }
}

#[test]
fn two_errors_that_cancel_in_a_sum_are_caught() {
    for (i, j) in [(0, 1), (0, 2), (1, 2)] {
        assert!(!passes_after(|points| {
            shift(&mut points[i], G1Projective::generator());
            shift(&mut points[j], -G1Projective::generator());
        }));
        assert!(!passes_after(|points| points.swap(i, j)));
    }
}

#[test]
fn a_share_plus_a_point_of_small_order_is_false() {
    for i in 0..3 {
        assert!(!passes_after(|points| add_small_order_point(&mut points[i])));
    }
}

#[test]
fn an_output_plus_a_point_of_small_order_is_refused() {
    let dealt = deal_bls(1, &[1, 1], 2);
    let mut output = combine(&dealt, &[0, 1]).unwrap();
    add_small_order_point(&mut output.0);
    let result =
        PublicKey::from_bytes(&dealt.0.public_key()).unwrap().verify(DST, INPUT, &output.0);
    assert_eq!(result, Err(SignatureError::Malformed(PointError::Subgroup)));
    assert!(!dealt.0.verify(INPUT, &output));
}

#[test]
fn a_share_has_48_bytes_a_unit_of_weight_and_none_at_weight_0() {
    let (scheme, keys) = deal_bls(1, &[2, 0, 1], 2);
    let shares: Vec<Share> = keys.iter().map(|key| scheme.partial_eval(key, INPUT)).collect();
    assert_eq!(shares.iter().map(|share| share.0.len()).collect::<Vec<_>>(), [96, 0, 48]);
    assert!(scheme.partial_verify(Party(1), INPUT, &shares[1]).is_ok());
    assert!(scheme.partial_verify(Party(3), INPUT, &shares[1]).is_err());
}

fn keeps_its_sharings_apart<S: ThresholdScheme>(
    slow: (S, Vec<S::KeyShare>),
    fast: (S, Vec<S::KeyShare>),
) {
    assert!(slow.0.shares_secret_with(&fast.0));
    let fast_share = fast.0.partial_eval(&fast.1[0], INPUT);
    assert!(slow.0.partial_verify(Party(0), INPUT, &fast_share).is_err());
    assert_eq!(
        slow.0.combine(INPUT, &verified(&fast, &[0, 1, 2])),
        Err(CombineError::ForeignShare)
    );
}

#[test]
fn a_fast_share_is_no_slow_share_of_the_same_secret() {
    keeps_its_sharings_apart(deal_bls(1, &[1; 4], 2), deal_bls(1, &[1; 4], 3));
    let ideal =
        |threshold| IdealScheme::deal(1, deal_bls(1, &[1; 4], threshold).0.access().clone());
    keeps_its_sharings_apart(ideal(2), ideal(3));
}

/// blst changes its algorithm for sums of 32 points or more.
#[test]
fn heavy_parties_reconstruct_the_output_of_the_undivided_key() {
    let undivided = combine(&deal_bls(1, &[1], 1), &[0]).unwrap();
    assert_eq!(combine(&deal_bls(1, &[70, 33, 40, 101], 163), &[3, 2, 1]).unwrap(), undivided);
}

#[test]
fn an_independent_library_verifies_an_output() {
    use bls12_381::hash_to_curve::{ExpandMsgXmd, HashToCurve};
    use bls12_381::{G1Affine, G1Projective, G2Affine, pairing};
    use sha2_for_bls12_381::Sha256;

    let dealt = deal_bls(1, &[3, 1, 2, 0, 1], 5);
    let output = combine(&dealt, &[4, 1, 0]).unwrap();
    let signature = G1Affine::from_compressed(&output.0.try_into().unwrap()).unwrap();
    let key = G2Affine::from_compressed(&dealt.0.public_key()).unwrap();
    let dst = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";
    let hashed = <G1Projective as HashToCurve<ExpandMsgXmd<Sha256>>>::hash_to_curve([INPUT], dst);
    assert_eq!(pairing(&signature, &G2Affine::generator()), pairing(&hashed.into(), &key));
}

#[test]
fn no_secret_is_printed() {
    let printed = format!(
        "{:?} {:?} {:?} {:?}",
        SecretKey::random(&mut rng(1)),
        deal_bls(1, &[1], 1).1[0],
        MultiSig::generate(&committee(&[1u32]), &mut rng(1)).1[0],
        ed25519::generate(1, &mut rng(1)).1[0],
    );
    assert_eq!(
        printed,
        "SecretKey { .. } KeyShare { .. } KeyShare(SecretKey { .. }) SigningKey { .. }"
    );
}
