//! What `Plan::round` promises, against every coalition and every set of weights.

use prefin_kernel::Weight;
use prefin_stake::{Plan, PlanError, Ramp, RampError, Request, Rule, SharePath};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute_force::{Coalitions, FAST, SLOW, all_weights, committees};
use crate::{anonymous, seeded, slow_only, table, weights, with_budget};

fn round(stakes: &[u128], request: &Request) -> Plan {
    Plan::round(&anonymous(stakes), request).unwrap()
}

fn is_valid(stakes: &[u128], weights: &[u32]) -> bool {
    let all = Coalitions::new(stakes, weights);
    all.has_threshold(SLOW) && all.has_threshold(FAST)
}

fn assert_keeps_the_defaults(stakes: &[u128], plan: &Plan) {
    let all = Coalitions::new(stakes, &weights(plan));
    for (threshold, [secrecy, reconstruction]) in
        [(plan.slow(), SLOW), (plan.fast().unwrap(), FAST)]
    {
        assert_eq!(threshold.0, all.lowest_secret_threshold(secrecy));
        assert!(all.reconstructs(threshold.0, reconstruction));
    }
    assert_eq!(plan.violations(anonymous(stakes).committee()), Ok(vec![]));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_plan_keeps_its_fractions_with_the_lowest_thresholds(stakes in committees(12)) {
        assert_keeps_the_defaults(&stakes, &round(&stakes, &Request::default()));
    }

    #[test]
    fn a_small_total_is_the_least_of_all(stakes in committees(6)) {
        for total in 1..round(&stakes, &Request::default()).total_weight().0 {
            let smaller = all_weights(stakes.len(), total);
            prop_assert!(!smaller.iter().any(|weights| is_valid(&stakes, weights)));
        }
    }

    #[test]
    fn a_small_budget_buys_the_lowest_fast_threshold_of_all(stakes in vec(1u128..100, 1..=5)) {
        let plan = round(&stakes, &with_budget(12));
        assert_keeps_the_defaults(&stakes, &plan);
        let (fast, total) = (plan.fast().unwrap().0, plan.total_weight().0);
        prop_assert!(total <= 12);
        for other_total in 1..=12 {
            for other in all_weights(stakes.len(), other_total) {
                let other_fast = Coalitions::new(&stakes, &other).lowest_secret_threshold(FAST[0]);
                prop_assert!(other_fast * total >= fast * other_total || !is_valid(&stakes, &other));
            }
        }
    }

    #[test]
    fn the_unit_of_stake_does_not_matter(stakes in vec(1u128..50, 1..12), unit in 1u128..1 << 90) {
        let scaled: Vec<_> = stakes.iter().map(|stake| stake * unit).collect();
        prop_assert_eq!(round(&stakes, &Request::default()), round(&scaled, &Request::default()));
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// Totals here are past the exhaustive search.
    #[test]
    fn narrow_fractions_and_large_budgets_hold(stakes in vec(1u128..1 << 100, 11..14)) {
        let plan = round(&stakes, &slow_only("0.5,0.51"));
        let all = Coalitions::new(&stakes, &weights(&plan));
        prop_assert_eq!(plan.slow().0, all.lowest_secret_threshold((1, 2)));
        prop_assert!(all.reconstructs(plan.slow().0, (51, 100)));

        let plan = round(&stakes, &with_budget(90));
        assert_keeps_the_defaults(&stakes, &plan);
        prop_assert!(plan.total_weight().0 <= 90);
    }

    #[test]
    fn the_order_of_rows_does_not_matter(
        order in Just((0..40).collect::<Vec<usize>>()).prop_shuffle(),
        label in prop_oneof![Just("key"), Just("name")],
    ) {
        let weights_in = |order: &[usize]| {
            let rows: String = order.iter().map(|i| format!("v{i},{}\n", 7 + i % 3 * 5)).collect();
            let stakes = table(&format!("{label},stake\n{rows}"));
            weights(&Plan::round(&stakes, &slow_only("1/3,2/3")).unwrap())
        };
        let sorted = weights_in(&(0..40).collect::<Vec<_>>());
        prop_assert!((3..40).any(|i| sorted[i] != sorted[i - 3]), "no tie was broken");
        prop_assert_eq!(weights_in(&order), order.iter().map(|i| sorted[*i]).collect::<Vec<_>>());
    }
}

#[test]
fn degenerate_committees_get_safe_plans() {
    let cases: [(&[u128], &[u32], u32, u32); 5] = [
        (&[7], &[1], 1, 1),
        (&[1, 1], &[1, 1], 1, 2),
        (&[10, 10, 10, 10], &[1, 1, 1, 0], 2, 3),
        (&[10, 70, 10, 10], &[0, 1, 0, 0], 1, 1),
        (&[0, 5, 0, 5, 5], &[0, 1, 0, 1, 1], 2, 3),
    ];
    for (stakes, expected, slow, fast) in cases {
        let plan = round(stakes, &Request::default());
        assert_eq!((weights(&plan), plan.slow().0), (expected.to_vec(), slow), "{stakes:?}");
        assert_eq!(plan.fast(), Some(Weight(fast)), "{stakes:?}");
        assert_keeps_the_defaults(stakes, &plan);
    }
}

#[test]
fn loose_fractions_break_a_required_rule_unless_a_budget_pays_for_it() {
    let stakes = anonymous(&[1, 1, 1, 1]);
    let cheapest = Plan::round(&stakes, &slow_only("0.1,0.9")).unwrap();
    assert_eq!(cheapest.total_weight(), Weight(1));
    let broken = cheapest.violations(stakes.committee()).unwrap();
    assert_eq!((broken[0].path, broken[0].rule), (SharePath::Slow, Rule::Secrecy));

    let request = Request { max_weight: Some(Weight(10)), ..slow_only("0.1,0.9") };
    let safe = Plan::round(&stakes, &request).unwrap();
    assert_eq!((safe.total_weight(), safe.slow()), (Weight(3), Weight(2)));
    assert_eq!(safe.violations(stakes.committee()), Ok(vec![]));
}

#[test]
fn a_threshold_rises_to_the_required_secrecy_where_the_fractions_allow() {
    // Two thirds of the stake is not less than 2/3, but is less than a quorum.
    let request = Request { fast: Some("2/3,1".parse().unwrap()), ..Request::default() };
    let plan = round(&[1, 1, 1], &request);
    assert_eq!((weights(&plan), plan.fast()), (vec![1, 1, 1], Some(Weight(3))));
}

#[test]
fn a_budget_that_is_too_small_names_the_least_total() {
    let stakes = anonymous(&[1; 4]);
    for fast in [None, Some(Ramp::FAST)] {
        let error = Plan::round(&stakes, &Request { fast, ..with_budget(2) }).unwrap_err();
        assert_eq!(error, PlanError::BudgetTooSmall { budget: Weight(2), least: Weight(3) });
    }
    assert_eq!(Plan::round(&stakes, &with_budget(u32::MAX)), Err(PlanError::TooLarge));
}

#[test]
fn fractions_are_exact_in_any_spelling() {
    assert_eq!("1/2,0.66".parse(), Ok(Ramp::SLOW));
    assert_eq!(" 0.670 , 83/100".parse(), Ok(Ramp::FAST));
    assert_eq!("2/6,1".parse::<Ramp>().unwrap().to_string(), "1/3,1");
    for text in ["0.6,0.5", "1/2,0.5", "0,0.5"] {
        assert_eq!(text.parse::<Ramp>(), Err(RampError::OutOfOrder), "{text}");
    }
    for text in ["0.5", "0,5,0,66"] {
        assert_eq!(text.parse::<Ramp>(), Err(RampError::NotAPair), "{text}");
    }
    for part in ["66", "1/0", "0/0", "-0.5", "half", "1e-999999999", ""] {
        assert_eq!(
            format!("0.1,{part}").parse::<Ramp>(),
            Err(RampError::NotAFraction(part.into()))
        );
    }
}
