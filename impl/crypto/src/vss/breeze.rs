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
