//! One holder's shares, and how one of them is opened without the others.

use std::fmt;
use std::sync::{Arc, OnceLock};

use borsh::{BorshDeserialize, BorshSerialize};
use prefin_kernel::Party;
use zeroize::Zeroize;

use super::merkle::{self, Hash, Tree};
use super::{Element, Shape, VssError, expect_length};

/// What a dealer sends to one holder alone, unchecked. Its shares are wiped when it is dropped.
#[derive(Clone, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Row {
    /// The holder's share of each secret, and then of the mask.
    pub shares: Vec<Element>,
    /// From the Merkle root of these shares to that of everybody's.
    pub path: Vec<[u8; 32]>,
    /// That the shares lie on the committed polynomials. Its form depends on the scheme.
    pub proof: Vec<u8>,
}

/// One share, with evidence that the dealer dealt it to this holder for this index.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Leaf {
    /// The share, which a faulty dealer may have chosen freely.
    pub share: Element,
    /// From the share to the root of its row, and on to that of all rows.
    pub path: Vec<[u8; 32]>,
}

/// A holder's own row. Its Merkle tree is built when the first leaf is opened.
pub struct OpenableRow {
    holder: Party,
    row: Arc<Row>,
    tree: OnceLock<Tree>,
}

fn share_leaf(holder: Party, index: usize, share: &Element) -> Hash {
    merkle::leaf(&[&holder.0.to_be_bytes(), &(index as u32).to_be_bytes(), share.0.as_bytes()])
}

pub(super) fn row_tree(holder: Party, shares: &[Element]) -> Tree {
    Tree::new(shares.iter().enumerate().map(|(index, share)| share_leaf(holder, index, share)))
}

impl Row {
    /// The share of secret `index`. The mask is no secret, and is never opened on its own.
    pub fn share(&self, index: usize) -> Option<Element> {
        self.shares.split_last()?.1.get(index).copied()
    }

    /// Checks that `root` binds every share, and the mask's, to `holder`.
    pub(super) fn check_bound(
        &self,
        shape: Shape,
        holder: Party,
        root: &Hash,
    ) -> Result<(), VssError> {
        expect_length(&self.shares, shape.width())?;
        let own = row_tree(holder, &self.shares).root();
        let reached = merkle::root_from(own, (holder.index(), shape.holders()), &self.path);
        if reached == Some(*root) { Ok(()) } else { Err(VssError::Unbound) }
    }
}

impl Leaf {
    /// The root of all shares, if this is `holder`'s leaf for secret `index`.
    pub(super) fn root(&self, shape: Shape, holder: Party, index: usize) -> Option<Hash> {
        let hash = (index < shape.batch()).then(|| share_leaf(holder, index, &self.share))?;
        let (row, rest) = merkle::climb(hash, (index, shape.width()), &self.path)?;
        merkle::root_from(row, (holder.index(), shape.holders()), rest)
    }
}

impl OpenableRow {
    /// `holder`'s row.
    pub fn new(holder: Party, row: Arc<Row>) -> Self {
        Self { holder, row, tree: OnceLock::new() }
    }

    /// The whole row.
    pub fn row(&self) -> &Arc<Row> {
        &self.row
    }

    /// The leaf of secret `index`. It shows only hashes of the other shares.
    pub fn open(&self, index: usize) -> Option<Leaf> {
        let share = self.row.share(index)?;
        let tree = self.tree.get_or_init(|| row_tree(self.holder, &self.row.shares));
        Some(Leaf { share, path: [tree.path(index).as_slice(), &self.row.path].concat() })
    }
}

impl Drop for Row {
    fn drop(&mut self) {
        self.shares.zeroize();
        // BatchHAVEN's proof holds shares of other holders' shares.
        self.proof.zeroize();
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Row").finish_non_exhaustive()
    }
}

impl fmt::Debug for OpenableRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenableRow").field("holder", &self.holder).finish_non_exhaustive()
    }
}
