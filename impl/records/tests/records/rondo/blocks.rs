//! The chain of committees, and what cannot get into it.

use std::sync::Arc;

use prefin_btc::Digest;
use prefin_kernel::rondo::Phase;
use prefin_protocol::rondo::Change::{Join, Leave};
use prefin_protocol::rondo::{Block, BlockError, Decision, Vote};
use prefin_records::outputs::{Fault, Options, Report, VerifyError, verify};

use super::chain::{Chain, Node, breeze, certify, decide, key, request};
use super::{SAMPLE, bytes, committees, first_fault, sample};
use crate::support::*;

/// The sample, with the block of `height` changed and then committed by `signers`.
fn recommitted(height: usize, signers: &[Node], change: impl FnOnce(&mut Block)) -> Chain {
    let mut chain = sample();
    let mut block = Block::clone(&chain.decisions[height - 1].block);
    change(&mut block);
    chain.decisions[height - 1] = decide(block, signers);
    chain
}

fn signed_by(height: usize, signers: &[Node]) -> String {
    recommitted(height, signers, |_| ()).file()
}

fn pinned(file: &str, epoch: u64) -> Result<Report, VerifyError> {
    let mut options = Options::default();
    options.pins.insert(epoch, bytes(1, "public_key"));
    verify(file.as_bytes(), &options)
}

const NO_QUORUM: Fault = Fault::Block(BlockError::Quorum);

#[test]
fn beacons_verify_after_every_first_member_has_left() {
    let mut chain = Chain::new(1, breeze());
    chain.epoch(&[4, 5, 6, 7].map(|node| (Join, node)));
    chain.epoch(&[0, 1, 2, 3].map(|node| (Leave, node))).epoch(&[]);
    let report = check(chain.file()).unwrap();
    assert!(report.holds() && report.verified == 3);
    assert_eq!(committees(&report)[1..], [Vec::from_iter(0..8), Vec::from_iter(4..8)]);
}

#[test]
fn a_qc_of_the_previous_or_next_committee_is_refused() {
    let mut swap = Chain::new(1, breeze());
    swap.epoch(&[(Leave, 2), (Leave, 3), (Join, 4), (Join, 5)]).epoch(&[]);
    let signed_by = |height: usize, signers: &[Node]| {
        let mut chain = swap.clone();
        chain.decisions[height - 1] =
            decide(Block::clone(&swap.decisions[height - 1].block), signers);
        chain.file()
    };
    let (old, new) = ([0, 1, 2, 3], [0, 1, 4, 5]);
    assert_eq!([faults_in(signed_by(1, &old)), faults_in(signed_by(2, &new))], [[], []]);
    assert_eq!(first_fault(signed_by(2, &old)), (4, NO_QUORUM, 1));
    assert_eq!(first_fault(signed_by(1, &new)), (2, NO_QUORUM, 0));
}

#[test]
fn a_committee_takes_over_only_when_its_epoch_begins() {
    // Block 3 removes node 0, which still signs at height 4, and no more at height 5.
    assert_eq!(first_fault(signed_by(4, &[1, 2, 3, 4])), (8, NO_QUORUM, 3));
    assert_eq!(first_fault(signed_by(5, &[0, 1, 2, 3])), (10, NO_QUORUM, 4));
}

#[test]
fn a_qc_needs_n_minus_t_distinct_members() {
    assert_eq!(first_fault(signed_by(1, &[0, 1])), (2, NO_QUORUM, 0));
    // 2t + 1 of five members.
    assert_eq!(first_fault(signed_by(3, &[0, 1, 2])), (6, NO_QUORUM, 2));

    let mut chain = recommitted(1, &[0, 1], |_| ());
    let signatures = &mut Arc::make_mut(&mut chain.decisions[0].qc).signatures;
    signatures.push(signatures[1]);
    assert_eq!(first_fault(chain.file()), (2, NO_QUORUM, 0));
}

#[test]
fn only_a_commit_qc_of_any_view_commits() {
    let with_vote = |change: fn(Vote) -> Vote| {
        let mut chain = sample();
        let Decision { qc, .. } = &mut chain.decisions[1];
        *qc = Arc::new(certify(change(qc.vote), &[0, 1, 2]));
        chain.file()
    };
    assert_eq!(faults_in(with_vote(|vote| Vote { view: 9, ..vote })), []);
    let other = (4, Fault::Block(BlockError::OtherQc), 1);
    assert_eq!(first_fault(with_vote(|vote| Vote { phase: Phase::Prepare, ..vote })), other);
    assert_eq!(first_fault(with_vote(|vote| Vote { phase: Phase::PreCommit, ..vote })), other);
    assert_eq!(first_fault(set(SAMPLE, 4, "commit_qc", hex::encode(bytes(2, "commit_qc")))), other);
}

