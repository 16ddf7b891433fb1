//! Leaders, the view change, and catching up.

use super::*;

fn new_view(height: u64, view: u64, high_qc: Option<Arc<Qc>>) -> Message {
    Message::NewView { height, view, high_qc }
}

fn entering(view: u64, after: Duration) -> Effect {
    Effect::Schedule { task: Task::EnterView { height: 1, view }, after }
}

#[test]
fn the_leader_stays_within_an_epoch_and_changes_with_it() {
    let mut forge = Forge::new();
    let mut leaders = Vec::new();
    for _ in 0..3 {
        leaders.push([1, 2, u64::MAX].map(|view| forge.replica(0).leader(view)));
        forge.extend(&[]);
    }
    // The forge's blocks name node 2 as the next leader.
    assert_eq!(leaders, [[0, 1, 2], [2, 3, 0], [1, 2, 3]].map(|nodes| nodes.map(key)));
}

#[test]
fn a_leader_makes_a_qc_of_a_quorum_of_true_votes() {
    let forge = Forge::new();
    let mut leader = forge.replica(0);
    assert_eq!(
        leader.handle(Input::Certificates(0, forge.certificates())),
        [Effect::RequestPayload(1)]
    );
    let sent = broadcasts(leader.handle(Input::Payload(1, Payload::default())));
    let [Message::Proposal { block, .. }] = &sent[..] else { panic!("{sent:?}") };
    let vote = forge.qc(Phase::Prepare, 1, block).vote;
    let mut cast = |sender, signer| {
        tell(&mut leader, sender, Message::Vote { vote, signature: sign(signer, vote) })
    };
    assert!([cast(0, 0), cast(1, 1), cast(1, 1)].iter().all(Vec::is_empty));
    assert_eq!(fault(&cast(2, 1)), Fault::BadSignature);
    assert!(
        matches!(&broadcasts(cast(3, 3))[..], [Message::Qc(qc)] if forge.ledger.is_certified(qc))
    );
    assert_eq!(cast(2, 2), []);
}

#[test]
fn a_new_leader_fetches_and_proposes_the_highest_prepared_block() {
    let forge = Forge::new();
    let (low, high) = (forge.block("low", &[]), forge.block("high", &[]));
    let (mut leader, best) = (forge.replica(2), forge.qc(Phase::Prepare, 2, &high));
    enter(&mut leader, 3);
    assert_eq!(tell(&mut leader, 0, new_view(1, 3, Some(best.clone()))), []);
    assert_eq!(tell(&mut leader, 1, new_view(1, 3, Some(forge.qc(Phase::Prepare, 1, &low)))), []);
    let asked = broadcasts(tell(&mut leader, 2, new_view(1, 3, None)));
    assert_eq!(asked, [Message::BlockRequest(high.digest())]);

    let mut holder = forge.replica(3);
    propose(&mut holder, 1, &high, None);
    assert_eq!(
        tell(&mut holder, 2, asked[0].clone()),
        [Effect::Send(key(2), Message::Block(high.clone()))]
    );
    assert_eq!(tell(&mut leader, 1, Message::Block(low)), []);
    let proposal = Message::Proposal { view: 3, block: high.clone(), prepared: Some(best) };
    assert_eq!(broadcasts(tell(&mut leader, 3, Message::Block(high))), [proposal]);
}

#[test]
fn an_honest_member_pulls_it_along_and_a_quorum_starts_its_timer() {
    let mut replica = Forge::new().replica(3);
    assert_eq!(tell(&mut replica, 0, new_view(1, u64::MAX, None)), []);
    assert_eq!(tell(&mut replica, 1, new_view(1, 5, None)), [entering(5, Duration::ZERO)]);
    assert!(!enter(&mut replica, 5).iter().any(|effect| matches!(effect, Effect::Schedule { .. })));
    // Two rounds of t + 1 leaders have failed.
    assert_eq!(tell(&mut replica, 3, new_view(1, 5, None)), [entering(6, 4 * PATIENCE)]);
}

