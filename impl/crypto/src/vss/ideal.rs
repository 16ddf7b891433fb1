//! An **insecure**, symbolic sharing for conformance tests and fuzzing. Never deploy it.

use std::sync::Arc;

use curve25519_dalek::Scalar;
use prefin_kernel::Party;

use super::field::evaluate;
use super::{Batch, Checked, Column, Commitment, Dealing, Element, Polynomial};
use super::{PolynomialCommitment, Root, Row, Shape, Vss, VssError};
use crate::hash::digest;

const PROOF_DST: &[u8] = b"prefin/ideal/row";

/// Any point that no holder has.
const COMMITTED_POINT: u64 = 0x9e37_79b9_7f4a_7c15;

/// An insecure sharing with no group. A commitment is the polynomial's value at one more point,
/// and a proof is a hash of public values that [`Vss::deal`] gives to true rows only. It stands for
/// the real ones against an adversary that forges neither.
#[derive(Clone, Debug)]
pub struct IdealVss(Shape);

impl IdealVss {
    /// The scheme for `shape`.
    pub fn new(shape: Shape) -> Self {
        Self(shape)
    }
}

fn commit(polynomial: &Polynomial) -> PolynomialCommitment {
    PolynomialCommitment(evaluate(&polynomial.0, COMMITTED_POINT).to_bytes())
}

fn decode(commitment: &PolynomialCommitment) -> Option<Element> {
    Scalar::from_canonical_bytes(commitment.0).into_option().map(Element)
}

fn proof(root: &Root, holder: Party, is_true: bool) -> Vec<u8> {
    digest::<32>(PROOF_DST, &[&root.0, &holder.0.to_be_bytes(), &[is_true.into()]]).to_vec()
}

impl Vss for IdealVss {
    fn shape(&self) -> Shape {
        self.0
    }

    fn deal(&self, label: &[u8], batch: &Batch) -> Result<Dealing, VssError> {
        batch.expect_shape(self.0)?;
        let (polynomials, tree) =
            (batch.polynomials.iter().map(commit).collect(), batch.share_tree());
        let recovery = Column { polynomials, shares: tree.root() };
        let commitment = Arc::new(Commitment { recovery, columns: Vec::new() });
        let root = commitment.root(label, self.0);
        let proofs = self.0.parties().zip(batch.shares.iter()).map(|(holder, shares)| {
            let truth = batch.polynomials.iter().map(|polynomial| polynomial.share(holder));
            proof(&root, holder, truth.eq(shares.iter().copied()))
        });
        Ok(Dealing { root, commitment, rows: batch.rows(&tree, proofs).map(Arc::new).collect() })
    }

    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError> {
        let prepared = commitment.prepare(label, self.0, 0)?;
        let is_valid = commitment.recovery.polynomials.iter().all(|c| decode(c).is_some());
        if is_valid { Ok(Checked(Arc::new(prepared))) } else { Err(VssError::Point) }
    }

    fn verify_row(&self, checked: &Checked, holder: Party, row: &Row) -> Result<(), VssError> {
        checked.binds(self.0, holder, row)?;
        if row.proof == proof(&checked.root(), holder, true) {
            Ok(())
        } else {
            Err(VssError::Proof)
        }
    }

    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool {
        let committed: Option<Element> = commitments.iter().map(decode).sum();
        polynomial.0.len() == self.0.threshold()
            && !commitments.is_empty()
            && committed == decode(&commit(polynomial))
    }
}
