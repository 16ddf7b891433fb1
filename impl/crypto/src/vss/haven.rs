//! BatchHAVEN (Appendix E) with a low threshold, p = t: the paper's baseline.
//!
//! Each holder j has a *column* of share polynomials S_kj with S_kj(j) = R_k(j), and everybody
//! gets a point on each. Those points are echoed to j, so it gets its shares even if the dealer
//! passes it over. That completeness, which Breeze does without, costs n times the commitments.
//!
//! It differs from Fig. 12 in two places. Each column has a batch proof of its own, since a proof
//! for all nB points cannot be sliced for an echo. And a holder checks S_kj(j) = R_k(j) for every
//! column and not just its own, or a holder that was passed over could complete with false shares.

use std::iter;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use curve25519_dalek::{RistrettoPoint, Scalar};
use prefin_kernel::Party;

use super::inner_product::{self, Claim};
use super::merkle;
use super::pedersen::{Generators, Weights};
use super::{Batch, Checked, Column, Commitment, Dealing, Element, Polynomial};
use super::{PolynomialCommitment, Root, Row, Shape, Vss, VssError, encode, expect_length};

/// The batched form of HAVEN, on the same polynomial commitment as [`Breeze`](super::Breeze).
#[derive(Clone, Debug)]
pub struct BatchHaven {
    shape: Shape,
    generators: Generators,
}

/// One holder's points on another's column, with all that the receiver needs to check them.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Echo {
    /// The commitments to the recovery polynomials.
    pub recovery: Column,
    /// The commitments to the receiver's share polynomials.
    pub column: Column,
    /// From that column to the root of all columns.
    pub path: Vec<[u8; 32]>,
    /// The sender's points on them.
    pub points: Row,
}

/// An [`Echo`] that has been checked.
#[derive(Clone, Debug)]
pub struct VerifiedEcho {
    root: Root,
    sender: Party,
    receiver: Party,
    points: Row,
}

/// A row's proof is one of these for each column.
#[derive(BorshSerialize, BorshDeserialize)]
struct ColumnProof {
    points: Row,
    /// That the paper's T_kj = R_k − S_kj all vanish at the column's own point.
    vanishing: Vec<u8>,
}

impl BatchHaven {
    /// The scheme for `shape`.
    pub fn new(shape: Shape) -> Self {
        Self { shape, generators: Generators::new(shape) }
    }

    /// The echo phase: what the holder of a verified `row` sends to each holder, in order and
    /// privately. The ready phase that follows sends only the root.
    pub fn echoes(&self, checked: &Checked, row: &Row) -> Result<Vec<Echo>, VssError> {
        let (commitment, proofs) = (checked.commitment(), self.column_proofs(row)?);
        let tree = commitment.column_tree();
        let echo = |(j, (column, proof)): (usize, (&Column, ColumnProof))| Echo {
            recovery: commitment.recovery.clone(),
            column: column.clone(),
            path: tree.path(j),
            points: proof.points,
        };
        Ok(commitment.columns.iter().zip(proofs).enumerate().map(echo).collect())
    }

    /// Checks the echoes that `receiver` got for one dealing, and gives a verdict on each in order.
    /// Echoes for the same root share the work on its commitments.
    pub fn verify_echoes(
        &self,
        label: &[u8],
        receiver: Party,
        echoes: &[(Party, &Echo)],
    ) -> Vec<Result<VerifiedEcho, VssError>> {
        let mut known: Vec<(&Echo, Root, Weights, RistrettoPoint)> = Vec::new();
        let verify = |&(sender, echo): &(Party, _)| {
            let is_same = |(other, ..): &(&Echo, _, _, _)| other.has_commitments_of(echo);
            if !known.iter().any(is_same) {
                let root = echo.root(label, self.shape, receiver)?;
                let weights = Weights::new(&root, self.shape);
                let folded = weights.fold_commitments(&echo.column)?;
                known.push((echo, root, weights, folded));
            }
            let (_, root, weights, folded) =
                known.iter().find(|&each| is_same(each)).ok_or(VssError::Unbound)?;
            echo.points.check_bound(self.shape, sender, &echo.column.shares)?;
            let claim = Claim::of_row(self.shape, *folded, weights, sender, &echo.points);
            inner_product::verify(&self.generators, root, &claim, &echo.points.proof)?;
            Ok(VerifiedEcho { root: *root, sender, receiver, points: echo.points.clone() })
        };
        echoes.iter().map(verify).collect()
    }

