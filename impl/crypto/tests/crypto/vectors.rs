//! Published vectors, through this crate's decoding and verification.

use blstrs::{G1Affine, G1Projective, G2Affine, Scalar};
use group::{CurveAffine, Group};
use prefin_crypto::PointError;
use prefin_crypto::bls::{DST, PublicKey, SignatureError};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::point;

const ETHEREUM_DST: &str = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

fn load(name: &str) -> Option<Value> {
    let path = prefin_testdata::find(&format!("vectors/{name}.json"))?;
    Some(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
}

/// The items of `list`, of which there must be `count`.
fn cases(list: &Value, count: usize) -> &[Value] {
    let cases = list.as_array().unwrap();
    assert_eq!(cases.len(), count);
    cases
}

/// A hex string. An element of Fp² is written "real,imaginary", and encoded the other way round.
fn bytes(value: &Value) -> Vec<u8> {
    let parts = value.as_str().unwrap().rsplit(',');
    parts.flat_map(|part| hex::decode(part.trim_start_matches("0x")).unwrap()).collect()
}

/// The key of secret 1 whose signatures are in `group`. Its signature on a message is the hash.
fn key_of_one(group: &str) -> PublicKey {
    match group {
        "G1" => PublicKey::from_bytes(&G2Affine::generator().to_compressed()).unwrap(),
        _ => PublicKey::from_bytes(&G1Affine::generator().to_compressed()).unwrap(),
    }
}

fn ethereum_accepts(key: &[u8], message: &Value, signature: &Value) -> bool {
    PublicKey::from_bytes(key)
        .is_ok_and(|key| key.verify(ETHEREUM_DST, &bytes(message), &bytes(signature)).is_ok())
}

#[test]
fn rfc_9380_hash_to_curve_vectors_pass() {
    for group in ["G1", "G2"] {
        let Some(file) = load(&format!("rfc9380/BLS12381{group}_XMD-SHA-256_SSWU_RO")) else {
            return;
        };
        for case in cases(&file["vectors"], 5) {
            let xy = [bytes(&case["P"]["x"]), bytes(&case["P"]["y"])].concat();
            let hash = match group {
                "G1" => G1Affine::from_uncompressed(&xy.try_into().unwrap())
                    .unwrap()
                    .to_compressed()
                    .to_vec(),
                _ => G2Affine::from_uncompressed(&xy.try_into().unwrap())
                    .unwrap()
                    .to_compressed()
                    .to_vec(),
            };
            let (dst, message) = (file["dst"].as_str().unwrap(), case["msg"].as_str().unwrap());
            assert_eq!(key_of_one(group).verify(dst, message.as_bytes(), &hash), Ok(()));
            assert_eq!(
                key_of_one(group).verify(DST, message.as_bytes(), &hash),
                Err(SignatureError::Mismatch)
            );
        }
    }
}

#[test]
fn ethereum_point_decoding_vectors_pass() {
    let Some(file) = load("eth-bls/deserialization") else { return };
    for (group, count) in [("G1", 16), ("G2", 18)] {
        for case in cases(&file[format!("deserialization_{group}")], count) {
            let (name, encoding) = (case["name"].as_str().unwrap(), bytes(&case["input"]));
            let as_signature = key_of_one(group).verify(DST, b"", &encoding);
            let decodes = !matches!(as_signature, Err(SignatureError::Malformed(_)));
            assert_eq!(case["valid"], decodes, "{group} {name}");

            let as_key = PublicKey::from_bytes(&encoding).err();
            if decodes {
                assert_eq!(as_key, name.contains("infinity").then_some(PointError::Identity));
            } else {
                assert!(as_key.is_some(), "{group} {name}");
            }
        }
    }
}

#[test]
fn ethereum_signature_vectors_pass() {
    let Some(file) = load("eth-bls/signatures") else { return };
    for case in cases(&file["verify"], 29) {
        let input = &case["input"];
        let accepted =
            ethereum_accepts(&bytes(&input["pubkey"]), &input["message"], &input["signature"]);
        assert_eq!(case["output"], accepted, "{}", case["name"]);
    }
    // This crate does not sign or add keys in Ethereum's groups, so blstrs supplies the key.
    for case in cases(&file["sign"], 10) {
        let secret = bytes(&case["input"]["privkey"]).try_into().unwrap();
        let key = (G1Affine::generator() * Scalar::from_bytes_be(&secret).unwrap()).to_compressed();
        match &case["output"] {
            Value::Null => assert_eq!(PublicKey::from_bytes(&key), Err(PointError::Identity)),
            signature => assert!(ethereum_accepts(&key, &case["input"]["message"], signature)),
        }
    }
    for case in cases(&file["fast_aggregate_verify"], 12) {
        let input = &case["input"];
        let keys: Vec<Vec<u8>> = input["pubkeys"].as_array().unwrap().iter().map(bytes).collect();
        let add = |sum, key: &Vec<u8>| sum + point::<G1Projective>(key).unwrap();
        let joint = keys.iter().fold(G1Projective::identity(), add).to_compressed();
        let accepted = keys.iter().all(|key| PublicKey::from_bytes(key).is_ok())
            && ethereum_accepts(&joint, &input["message"], &input["signature"]);
        assert_eq!(case["output"], accepted, "{}", case["name"]);
    }
}

#[test]
fn drand_quicknet_beacons_verify_under_our_ciphersuite() {
    let Some(info) = load("drand/quicknet-info") else { return };
    let Some(beacons) = load("drand/quicknet-beacons") else { return };
    let key = PublicKey::from_bytes(&bytes(&info["public_key"])).unwrap();
    for beacon in cases(&beacons, 5) {
        let (round, signature) = (beacon["round"].as_u64().unwrap(), bytes(&beacon["signature"]));
        let verify = |round: u64| key.verify(DST, &Sha256::digest(round.to_be_bytes()), &signature);
        assert_eq!(verify(round), Ok(()));
        assert_eq!(verify(round + 1), Err(SignatureError::Mismatch));
    }
}
