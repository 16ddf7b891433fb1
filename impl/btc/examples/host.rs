//! A host for `prefin-btc`: four parties on real threshold BLS, through the fast path, a round
//! with no block, a restart with verified catch-up, and a change of epoch.
//!
//! "Consensus" here is a script that tells each party what it prefinalizes and finalizes.

use std::error::Error;
use std::sync::Arc;

use prefin_btc::{Btc, ChainId, Context, Digest, RoundOutput, Setup, Sharings, Source, Value};
use prefin_crypto::Output;
use prefin_crypto::bls::{KeyShare, SecretKey, ThresholdBls};
use prefin_kernel::release::Path;
use prefin_kernel::{Committee, Epoch, Party, Round, Stake, Weight};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A party's machine, which a crash loses, and what its host has stored, which it does not.
struct Node {
    btc: Btc<ThresholdBls>,
    setup: Arc<Setup<ThresholdBls>>,
    keys: Sharings<KeyShare>,
    outputs: Vec<RoundOutput>,
}

fn main() -> Result<()> {
    let block = |name: u8| Some(Digest([name; 32]));
    let mut nodes = deal(0, 0)?;

    println!("Round 1: everybody prefinalizes a block, so its output is ready at finalization.");
    prefinalize(&mut nodes, 1, block(1))?;
    finalize(&mut nodes, 1, block(1))?;
    assert_eq!(nodes[3].outputs[0].source, Source::Shares(Path::Fast));

    println!("Round 2: party 3 is down, and there is no block. The slow path gives the output.");
    finalize(&mut nodes[..3], 2, None)?;
    assert_eq!(nodes[0].outputs[1].source, Source::Shares(Path::Slow));

    println!("Party 3 restarts after its last stored output, and finalizes round 2 again.");
    let from_peer = nodes[0].outputs[1].output.clone();
    let node = &mut nodes[3];
    let last_output = node.outputs.last().map_or(0, |output| output.round);
    node.btc = Btc::new(node.setup.clone(), Party(3), node.keys.clone(), last_output)?;
    node.btc.finalize(2, None)?;

    println!(
        "Its peers have forgotten that round's shares, so it asks for the output, and checks it."
    );
    assert!(node.btc.receive_output(2, &Output(vec![0; 48])).is_err());
    node.btc.receive_output(2, &from_peer)?;
    node.store_outputs();
    assert_eq!((node.outputs[1].source, &node.outputs[1].output), (Source::Peer, &from_peer));

    println!("A machine keeps nothing of a round that it has output: there is nothing to prune.");
    assert!(node.btc.repeat_share(2).is_none());

    println!("Epoch 0 is out. Epoch 1 has a new key and new machines, and here the rounds go on.");
    let mut nodes = deal(1, 2)?;
    prefinalize(&mut nodes, 3, block(3))?;
    finalize(&mut nodes, 3, block(3))?;
    assert!(nodes.iter().all(|node| node.outputs[0].round == 3));
    Ok(())
}

/// A trusted dealer shares one secret twice. `Setup::new` refuses unsafe thresholds.
fn deal(epoch: Epoch, last_output: Round) -> Result<Vec<Node>> {
    // A real dealer takes its seed from the operating system.
    let mut rng = ChaCha20Rng::seed_from_u64(epoch);
    let secret = SecretKey::random(&mut rng);
    let dealt = Sharings::Fast { slow: Weight(2), fast: Weight(3) }
        .try_map(|&threshold| ThresholdBls::deal(&secret, &[Weight(1); 4], threshold, &mut rng))?;
    let context = Context { chain: ChainId::new("example").ok_or("bad name")?, epoch };
    let committee = Committee::new(vec![Stake(25); 4])?;
    let parties = committee.parties();
    let setup = Arc::new(Setup::new(context, committee, dealt.map(|(public, _)| public.clone()))?);
    let node = |party: Party| {
        let keys = dealt.map(|(_, key_shares)| key_shares[party.index()].clone());
        let btc = Btc::new(setup.clone(), party, keys.clone(), last_output)?;
        Ok(Node { btc, setup: setup.clone(), keys, outputs: Vec::new() })
    };
    parties.map(node).collect()
}

fn prefinalize(nodes: &mut [Node], round: Round, value: Value) -> Result<()> {
    for sender in 0..nodes.len() {
        if let Some(share) = nodes[sender].btc.prefinalize(round, value)? {
            let sender = nodes[sender].btc.party();
            nodes.iter_mut().try_for_each(|node| node.btc.receive_fast(sender, &share))?;
        }
    }
    Ok(())
}

fn finalize(nodes: &mut [Node], round: Round, value: Value) -> Result<()> {
    for sender in 0..nodes.len() {
        if let Some(share) = nodes[sender].btc.finalize(round, value)? {
            let sender = nodes[sender].btc.party();
            nodes.iter_mut().try_for_each(|node| node.btc.receive_slow(sender, &share))?;
        }
        nodes.iter_mut().for_each(Node::store_outputs);
    }
    Ok(())
}

impl Node {
    fn store_outputs(&mut self) {
        self.outputs.extend(std::iter::from_fn(|| self.btc.next_output()));
    }
}

#[test]
fn the_story_holds() {
    main().unwrap();
}
