//! A dealer's commitment, and the root that names it.

use std::fmt;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use curve25519_dalek::RistrettoPoint;
use prefin_kernel::Party;

use super::merkle::{self, Hash, Tree};
use super::pedersen::Weights;
use super::{Leaf, Row, Shape, VssError, expect_length};
use crate::hash::digest;

const ROOT_DST: &[u8] = b"prefin/vss/root/v1";

/// The paper's C, which certificates sign. It binds the label, the shape, every polynomial's
/// commitment, and every holder's shares and mask value (erratum R7).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct Root(pub [u8; 32]);

/// A commitment to one polynomial, unchecked. Commitments add up as their polynomials do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct PolynomialCommitment(pub [u8; 32]);

/// The commitments to one batch of polynomials and to their shares.
#[derive(Clone, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Column {
    /// One for each secret, and then one for the mask.
    pub polynomials: Vec<PolynomialCommitment>,
    /// The Merkle root of the shares, with a leaf for each holder and polynomial.
    pub shares: [u8; 32],
}

/// The public part of a dealing, unchecked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Commitment {
    /// For the recovery polynomials, whose constant terms are the secrets.
    pub recovery: Column,
    /// For BatchHAVEN's share polynomials, by holder. Other schemes have none.
    pub columns: Vec<Column>,
}

/// One secret's commitment, with evidence that a [`Root`] binds it at its index.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Entry {
    /// The commitment.
    pub commitment: PolynomialCommitment,
    /// Its Merkle path.
    pub path: Vec<[u8; 32]>,
}

/// A well-formed commitment, with the work that all its rows share. It clones cheaply.
#[derive(Clone)]
pub struct Checked(pub(super) Arc<Prepared>);

pub(super) struct Prepared {
    pub shape: Shape,
    pub commitment: Arc<Commitment>,
    tree: Tree,
    pub root: Root,
    pub weights: Weights,
    /// The weighted sum of the recovery commitments, and then that of each column.
    pub folded: Vec<RistrettoPoint>,
}

impl Root {
    pub(super) fn new(label: &[u8], shape: Shape, tree_root: &Hash) -> Self {
        Self(digest(ROOT_DST, &[&shape.to_bytes(), tree_root, label]))
    }
}

impl Column {
    /// The tree over the polynomials' commitments, the root of the shares, and `rest`.
    pub(super) fn tree(&self, rest: &Hash) -> Tree {
        let leaves = self.polynomials.iter().map(|commitment| &commitment.0);
        Tree::new(leaves.chain([&self.shares, rest]).map(|bytes| merkle::leaf(&[bytes])))
    }

    /// Its leaf in the tree of columns.
    pub(super) fn leaf(&self) -> Hash {
        merkle::leaf(&[&super::encode(self)])
    }
}

impl Commitment {
    pub(super) fn column_tree(&self) -> Tree {
        Tree::new(self.columns.iter().map(Column::leaf))
    }

    fn tree(&self) -> Tree {
        self.recovery.tree(&self.column_tree().root())
    }

    pub(super) fn root(&self, label: &[u8], shape: Shape) -> Root {
        Root::new(label, shape, &self.tree().root())
    }

    /// Checks the lengths, for a scheme with this many `columns`, and hashes. Folds nothing yet.
    pub(super) fn prepare(
        self: &Arc<Self>,
        label: &[u8],
        shape: Shape,
        columns: usize,
    ) -> Result<Prepared, VssError> {
        expect_length(&self.columns, columns)?;
        for column in self.columns.iter().chain([&self.recovery]) {
            expect_length(&column.polynomials, shape.width())?;
        }
        let tree = self.tree();
        let root = Root::new(label, shape, &tree.root());
        let weights = Weights::new(&root, shape);
        Ok(Prepared { shape, commitment: self.clone(), tree, root, weights, folded: Vec::new() })
    }
}

impl Prepared {
    pub(super) fn fold(mut self) -> Result<Checked, VssError> {
        let columns = [&self.commitment.recovery].into_iter().chain(&self.commitment.columns);
        self.folded =
            columns.map(|each| self.weights.fold_commitments(each)).collect::<Result<_, _>>()?;
        Ok(Checked(Arc::new(self)))
    }
}

impl Entry {
    /// Whether this is the commitment to secret `index` of the dealing that `root` names.
    pub fn is_in(&self, root: &Root, label: &[u8], shape: Shape, index: usize) -> bool {
        let leaf = merkle::leaf(&[&self.commitment.0]);
        index < shape.batch()
            && merkle::root_from(leaf, (index, shape.commitment_leaves()), &self.path)
                .is_some_and(|reached| Root::new(label, shape, &reached) == *root)
    }
}

impl Checked {
    /// Its name.
    pub fn root(&self) -> Root {
        self.0.root
    }

    /// The commitment as it was received.
    pub fn commitment(&self) -> &Arc<Commitment> {
        &self.0.commitment
    }

    /// The commitment to secret `index`.
    pub fn polynomial(&self, index: usize) -> Option<PolynomialCommitment> {
        self.0.commitment.recovery.polynomials.split_last()?.1.get(index).copied()
    }

    /// The same, for somebody who knows only the root.
    pub fn entry(&self, index: usize) -> Option<Entry> {
        Some(Entry { commitment: self.polynomial(index)?, path: self.0.tree.path(index) })
    }

    /// Whether the dealer dealt `leaf` to `holder` for secret `index`. That does not make it true.
    pub fn authenticates(&self, holder: Party, index: usize, leaf: &Leaf) -> bool {
        leaf.root(self.0.shape, holder, index) == Some(self.0.commitment.recovery.shares)
    }

    /// What every scheme asks of a row before it looks at the proof.
    pub(super) fn binds(&self, shape: Shape, holder: Party, row: &Row) -> Result<(), VssError> {
        if self.0.shape != shape {
            return Err(VssError::OtherShape);
        }
        row.check_bound(shape, holder, &self.0.commitment.recovery.shares)
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0.first_chunk().copied().map_or(0, u32::from_be_bytes))
    }
}

impl fmt::Debug for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checked").field("root", &self.0.root).finish_non_exhaustive()
    }
}
