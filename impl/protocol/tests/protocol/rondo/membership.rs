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

fn requests(effects: Vec<Effect>) -> Vec<Request> {
    let request =
        |message| if let Message::Request(request) = message { Some(request) } else { None };
    broadcasts(effects).into_iter().filter_map(request).collect()
}

#[test]
fn a_request_that_is_passed_over_is_renewed_for_every_opener() {
    let mut forge = Forge::new();
    let mut joiner = forge.replica(4);
    let mut sent = requests(joiner.handle(Input::Request(Join)));
    for _ in 0..300 {
        let live = *sent.last().unwrap();
        // Padding makes the answer look as if there were more to come.
        let answer = Message::Decisions(vec![forge.extend(&[]); Message::MAX_DECISIONS]);
        tell(&mut joiner, 0, answer);
        let renewed = *requests(joiner.handle(Input::Task(Task::Remind))).last().unwrap();
        assert_eq!(renewed != live, live.epoch < forge.ledger.latest().epoch());
        sent.push(renewed);
    }
    assert!((0..4).all(|opener| sent[100..].iter().any(|request| request.epoch % 4 == opener)));
}

#[test]
fn a_node_that_changes_its_mind_leaves_again_if_its_join_is_granted() {
    let mut forge = Forge::new();
    let mut node = forge.replica(4);
    let join = requests(node.handle(Input::Request(Join)));
    assert_eq!(node.handle(Input::Request(Leave)), []);
    let effects = tell(&mut node, 0, Message::Decisions(vec![forge.extend(&join)]));
    assert_eq!(requests(effects), [request(Leave, 1, 4)]);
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
