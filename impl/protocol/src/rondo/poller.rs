//! Whom a node asks for what it may have missed.

use std::collections::BTreeSet;

use prefin_kernel::rondo::Height;

use super::{Ledger, NodeKey};

/// Goes round all known peers in order of key, one at each tick of a timer. Progress does not stop
/// it, or a corrupt peer could keep a node behind by feeding it one true answer a tick. While there
/// is no progress, each tick asks twice as many.
#[derive(Default)]
pub(super) struct Poller {
    last_asked: Option<NodeKey>,
    height: Height,
    stalls: u32,
}

impl Poller {
    /// Whom to ask at this tick, when `me` has come as far as `height`.
    pub fn tick(
        &mut self,
        ledger: &Ledger,
        me: NodeKey,
        contacts: &[NodeKey],
        height: Height,
    ) -> Vec<NodeKey> {
        self.stalls = if height > self.height { 0 } else { self.stalls.saturating_add(1) };
        self.height = height;
        let lists = [ledger.current().members.keys(), ledger.latest().members.keys(), contacts];
        let after = self.last_asked.unwrap_or(me);
        let peers = lists.into_iter().flatten().filter(|&&peer| peer != me);
        let in_turn: BTreeSet<_> = peers.map(|&peer| (peer <= after, peer)).collect();
        let count = 2_usize.saturating_pow(self.stalls);
        let asked: Vec<_> = in_turn.into_iter().take(count).map(|(_, peer)| peer).collect();
        self.last_asked = asked.last().copied();
        asked
    }

    /// Whether it is the turn of `peer`.
    pub fn is_at(&self, peer: NodeKey) -> bool {
        self.last_asked == Some(peer)
    }
}

/// The current member to try first. Nodes differ in that, which spreads the load.
pub(super) fn neighbour(ledger: &Ledger, me: NodeKey) -> Option<NodeKey> {
    ledger.current().members.keys().iter().copied().min_by_key(|&member| (member <= me, member))
}