    /// A holder's share of each secret, from t + 1 members' echoes to it for `root`. It may rely
    /// on them once a quorum is ready for that root, and has thereby vouched for every column.
    pub fn complete(
        &self,
        root: &Root,
        holder: Party,
        echoes: &[VerifiedEcho],
    ) -> Option<Vec<Element>> {
        let mut echoes: Vec<_> =
            echoes.iter().filter(|echo| echo.root == *root && echo.receiver == holder).collect();
        echoes.sort_by_key(|echo| echo.sender);
        echoes.dedup_by_key(|echo| echo.sender);
        let echoes = echoes.get(..self.shape.threshold())?;
        // Interpolation is linear, so each sender's weight is found once for the whole batch.
        let weight = |echo: &&VerifiedEcho| {
            let unit = |other: &&VerifiedEcho| {
                (other.sender, Element::from(u64::from(other.sender == echo.sender)))
            };
            let units: Vec<_> = echoes.iter().map(unit).collect();
            Some(Polynomial::interpolate(self.shape, &units)?.share(holder).0)
        };
        let weights: Vec<Scalar> = echoes.iter().map(weight).collect::<Option<_>>()?;
        let share = |index| {
            let term = |(echo, weight): (&&VerifiedEcho, &Scalar)| {
                Some(Element(weight * echo.points.share(index)?.0))
            };
            echoes.iter().zip(&weights).map(term).sum()
        };
        (0..self.shape.batch()).map(share).collect()
    }

    fn deal_columns(&self, label: &[u8], batch: &Batch, batches: &[Batch]) -> Dealing {
        let (shape, generators) = (self.shape, &self.generators);
        let (recovery, tree) = generators.commit(batch);
        let (columns, trees): (_, Vec<_>) =
            batches.iter().map(|each| generators.commit(each)).unzip();
        let commitment = Arc::new(Commitment { recovery, columns });
        let root = commitment.root(label, shape);
        let weights = Weights::new(&root, shape);
        let folded_recovery = weights.fold_polynomials(batch);

        let mut proofs: Vec<Vec<ColumnProof>> = shape.parties().map(|_| Vec::new()).collect();
        for ((j, column), tree) in shape.parties().zip(batches).zip(&trees) {
            let folded = weights.fold_polynomials(column);
            let difference =
                folded_recovery.0.iter().zip(&folded.0).map(|(r, s)| Element(r.0 - s.0));
            let difference = Polynomial(difference.collect());
            let vanishing =
                inner_product::prove(generators, &root, difference, iter::once(j)).concat();
            let evaluations = inner_product::prove(generators, &root, folded, shape.parties());
            for (proof, points) in proofs.iter_mut().zip(column.rows(tree, evaluations)) {
                proof.push(ColumnProof { points, vanishing: vanishing.clone() });
            }
        }
        let rows = batch.rows(&tree, proofs.into_iter().map(|proof| encode(&proof)));
        Dealing { root, commitment, rows: rows.map(Arc::new).collect() }
    }

    fn column_proofs(&self, row: &Row) -> Result<Vec<ColumnProof>, VssError> {
        let proofs: Vec<_> = borsh::from_slice(&row.proof).map_err(|_| VssError::Proof)?;
        expect_length(&proofs, self.shape.holders())?;
        Ok(proofs)
    }
}

