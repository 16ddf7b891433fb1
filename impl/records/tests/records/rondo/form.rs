//! The spelling of a Rondo file: what is written, and what is malformed.

use prefin_crypto::Signature;
use prefin_protocol::rondo::{Ed25519, Keys};
use prefin_records::outputs::{BeaconWriter, Fault, Options, WriteError, verify};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::chain::{input, key};
use super::{SAMPLE, bytes, first_fault, sample};
use crate::support::*;

#[test]
fn the_writer_reproduces_the_pinned_sample() {
    assert_eq!(sample().file(), SAMPLE);
}

#[test]
fn the_bytes_are_as_the_manual_says() {
    let text = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let hash = |parts: &[&[u8]]| Sha256::digest(parts.concat()).to_vec();
    let (one, two) = (1u64.to_le_bytes(), 2u64.to_le_bytes());
    let (chain, members) = (text("sample"), [0, 1, 2, 3].map(|node| key(node).0).concat());
    let genesis = [&text("prefin/rondo/genesis/v1")[..], &chain, &two, &[4, 0, 0, 0], &members];
    assert_eq!(bytes(1, "public_key"), hash(&genesis));
    assert_eq!(bytes(2, "block")[8..40], bytes(1, "public_key"));

    let block = [&two[..], &bytes(3, "value"), &key(0).0, &[1, 0, 0, 0, 2], &[0]].concat();
    assert_eq!(bytes(4, "block"), block);
    assert_eq!(bytes(5, "value"), hash(&[&text("prefin/rondo/block/v1"), &block]));

    let vote = [&[2][..], &two, &one, &bytes(5, "value")].concat();
    let qc = bytes(4, "commit_qc");
    let signature = qc.strip_prefix(&[&vote[..], &[3, 0, 0, 0], &[0; 4]].concat()[..]).unwrap();
    let signed = [&text("prefin/rondo/statement/v1")[..], &chain, &[0], &vote].concat();
    assert!(Ed25519.verify(&key(0), &signed, &Signature(*signature.first_chunk().unwrap())));

    assert_eq!(bytes(5, "input"), input(0, 2));
    assert_eq!(bytes(5, "randomness"), hash(&[&input(0, 2), &bytes(5, "proof")[4..36]]));
}

#[test]
fn the_writer_keeps_the_order_and_leaves_out_blocks_without_a_beacon() {
    let chain = sample();
    let (blocks, beacons) = (&chain.decisions, &chain.beacons);
    let mut writer = BeaconWriter::new(Vec::new(), &chain.genesis).unwrap();
    assert!(matches!(writer.beacon(&beacons[0]), Err(WriteError::BeaconOutOfOrder(1))));
    assert!(matches!(writer.block(&blocks[1]), Err(WriteError::BlockOutOfOrder(2))));
    blocks[..3].iter().for_each(|block| writer.block(block).unwrap());
    assert!(matches!(writer.beacon(&beacons[1]), Err(WriteError::BeaconOutOfOrder(2))));
    writer.beacon(&beacons[0]).unwrap();
    assert!(matches!(writer.beacon(&beacons[0]), Err(WriteError::BeaconOutOfOrder(1))));
    let first_round: String = SAMPLE.split_inclusive('\n').take(3).collect();
    assert_eq!(writer.finish().unwrap(), first_round.as_bytes());
}

#[test]
fn a_cut_file_holds_only_if_it_ends_with_a_whole_beacon() {
    let file = pick(SAMPLE, &[1, 2, 3, 4, 5]);
    let holds = |&end: &usize| check(&file[..end]).is_ok_and(|report| report.holds());
    let ends: Vec<usize> = file.match_indices('\n').map(|(i, _)| i).collect();
    assert_eq!(Vec::from_iter((0..file.len()).filter(holds)), [ends[2], ends[2] + 1, ends[4]]);
    assert_refused(&file[..ends[1]], "the file has no outputs");
    assert_refused(&file[..ends[3] - 9], "line 4: the object does not end");
}

#[test]
fn bytes_that_are_cut_short_or_run_on_are_a_failure() {
    for (number, field) in [(2, "block"), (2, "commit_qc"), (3, "proof")] {
        let genuine = hex::encode(bytes(number, field));
        for text in [&genuine[..genuine.len() - 2], &format!("{genuine}00"), "ffffffff", ""] {
            let (line, fault, _) = first_fault(set(SAMPLE, number, field, text));
            assert_eq!((line, fault), (number as u64, Fault::Encoding(field)));
        }
    }
}

#[test]
fn a_file_cannot_choose_its_cryptography() {
    for scheme in ["ideal", "rondo-ideal"] {
        assert_refused(set(SAMPLE, 1, "scheme", scheme), "the header's `scheme`");
    }
    assert_refused(set(SAMPLE, 1, "dst", "other"), "line 1: Rondo's `dst` is");
    let mut raw = Options::default();
    raw.raw = true;
    let refusal = verify(SAMPLE.as_bytes(), &raw).unwrap_err().to_string();
    assert!(refusal.starts_with("line 1: Rondo's beacons cannot be checked as raw"), "{refusal}");
}

#[test]
fn a_header_past_the_limits_is_refused_before_another_line_is_read() {
    let refused = |field, value, cause: &str| {
        let file = set(&pick(SAMPLE, &[1]), 1, field, value) + "no JSON";
        assert_refused(file, &format!("line 1: `members` or `batch` is refused: {cause}"));
    };
    let members = |n: usize| json!(vec![hex::encode([1; 32]); n]);
    refused("members", members(3), "a sharing has 4 to 1000 holders, not 3");
    refused("members", members(1001), "a sharing has 4 to 1000 holders, not 1001");
    refused("members", members(4), "the first committee has a key twice");
    for batch in [0, 10_001, u64::MAX] {
        refused("batch", json!(batch), "a batch has 1 to 10000 secrets");
    }
}

#[test]
fn a_malformed_line_is_named() {
    assert_refused(without(SAMPLE, 1, "members"), "line 1: missing field `members`");
    assert_refused(without(SAMPLE, 4, "commit_qc"), "line 4: missing field `commit_qc`");
    assert_refused(without(SAMPLE, 5, "proof"), "line 5: missing field `proof`");
    assert_refused(set(SAMPLE, 5, "randomness", "00"), "line 5: 1 bytes, not 32");
    assert_refused(set(SAMPLE, 4, "round", 2), "line 4: a line is a header, a block or an output");
    let key_line = format!("{SAMPLE}{}", pick(THRESHOLD_BLS, &[5]));
    assert_refused(key_line, "line 14: only the header has a `public_key`");
    assert_refused([SAMPLE, THRESHOLD_BLS].concat(), "line 14: a second header differs");
    assert_refused([THRESHOLD_BLS, SAMPLE].concat(), "line 7: a second header differs");
}
