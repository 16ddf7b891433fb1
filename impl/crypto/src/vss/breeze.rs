//! Breeze's batched polynomial commitment (Figs. 6 to 8), with the repair of erratum R7.

use std::sync::Arc;

use prefin_kernel::Party;

use super::inner_product::{self, Claim};
use super::pedersen::{Generators, Weights};
use super::{Batch, Checked, Commitment, Dealing, Polynomial, PolynomialCommitment, Row};
use super::{Shape, Vss, VssError};

/// One inner-product argument, on a masked random combination of the batch, proves a whole row.
#[derive(Clone, Debug)]
pub struct Breeze {
    shape: Shape,
    generators: Generators,
}

impl Breeze {
    /// The scheme for `shape`. Its public parameters are hashes, so there is no setup to trust.
    pub fn new(shape: Shape) -> Self {
        Self { shape, generators: Generators::new(shape) }
    }
}

impl Vss for Breeze {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn deal(&self, label: &[u8], batch: &Batch) -> Result<Dealing, VssError> {
        batch.expect_shape(self.shape)?;
        let (recovery, tree) = self.generators.commit(batch);
        let commitment = Arc::new(Commitment { recovery, columns: Vec::new() });
        let root = commitment.root(label, self.shape);
        let folded = Weights::new(&root, self.shape).fold_polynomials(batch);
        let proofs = inner_product::prove(&self.generators, &root, folded, self.shape.parties());
        Ok(Dealing { root, commitment, rows: batch.rows(&tree, proofs).map(Arc::new).collect() })
    }

    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError> {
        commitment.prepare(label, self.shape, 0)?.fold()
    }

    fn verify_row(&self, checked: &Checked, holder: Party, row: &Row) -> Result<(), VssError> {
        checked.binds(self.shape, holder, row)?;
        let folded = *checked.0.folded.first().ok_or(VssError::Point)?;
        let claim = Claim::of_row(self.shape, folded, &checked.0.weights, holder, row);
        inner_product::verify(&self.generators, &checked.root(), &claim, &row.proof)
    }

    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool {
        self.generators.opens(commitments, polynomial)
    }
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::Scalar;

    use super::super::{Element, Root, Seed};
    use super::*;

    const LABEL: &[u8] = b"label";
    const VICTIM: Party = Party(2);

    /// A batch whose victim has errors at two places that cancel under the weights of `root`.
    fn cancelling(shape: Shape, root: &Root, places: [usize; 2]) -> Batch {
        let weight = |place| {
            let unit = (0..shape.width()).map(|i| Element::from(u64::from(i == place)));
            Weights::new(root, shape).fold_shares(&Vec::from_iter(unit))
        };
        let errors: [Scalar; 2] = [weight(places[1]), -weight(places[0])];
        let mut batch = Batch::random(shape, LABEL, &Seed::new([1; 32]));
        for (place, error) in places.into_iter().zip(errors) {
            batch.shares[VICTIM.index()][place].0 += error;
        }
        batch
    }

    #[test]
    fn r7_false_shares_pass_only_if_the_challenge_omits_them() {
        let shape = Shape::new(7, 3).unwrap();
        let breeze = Breeze::new(shape);
        let honest = breeze.deal(LABEL, &Batch::random(shape, LABEL, &Seed::new([1; 32]))).unwrap();
        let mut without_shares = (*honest.commitment).clone();
        without_shares.recovery.shares = [0; 32];
        let weak = without_shares.root(LABEL, shape);

        // Two shares that cancel, and then a share that the mask's value makes up for.
        for places in [[0, 1], [0, shape.batch()]] {
            let (batch, weights) = (cancelling(shape, &weak, places), Weights::new(&weak, shape));
            let folded = weights.fold_polynomials(&batch);
            let proofs = inner_product::prove(&breeze.generators, &weak, folded, shape.parties());
            let row = batch.rows(&batch.share_tree(), proofs).nth(VICTIM.index()).unwrap();
            let commitment = weights.fold_commitments(&without_shares.recovery).unwrap();
            let claim = Claim::of_row(shape, commitment, &weights, VICTIM, &row);
            assert_ne!(row.share(0), honest.rows[VICTIM.index()].share(0));
            assert_eq!(
                inner_product::verify(&breeze.generators, &weak, &claim, &row.proof),
                Ok(())
            );

            // The real challenge moves with the errors, whichever weights they were tuned to.
            for root in [weak, honest.root] {
                let dealing = breeze.deal(LABEL, &cancelling(shape, &root, places)).unwrap();
                let checked = breeze.check(LABEL, &dealing.commitment).unwrap();
                let verdict = breeze.verify_row(&checked, VICTIM, &dealing.rows[VICTIM.index()]);
                assert_eq!(verdict, Err(VssError::Proof));
            }
        }
    }
}
