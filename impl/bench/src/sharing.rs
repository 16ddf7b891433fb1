//! Breeze beside BatchHAVEN: one dealer's and one holder's work for each secret.

use curve25519_dalek::traits::MultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};
use prefin_crypto::vss::{Batch, BatchHaven, Breeze, Checked, Dealing, Seed, Shape, Vss, VssError};
use prefin_kernel::Party;
use prefin_kernel::Stake;
use prefin_kernel::quorum::finalization_threshold;

use crate::measure::median_ms;
use crate::{Comparison, Result};

const HOLDERS: usize = 61;
const BATCHES: [usize; 4] = [1, 10, 50, 500];
const LABEL: &[u8] = b"benchmark";
const HOLDER: Party = Party(60);

/// The latency of a whole sharing on EC2, for each secret, at n = 61 and B = 500, in "Rondo:
/// Scalable and Reconfiguration-Friendly Randomness Beacon". It includes the network; ours do not.
const PAPER_MS: f64 = 2.68;

/// For each secret.
#[derive(Clone, Copy)]
struct Cost {
    deal_ms: f64,
    verify_ms: f64,
    /// All that one holder receives, but for signatures and roots.
    bytes: f64,
}

fn random_batch(shape: Shape) -> Batch {
    Batch::random(shape, LABEL, &Seed::new([7; 32]))
}

/// From the seed to all rows, and from the bare commitment to one verified row.
fn share(vss: &dyn Vss) -> Result<(Cost, Dealing, Checked)> {
    let (deal_ms, dealing) = median_ms(|| vss.deal(LABEL, &random_batch(vss.shape())));
    let dealing = dealing?;
    let row = &dealing.rows[HOLDER.index()];
    let (verify_ms, checked) = median_ms(|| {
        let checked = vss.check(LABEL, &dealing.commitment)?;
        vss.verify_row(&checked, HOLDER, row).map(|()| checked)
    });
    let bytes = borsh::object_length(&(&*dealing.commitment, &**row))? as f64;
    let b = vss.shape().batch() as f64;
    Ok((
        Cost { deal_ms: deal_ms / b, verify_ms: verify_ms / b, bytes: bytes / b },
        dealing,
        checked?,
    ))
}

/// A holder also makes its echoes, checks a quorum's, and completes. It receives everybody's.
fn share_with_echoes(shape: Shape) -> Result<Cost> {
    let haven = BatchHaven::new(shape);
    let (mut cost, dealing, checked) = share(&haven)?;
    let echo = |row| haven.echoes(&checked, row).map(|mut echoes| echoes.remove(HOLDER.index()));
    let echoes =
        dealing.rows.iter().map(|row| echo(row)).collect::<std::result::Result<Vec<_>, _>>()?;
    let quorum = finalization_threshold(Stake(HOLDERS as u128)).0 as usize;
    let received: Vec<_> = shape.parties().zip(&echoes).take(quorum).collect();

    let row = &dealing.rows[HOLDER.index()];
    let (echo_ms, shares) = median_ms(|| {
        haven.echoes(&checked, row)?;
        let verdicts = haven.verify_echoes(LABEL, HOLDER, &received);
        let verified = verdicts.into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
        Ok::<_, VssError>(haven.complete(&dealing.root, HOLDER, &verified))
    });
    if shares?.as_deref() != row.shares.get(..shape.batch()) {
        return Err("BatchHAVEN's echoes gave other shares than its dealer".into());
    }
    cost.verify_ms += echo_ms / shape.batch() as f64;
    cost.bytes += (borsh::object_length(&echoes)? / shape.batch()) as f64;
    Ok(cost)
}

/// The work that no batch spreads out, timed on the curve library alone.
fn print_floor(shape: Shape, cost: Cost) {
    let scalar = |i: usize| Scalar::from(i as u64 + 2).invert();
    let scalars: Vec<Scalar> = (0..shape.threshold()).map(scalar).collect();
    let points: Vec<RistrettoPoint> = scalars.iter().map(RistrettoPoint::mul_base).collect();
    let (commit_ms, commitment) =
        median_ms(|| RistrettoPoint::multiscalar_mul(&scalars, &points).compress());
    let (decode_ms, _) = median_ms(|| std::hint::black_box(commitment).decompress());
    let draw_ms = median_ms(|| random_batch(shape)).0 / shape.batch() as f64;

    println!("\nWhat each secret needs in Breeze, however large the batch:");
    for (work, ms, whole, role) in [
        ("commit to its polynomial, in constant time", commit_ms, cost.deal_ms, "dealing"),
        ("draw that polynomial and evaluate it n times", draw_ms, cost.deal_ms, "dealing"),
        ("decode its commitment", decode_ms, cost.verify_ms, "verifying"),
    ] {
        println!("  {work:<45} {ms:.4} ms, {:.0}% of {role}", 100.0 * ms / whole);
    }
}

pub fn run() -> Result<Vec<Comparison>> {
    println!("Batched sharing at n = {HOLDERS}, for each secret, in CPU milliseconds and bytes");
    println!("{:>5}  {:<10} {:>9} {:>9} {:>9}", "B", "scheme", "deal", "verify", "received");
    let (mut comparisons, mut costs) = (Vec::new(), Vec::new());
    for b in BATCHES {
        let shape = Shape::new(HOLDERS, b)?;
        let (ours, peer) = (share(&Breeze::new(shape))?.0, share_with_echoes(shape)?);
        for (scheme, Cost { deal_ms, verify_ms, bytes }) in [("Breeze", ours), ("BatchHAVEN", peer)]
        {
            println!("{b:>5}  {scheme:<10} {deal_ms:>9.4} {verify_ms:>9.4} {bytes:>9.0}");
        }
        for (work, ours_ms, peer_ms) in
            [("deal", ours.deal_ms, peer.deal_ms), ("verify", ours.verify_ms, peer.verify_ms)]
        {
            let name = format!("Breeze {work}, per secret, n = {HOLDERS}, B = {b}");
            comparisons.push(Comparison { name, ours_ms, peer: "BatchHAVEN".into(), peer_ms });
        }
        costs.push((shape, ours));
    }

    let [(_, single), .., (shape, batched)] = costs[..] else { return Ok(comparisons) };
    let (b, ours_ms) = (shape.batch(), batched.deal_ms + batched.verify_ms);
    println!(
        "\nAt B = {b}, Breeze deals {:.1} and verifies {:.1} times cheaper than at B = 1.",
        single.deal_ms / batched.deal_ms,
        single.verify_ms / batched.verify_ms,
    );
    println!("Both take {ours_ms:.3} ms a secret; the paper has {PAPER_MS} ms, network included.");
    comparisons.push(Comparison {
        name: format!("Breeze deal and verify, per secret, n = {HOLDERS}, B = {b}"),
        ours_ms,
        peer: "the Rondo paper's published latency on EC2, network included".into(),
        peer_ms: PAPER_MS,
    });
    print_floor(shape, batched);
    Ok(comparisons)
}
