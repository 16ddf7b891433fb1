//! Real nodes on a network that a test can cut. No timer fires unless the test says so.

use std::collections::VecDeque;

use prefin_crypto::vss::Seed;
use prefin_protocol::breeze::BeaconError;
use prefin_protocol::rondo::{self, Mode, Node};

use super::*;

/// Nodes 0 to 4, of which the last replaces the first from height 3.
struct Network {
    nodes: Vec<Node>,
    flying: VecDeque<(u32, u32, rondo::Message)>,
    timers: Vec<(u32, rondo::Task)>,
    is_lost: fn(&rondo::Message) -> bool,
}

impl Network {
    /// Runs three heights.
    fn new(is_lost: fn(&rondo::Message) -> bool) -> Self {
        let nodes = (0..5).map(|node| Node::new(config(node), Mode::Decoupled).unwrap()).collect();
        let mut network = Self { nodes, flying: VecDeque::new(), timers: Vec::new(), is_lost };
        network.give(4, rondo::Input::Request(Change::Join));
        network.give(0, rondo::Input::Request(Change::Leave));
        (0..5).for_each(|node| network.give(node, rondo::Input::Start));
        network.settle();
        network
    }

    fn give(&mut self, node: u32, input: rondo::Input<'_>) {
        let number = |to: &NodeKey| u32::from(to.0[3]);
        for effect in self.nodes[node as usize].handle(input) {
            match effect {
                rondo::Effect::Send(to, message) => {
                    self.flying.push_back((node, number(&to), message))
                }
                rondo::Effect::Broadcast(to, message) => {
                    self.flying
                        .extend(to.keys().iter().map(|to| (node, number(to), message.clone())));
                }
                rondo::Effect::Schedule { task, after: Duration::ZERO } => {
                    self.give(node, rondo::Input::Task(task))
                }
                rondo::Effect::Schedule { task, .. } => self.timers.push((node, task)),
                rondo::Effect::RequestPayload(height @ ..=3) => {
                    self.give(node, rondo::Input::Payload(height, Payload::default()));
                }
                rondo::Effect::RequestSeed(epoch) => {
                    self.give(node, rondo::Input::Seed(epoch, Seed::new([node as u8; 32])));
                }
                _ => {}
            }
        }
    }

    fn settle(&mut self) {
        while let Some((from, to, message)) = self.flying.pop_front() {
            if !(self.is_lost)(&message) {
                self.give(to, rondo::Input::Message(key(from), &message));
            }
        }
    }
}

#[test]
fn a_joiner_outputs_every_beacon_from_the_first() {
    let Network { nodes, .. } = Network::new(|_| false);
    assert!(nodes[0].replica().has_left());
    assert!(nodes[1..].iter().all(|node| node.last_output() == 3));
    assert!((1..=3).all(|height| nodes[4].beacon(height) == nodes[1].beacon(height)));
}

#[test]
fn a_leaver_stays_until_a_quorum_has_its_beacons() {
    let mut network = Network::new(|message| matches!(message, rondo::Message::HasBeacons(_)));
    for (sender, height) in [(1, 2), (1, 2), (2, 3), (3, 1), (7, 2)] {
        network.give(0, rondo::Input::Message(key(sender), &rondo::Message::HasBeacons(height)));
    }
    assert!(!network.nodes[0].replica().has_left());
    assert!(network.timers.contains(&(0, rondo::Task::HandOver)));
    network.is_lost = |_| false;
    network.give(0, rondo::Input::Task(rondo::Task::HandOver));
    network.settle();
    assert!(network.nodes[0].replica().has_left());
}

#[test]
fn a_false_beacon_is_refused() {
    let Network { mut nodes, .. } =
        Network::new(|message| matches!(message, rondo::Message::Beacons(_)));
    let mut beacon = nodes[1].beacon(1).unwrap().clone();
    Arc::make_mut(&mut beacon).value[0] ^= 1;
    let effects =
        nodes[4].handle(rondo::Input::Message(key(1), &rondo::Message::Beacons(vec![beacon])));
    let fault = rondo::Event::Fault(key(1), rondo::Fault::FalseBeacon(BeaconError::Value));
    assert_eq!((effects, nodes[4].last_output()), (vec![rondo::Effect::Event(fault)], 0));
}

#[test]
fn a_trickle_of_true_beacons_does_not_stop_it_asking_the_others() {
    let Network { mut nodes, .. } =
        Network::new(|message| matches!(message, rondo::Message::Beacons(_)));
    let trickle = rondo::Message::Beacons(vec![nodes[1].beacon(1).unwrap().clone()]);
    let _ = nodes[4].handle(rondo::Input::Message(key(3), &trickle));
    let effects = nodes[4].handle(rondo::Input::Task(rondo::Task::FetchBeacons(3)));
    assert_eq!(effects[0], rondo::Effect::Send(key(1), rondo::Message::BeaconRequest(2)));
}
