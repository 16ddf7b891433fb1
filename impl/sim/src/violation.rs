//! What a run can find.

use serde::Serialize;

/// A property of the specification, under its name there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Property {
    /// One value is decided a round, and honest parties finalize and output it, with one σ.
    Agreement,
    /// Whatever the adversary can compute is for a decided value.
    Secrecy,
    /// Each party finalizes, and then outputs, round after round.
    TotalOrder,
    /// After GST, every honest party keeps outputting.
    Termination,
    /// After GST, an honest leader's block is its round's value.
    Validity,
    /// No honest party is blamed for a fault.
    Accountability,
}

/// The first broken property. It ends the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The property.
    pub property: Property,
    /// What happened, in words.
    pub detail: String,
}

impl Property {
    pub(crate) fn require(
        self,
        holds: bool,
        detail: impl FnOnce() -> String,
    ) -> Result<(), Violation> {
        if holds { Ok(()) } else { Err(Violation { property: self, detail: detail() }) }
    }
}
