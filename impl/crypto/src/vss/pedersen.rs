//! BatchCommit (Fig. 6), and the random combination that folds a batch into one polynomial.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::{MultiscalarMul, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};

use super::merkle::Tree;
use super::{Batch, Column, Element, Polynomial, PolynomialCommitment, Root, Shape, VssError};
use crate::hash::digest;

const GENERATOR_DST: &[u8] = b"prefin/vss/generator/v1";
const WEIGHT_DST: &[u8] = b"prefin/vss/weight/v1";

/// The paper's **g**: one for each coefficient, so no commitment has a degree above t. They are
/// hashed to the group, so nobody knows a relation among them or with its h, the base point.
#[derive(Clone, Debug)]
pub(super) struct Generators(pub Vec<RistrettoPoint>);

/// The paper's γ for each secret, and then 1 for the mask. A false row passes for one in 2¹²⁸.
pub(super) struct Weights(Vec<Scalar>);

impl Generators {
    pub(super) fn new(shape: Shape) -> Self {
        let hash = |i: u64| digest(GENERATOR_DST, &[&i.to_be_bytes()]);
        let hashes = (0..shape.threshold() as u64).map(hash);
        Self(hashes.map(|hash| RistrettoPoint::from_uniform_bytes(&hash)).collect())
    }

    /// Commits to a batch of this shape in constant time, and gives the tree of its shares too.
    pub(super) fn commit(&self, batch: &Batch) -> (Column, Tree) {
        let commit = |polynomial: &Polynomial| {
            let point = RistrettoPoint::multiscalar_mul(scalars(&polynomial.0), &self.0);
            PolynomialCommitment(point.compress().0)
        };
        let (polynomials, tree) =
            (batch.polynomials.iter().map(commit).collect(), batch.share_tree());
        (Column { polynomials, shares: tree.root() }, tree)
    }

    pub(super) fn opens(&self, commitments: &[PolynomialCommitment], sum: &Polynomial) -> bool {
        let committed: Option<RistrettoPoint> = commitments.iter().map(decompress).sum();
        sum.0.len() == self.0.len()
            && !commitments.is_empty()
            && committed == Some(RistrettoPoint::vartime_multiscalar_mul(scalars(&sum.0), &self.0))
    }
}

impl Weights {
    /// The root binds the shares as well as the commitments. If it did not, the dealer could pick
    /// errors that cancel under the weights (erratum R7).
    pub(super) fn new(root: &Root, shape: Shape) -> Self {
        let block = |i: u64| digest::<128>(WEIGHT_DST, &[&root.0, &i.to_be_bytes()]);
        let bytes: Vec<u8> = (0..shape.batch().div_ceil(8) as u64).flat_map(block).collect();
        let numbers = bytes.as_chunks().0.iter().map(|&chunk| u128::from_le_bytes(chunk));
        Self(numbers.take(shape.batch()).chain([1]).map(Scalar::from).collect())
    }

    /// σ + d. The mask d is uniform and used once, so the result tells nothing of the secrets.
    pub(super) fn fold_polynomials(&self, batch: &Batch) -> Polynomial {
        let mut sum = vec![Element::default(); batch.shape.threshold()];
        for (weight, polynomial) in self.0.iter().zip(batch.polynomials.iter()) {
            sum.iter_mut().zip(&polynomial.0).for_each(|(sum, term)| sum.0 += weight * term.0);
        }
        Polynomial(sum)
    }

    /// The value of σ + d that a row claims.
    pub(super) fn fold_shares(&self, shares: &[Element]) -> Scalar {
        self.0.iter().zip(shares).map(|(weight, share)| weight * share.0).sum()
    }

    /// The commitment to σ + d.
    pub(super) fn fold_commitments(&self, column: &Column) -> Result<RistrettoPoint, VssError> {
        super::expect_length(&column.polynomials, self.0.len())?;
        RistrettoPoint::optional_multiscalar_mul(&self.0, column.polynomials.iter().map(decompress))
            .ok_or(VssError::Point)
    }
}

pub(super) fn scalars(elements: &[Element]) -> impl Iterator<Item = Scalar> {
    elements.iter().map(|element| element.0)
}

fn decompress(commitment: &PolynomialCommitment) -> Option<RistrettoPoint> {
    CompressedRistretto(commitment.0).decompress()
}
