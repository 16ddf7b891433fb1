//! Asking to join or leave, granting that, and leaving.

use super::*;
use Change::{Join, Leave};

#[test]
fn a_leader_grants_only_what_every_voter_accepts() {
    let forge = Forge::new();
    let mut leader = forge.replica(0);
    let granted = [request(Join, 0, 4), request(Leave, 0, 1)];
    let passed_over =
        [request(Leave, 0, 2), request(Join, 0, BANNED), request(Join, 1, 5), request(Join, 0, 3)];
    for request in passed_over.into_iter().chain(granted) {
        assert_eq!(tell(&mut leader, 7, Message::Request(request)), []);
    }
    let _ = leader.handle(Input::Certificates(0, forge.certificates()));
    let sent = broadcasts(leader.handle(Input::Payload(1, Payload::default())));
    let [Message::Proposal { block, .. }] = &sent[..] else { panic!("{sent:?}") };
    assert_eq!(block.opening.as_ref().unwrap().requests, granted);
}

#[test]
fn a_request_is_renewed_further_ahead_until_it_is_granted() {
    let mut forge = Forge::new();
    let mut joiner = forge.replica(4);
    let mut sent = broadcasts(joiner.handle(Input::Request(Join)));
    for height in 1..=12 {
        let grant = [request(Join, 3, 4)];
        let decision = forge.extend(if height == 7 { &grant } else { &[] });
        sent.extend(broadcasts(tell(&mut joiner, 0, Message::Decisions(vec![decision]))));
    }
    sent.dedup();
    assert_eq!(sent, [0, 1, 3].map(|epoch| Message::Request(request(Join, epoch, 4))));
}

#[test]
fn a_leaver_votes_to_the_end_of_its_epoch_and_stays_for_the_next_block() {
    let mut forge = Forge::new();
    let votes = |forge: &Forge, node| {
        voted(&propose(&mut forge.replica(node), 1, &forge.block("", &[]), None)).is_some()
    };
    let leaves = |forge: &Forge, node, last_output| {
        events(&forge.replica(node).handle(Input::Leave { last_output })) == [Event::Left]
    };
    forge.extend(&[request(Join, 0, 4), request(Leave, 0, 0)]);
    assert!(votes(&forge, 0) && !votes(&forge, 4));
    forge.extend(&[]);
    assert!(!votes(&forge, 0) && votes(&forge, 4) && !leaves(&forge, 0, 2));
    forge.extend(&[]);
    assert!(leaves(&forge, 0, 2) && !leaves(&forge, 0, 1) && !leaves(&forge, 1, 3));
}
