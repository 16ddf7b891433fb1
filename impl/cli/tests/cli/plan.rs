//! `prefin plan`.

use std::process::Command;

use serde_json::{Value, json};

/// What one run of the binary gave.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Runs `prefin` with the words of `line`, in a new folder that holds `files`.
pub fn run(files: &[(&str, &str)], line: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_prefin"));
    let output = command.args(line.split(' ')).current_dir(&folder).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    Run { code: output.status.code().unwrap(), stdout, stderr }
}

pub const STAKES: (&str, &str) =
    ("s.csv", "name,key,stake\nash,k0,2.5\nbeech,k1,0\ncedar,k2,2.50\nelm,k3,2.5\n");

#[test]
fn the_json_is_a_plan_in_file_order() {
    let run = run(&[STAKES], "plan s.csv --json");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let plan = run.json();
    assert_eq!((&plan["format"], &plan["version"]), (&json!("prefin-plan"), &json!(1)));
    assert_eq!((&plan["weights"], &plan["total_weight"]), (&json!([1, 0, 1, 1]), &json!(3)));
    assert_eq!(plan["slow"], json!({"threshold": 2, "fewest_to_reveal": 2, "fewest_to_halt": 2}));
    assert_eq!(plan["fast"], json!({"threshold": 3, "fewest_to_reveal": 3, "fewest_to_halt": 1}));
    assert_eq!(plan["validators"][2], json!({"name": "cedar", "key": "k2", "stake": "2.5"}));
}

#[test]
fn the_table_shows_who_has_no_weight_and_who_can_halt() {
    let run = run(&[STAKES], "plan s.csv");
    let words = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in ["1 with weight 0", "stake: 7.5", "fast 3 of 3 0.67,0.83 3 1", "2 cedar 2.5"] {
        assert!(words.contains(expected), "{expected:?} is not in {}", run.stdout);
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let run = run(&[("s.csv", "name,stake\n\"\u{1b}[2Ja\tb\",1\n")], "plan s.csv");
    assert!(run.stdout.contains(r"\u{1b}[2Ja\tb"), "{}", run.stdout);
}

#[test]
fn a_budget_is_spent_on_the_fast_path_only() {
    let plan = run(&[STAKES], "plan s.csv --max-weight 30 --json").json();
    assert_eq!((&plan["total_weight"], &plan["fast"]["threshold"]), (&json!(30), &json!(21)));
    let plan = run(&[STAKES], "plan s.csv --max-weight 30 --no-fast --json").json();
    assert_eq!((&plan["total_weight"], plan.get("fast")), (&json!(3), None));
}

#[test]
fn a_plan_that_breaks_a_required_rule_comes_with_a_warning() {
    let run = run(&[STAKES], "plan s.csv --fast 0.5,0.66 --json");
    assert_eq!((run.code, &run.json()["fast"]["threshold"]), (0, &json!(2)));
    assert!(run.stderr.starts_with("warning:") && run.stderr.contains("fast secrecy"));
}

#[test]
fn delinquent_validators_count_and_the_user_is_told() {
    let answer = r#"{"result": {"current": [{"activatedStake": 5}], "delinquent": [{"activatedStake": 4}]}}"#;
    let run = run(&[("s.json", answer)], "plan s.json --json");
    assert_eq!(run.json()["total_stake"], "9");
    assert_eq!(run.json()["notes"], json!(["1 delinquent validator is counted"]));
    assert!(run.stderr.contains("1 delinquent validator is counted"));
}

#[test]
fn options_settle_what_a_file_leaves_open() {
    let files = [("s.csv", "own;lent\n1,500;1\n20;2\n")];
    assert!(run(&files, "plan s.csv").stderr.contains("--column"));
    assert!(run(&files, "plan s.csv --column own").stderr.contains("--decimal-mark"));
    let plan = run(&files, "plan s.csv --column own --decimal-mark comma --json").json();
    assert_eq!(plan["total_stake"], "21.5");
}

#[test]
fn bad_input_exits_with_2_and_its_cause() {
    for (line, cause) in [
        ("plan absent.csv", "absent.csv"),
        ("plan bad.txt", "bad.txt: line 2: the stake \"-2\" is negative"),
        ("plan s.csv --column fee", "no column \"fee\""),
        ("plan s.csv --max-weight 2", "the least total found is 3"),
        ("plan s.csv --max-weight 2000000", "1048576"),
        ("plan s.csv --slow 0.7,0.6", "below the reconstruction fraction"),
        ("plan s.csv --fast 0.7,0.8 --no-fast", "--no-fast"),
    ] {
        let run = run(&[STAKES, ("bad.txt", "1\n-2\n")], line);
        assert!(run.code == 2 && run.stderr.contains(cause), "{line}: {}", run.stderr);
        assert_eq!(run.stdout, "");
    }
}
