//! What each algorithm releases, and the repairs to the paper.

use prefin_btc::{OutOfOrder, Source};
use prefin_kernel::release::Path;

use crate::*;

#[test]
fn each_algorithm_releases_its_own_shares() {
    let released = |thresholds| {
        let mut btc = party(thresholds, 0);
        (btc.prefinalize(1, M).unwrap(), btc.finalize(1, M).unwrap())
    };
    assert_eq!(released(SLOW), (None, Some(slow(0, 1, M))));
    assert_eq!(released(TIGHT), (Some(fast(0, 1, M)), None));
    assert_eq!(released(FAST), (Some(fast(0, 1, M)), Some(slow(0, 1, M))));
}

#[test]
fn l1_a_share_for_the_block_does_not_stand_for_bottom() {
    let mut btc = party(TIGHT, 0);
    btc.prefinalize(1, M).unwrap();
    assert_eq!(btc.finalize(1, None).unwrap().unwrap().share, evaluate(3, 0, 1, None));
}

#[test]
fn l2_a_party_counts_its_own_share() {
    let mut btc = party(SLOW, 0);
    btc.finalize(1, M).unwrap();
    assert_eq!(btc.next_output(), None);
    btc.receive_slow(Party(1), &slow(1, 1, M)).unwrap();
    assert_eq!(output_rounds(&mut btc), [1]);
}

#[test]
fn l8_the_input_binds_chain_epoch_round_and_value() {
    let expected =
        [&b"prefin/btc/v1\x04test"[..], &7u64.to_be_bytes(), &9u64.to_be_bytes()].concat();
    assert_eq!(context().input(9, None), [&expected[..], &[0]].concat());
    assert_eq!(context().input(9, M), [&expected[..], &[1; 33]].concat());
    assert_eq!((ChainId::new(""), ChainId::new(&"x".repeat(256))), (None, None));
}

#[test]
fn l13_an_output_for_another_value_is_not_paired_with_the_finalized_one() {
    let mut btc = party(SLOW, 0);
    for sender in [2, 3] {
        btc.receive_slow(Party(sender as u32), &slow(sender, 1, None)).unwrap();
    }
    btc.finalize(1, M).unwrap();
    assert_eq!(btc.next_output(), None);
}

#[test]
fn an_early_output_waits_for_finalization_and_the_slow_share_still_goes_out() {
    let mut btc = party(FAST, 0);
    for sender in 1..4 {
        btc.receive_fast(Party(sender as u32), &fast(sender, 1, M)).unwrap();
    }
    assert_eq!(btc.next_output(), None);
    assert_eq!(btc.finalize(1, M), Ok(Some(slow(0, 1, M))));
    assert_eq!(btc.next_output().unwrap().source, Source::Shares(Path::Fast));
}

#[test]
fn outputs_come_in_round_order() {
    let mut btc = party(SLOW, 0);
    btc.finalize(1, None).unwrap();
    btc.finalize(2, M).unwrap();
    btc.receive_slow(Party(1), &slow(1, 2, M)).unwrap();
    assert_eq!(btc.next_output(), None);
    btc.receive_slow(Party(1), &slow(1, 1, None)).unwrap();
    assert_eq!((output_rounds(&mut btc), btc.last_output()), (vec![1, 2], 2));
}

#[test]
fn calls_that_definition_4_forbids_release_nothing() {
    let mut btc = party(FAST, 0);
    let refused = Err(OutOfOrder::Prefinalize(1));
    btc.prefinalize(1, M).unwrap();
    assert_eq!(btc.prefinalize(1, Some(Digest([2; 32]))), refused);
    btc.prefinalize(1, None).unwrap();
    assert_eq!(btc.prefinalize(1, M), refused);
    assert_eq!(btc.finalize(2, M), Err(OutOfOrder::Finalize { round: 2, last_finalized: 0 }));
    assert_eq!(btc.repeat_share(1), None);
    btc.finalize(1, None).unwrap();
    btc.finalize(2, None).unwrap();
    assert!(btc.finalize(2, M).is_err() && btc.prefinalize(2, M).is_err());
    assert_eq!(btc.repeat_share(2), Some(slow(0, 2, None)));
}
