//! Where a run writes while it goes.

use std::io::Write;

/// Where a run reports as it goes. By default, nowhere.
#[derive(Default)]
#[non_exhaustive]
pub struct Sinks<'a> {
    /// Takes the honest validators' steps.
    pub trace: Option<&'a mut dyn Write>,
    /// Takes each round's output, as the first honest validator had it.
    pub outputs: Option<&'a mut dyn Write>,
    /// Called once a round.
    pub on_round: Option<&'a dyn Fn()>,
}
