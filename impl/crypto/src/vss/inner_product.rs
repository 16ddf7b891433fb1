//! InnerProductProof and VerifyInnerProduct (Figs. 7 and 8): that a committed polynomial has a
//! given value at a holder's point.
//!
//! Each round halves the coefficients. Its challenge is a Merkle root over all holders'
//! transcripts, so the prover folds the coefficients and the generators once for everybody.
//! The argument hides nothing and takes variable time: the polynomial must be masked.

use borsh::{BorshDeserialize, BorshSerialize};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};
use prefin_kernel::Party;

use super::field::{evaluate, point};
use super::merkle::{self, Hash, Tree};
use super::pedersen::{Generators, Weights, scalars};
use super::{Element, Polynomial, Root, Row, Shape, VssError};

const STATEMENT_DST: &[u8] = b"prefin/vss/inner-product/statement/v1";
const ROUND_DST: &[u8] = b"prefin/vss/inner-product/round/v1";

/// "The polynomial behind `commitment` has `value` at `holder`'s point."
pub(super) struct Claim {
    pub commitment: RistrettoPoint,
    pub holder: Party,
    pub value: Scalar,
    /// The holder's position among those that got a proof, and their number.
    pub place: (usize, usize),
}

#[derive(BorshSerialize, BorshDeserialize)]
struct Proof {
    rounds: Vec<Round>,
    /// The one coefficient that is left.
    last: Element,
}

#[derive(BorshSerialize, BorshDeserialize)]
struct Round {
    /// The top coefficient, which is cut off if their number is odd.
    cut: Option<Element>,
    /// L and R.
    cross_terms: [[u8; 32]; 2],
    /// From this holder's transcript to the root that gives the challenge.
    path: Vec<Hash>,
}

/// What the prover tracks for one holder.
struct Transcript {
    x: u64,
    z: Scalar,
    /// The holder's folded vector **y** is this times (1, x, x², …).
    scale: Scalar,
    rounds: Vec<Round>,
}

/// The paper's z. It hashes the whole statement, and keeps the prover from hiding a multiple of h
/// in the commitment.
fn statement(root: &Root, commitment: &CompressedRistretto, x: u64, value: &Scalar) -> Scalar {
    Element::hash_of(STATEMENT_DST, &[&root.0, &commitment.0, &x.to_be_bytes(), value.as_bytes()]).0
}

fn challenge(root: &Hash) -> Scalar {
    Element::hash_of(ROUND_DST, &[root]).0
}

impl Claim {
    /// What `row` claims of a folded batch for which every holder got a proof.
    pub(super) fn of_row(
        shape: Shape,
        commitment: RistrettoPoint,
        weights: &Weights,
        holder: Party,
        row: &Row,
    ) -> Self {
        let place = (holder.index(), shape.holders());
        Self { commitment, holder, value: weights.fold_shares(&row.shares), place }
    }
}

impl Round {
    /// z stands for the statement, and the previous challenge for all rounds so far.
    fn leaf(&self, z: &Scalar, previous: &Scalar) -> Hash {
        let cut = self.cut.unwrap_or_default().to_bytes();
        merkle::leaf(&[z.as_bytes(), previous.as_bytes(), &cut, self.cross_terms.as_flattened()])
    }
}

/// An encoded proof of the value of `polynomial`, which has a coefficient for each generator, for
/// each of `holders`.
pub(super) fn prove(
    generators: &Generators,
    root: &Root,
    polynomial: Polynomial,
    holders: impl Iterator<Item = Party>,
) -> Vec<Vec<u8>> {
    let (mut a, mut g) = (polynomial.0, generators.0.clone());
    let commitment = RistrettoPoint::vartime_multiscalar_mul(scalars(&a), &g).compress();
    let start = |x| {
        let z = statement(root, &commitment, x, &evaluate(&a, x));
        Transcript { x, z, scale: Scalar::ONE, rounds: Vec::new() }
    };
    let mut transcripts: Vec<Transcript> = holders.map(point).map(start).collect();

    let mut c = Scalar::ZERO;
    while a.len() > 1 {
        let cut = if a.len() % 2 == 1 { g.pop().and(a.pop()) } else { None };
        let half = a.len() / 2;
        let ((a_left, a_right), (g_left, g_right)) = (a.split_at(half), g.split_at(half));
        let left = RistrettoPoint::vartime_multiscalar_mul(scalars(a_left), g_right);
        let right = RistrettoPoint::vartime_multiscalar_mul(scalars(a_right), g_left);

        let x_to_half = [vec![Element::default(); half], vec![Element::from(1)]].concat();
        let round = |&Transcript { x, z, scale, .. }: &Transcript| {
            let cross_terms = [
                (left, evaluate(a_left, x) * evaluate(&x_to_half, x)),
                (right, evaluate(a_right, x)),
            ]
            .map(|(shared, product)| shared + RistrettoPoint::mul_base(&(z * scale * product)));
            Round { cut, cross_terms: cross_terms.map(|term| term.compress().0), path: Vec::new() }
        };
        let rounds: Vec<Round> = transcripts.iter().map(round).collect();
        let tree =
            Tree::new(rounds.iter().zip(&transcripts).map(|(round, t)| round.leaf(&t.z, &c)));
        c = challenge(&tree.root());

        let inverse = c.invert();
        for (i, (transcript, round)) in transcripts.iter_mut().zip(rounds).enumerate() {
            transcript.scale *= inverse + c * evaluate(&x_to_half, transcript.x);
            transcript.rounds.push(Round { path: tree.path(i), ..round });
        }
        let fold =
            |pair: (_, _)| RistrettoPoint::vartime_multiscalar_mul([inverse, c], [pair.0, pair.1]);
        g = g_left.iter().zip(g_right).map(fold).collect();
        a = a_left.iter().zip(a_right).map(|(l, r)| Element(c * l.0 + inverse * r.0)).collect();
    }
    let last = Polynomial(a).secret();
    transcripts.into_iter().map(|t| super::encode(&Proof { rounds: t.rounds, last })).collect()
}

