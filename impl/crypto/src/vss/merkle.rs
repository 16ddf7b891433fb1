//! The Merkle tree of RFC 6962 on SHA-256, built at once from all its leaves.

use sha2::{Digest, Sha256};

pub(super) type Hash = [u8; 32];

/// Every level below the root, leaves first. A node with no sibling moves up unchanged.
#[derive(Debug)]
pub(super) struct Tree {
    levels: Vec<Vec<Hash>>,
    root: Hash,
}

/// The hash of the leaf that is the concatenation of `parts`.
pub(super) fn leaf(parts: &[&[u8]]) -> Hash {
    parts.iter().fold(Sha256::new_with_prefix([0]), Sha256::chain_update).finalize().into()
}

fn node(left: &Hash, right: &Hash) -> Hash {
    Sha256::new_with_prefix([1]).chain_update(left).chain_update(right).finalize().into()
}

impl Tree {
    pub(super) fn new(leaves: impl IntoIterator<Item = Hash>) -> Self {
        let (mut levels, mut level) = (Vec::new(), Vec::from_iter(leaves));
        while level.len() > 1 {
            let (pairs, odd) = level.as_chunks();
            let parents = pairs.iter().map(|[left, right]| node(left, right));
            let above = parents.chain(odd.iter().copied()).collect();
            levels.push(std::mem::replace(&mut level, above));
        }
        Self { levels, root: level.pop().unwrap_or_else(|| Sha256::digest([]).into()) }
    }

    pub(super) fn root(&self) -> Hash {
        self.root
    }

    /// The siblings on the way from the leaf at `position` to the root.
    pub(super) fn path(&self, position: usize) -> Vec<Hash> {
        let siblings = self.levels.iter().enumerate();
        siblings
            .filter_map(|(height, level)| level.get((position >> height) ^ 1).copied())
            .collect()
    }
}

/// Climbs from `position` in a tree of `size` leaves. Gives the root and the rest of the path.
pub(super) fn climb(
    mut hash: Hash,
    (mut position, mut size): (usize, usize),
    mut path: &[Hash],
) -> Option<(Hash, &[Hash])> {
    if position >= size {
        return None;
    }
    while size > 1 {
        if position ^ 1 < size {
            let (sibling, rest) = path.split_first()?;
            hash = if position % 2 == 0 { node(&hash, sibling) } else { node(sibling, &hash) };
            path = rest;
        }
        (position, size) = (position / 2, size.div_ceil(2));
    }
    Some((hash, path))
}

/// The root, if `path` has just the length that this position and size call for.
pub(super) fn root_from(hash: Hash, place: (usize, usize), path: &[Hash]) -> Option<Hash> {
    climb(hash, place, path).and_then(|(root, rest)| rest.is_empty().then_some(root))
}

#[cfg(test)]
mod tests {
    use ct_merkle::mem_backed_tree::MemoryBackedTree;

    use super::*;

    #[test]
    fn roots_and_paths_are_those_of_an_independent_implementation() {
        let mut theirs = MemoryBackedTree::<Sha256, [u8; 1]>::new();
        for size in 1..=33u8 {
            theirs.push([size - 1]);
            let ours = Tree::new((0..size).map(|i| leaf(&[&[i]])));
            assert_eq!(ours.root().as_slice(), theirs.root().as_bytes().as_slice());
            for i in 0..size {
                let (path, place) = (ours.path(i.into()), (i.into(), size.into()));
                assert_eq!(path.as_flattened(), theirs.prove_inclusion(i.into()).as_bytes());
                assert_eq!(root_from(leaf(&[&[i]]), place, &path), Some(ours.root()));
            }
        }
    }

    #[test]
    fn a_path_of_the_wrong_length_or_for_no_leaf_leads_nowhere() {
        let hashes = [[7; 32]; 4];
        let leads = |position, length| root_from([0; 32], (position, 5), &hashes[..length]);
        assert!(leads(0, 3).is_some());
        assert_eq!([leads(0, 2), leads(0, 4), leads(5, 1)], [None; 3]);
    }
}
