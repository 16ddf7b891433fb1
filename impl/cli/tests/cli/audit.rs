//! `prefin audit`.

use serde_json::json;

use crate::plan::{Run, STAKES, run};

fn audit(plan: &str, options: &str) -> Run {
    run(&[STAKES, ("p.json", plan)], format!("audit s.csv p.json {options}").trim_end())
}

#[test]
fn our_own_plan_holds() {
    let plan = run(&[STAKES], "plan s.csv --json").stdout;
    let run = audit(&plan, "--slow 1/2,0.66 --fast 0.67,0.83 --json");
    assert_eq!((run.code, &run.json()["violations"]), (0, &json!([])));
    let slow =
        json!({"threshold": 2, "least_revealing_stake": "5", "greatest_failing_stake": "2.5"});
    assert_eq!(run.json()["slow"], slow);
    assert!(audit(&plan, "").stdout.contains("The required rules hold"));
}

#[test]
fn each_violation_has_a_named_coalition() {
    let plan = r#"{"weights": [1, 2, 1, 2], "slow": {"threshold": 2}, "fast": {"threshold": 5}}"#;
    let run = audit(plan, "--json");
    assert_eq!(run.code, 1);
    let violations = &run.json()["violations"];
    let slow = json!({
        "path": "slow", "rule": "secrecy", "required": true, "stake": "0", "weight": 2,
        "coalition": [1], "names": ["beech"], "keys": ["k1"],
    });
    assert_eq!(violations[0], slow);
    assert_eq!((&violations[1]["path"], &violations[1]["stake"]), (&json!("fast"), &json!("5")));
    assert!(audit(plan, "").stdout.contains("slow secrecy: the coalition {1 (\"beech\")}"));
}

#[test]
fn fractions_are_judged_only_if_given() {
    let plan = r#"{"weights": [1, 0, 1, 1], "total_weight": 3, "slow": {"threshold": 3}}"#;
    assert_eq!(audit(plan, "").code, 0);
    let run = audit(plan, "--slow 1/2,0.66 --json");
    let violation = &run.json()["violations"][0];
    assert_eq!((run.code, &violation["rule"]), (1, &json!("reconstruction")));
    assert_eq!((&violation["required"], &violation["stake"]), (&json!(false), &json!("5")));
}

#[test]
fn a_threshold_out_of_reach_fails_with_everyone() {
    let run = audit(r#"{"weights": [1, 0, 1, 1], "slow": {"threshold": 4}}"#, "--json");
    assert_eq!((run.code, &run.json()["violations"][0]["coalition"]), (1, &json!([0, 1, 2, 3])));
    assert_eq!(run.json()["slow"]["least_revealing_stake"], json!(null));
}

#[test]
fn a_plan_that_cannot_be_judged_exits_with_2() {
    for (plan, options, cause) in [
        (r#"{"weights": [1, 1], "slow": {"threshold": 2}}"#, "", "2 weights"),
        (r#"{"weights": [1, 0, 1, 1], "slow": {"threshold": 2}}"#, "--fast 0.7,0.8", "no fast"),
        ("{\n\"weights\": [1,", "", "invalid JSON"),
    ] {
        let run = audit(plan, options);
        assert!(run.code == 2 && run.stderr.contains(cause), "{plan}: {}", run.stderr);
    }
}
