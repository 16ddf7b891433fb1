//! Seeded runs with t corrupt members, all of them chosen dealers. The network checks each beacon
//! against the dealt secrets, and that nothing leaks and nobody honest is blamed.

use std::collections::BTreeSet;
use std::sync::Arc;

use prefin_crypto::vss::Vss;
use prefin_kernel::Party;
use prefin_protocol::breeze::{Fault, Input, Message, Path};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::network::{BATCH, FIRST, LAST, Network, ideal, real, spoil};

/// `count` distinct members of `from`.
fn pick(rng: &mut ChaCha8Rng, mut from: Vec<u32>, count: usize) -> Vec<u32> {
    (0..count).map(|_| from.swap_remove(rng.next_u32() as usize % from.len())).collect()
}

/// Each corrupt dealer gives false shares to its accomplices, and none to t honest members.
fn deal_badly(net: &mut Network, rng: &mut ChaCha8Rng) {
    let mut passed_over = BTreeSet::new();
    for dealer in net.corrupt.clone() {
        let mut batch = net.batch(dealer);
        for &accomplice in &net.corrupt {
            batch.falsify(Party(accomplice), rng.next_u32() as usize % (2 * BATCH));
        }
        net.give(dealer, Input::DealBatch(&batch));
        passed_over
            .extend(pick(rng, net.honest(), net.corrupt.len()).iter().map(|&to| (dealer, to)));
    }
    net.link = Box::new(move |from, to, message| {
        !(matches!(message, Message::Deal { .. }) && passed_over.contains(&(from, to)))
    });
}

fn lie(message: &mut Message) {
    match message {
        Message::Sum { share, .. } => spoil(share),
        Message::Polynomial { polynomial, .. } => spoil(&mut Arc::make_mut(polynomial).0[0]),
        Message::Row { row, .. } => spoil(&mut Arc::make_mut(row).shares[0]),
        Message::Blame(blame) => spoil(&mut Arc::make_mut(blame).leaves[0].1.share),
        Message::Commitment { commitment, .. } => Arc::make_mut(commitment).recovery.shares[0] ^= 1,
        Message::Leaves { leaves, .. } => {
            Arc::make_mut(leaves).iter_mut().for_each(|(_, leaf)| spoil(&mut leaf.share));
        }
        _ => {}
    }
}

fn run(vss: Arc<dyn Vss>, seed: u64) -> Network {
    let (shape, mut rng) = (vss.shape(), ChaCha8Rng::seed_from_u64(seed));
    let corrupt = pick(&mut rng, (0..shape.holders() as u32).collect(), shape.threshold() - 1);
    let mut net = Network::new(vss, &corrupt);
    net.rng = ChaCha8Rng::seed_from_u64(!seed);
    deal_badly(&mut net, &mut rng);
    let honest_dealer = pick(&mut rng, net.honest(), 1);
    net.deal(honest_dealer[0]);
    net.deliver_all();
    let chosen = net.agree_on(&[corrupt.clone(), honest_dealer].concat());

    // Members learn of commits at their own pace, timers fire early, and any message may be lost.
    let (liars, loses) = (corrupt.clone(), seed % 2 == 1);
    net.link =
        Box::new(move |from, _, message| match (liars.contains(&from), rng.next_u32() % 4) {
            (true, 0) => false,
            (true, 1) => {
                lie(message);
                true
            }
            (false, 0) => !loses,
            _ => true,
        });
    for _ in 0..20 * shape.holders().pow(2) {
        match net.below(3 * shape.holders()) {
            0 => {
                let (party, round) = (net.below(shape.holders()) as u32, net.below(BATCH + 1));
                net.give(party, Input::Choose(&chosen));
                net.give(party, Input::Release(FIRST - 1 + round as u64));
            }
            1 if !net.timers.is_empty() => {
                let position = net.below(net.timers.len());
                let (party, task) = net.timers.swap_remove(position);
                net.give(party, Input::Task(task));
            }
            _ => drop(net.deliver_one()),
        }
    }

    // From now on honest messages arrive, and the corrupt members give no help at all.
    net.link = Box::new(move |from, _, _| !corrupt.contains(&from));
    net.parties().for_each(|party| drop(net.give(party, Input::Choose(&chosen))));
    net.release(LAST);
    net.time_out();
    for round in FIRST..=LAST {
        assert!(net.all_have(round), "round {round} at n = {}, seed {seed}", shape.holders());
    }
    net
}

#[test]
fn every_honest_member_finishes_with_the_same_value_whatever_t_dealers_and_holders_do() {
    let (mut paths, mut faults) = (BTreeSet::new(), BTreeSet::new());
    for (vss, seeds) in
        [(ideal(4), 200), (ideal(5), 50), (ideal(7), 100), (ideal(10), 20), (real(7), 6)]
    {
        for seed in 0..seeds {
            let net = run(vss.clone(), seed);
            paths.extend(net.paths());
            faults.extend(net.faults().into_iter().map(|(_, fault)| fault));
        }
    }
    assert_eq!(paths, [Path::Sum, Path::Leaves, Path::Rows, Path::Relayed].into());
    let expected = [
        Fault::BadCommitment,
        Fault::FalseRow,
        Fault::FalseSum,
        Fault::FalseLeaf,
        Fault::FalsePolynomial,
        Fault::FalseBlame,
        Fault::FalseDealing,
    ];
    assert_eq!(faults, expected.into());
}