/// Checks an encoded proof, with all its rounds in one multi-exponentiation.
pub(super) fn verify(
    generators: &Generators,
    root: &Root,
    claim: &Claim,
    proof: &[u8],
) -> Result<(), VssError> {
    let proof = borsh::from_slice(proof).map_err(|_| VssError::Proof)?;
    let reached = commitment_proved(generators, root, claim, &proof);
    if reached == Some(claim.commitment) { Ok(()) } else { Err(VssError::Proof) }
}

/// The only commitment for which `proof` holds under the claim's challenges.
fn commitment_proved(
    generators: &Generators,
    root: &Root,
    claim: &Claim,
    proof: &Proof,
) -> Option<RistrettoPoint> {
    let (x, size) = (point(claim.holder), generators.0.len());
    if proof.rounds.len() != size.ilog2() as usize {
        return None;
    }
    let z = statement(root, &claim.commitment.compress(), x, &claim.value);
    let mut challenges: Vec<Scalar> = Vec::new();
    for (i, round) in proof.rounds.iter().enumerate() {
        let leaf = round.leaf(&z, challenges.last().unwrap_or(&Scalar::ZERO));
        let c = challenge(&merkle::root_from(leaf, claim.place, &round.path)?);
        if round.cut.is_some() != ((size >> i) % 2 == 1) || c == Scalar::ZERO {
            return None;
        }
        challenges.push(c);
    }
    let mut inverses = challenges.clone();
    Scalar::invert_batch_alloc(&mut inverses);

    // Unfolding the last coefficient gives its weight on each of the original generators.
    let mut a = vec![proof.last];
    let mut terms = Vec::new();
    for ((round, c), inverse) in proof.rounds.iter().zip(&challenges).zip(&inverses).rev() {
        let halves = [inverse, c].into_iter().flat_map(|f| a.iter().map(move |a| Element(f * a.0)));
        a = halves.chain(round.cut).collect();
        for (factor, term) in [c, inverse].into_iter().zip(round.cross_terms) {
            terms.push((-(factor * factor), CompressedRistretto(term).decompress()?));
        }
    }
    terms.push((z * (evaluate(&a, x) - claim.value), RISTRETTO_BASEPOINT_POINT));
    terms.extend(scalars(&a).zip(generators.0.iter().copied()));
    let (factors, points) = (terms.iter().map(|term| term.0), terms.iter().map(|term| term.1));
    Some(RistrettoPoint::vartime_multiscalar_mul(factors, points))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_holds_for_its_own_statement_alone_at_every_degree() {
        let (root, holder, h) = (Root([1; 32]), Party(2), RISTRETTO_BASEPOINT_POINT);
        for size in 2..=17 {
            let generators = Generators::new(Shape::new(3 * size - 2, 1).unwrap());
            let a = Vec::from_iter((0..size as u8).map(|i| Element::hash_of(b"test", &[&[i]])));
            let commitment = RistrettoPoint::vartime_multiscalar_mul(scalars(&a), &generators.0);
            let value = evaluate(&a, point(holder));
            let proof = prove(&generators, &root, Polynomial(a), (0..3).map(Party)).pop().unwrap();
            let holds = |root, claim| verify(&generators, &root, &claim, &proof).is_ok();
            let claim = || Claim { commitment, holder, value, place: (2, 3) };

            assert!(holds(root, claim()), "{size} coefficients");
            assert!(!holds(Root([2; 32]), claim()));
            assert!(!holds(root, Claim { value: value + Scalar::ONE, ..claim() }));
            assert!(!holds(root, Claim { holder: Party(1), ..claim() }));
            // A multiple of h in the commitment does not make up for a false value.
            let shift = h * statement(&root, &commitment.compress(), point(holder), &value);
            let value = value - Scalar::ONE;
            assert!(!holds(root, Claim { commitment: commitment + shift, value, ..claim() }));
        }
    }
}
