//! Each way to a beacon, and the attack that calls for it.

use std::sync::Arc;

use prefin_crypto::vss::{BatchHaven, Element, OpenableRow, Shape};
use prefin_kernel::Party;
use prefin_protocol::breeze::{Blame, Event, Fault, Input, Message, Path, Task};

use super::network::{BATCH, FIRST, LAST, Network, ideal, real, spoil};

fn is_sharing(message: &Message) -> bool {
    matches!(message, Message::Deal { .. } | Message::Receipt(_) | Message::Certificate(_))
}

/// Erratum R5's committee, counted from 0. The faulty dealers 5 and 6 are certified by {0, 1, 2}
/// and by {2, 3, 4} with themselves, and then fall silent.
fn starved() -> Network {
    let mut net = Network::new(real(7), &[5, 6]);
    net.link = Box::new(|from, to, message| match (from, message) {
        (5, Message::Deal { .. }) => ![3, 4].contains(&to),
        (6, Message::Deal { .. }) => ![0, 1].contains(&to),
        (from, message) => from < 5 || is_sharing(message),
    });
    net.share(&[0, 5, 6]);
    net
}

#[test]
fn an_honest_round_takes_one_broadcast_from_each_member() {
    let haven = Arc::new(BatchHaven::new(Shape::new(4, BATCH).unwrap()));
    for vss in [real(4), haven, ideal(4)] {
        let mut net = Network::new(vss, &[]);
        net.share(&[1, 3]);
        net.sent.clear();
        for round in FIRST..=LAST {
            assert!(!net.members[0].is_finished());
            net.release(round);
            net.time_out();
            assert!(net.all_have(round));
        }
        assert!(net.members[0].is_finished());
        assert_eq!(net.paths(), [Path::Sum].into());
        assert_eq!((net.sent.len(), net.timers.len()), (BATCH * 4 * 4, 0));
    }
}

#[test]
fn r5_sums_starve_when_faulty_dealers_pick_their_holders_but_leaves_do_not() {
    let mut net = starved();
    net.release(FIRST);
    assert_eq!(net.who(Event::SentSum(FIRST)), [2].into());
    assert!(net.beacons.is_empty(), "the paper's reconstruction stops here");
    net.time_out();
    assert!(net.all_have(FIRST));
    assert!(net.paths().contains(&Path::Leaves));
    net.release(FIRST + 1);
    assert!(net.all_have(FIRST + 1), "the next round does not wait for its timeout");
}

#[test]
fn r6_a_false_sum_gives_no_wrong_beacon_and_costs_one_fallback() {
    let mut net = Network::new(real(4), &[0]);
    net.share(&[1, 2]);
    // The liar's is among the first t + 1 sums everywhere.
    for to in net.honest() {
        for index in 0..BATCH as u32 {
            net.give(
                to,
                Input::Message(Party(0), &Message::Sum { index, share: Element::from(1) }),
            );
        }
    }
    for round in FIRST..=LAST {
        net.release(round);
        assert!(net.all_have(round));
        assert_eq!(net.who(Event::Fallback(round)).len(), if round == FIRST { 3 } else { 0 });
    }
    assert_eq!(net.faults(), [(0, Fault::FalseSum)].into());
}

#[test]
fn a_dealer_with_false_shares_is_proved_faulty_and_its_rows_are_opened() {
    let mut net = Network::new(real(4), &[3]);
    let mut batch = net.batch(3);
    assert!((0..BATCH).all(|index| batch.falsify(Party(3), index)));
    net.give(3, Input::DealBatch(&batch));
    net.share(&[0, 3]);
    // Only members 0 and 3 have released, so the false leaf is among the first t + 1.
    net.link = Box::new(|_, _, message| {
        !matches!(message, Message::Sum { .. } | Message::Polynomial { .. })
    });
    net.give(0, Input::Release(FIRST));
    net.give(3, Input::Release(FIRST));
    net.time_out();
    assert_eq!(net.paths(), [Path::Rows].into());
    assert!(net.beacons.contains_key(&(0, FIRST)));
    assert_eq!(net.faults(), [(3, Fault::FalseDealing), (3, Fault::FalseRow)].into());
    assert_eq!(net.who(Event::OpenedRow(net.chosen[1])), [0, 1, 2].into());

    net.link = Box::new(|from, _, _| from != 3);
    net.release(LAST);
    net.time_out();
    assert!((FIRST..=LAST).all(|round| net.all_have(round)));
}

