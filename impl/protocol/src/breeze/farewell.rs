//! What a member hands over when it leaves. It may be one of only t + 1 honest holders, and it
//! will not be there to be asked.

use std::mem;
use std::sync::Arc;

use prefin_kernel::Party;

use super::{Beacon, BeaconProof, Effect, Event, Fault, Member, Message, Path};

impl Member {
    pub(super) fn leave(&mut self) {
        for (&index, finished) in &self.finished {
            if let Some(entries) = finished.entries.clone().or_else(|| self.entries(index)) {
                let proof = BeaconProof { polynomial: (*finished.polynomial).clone(), entries };
                let farewell = Message::Farewell { index, proof: Arc::new(proof) };
                self.effects.push(Effect::Broadcast(farewell));
            }
        }
    }

    /// The proof is kept unchecked until its round is released: the dealers may be unknown yet.
    pub(super) fn on_farewell(
        &mut self,
        sender: Party,
        index: u32,
        proof: &Arc<BeaconProof>,
    ) -> Result<(), Fault> {
        let threshold = self.shape.threshold();
        let fits = proof.polynomial.0.len() == threshold
            && proof.entries.len() == threshold
            && proof.entries.iter().all(|entry| entry.path.len() <= self.shape.longest_entry());
        if !fits {
            return Err(Fault::FalsePolynomial);
        }
        if !self.finished.contains_key(&index) {
            self.pending.entry(index).or_default().farewells.insert(sender, proof.clone());
            self.advance(index);
        }
        Ok(())
    }

    pub(super) fn try_farewells(&mut self, index: u32) {
        let Some(pending) = self.pending.get_mut(&index) else { return };
        for (sender, proof) in mem::take(&mut pending.farewells) {
            let beacon = Beacon::new(&self.setup.context, self.round(index), (*proof).clone());
            if beacon.verify(&self.setup.context, &*self.setup.vss, &self.chosen).is_ok() {
                return self.finish(index, beacon, Path::Relayed);
            }
            self.note(Event::Fault(sender, Fault::FalsePolynomial));
        }
    }
}
