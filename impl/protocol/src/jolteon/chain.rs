//! The blocks that a validator holds, and the way from a decided block back to the final one.

use std::collections::BTreeMap;
use std::iter::successors;
use std::sync::Arc;

use prefin_btc::Digest;
use prefin_kernel::Round;

use super::{Block, BlockRef};

/// A validator serves the blocks and outputs of this many past rounds.
pub const HISTORY: Round = 1024;

pub(super) struct Chain {
    blocks: BTreeMap<BlockRef, Arc<Block>>,
    /// The last finalized block.
    tip: BlockRef,
    /// The highest block known to be decided.
    decided: BlockRef,
    /// A decided block and its ancestors above `tip`, newest first, as far as they are known.
    /// It is finished before a newer `decided` starts another, so fetching cannot starve.
    walk: Vec<BlockRef>,
}

/// What finalization needs next.
pub(super) enum Next {
    Idle,
    /// This child of the tip is decided.
    Ready(BlockRef),
    /// This decided block must be fetched.
    Missing(BlockRef),
    /// This decided block does not extend the tip: more than t stake is corrupt.
    Conflict(BlockRef),
}

impl Chain {
    pub fn new(genesis: BlockRef) -> Self {
        Self { blocks: BTreeMap::new(), tip: genesis, decided: genesis, walk: Vec::new() }
    }

    pub fn tip(&self) -> BlockRef {
        self.tip
    }

    pub fn decided(&self) -> BlockRef {
        self.decided
    }

    pub fn decide(&mut self, block: BlockRef) {
        self.decided = block;
    }

    pub fn has_block_of(&self, round: Round) -> bool {
        self.blocks.range(first_of(round)..).next().is_some_and(|(block, _)| block.round == round)
    }

    /// `reference` must be the block's own.
    pub fn insert(&mut self, reference: BlockRef, block: Arc<Block>) {
        self.blocks.insert(reference, block);
    }

    pub fn next(&mut self) -> Next {
        if self.walk.is_empty() && self.decided.round > self.tip.round {
            self.walk.push(self.decided);
        }
        while let Some(&oldest) = self.walk.last() {
            let Some(block) = self.blocks.get(&oldest) else { return Next::Missing(oldest) };
            if block.parent == self.tip {
                return Next::Ready(oldest);
            }
            if block.parent.round <= self.tip.round {
                return Next::Conflict(oldest);
            }
            self.walk.push(block.parent);
        }
        Next::Idle
    }

    /// Makes the block that [`Self::next`] found ready the tip, and gives it.
    pub fn advance(&mut self) -> Option<Arc<Block>> {
        self.tip = self.walk.pop()?;
        self.blocks = self.blocks.split_off(&first_of(self.tip.round.saturating_sub(HISTORY)));
        self.blocks.get(&self.tip).cloned()
    }

    /// `block` and its ancestors above a round, as far as they are held.
    pub fn ancestors(&self, block: BlockRef, above: Round) -> impl Iterator<Item = &Arc<Block>> {
        successors(self.blocks.get(&block), |block| self.blocks.get(&block.parent))
            .take_while(move |block| block.round > above)
    }
}

fn first_of(round: Round) -> BlockRef {
    BlockRef { round, digest: Digest([0; 32]) }
}
