//! `prefin simulate` on Rondo: its JSON, its files, and what it refuses.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::simulate::{document, prefin};

/// Four members, 100 ms there and back from each other.
const FOUR: &str = "simulate --protocol rondo --latency one.csv --nodes 4 --batch 2";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("one.csv"), "region,here\nhere,100\n").unwrap();
    folder
}

fn refusal(folder: &Path, words: &str) -> String {
    let (code, _, stderr) = prefin(folder, words);
    assert_eq!(code, 2, "{words}: {stderr}");
    stderr
}

#[test]
fn a_run_reports_the_promised_fields() {
    let report = document(folder().path(), &format!("{FOUR} --rounds 5"));
    let field = |name| report["epochs"].as_array().unwrap().iter().map(move |epoch| &epoch[name]);
    assert_eq!((&report["beacons"], &report["violation"]), (&json!(5), &Value::Null));
    assert_eq!(field("members").collect::<Vec<_>>(), [&json!([0, 1, 2, 3]); 3]);
    assert_eq!(field("beacons").collect::<Vec<_>>(), [2, 2, 1]);
    let number = |name: &str| report[name].as_f64().unwrap();
    assert!((number("beacons_per_second") * number("elapsed_ms") - 5000.0).abs() < 1e-6);
    assert!(number("bytes_per_beacon") > 1000.0);
}

#[test]
fn beacons_verify_after_every_first_member_has_left() {
    let folder = folder();
    let changes = "--join 1 --join 1 --join 3 --join 3 --leave 5 --leave 5 --leave 7 --leave 7";
    let report =
        document(folder.path(), &format!("{FOUR} {changes} --rounds 20 --outputs out.jsonl"));
    let last = report["epochs"][9]["members"].as_array().unwrap();
    assert!(last.len() == 4 && last.iter().all(|node| node.as_u64().unwrap() > 3), "{last:?}");
    assert_eq!(report["departed"], json!([0, 1, 2, 3]));
    assert_eq!(report["pending"], json!({"joins": 0, "leaves": 0}));
    let pin = report["genesis"].as_str().unwrap();
    assert_eq!(
        document(folder.path(), &format!("verify out.jsonl --public-key {pin}"))["verified"],
        20
    );
}

#[test]
fn the_table_names_committees_culprits_and_changes_that_came_too_late() {
    let words = format!("{FOUR} --rounds 12 --join 1,12 --leave 1 --adversary voting-leaver");
    let (code, text, _) = prefin(folder().path(), &words);
    assert_eq!(code, 0, "{text}");
    for part in ["0-3", "1-4", "1 of the joins and 0 of the leaves", "committee: node 0."] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_run_is_a_function_of_its_flags() {
    let folder = folder();
    let trace = |seed: u32| {
        let flags = "--rounds 4 --decoupled --sharing haven --adversary partition --trace t.jsonl";
        document(folder.path(), &format!("{FOUR} {flags} --seed {seed}"));
        fs::read_to_string(folder.path().join("t.jsonl")).unwrap()
    };
    assert!(trace(1) == trace(1) && trace(1) != trace(2));
}

#[test]
fn a_sweep_is_set_beside_threshold_bls_and_plotted() {
    let folder = folder();
    let flags = "--rounds 1 --sweep-nodes 7,4 --sweep-batch 1,4 --plot plot.svg";
    let sweep = &document(folder.path(), &format!("{FOUR} {flags}"))["sweep"];
    assert_eq!((&sweep["nodes"][1]["nodes"], &sweep["nodes"][1]["batch"]), (&json!(7), &json!(2)));
    let figure =
        |point: usize, of: &str, name: &str| sweep["batch"][point][of][name].as_f64().unwrap();
    assert!(figure(1, "rondo", "beacons_per_second") > figure(0, "rondo", "beacons_per_second"));
    assert!(figure(1, "rondo", "bytes_per_beacon") < figure(0, "rondo", "bytes_per_beacon"));
    // Two delays of 50 ms a round, and two more for the last round's commit and shares.
    assert!((figure(0, "threshold_bls", "beacons_per_second") - 32.0 / 3.3).abs() < 1e-9);
    let plot = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert_eq!(plot.matches("threshold BLS on Jolteon").count(), 4);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = folder();
    for (flags, cause) in [
        ("--nodes 3", "4 to 1000 holders, not 3"),
        ("--batch 0", "1 to 10000 secrets, not 0"),
        ("--rounds 0", "from 1 to"),
        ("--nodes 1000", "the rounds are at most 10"),
        ("--nodes 100 --batch 11 --sharing haven", "the batch is at most 10"),
        ("--join 0", "nobody can join or leave in round 0"),
        ("--leave 33", "the run has rounds 1 to 32"),
        ("--nodes 4 --leave 1", "at least 4 members"),
        ("--offline 1/2", "at most 2 can be offline"),
        ("--offline 0.3 --adversary crash", "no member can be corrupted"),
        ("--adversary voting-leaver", "needs a member that leaves"),
        ("--regions atlantis", "there is no region \"atlantis\""),
        ("--sweep-nodes 4,2", "at n = 2, B = 8"),
        ("--stakes one.csv", "--stakes applies only to --protocol jolteon"),
        ("--path fast", "--path applies only to --protocol jolteon"),
        ("--no-fast", "a rounding option applies only"),
        ("--column stake", "--stakes"),
    ] {
        let message = refusal(folder.path(), &format!("simulate --protocol rondo {flags}"));
        assert!(message.contains(cause), "{flags}: {message}");
    }
    for flags in ["--nodes 4", "--batch 2", "--join 1", "--decoupled", "--adversary lying-holder"] {
        let message = refusal(folder.path(), &format!("simulate {flags}"));
        assert!(message.contains("applies only to --protocol rondo"), "{flags}: {message}");
    }
}
