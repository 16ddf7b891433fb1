//! From received shares to an output.

use std::{fmt, mem};

use prefin_kernel::Party;

use crate::tally::Tally;
use crate::{FalseShare, Output, Share, ThresholdScheme};

/// Gathers the shares for one input under one sharing.
///
/// Each party gets one try, so nobody can cause more than one check or hold more than one share's
/// memory. The caller must therefore know who sent a share, from the channel or a signature.
pub struct Collector<S: ThresholdScheme> {
    input: Vec<u8>,
    state: State<S::Verified>,
}

#[derive(Clone)]
enum State<V> {
    Empty,
    Gathering { examined: Vec<bool>, tally: Tally, shares: Vec<V> },
    Done,
}

impl<S: ThresholdScheme> Collector<S> {
    /// A collector with no shares.
    pub fn new(input: Vec<u8>) -> Self {
        Self { input, state: State::Empty }
    }

    /// Checks `sender`'s share in full and counts it. Pass the same `scheme` every time.
    ///
    /// The output is given once, for the share that completes an authorised set. Later shares, and
    /// a sender's second one even if its first was false, are not examined and give `Ok(None)`.
    pub fn add(
        &mut self,
        scheme: &S,
        sender: Party,
        share: &Share,
    ) -> Result<Option<Output>, FalseShare> {
        let access = scheme.access();
        if let State::Empty = self.state {
            let (examined, tally) = (vec![false; access.size()], Tally::new(access));
            self.state = State::Gathering { examined, tally, shares: Vec::new() };
        }
        let State::Gathering { examined, tally, shares } = &mut self.state else {
            return Ok(None);
        };
        let was_examined = examined.get_mut(sender.index()).ok_or(FalseShare { sender })?;
        if mem::replace(was_examined, true) {
            return Ok(None);
        }
        shares.push(scheme.partial_verify(sender, &self.input, share)?);
        tally.add(access, sender);
        if !tally.is_authorised() {
            return Ok(None);
        }
        let output = scheme.combine(&self.input, shares);
        debug_assert!(output.is_ok(), "a collector was given two schemes");
        self.state = State::Done;
        Ok(output.ok())
    }
}

// Deriving these would ask the same of the scheme, which a collector does not hold.
impl<S: ThresholdScheme> Clone for Collector<S> {
    fn clone(&self) -> Self {
        Self { input: self.input.clone(), state: self.state.clone() }
    }
}

impl<S: ThresholdScheme> fmt::Debug for Collector<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.state {
            State::Empty => f.write_str("Collector(0 shares)"),
            State::Gathering { shares, .. } => write!(f, "Collector({} shares)", shares.len()),
            State::Done => f.write_str("Collector(done)"),
        }
    }
}
