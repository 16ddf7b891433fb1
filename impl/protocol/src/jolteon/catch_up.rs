//! Fetching missed blocks and outputs. No answer is trusted: a block must have the digest that was
//! decided, and an output must verify.

use std::sync::Arc;
use std::time::Duration;

use prefin_crypto::{Output, ThresholdScheme};
use prefin_kernel::{Party, Round};

use super::{Block, BlockRef, Effect, Fault, Message, Task, Validator};

/// The most blocks in one answer.
const MAX_BLOCKS: usize = 16;
/// The most outputs, and the most shares, in one answer.
const MAX_OUTPUTS: usize = 64;

impl<S: ThresholdScheme> Validator<S> {
    pub(super) fn want_block(&mut self, block: BlockRef) {
        if self.wanted_block.replace(block) != Some(block) {
            self.fetch_block(block, 0);
        }
    }

    pub(super) fn fetch_block(&mut self, block: BlockRef, attempt: u32) {
        if self.wanted_block == Some(block) {
            self.ask_peers(
                &Message::BlockRequest { block, above: self.chain.tip().round },
                attempt,
            );
            self.schedule(
                Task::FetchBlock { block, attempt: attempt.saturating_add(1) },
                self.patience,
            );
        }
    }

    pub(super) fn serve_blocks(&mut self, asker: Party, block: BlockRef, above: Round) {
        let blocks: Vec<_> = self.chain.ancestors(block, above).take(MAX_BLOCKS).cloned().collect();
        if !blocks.is_empty() {
            self.effects.push(Effect::Send(asker, Message::Blocks(blocks)));
        }
    }

    pub(super) fn on_blocks(&mut self, blocks: &[Arc<Block>]) -> Result<(), Fault> {
        if blocks.len() > MAX_BLOCKS {
            return Err(Fault::Oversized);
        }
        let Some(mut expected) = self.wanted_block else { return Ok(()) };
        for block in blocks {
            // No fault: an honest peer may be answering an earlier request.
            if block.reference() != expected {
                break;
            }
            self.keep_block(expected, block);
            expected = block.parent;
        }
        Ok(())
    }

    pub(super) fn keep_block(&mut self, reference: BlockRef, block: &Arc<Block>) {
        self.chain.insert(reference, Arc::clone(block));
        if self.wanted_block.take_if(|wanted| *wanted == reference).is_some() {
            self.schedule(Task::Finalize, Duration::ZERO);
        }
    }

    /// The shares are most likely on their way, so this waits before it asks.
    pub(super) fn want_output(&mut self, round: Round) {
        if round > self.wanted_output {
            self.wanted_output = round;
            self.schedule(Task::FetchOutput { round, attempt: 0 }, self.patience);
        }
    }

    pub(super) fn fetch_output(&mut self, round: Round, attempt: u32) {
        if round > self.btc.last_output() {
            self.ask_peers(&Message::OutputRequest(round), attempt);
            self.schedule(
                Task::FetchOutput { round, attempt: attempt.saturating_add(1) },
                self.patience,
            );
        }
    }

    pub(super) fn serve_outputs(&mut self, asker: Party, first: Round) {
        let known = self.outputs.range(first..).take(MAX_OUTPUTS);
        let outputs: Vec<_> = known.map(|(round, output)| (*round, output.clone())).collect();
        if !outputs.is_empty() {
            self.effects.push(Effect::Send(asker, Message::Outputs(outputs)));
        }
        for round in (first..=self.btc.last_finalized()).take(MAX_OUTPUTS) {
            if let Some(share) = self.btc.repeat_share(round) {
                self.effects.push(Effect::Send(asker, Message::Share(share)));
            }
        }
    }

    pub(super) fn on_outputs(&mut self, outputs: &[(Round, Output)]) -> Result<(), Fault> {
        if outputs.len() > MAX_OUTPUTS {
            return Err(Fault::Oversized);
        }
        outputs
            .iter()
            .try_for_each(|(round, output)| self.btc.receive_output(*round, output))
            .map_err(|_| Fault::FalseOutput)
    }

    /// Asks the next two peers at first, and twice as many each time, until it asks them all.
    fn ask_peers(&mut self, request: &Message, attempt: u32) {
        let (committee, me) = (&self.roster.committee, self.btc.party());
        let after_me = committee.parties().filter(|&peer| peer > me);
        let peers = after_me.chain(committee.parties().filter(|&peer| peer < me));
        let asked = peers.take(2usize.saturating_pow(attempt.saturating_add(1)));
        self.effects.extend(asked.map(|peer| Effect::Send(peer, request.clone())));
    }
}