#[test]
fn a_forged_change_of_committee_is_refused() {
    let forge = |signers| {
        let add =
            |block: &mut Block| block.opening.as_mut().unwrap().requests.push(request(Join, 1, 9));
        recommitted(3, signers, add)
    };
    let mut old_qc = forge(&[]);
    old_qc.decisions[2].qc = sample().decisions[2].qc.clone();
    assert_eq!(first_fault(old_qc.file()), (6, Fault::Block(BlockError::OtherQc), 2));

    let own_qc = forge(&[0, 9, 10, 11]).file();
    assert_eq!(first_fault(own_qc.clone()), (6, NO_QUORUM, 2));
    assert_eq!(committees(&check(own_qc).unwrap()), [[0, 1, 2, 3]]);
}

#[test]
fn not_even_a_quorum_can_break_the_rules_of_the_chain() {
    let refused = |change: fn(&mut Block)| first_fault(recommitted(1, &[0, 1, 2], change).file());
    let fault = |error| (2, Fault::Block(error), 0);
    assert_eq!(refused(|block| block.parent = Digest([0; 32])), fault(BlockError::Parent));
    assert_eq!(refused(|block| block.opening = None), fault(BlockError::Opening));
    assert_eq!(
        refused(|block| block.opening.as_mut().unwrap().certificates.truncate(1)),
        fault(BlockError::Dealers)
    );
    assert_eq!(
        refused(|block| block.opening.as_mut().unwrap().requests = vec![request(Leave, 0, 3)]),
        fault(BlockError::Size)
    );
}

#[test]
fn a_dropped_block_ends_the_chain() {
    assert_eq!(
        faults_in(pick(SAMPLE, &[1, 2, 3, 6, 7, 8])),
        [(4, Fault::OutOfOrder(2)), (5, Fault::Uncommitted), (6, Fault::OutOfOrder(2))]
    );
    assert_eq!(first_fault(pick(SAMPLE, &[1, 4, 5])), (2, Fault::OutOfOrder(1), 0));
}

#[test]
fn a_block_out_of_order_is_a_failure() {
    assert_eq!(first_fault(pick(SAMPLE, &[1, 2, 3, 6, 4, 5])), (4, Fault::OutOfOrder(2), 2));
    assert_eq!(first_fault(pick(SAMPLE, &[1, 2, 3, 4, 4, 5])), (5, Fault::OutOfOrder(3), 2));
    assert_eq!(first_fault(set(SAMPLE, 4, "height", 3)), (4, Fault::Height, 1));
}

#[test]
fn joined_files_count_each_beacon_once_whatever_their_qcs() {
    let report = check([SAMPLE, &signed_by(2, &[0, 1, 2, 3])].concat()).unwrap();
    assert!(report.holds());
    assert_eq!((report.verified, report.repeats, report.epochs.len()), (6, 6, 3));
}

#[test]
fn a_fork_between_joined_files_is_a_conflict() {
    let mut fork = Chain::new(2, breeze());
    fork.epoch(&[(Join, 4)]).epoch(&[(Leave, 1)]);
    let report = check([SAMPLE, &fork.file()].concat()).unwrap();
    let conflicts: Vec<_> = report.conflicts.iter().map(|c| (c.round, &c.lines[..])).collect();
    assert_eq!(conflicts, [(3, &[6, 19][..]), (4, &[8, 21])]);
    assert!(report.failures.is_empty() && !report.holds_but_for_gaps());
}

#[test]
fn a_false_first_block_does_not_undo_the_chain_before_it() {
    let file = [pick(SAMPLE, &[1, 2, 3]), pick(&signed_by(1, &[0]), &[2]), pick(SAMPLE, &[4, 5])];
    assert_eq!(faults_in(file.concat()), [(4, NO_QUORUM)]);
}

#[test]
fn one_pin_covers_every_later_committee() {
    let report = pinned(SAMPLE, 0).unwrap();
    assert!(report.holds() && report.pinned && report.verified == 6);
    assert_eq!(pinned(SAMPLE, 1), Err(VerifyError::LaterPin(1)));
}

#[test]
fn another_genesis_vouches_for_itself_but_fails_the_pin() {
    let file = Chain::new(1, breeze()).epoch(&[]).file();
    assert!(check(&file).unwrap().holds());
    let report = pinned(&file, 0).unwrap();
    assert_eq!((faults(&report), report.epochs.len()), (vec![(3, Fault::Unpinned(1))], 0));
}

#[test]
fn the_fingerprint_covers_the_chain_the_batch_and_the_members_in_order() {
    let members = |nodes: [Node; 4]| nodes.map(|node| hex::encode(key(node).0)).to_vec();
    let first_round = pick(SAMPLE, &[1, 2, 3]);
    for file in [
        set(&first_round, 1, "chain", "another"),
        set(&first_round, 1, "batch", 3),
        set(&first_round, 1, "members", members([0, 1, 2, 9])),
        set(&first_round, 1, "members", members([1, 0, 2, 3])),
    ] {
        let report = pinned(&file, 0).unwrap();
        assert_eq!(faults(&report), [(1, Fault::Genesis), (3, Fault::RefusedKey(1))]);
    }
}
