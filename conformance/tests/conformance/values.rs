//! Reading and writing TLA+ values.

use prefin_conformance::tla::{State, Value};
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn value(text: &str) -> Value {
    text.parse().unwrap()
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(Value::Int),
        "[a-c\"\\\\\n ⊥}>]{0,4}".prop_map(Value::Str),
        "[a-z][a-z0-9_]{0,3}".prop_map(Value::Model),
    ];
    leaf.prop_recursive(4, 40, 4, |inner| {
        prop_oneof![
            btree_set(inner.clone(), 0..4).prop_map(Value::Set),
            vec(inner.clone(), 0..4).prop_map(Value::tuple),
            btree_map("[a-c]".prop_map(Value::Str), inner.clone(), 0..4).prop_map(Value::Function),
            btree_map(inner.clone(), inner, 0..4).prop_map(Value::Function),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_reads_back(original in any_value()) {
        prop_assert_eq!(original.to_string().parse(), Ok(original));
    }

    #[test]
    fn a_value_that_is_cut_short_is_refused(original in any_value(), cut: prop::sample::Index) {
        let text: Vec<char> = Value::tuple([original]).to_string().chars().collect();
        let start: String = text[..cut.index(text.len())].iter().collect();
        prop_assert!(start.parse::<Value>().is_err());
    }
}

#[test]
fn equality_is_that_of_tla() {
    assert_eq!(value("<<7, -8>>"), value("(2 :> -8 @@ 1 :> 7)"));
    assert_eq!(value("[a |-> 1]"), value("(\"a\" :> 1)"));
    assert_eq!(value("2..4"), value("{4, 3,\n 2, 2}"));
    assert_eq!(value("1..0"), value("{}"));
    assert_ne!(value("a"), value("\"a\""));
}

#[test]
fn malformed_and_huge_values_are_refused() {
    let deep = "{".repeat(100_000);
    for text in ["", "{1 2}", "{1,}", "1 2", "[a -> 1]", "\"\\q\"", "0..99999999", "1-", &deep] {
        assert!(text.parse::<Value>().is_err(), "{text}");
    }
}

#[test]
fn a_step_is_shown_by_what_it_changed() {
    let before: State = "/\\ f = <<[a |-> 1, s |-> {1, 2}]>>\n/\\ x = 0".parse().unwrap();
    let after: State = "/\\ f = <<[a |-> 1, s |-> {2, 3}], b>>\n/\\ x = 0".parse().unwrap();
    assert_eq!(after.changes_from(&before), ["f[1].s += {3}", "f[1].s -= {1}", "f[2] = b"]);
    assert_eq!(before.changes_from(&after), ["f = <<[a |-> 1, s |-> {1, 2}]>>"]);
}
