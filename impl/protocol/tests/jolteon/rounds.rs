//! Voting, timing out and proposing.

use crate::*;

fn timeout(sender: u32, justification: Justification) -> (u32, Message) {
    let (round, high_qc) = (justification.round(), justification.qc.round());
    let signature = sign(sender, Statement::Timeout { round, high_qc });
    (sender, Message::Timeout { round, justification, signature })
}

#[test]
fn every_promise_is_stored_before_it_is_sent() {
    let (mut validator, b1) = (validator(), block(1, None));
    let mut effects = deliver(
        &mut validator,
        [proposal(&b1, justify(None, None)), sync(justify(Some(&b1), None))],
    );
    effects.extend(settle(&mut validator, Input::Task(Task::Timeout(2))));
    let stored_before_each_broadcast: Vec<_> = (effects.windows(2))
        .filter_map(|pair| match pair {
            [Effect::Store(state), Effect::Broadcast(_)] => {
                Some((state.last_voted, state.high_qc, state.last_timeout))
            }
            [_, Effect::Broadcast(message)] => panic!("sent unstored: {message:?}"),
            _ => None,
        })
        .collect();
    assert_eq!(stored_before_each_broadcast, [(1, 0, 0), (1, 1, 0), (1, 1, 2)]);
}

#[test]
fn an_equivocating_leader_gets_one_vote() {
    let b1 = block(1, None);
    let twin = Block { payload: Payload::new(vec![1]).unwrap(), ..b1.clone() };
    let effects = deliver(
        &mut validator(),
        [&b1, &twin, &b1].map(|block| proposal(block, justify(None, None))),
    );
    assert_eq!(events(&effects), [Event::Vote(vote_data(&b1))]);
}

#[test]
fn a_proposal_needs_its_leader_and_a_justification() {
    let b1 = block(1, None);
    let verdict = |message| fault(&deliver(&mut validator(), [message]));
    assert_eq!(verdict((1, proposal(&b1, justify(None, None)).1)), Some(Fault::NotLeader));
    assert_eq!(verdict(proposal(&block(2, None), justify(None, None))), Some(Fault::Unjustified));
    assert_eq!(
        verdict(proposal(&block(2, None), justify(Some(&b1), None))),
        Some(Fault::Unjustified)
    );
    assert_eq!(
        verdict(proposal(&block(3, None), justify(None, Some((2, 1))))),
        Some(Fault::Unjustified)
    );
    assert_eq!(verdict(proposal(&block(3, Some(&b1)), justify(Some(&b1), Some((2, 1))))), None);
}

#[test]
fn l5_no_vote_or_order_vote_follows_a_timeout() {
    let (mut validator, b1) = (validator(), block(1, None));
    settle(&mut validator, Input::Task(Task::Timeout(1)));
    let effects = deliver(
        &mut validator,
        [proposal(&b1, justify(None, None)), sync(justify(Some(&b1), None))],
    );
    assert_eq!((events(&effects), validator.round()), (vec![], 2));
}

#[test]
fn it_joins_a_timeout_once_an_honest_party_has_timed_out() {
    let mut validator = validator();
    assert_eq!(
        events(&deliver(&mut validator, [1, 3].map(|sender| timeout(sender, justify(None, None))))),
        []
    );
    let effects = deliver(&mut validator, [timeout(2, justify(None, None))]);
    assert_eq!(
        (events(&effects), validator.round()),
        (vec![Event::Timeout { round: 1, high_qc: 0 }], 1)
    );
    deliver(&mut validator, [timeout(0, justify(None, None))]);
    assert_eq!(validator.round(), 2);
}

#[test]
fn a_leader_proposes_once_on_its_highest_qc() {
    let (mut validator, b2) = (validator(), block(2, None));
    let propose = |validator: &mut _| settle(validator, Input::Payload(5, Payload::default()));
    assert_eq!(propose(&mut validator), []);
    let justification = justify(Some(&b2), Some((4, 2)));
    assert!(
        deliver(&mut validator, [sync(justification.clone())]).contains(&Effect::RequestPayload(5))
    );
    assert_eq!(
        propose(&mut validator),
        [Effect::Broadcast(proposal(&block(5, Some(&b2)), justification).1)]
    );
    assert_eq!(propose(&mut validator), []);
}

#[test]
fn a_party_that_is_far_behind_is_told_the_round() {
    let mut validator = validator();
    let justification = justify(None, Some((2, 0)));
    deliver(&mut validator, [sync(justification.clone())]);
    let effects = deliver(&mut validator, [timeout(1, justify(None, None))]);
    assert_eq!(effects, [Effect::Send(Party(1), sync(justification).1)]);
}

/// Corrupt voters can complete a QC for one honest party before the proposal reaches it. It then
/// never votes, and unless it tells the others, they time out and no round is ever ordered.
#[test]
fn a_qc_that_forestalls_its_own_vote_is_passed_on() {
    let b1 = block(1, None);
    let (sender, certificate) = sync(justify(Some(&b1), None));
    let passed_on = Effect::Broadcast(certificate.clone());
    assert!(deliver(&mut validator(), [(sender, certificate.clone())]).contains(&passed_on));
    let in_order = [proposal(&b1, justify(None, None)), (sender, certificate)];
    assert!(!deliver(&mut validator(), in_order).contains(&passed_on));
}