#[test]
fn an_early_message_waits_for_its_height_and_each_member_has_one_slot() {
    let mut forge = Forge::new();
    let mut replica = forge.replica(3);
    let first = forge.extend(&[]);
    let blocks = ["replaced", "kept"].map(|payload| forge.block(payload, &[]));
    let mut early = |sender, block: &Arc<Block>| {
        tell(
            &mut replica,
            sender,
            Message::Proposal { view: 1, block: block.clone(), prepared: None },
        )
    };
    assert_eq!(early(2, &blocks[0]), [Effect::Send(key(2), Message::CatchUp(1))]);
    assert_eq!(early(2, &blocks[1]), []);
    early(7, &blocks[0]);
    assert_eq!(events(&tell(&mut replica, 2, Message::Decisions(vec![first]))).len(), 1);
    let vote = forge.qc(Phase::Prepare, 1, &blocks[1]).vote;
    assert_eq!(events(&replica.handle(Input::Task(Task::Backlog))), [Event::Voted(vote)]);
    assert_eq!(replica.handle(Input::Task(Task::Backlog)), []);
}

#[test]
fn a_laggard_is_answered_and_takes_one_height_at_a_time() {
    let mut forge = Forge::new();
    let mut laggard = forge.replica(3);
    for _ in 0..40 {
        forge.extend(&[]);
    }
    let answer = Message::Decisions(forge.decisions[..32].to_vec());
    let answered = tell(&mut forge.replica(0), 3, new_view(1, 2, None));
    assert_eq!(answered, [Effect::Send(key(3), answer.clone())]);
    let mut effects = tell(&mut laggard, 0, answer);
    for height in 1..32 {
        assert_eq!(laggard.ledger().height(), height);
        assert!(effects.contains(&Effect::Schedule { task: Task::Backlog, after: Duration::ZERO }));
        effects = laggard.handle(Input::Task(Task::Backlog));
    }
    assert!(effects.contains(&Effect::Send(key(0), Message::CatchUp(33))));
}

#[test]
fn a_peer_that_trickles_true_answers_does_not_stop_it_asking_the_others() {
    let mut forge = Forge::new();
    let mut laggard = forge.replica(3);
    let tick = |laggard: &mut Replica| -> Vec<NodeKey> {
        let asked = |effect| {
            if let Effect::Send(peer, Message::CatchUp(_)) = effect { Some(peer) } else { None }
        };
        laggard.handle(Input::Task(Task::Remind)).into_iter().filter_map(asked).collect()
    };
    for peer in [0, 1, 2, 0] {
        tell(&mut laggard, 0, Message::Decisions(vec![forge.extend(&[])]));
        assert_eq!(tick(&mut laggard), [key(peer)]);
    }
    assert_eq!([tick(&mut laggard).len(), tick(&mut laggard).len()], [2, 3]);
}

#[test]
fn false_heights_do_not_use_up_its_requests() {
    let mut forge = Forge::new();
    let mut replica = forge.replica(3);
    for liar in [0, 1] {
        tell(&mut replica, liar, new_view(u64::MAX, 2, None));
    }
    let first = forge.extend(&[]);
    let asking = |height| [Effect::Send(key(2), Message::CatchUp(height))];
    assert_eq!(tell(&mut replica, 2, Message::Qc(first.qc.clone())), asking(1));
    tell(&mut replica, 2, Message::Decisions(vec![first]));
    while !replica.handle(Input::Task(Task::Backlog)).is_empty() {}
    assert_eq!(tell(&mut replica, 2, new_view(3, 2, None)), asking(2));
}

#[test]
fn an_answer_of_large_blocks_is_cut_short_and_followed_up() {
    let mut forge = Forge::new();
    let mut laggard = forge.replica(3);
    let large = forge.decide(forge.block(&"x".repeat(Payload::MAX_BYTES), &[]));
    forge.ledger.deliver(&large).unwrap();
    forge.decisions.push(large.clone());
    forge.extend(&[]);
    let answer = Message::Decisions(vec![large]);
    assert!(
        tell(&mut forge.replica(0), 3, Message::CatchUp(1))
            == [Effect::Send(key(3), answer.clone())]
    );
    assert!(tell(&mut laggard, 0, answer).contains(&Effect::Send(key(0), Message::CatchUp(2))));
}
