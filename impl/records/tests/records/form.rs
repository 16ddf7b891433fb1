//! Outputs files that are spelled differently, or malformed.

use std::io::{self, BufReader};

use prefin_records::outputs::{Options, VerifyError, verify};
use serde_json::json;

use crate::support::*;

#[test]
fn other_spellings_give_the_same_report() {
    let signature = line(THRESHOLD_BLS, 2)["signature"].as_str().unwrap().to_uppercase();
    for file in [
        format!("\u{feff}{}", THRESHOLD_BLS.replace('\n', "\r\n")),
        format!("\n \n{}\n", THRESHOLD_BLS.replace('\n', "\n\n  ")),
        THRESHOLD_BLS.trim_end().to_owned(),
        set(THRESHOLD_BLS, 2, "signature", format!("0x{signature}")),
        set(THRESHOLD_BLS, 2, "note", "an unknown field"),
    ] {
        assert_eq!(check(file).unwrap(), check(THRESHOLD_BLS).unwrap());
    }
}

#[test]
fn a_file_without_outputs_has_no_verdict() {
    assert_refused("", "line 1: the file is empty");
    assert_eq!(check(pick(THRESHOLD_BLS, &[1])), Err(VerifyError::NoOutputs));
    assert_eq!(check(pick(THRESHOLD_BLS, &[1, 5])), Err(VerifyError::NoOutputs));
}

#[test]
fn the_header_must_be_ours() {
    let header = |field, value| set(THRESHOLD_BLS, 1, field, value);
    assert_refused(pick(THRESHOLD_BLS, &[2, 3]), "line 1: expected a header");
    assert_refused(header("format", json!("other")), "line 1: the format is \"other\"");
    assert_refused(header("version", json!(2)), "line 1: this is version 2");
    assert_refused(header("chain", json!("")), "line 1: a chain's name");
    assert_refused(header("scheme", json!("other")), "the header's `scheme`");
    assert_refused(header("dst", line(MULTISIG, 1)["dst"].clone()), "the header's `dst`");
    assert_refused([THRESHOLD_BLS, MULTISIG].concat(), "line 7: a second header differs");
}

#[test]
fn a_malformed_output_is_named_by_its_line() {
    let output = |field, value| set(THRESHOLD_BLS, 3, field, value);
    assert_refused(without(THRESHOLD_BLS, 3, "value"), "line 3: missing field `value`");
    assert_refused(without(THRESHOLD_BLS, 3, "randomness"), "line 3: a threshold BLS output has");
    assert_refused(set(MULTISIG, 3, "randomness", "00"), "line 3: a multi-signature has");
    assert_refused(output("round", json!(-1)), "line 3: invalid value: integer `-1`");
    assert_refused(output("value", json!("00")), "line 3: 1 bytes, not 32");
    assert_refused(output("input", json!("zz")), "line 3: bad hex");
    assert_refused(output("public_key", json!("00")), "line 3: an output cannot have");
    let twice = THRESHOLD_BLS.replace("\"round\":2", "\"round\":7,\"round\":2");
    assert_refused(twice, "line 3: duplicate field `round`");
    assert_refused(MULTISIG.replace("\"stake\":\"1\"", "\"stake\":\"1.0\""), "line 1: bad stake");
}

#[test]
fn a_key_cannot_change_for_an_epoch_in_use() {
    assert_refused(pick(THRESHOLD_BLS, &[1, 6, 5]), "line 3: the key of epoch 1 comes after");
    assert_refused(set(THRESHOLD_BLS, 5, "epoch", 0), "line 5: epoch 0 has another key on line 1");
}

#[test]
fn a_file_cut_anywhere_but_between_lines_is_refused() {
    let file = pick(THRESHOLD_BLS, &[1, 2]);
    for end in 0..file.trim_end().len() {
        assert!(check(&file[..end]).is_err(), "{end}");
    }
    assert_refused(&file[..file.len() - 9], "line 2: the object does not end");
}

#[test]
fn other_encodings_are_named() {
    let utf_16: Vec<u8> = THRESHOLD_BLS.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(utf_16, "line 1: this is UTF-16");
    assert_refused(b"{\"chain\":\"\xe9\"}", "line 1: this is not UTF-8");
    assert_refused(THRESHOLD_BLS.replace('\n', "\r"), "line 1: lines must end in LF or CRLF");
    assert_refused("[\"prefin-outputs\", 1]", "line 1: expected one JSON object");
}

#[test]
fn endless_input_is_refused_at_the_limits() {
    let endless = |byte| verify(BufReader::new(io::repeat(byte)), &Options::default()).unwrap_err();
    assert_eq!(endless(b' ').to_string(), "line 1: a line has at most 64 MiB");
    assert!(
        endless(b'\n').to_string().starts_with("line 5000001: a file has at most 5000000 lines")
    );
}
