//! Verdicts and witnesses, against every coalition.

use prefin_kernel::rounding::accepts_plan;
use prefin_kernel::{Party, Weight};
use prefin_stake::Rule::{Reconstruction, Secrecy};
use prefin_stake::SharePath::{Fast, Slow};
use prefin_stake::{Plan, PlanError, Ramp, Violation};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute_force::{Coalitions, SLOW, committees};
use crate::{anonymous, seeded, table, weights};

fn plan(weights: &[u32], slow: u32, fast: Option<u32>) -> Plan {
    Plan::new(weights.iter().copied().map(Weight).collect(), Weight(slow), fast.map(Weight))
        .unwrap()
}

/// Stakes with any weights and thresholds, from 0 to beyond the total weight.
fn any_plans() -> impl Strategy<Value = (Vec<u128>, Vec<u32>, u32, u32)> {
    (committees(9), vec(0u32..6, 9), 0u32..1_000, 0u32..1_000).prop_map(|(stakes, all, a, b)| {
        let weights = all[..stakes.len()].to_vec();
        let span = weights.iter().sum::<u32>() + 3;
        (stakes, weights, a % span, b % span)
    })
}

/// The coalition is what the violation says it is, and no other is worse.
fn assert_is_worst(violation: &Violation, stakes: &[u128], weights: &[u32]) {
    let members = || violation.coalition.iter().map(|party| party.index());
    assert!(members().is_sorted_by(|a, b| a < b));
    assert_eq!(violation.stake.0, members().map(|i| stakes[i]).sum::<u128>());
    assert_eq!(violation.weight.0, members().map(|i| weights[i]).sum::<u32>());
    assert_eq!(violation.weight >= violation.threshold, violation.rule == Secrecy);
    let all = Coalitions::new(stakes, weights);
    let worst = match violation.rule {
        Secrecy => all.least_revealing(violation.threshold.0),
        Reconstruction => all.greatest_failing(violation.threshold.0),
    };
    assert_eq!(Some(violation.stake.0), worst);
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn every_broken_rule_has_its_worst_coalition((stakes, weights, slow, fast) in any_plans()) {
        let (table, plan) = (anonymous(&stakes), plan(&weights, slow, Some(fast)));
        let Coalitions { all, total } = Coalitions::new(&stakes, &weights);
        let t = (total - 1) / 3;
        let broken = [
            ((Slow, Secrecy), all.iter().any(|&(s, w)| s <= t && w >= slow)),
            ((Slow, Reconstruction), all.iter().any(|&(s, w)| s >= total - t && w < slow)),
            ((Fast, Secrecy), all.iter().any(|&(s, w)| s < total - t && w >= fast)),
        ];
        let broken: Vec<_> = broken.into_iter().filter(|rule| rule.1).map(|rule| rule.0).collect();

        let found = plan.violations(table.committee()).unwrap();
        prop_assert_eq!(found.iter().map(|v| (v.path, v.rule)).collect::<Vec<_>>(), broken);
        let accepted = accepts_plan(table.committee(), plan.weights(), plan.slow(), plan.fast());
        prop_assert_eq!(found.is_empty(), accepted);
        found.iter().for_each(|violation| assert_is_worst(violation, &stakes, &weights));
    }

    #[test]
    fn fractions_and_reach_are_exact((stakes, weights, slow, _) in any_plans()) {
        let (table, plan) = (anonymous(&stakes), plan(&weights, slow, None));
        let all = Coalitions::new(&stakes, &weights);
        let found = plan.violations_of(table.committee(), Slow, Ramp::SLOW).unwrap();
        let breaks = |rule| found.iter().any(|violation| violation.rule == rule);
        prop_assert_eq!(breaks(Secrecy), slow < all.lowest_secret_threshold(SLOW[0]));
        prop_assert_eq!(breaks(Reconstruction), !all.reconstructs(slow, SLOW[1]));
        found.iter().for_each(|violation| assert_is_worst(violation, &stakes, &weights));

        let reach = plan.reach(table.committee(), Slow).unwrap();
        prop_assert_eq!(reach.least_revealing.map(|stake| stake.0), all.least_revealing(slow));
        prop_assert_eq!(reach.greatest_failing.map(|stake| stake.0), all.greatest_failing(slow));
    }

    #[test]
    fn fewest_validators_are_exact((_, weights, slow, _) in any_plans()) {
        let plan = plan(&weights, slow, None);
        let by_count = Coalitions::new(&vec![1; weights.len()], &weights);
        let halting = by_count.greatest_failing(slow).map(|rest| weights.len() - rest as usize);
        let revealing = by_count.least_revealing(slow).map(|count| count as usize);
        prop_assert_eq!(plan.fewest_to_reveal(Weight(slow)), revealing);
        prop_assert_eq!(plan.fewest_to_halt(Weight(slow)), halting);
    }
}

#[test]
fn exactly_two_thirds_must_not_reveal_on_the_fast_path() {
    let stakes = table("name,stake\nash,1.5\nbeech,1.5\ncedar,1.5\n");
    let found = plan(&[1, 1, 1], 2, Some(2)).violations(stakes.committee()).unwrap();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].coalition, [Party(1), Party(2)]);
    assert_eq!(
        found[0].describe(&stakes),
        "fast secrecy: the coalition {1 (\"beech\"), 2 (\"cedar\")} has stake 3 of 4.5, yet its \
         weight 2 reaches the threshold 2"
    );
}

#[test]
fn equal_stakes_have_a_tight_plan() {
    for (size, quorum) in [(1, 1), (3, 3), (4, 3), (5, 4), (6, 5), (7, 5), (100, 67)] {
        let plan = Plan::tight(anonymous(&vec![10; size]).committee()).unwrap();
        assert_eq!((weights(&plan), plan.slow().0, plan.fast()), (vec![1; size], quorum, None));
    }
    let with_idle = Plan::tight(anonymous(&[5, 0, 5, 5, 5]).committee()).unwrap();
    assert_eq!(weights(&with_idle), [1, 0, 1, 1, 1]);
    assert_eq!(Plan::tight(anonymous(&[4, 3, 2, 1]).committee()), None);
}

#[test]
fn a_plan_that_does_not_fit_gets_no_verdict() {
    let (three, two) = (anonymous(&[1, 1, 1]), plan(&[1, 1], 2, None));
    let wrong_size = PlanError::WrongSize { weights: 2, validators: 3 };
    assert_eq!(two.violations(three.committee()), Err(wrong_size));
    assert_eq!(two.reach(anonymous(&[1, 1]).committee(), Fast), Err(PlanError::NoFastPath));
    for weights in [vec![Weight(u32::MAX); 2], vec![Weight(1); 70_000]] {
        assert_eq!(Plan::new(weights, Weight(1), None), Err(PlanError::TooLarge));
    }
}
