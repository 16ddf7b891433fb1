//! The plan file: ours, which is pinned, and other tools'.

use prefin_kernel::Weight;
use prefin_stake::{Plan, StakeTable};

use crate::{anonymous, table, weights, with_budget};

const STAKES: &str = include_str!("../samples/stakes.csv");
const PLAN: &str = include_str!("../samples/plan-v1.json");

fn refusal(text: &str, stakes: &StakeTable) -> String {
    Plan::parse(text.as_bytes(), stakes).unwrap_err().to_string()
}

/// If this fails after a change to the search, raise its version and pin a new sample.
#[test]
fn the_pinned_plan_is_made_again() {
    let stakes = table(STAKES);
    let plan = Plan::round(&stakes, &with_budget(120)).unwrap();
    let pinned: serde_json::Value = serde_json::from_str(PLAN).unwrap();
    assert_eq!(serde_json::to_value(plan.document(&stakes)).unwrap(), pinned);

    let read = Plan::parse(PLAN.as_bytes(), &stakes).unwrap();
    assert_eq!(
        (read.weights(), read.slow(), read.fast()),
        (plan.weights(), plan.slow(), plan.fast())
    );
    assert_eq!(read.violations(stakes.committee()), Ok(vec![]));
}

#[test]
fn weights_and_a_threshold_are_enough() {
    for text in [
        r#"{"weights": [2, 0, 1], "slow": {"threshold": 2}}"#,
        r#"{"weights": [2.0, 0.0, "1"], "slow": {"threshold": "2"}}"#,
        "\u{feff}{\"weights\": [2, 0, 1], \"total_weight\": 3, \"slow\": {\"threshold\": 2}, \"fast\": null}\r\n",
        r#"{"format": "theirs", "version": "2.1", "validators": 3, "weights": [2, 0, 1], "slow": {"threshold": 2}}"#,
    ] {
        let plan = Plan::parse(text.as_bytes(), &anonymous(&[1, 1, 1])).unwrap();
        assert_eq!((weights(&plan), plan.slow(), plan.fast()), (vec![2, 0, 1], Weight(2), None));
    }
}

#[test]
fn a_malformed_plan_is_refused_with_its_cause() {
    for (fields, cause) in [
        (r#""weights": [1]"#, "1 weights, but there are 2 validators"),
        (r#""weights": [1, -1]"#, "-1"),
        (r#""weights": [1, 0.5]"#, "0.5"),
        (r#""weights": [1, 2000000]"#, "at most 1048576"),
        (r#""weights": [1, 1], "total_weight": 3"#, "add up to 2"),
        (r#""weights": [1, 1], "weights": [2, 2]"#, "twice"),
        (r#""weights": [1, 1], "fast": {}"#, "threshold"),
        (r#""weights": [1, 1], "fast_threshold": 2"#, "fast_threshold"),
        (r#""format": "prefin-plan", "version": 2"#, "version 2"),
        (r#""total_weight": 2"#, "weights"),
    ] {
        let error =
            refusal(&format!(r#"{{{fields}, "slow": {{"threshold": 1}}}}"#), &anonymous(&[1, 1]));
        assert!(error.contains(cause), "{fields}: {error}");
    }
    assert!(refusal("[1, 1]", &anonymous(&[1, 1])).contains("a plan is a JSON object"));
}

#[test]
fn a_plan_does_not_fit_its_validators_in_another_order() {
    for label in ["name", "key"] {
        let stakes = table(&format!("{label},stake\nash,3\nbeech,1\n"));
        let plan = Plan::round(&stakes, &Default::default()).unwrap();
        let text = serde_json::to_string(&plan.document(&stakes)).unwrap();
        let swapped = table(&format!("{label},stake\nbeech,1\nash,3\n"));
        assert!(refusal(&text, &swapped).contains("validator 0 is \"ash\" in the plan"));
        // Whether an old plan is still safe on new stakes is a fair question for an audit.
        let restaked = table(&format!("{label},stake\nash,1\nbeech,3\n"));
        assert!(Plan::parse(text.as_bytes(), &restaked).is_ok());
    }
}
