//! A model passes only with the very result that it expects.

use std::num::NonZeroUsize;

use prefin_conformance::Error;
use prefin_conformance::model::{self, Outcome, Report};
use prefin_spec::{Catalogue, Expected};

use crate::TLC;

/// `fields` and `config` complete a model of BTC with two honest parties and one message.
fn check(fields: &str, config: &str) -> Result<Report, Error> {
    let catalogue: Catalogue = format!(
        r#"
        format = "prefin-models"
        version = 1
        [[model]]
        name = "tiny"
        about = ""
        bounds = ""
        module = "CheckBtc"
        tier = "quick"
        {fields}
        config = '''
        CONSTANTS IsQuorum <- IsStakeQuorum  ReachesThreshold <- ReachesWeightThreshold
          Party = {{p1, p2}}  Corrupt = {{}}  Stake <- Unit  Weight <- Unit  Path = "slow"
          SlowThreshold = 1  FastThreshold = 2  LastRound = 1  Message = {{m}}  Bottom = Bottom
        SPECIFICATION Spec  CHECK_DEADLOCK FALSE
        {config}
        '''"#
    )
    .parse()
    .unwrap();
    model::check(&TLC, &catalogue.models[0], NonZeroUsize::MIN, |_| ())
}

fn outcome(fields: &str, config: &str) -> Outcome {
    check(fields, config).unwrap().outcome
}

/// `BtcInit` is no invariant, so it serves as one that fails.
const FAILING: &str = "CONSTANT Timely = {1} INVARIANTS Secrecy BtcInit";

#[test]
fn a_counterexample_counts_only_for_the_named_formula() {
    let witness = |name| format!("expected = 'witness'\nviolates = '{name}'");
    assert_eq!(outcome(&witness("BtcInit"), FAILING), Outcome::Found(Expected::Witness));
    assert_eq!(outcome(&witness("Secrecy"), FAILING), Outcome::WrongCounterexample);
    assert!(matches!(check(&witness("Agreement"), FAILING), Err(Error::Unsound(_))));
}

#[test]
fn an_unexpected_result_is_called_what_it_is() {
    assert_eq!(outcome("expected = 'holds'", FAILING), Outcome::Found(Expected::Counterexample));
    let fields = "expected = 'counterexample'\nviolates = 'Secrecy'";
    let config = "CONSTANT Timely = {1} INVARIANT Secrecy";
    assert_eq!(outcome(fields, config), Outcome::Found(Expected::Holds));
}

#[test]
fn a_simulation_is_judged_like_a_search_but_counts_no_states() {
    let fields = "expected = 'holds'\nsimulate = { behaviours = 2, depth = 9 }";
    assert_eq!(outcome(fields, FAILING), Outcome::Found(Expected::Counterexample));
    let report = check(fields, "CONSTANT Timely = {1} INVARIANT Secrecy").unwrap();
    assert_eq!((report.outcome, report.distinct_states), (Outcome::Found(Expected::Holds), 0));
}

#[test]
fn a_model_that_checks_nothing_is_refused() {
    let result = check("expected = 'holds'", "CONSTANT Timely = {}");
    assert!(matches!(result, Err(Error::Unsound(_))));
}

#[test]
fn a_dead_action_fails_a_model_unless_it_is_listed() {
    let fields = "expected = 'holds'\ncoverage = true";
    let config = "CONSTANT Timely = {1} INVARIANT Secrecy";
    assert_eq!(outcome(fields, config), Outcome::Found(Expected::Holds));

    // No coalition reaches the threshold, so nobody outputs.
    let config = format!("{config} CONSTANT SlowCoalitions = {{}}");
    let report = check(fields, &config).unwrap();
    assert_eq!(report.outcome, Outcome::DeadAction);
    assert_eq!(report.dead_actions, ["Output"]);
    let fields = format!("{fields}\nunused = ['Output']");
    assert_eq!(outcome(&fields, &config), Outcome::Found(Expected::Holds));
}