#[test]
fn an_honest_dealer_cannot_be_framed() {
    let mut net = Network::new(real(7), &[5, 6]);
    net.share(&[0, 1, 2]);
    let dealing = net.setup.vss.deal(&net.setup.label(Party(0)), &net.batch(0)).unwrap();
    let leaf = |holder: u32, index| {
        let row = OpenableRow::new(Party(holder), dealing.rows[holder as usize].clone());
        (holder, row.open(index).unwrap())
    };
    let mut altered = leaf(6, 0);
    spoil(&mut altered.1.share);
    // A tree of their own making binds a false share, but the certificate signs another root.
    let mut false_batch = net.batch(0);
    false_batch.falsify(Party(6), 0);
    let forged = net.setup.vss.deal(&net.setup.label(Party(0)), &false_batch).unwrap();
    let forged = (6, OpenableRow::new(Party(6), forged.rows[6].clone()).open(0).unwrap());

    let thirds = [leaf(6, 0), altered, forged, leaf(6, 1), leaf(5, 0), (6, leaf(3, 0).1)];
    let mut evidence: Vec<_> = thirds.map(|third| vec![leaf(4, 0), leaf(5, 0), third]).into();
    evidence.extend([vec![], vec![leaf(5, 0), leaf(6, 0)]]);
    for leaves in evidence {
        let blame = Blame { dealer: net.chosen[0], index: 0, leaves };
        net.refuses((6, 3), &Message::Blame(Arc::new(blame)), Fault::FalseBlame);
    }
}

#[test]
fn false_help_is_refused_and_names_its_sender() {
    let mut net = Network::new(real(4), &[3]);
    net.share(&[0, 1]);
    net.release(FIRST);
    let polynomial = Arc::new(net.beacons[&(0, FIRST)].proof.polynomial.clone());
    net.give(0, Input::Release(FIRST + 1));
    net.time_out();
    let dealing = net.setup.vss.deal(&net.setup.label(Party(1)), &net.batch(1)).unwrap();
    let stale = OpenableRow::new(Party(3), dealing.rows[3].clone()).open(0).unwrap();
    let leaves = |dealer, count| Message::Leaves {
        index: 1,
        leaves: Arc::new(vec![(dealer, stale.clone()); count]),
    };
    net.refuses((3, 0), &Message::Polynomial { index: 1, polynomial }, Fault::FalsePolynomial);
    net.refuses((3, 0), &leaves(1, 1), Fault::FalseLeaf);
    net.refuses((3, 0), &leaves(2, 1), Fault::OutOfRange);
    net.refuses((3, 0), &leaves(1, 3), Fault::OutOfRange);
    // Nothing is kept for a round past the epoch.
    for index in [BATCH as u32, u32::MAX] {
        net.refuses((3, 0), &Message::Ask { index }, Fault::OutOfRange);
        net.refuses((3, 0), &Message::Sum { index, share: Element::from(0) }, Fault::OutOfRange);
    }
}

#[test]
fn r10_a_request_is_answered_only_once_its_round_is_released() {
    let mut net = Network::new(ideal(4), &[3]);
    net.share(&[0, 1]);
    net.release(FIRST);
    assert_eq!(net.give(0, Input::Message(Party(3), &Message::Ask { index: 1 })), []);
    assert_eq!(net.give(0, Input::Task(Task::Reconstruct { index: 1, attempt: 0 })), []);
    net.give(0, Input::Release(FIRST + 1));
    assert!(matches!(net.sent.last(), Some((0, 3, Message::Leaves { index: 1, .. }))));
}

#[test]
fn a_member_that_corrupt_holders_help_to_finish_answers_the_rest() {
    let mut net = starved();
    net.link = Box::new(|from, to, _| from < 5 || to == 2);
    net.release(FIRST);
    assert_eq!(Vec::from_iter(net.beacons.keys()), [&(2, FIRST)]);
    net.time_out();
    assert!(net.all_have(FIRST));
    assert!(net.paths().contains(&Path::Relayed));
}

#[test]
fn a_row_that_comes_after_the_release_still_gives_a_sum() {
    let mut net = Network::new(ideal(4), &[]);
    net.link = Box::new(|_, to, _| to != 3);
    net.share(&[0, 1]);
    net.release(FIRST);
    assert_eq!(net.who(Event::SentSum(FIRST)), [0, 1, 2].into());
    for (from, _, message) in net.sent.clone().iter().filter(|(_, to, m)| *to == 3 && is_sharing(m))
    {
        net.give(3, Input::Message(Party(*from), message));
    }
    assert_eq!(net.who(Event::SentSum(FIRST)).len(), 4);
}