impl Echo {
    fn has_commitments_of(&self, other: &Self) -> bool {
        (&self.recovery, &self.column, &self.path) == (&other.recovery, &other.column, &other.path)
    }

    fn root(&self, label: &[u8], shape: Shape, receiver: Party) -> Result<Root, VssError> {
        expect_length(&self.recovery.polynomials, shape.width())?;
        expect_length(&self.column.polynomials, shape.width())?;
        let place = (receiver.index(), shape.holders());
        let columns = merkle::root_from(self.column.leaf(), place, &self.path);
        Ok(Root::new(label, shape, &self.recovery.tree(&columns.ok_or(VssError::Unbound)?).root()))
    }
}

impl Vss for BatchHaven {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn deal(&self, label: &[u8], batch: &Batch) -> Result<Dealing, VssError> {
        batch.expect_shape(self.shape)?;
        let columns: Vec<Batch> = self.shape.parties().map(|j| batch.column(j)).collect();
        Ok(self.deal_columns(label, batch, &columns))
    }

    fn check(&self, label: &[u8], commitment: &Arc<Commitment>) -> Result<Checked, VssError> {
        commitment.prepare(label, self.shape, self.shape.holders())?.fold()
    }

    fn verify_row(&self, checked: &Checked, holder: Party, row: &Row) -> Result<(), VssError> {
        checked.binds(self.shape, holder, row)?;
        let (root, weights) = (checked.root(), &checked.0.weights);
        let (recovery, folded) = checked.0.folded.split_first().ok_or(VssError::Point)?;
        expect_length(folded, self.shape.holders())?;
        let columns = checked.commitment().columns.iter().zip(folded);
        for ((j, (column, &folded)), proof) in
            self.shape.parties().zip(columns).zip(self.column_proofs(row)?)
        {
            proof.points.check_bound(self.shape, holder, &column.shares)?;
            if j == holder && proof.points.shares != row.shares {
                return Err(VssError::Proof);
            }
            let claim = Claim::of_row(self.shape, folded, weights, holder, &proof.points);
            inner_product::verify(&self.generators, &root, &claim, &proof.points.proof)?;
            let commitment = recovery - folded;
            let claim = Claim { commitment, holder: j, value: Scalar::ZERO, place: (0, 1) };
            inner_product::verify(&self.generators, &root, &claim, &proof.vanishing)?;
        }
        Ok(())
    }

    fn opens(&self, commitments: &[PolynomialCommitment], polynomial: &Polynomial) -> bool {
        self.generators.opens(commitments, polynomial)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Seed;
    use super::*;

    #[test]
    fn a_column_that_misses_its_holders_share_is_refused_by_every_holder() {
        let shape = Shape::new(4, 2).unwrap();
        let (haven, victim) = (BatchHaven::new(shape), Party(3));
        let [batch, other] = [1, 2].map(|i| Batch::random(shape, b"label", &Seed::new([i; 32])));
        let column = |j| if j == victim { other.column(j) } else { batch.column(j) };
        let dealing =
            haven.deal_columns(b"label", &batch, &Vec::from_iter(shape.parties().map(column)));
        let checked = haven.check(b"label", &dealing.commitment).unwrap();

        let mut echoes = Vec::new();
        for (holder, row) in shape.parties().zip(&dealing.rows) {
            assert_eq!(haven.verify_row(&checked, holder, row), Err(VssError::Proof));
            let echo = haven.echoes(&checked, row).unwrap().swap_remove(victim.index());
            echoes.extend(haven.verify_echoes(b"label", victim, &[(holder, &echo)]).remove(0));
        }
        // Had they checked only their own columns, as Fig. 12 has it, the victim would end so.
        let shares = haven.complete(&dealing.root, victim, &echoes).unwrap();
        assert_ne!(shares.first().copied(), dealing.rows.last().unwrap().share(0));
    }
}
