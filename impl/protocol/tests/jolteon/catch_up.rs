//! Catching up, against a peer that trickles true answers so that nobody else is asked.

use prefin_crypto::{Collector, Output, ThresholdScheme};

use crate::*;

fn chain(length: usize) -> Vec<Block> {
    let child = |parent: &Block| Some(block(parent.round + 1, Some(parent)));
    std::iter::successors(Some(block(1, None)), child).take(length).collect()
}

fn give_block(validator: &mut Validator<IdealScheme>, block: &Block) -> Vec<Effect> {
    deliver(validator, [(0, Message::Blocks(vec![Arc::new(block.clone())]))])
}

fn true_output(block: &Block) -> (Round, Output) {
    let (scheme, keys) = IdealScheme::deal(0, Access::Quorum(committee()));
    let input = context(0).input(block.round, Some(block.reference().digest));
    let mut collector = Collector::new(input.clone());
    let add = |party: &u32| {
        let share = scheme.partial_eval(&keys[*party as usize], &input);
        collector.add(&scheme, Party(*party), &share).unwrap()
    };
    (block.round, QUORUM.iter().find_map(add).unwrap())
}

fn peers_asked(effects: &[Effect]) -> usize {
    effects.iter().filter(|effect| matches!(effect, Effect::Send(..))).count()
}

fn timer(effects: &[Effect]) -> Input<'static> {
    let task = |effect: &Effect| match effect {
        Effect::Schedule { task, .. } => Some(Input::Task(*task)),
        _ => None,
    };
    effects.iter().find_map(task).expect("a timer")
}

#[test]
fn requests_for_blocks_widen_until_the_gap_is_closed() {
    let (mut validator, blocks) = (validator(), chain(3));
    let first = deliver(&mut validator, QUORUM.map(|sender| order_vote(sender, &blocks[2])));
    assert_eq!(peers_asked(&first), 2);
    assert_eq!(peers_asked(&give_block(&mut validator, &blocks[2])), 2);
    let retry = settle(&mut validator, timer(&first));
    assert_eq!(peers_asked(&retry), 4);
    assert_eq!(peers_asked(&give_block(&mut validator, &blocks[1])), 4);
    give_block(&mut validator, &blocks[0]);
    assert_eq!(
        (settle(&mut validator, timer(&retry)), validator.btc().last_finalized()),
        (vec![], 3)
    );
}

#[test]
fn requests_for_outputs_widen_until_the_gap_is_closed() {
    let (mut validator, blocks) = (validator(), chain(4));
    deliver(&mut validator, QUORUM.map(|sender| order_vote(sender, &blocks[3])));
    blocks[1..].iter().rev().for_each(|block| drop(give_block(&mut validator, block)));
    let mut effects = give_block(&mut validator, &blocks[0]);
    let mut asked = Vec::new();
    for block in &blocks {
        let answered = deliver(&mut validator, [(3, Message::Outputs(vec![true_output(block)]))]);
        let follow_up = Effect::Send(Party(3), Message::OutputRequest(block.round + 1));
        assert_eq!(answered.contains(&follow_up), block.round < 4);
        effects = settle(&mut validator, timer(&effects));
        asked.push(peers_asked(&effects));
    }
    // The first timer was set when only round 1 was final.
    assert_eq!((asked, effects), (vec![0, 2, 4, 0], vec![]));
}
