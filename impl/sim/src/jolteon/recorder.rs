//! What a run writes while it goes.

use std::io::Write;
use std::time::Duration;

use prefin_btc::{RoundOutput, Setup};
use prefin_crypto::ThresholdScheme;
use prefin_kernel::{Party, Round};
use prefin_protocol::jolteon::Event;
use prefin_records::{outputs, trace};

use crate::{Scenario, SimError, Sinks};

pub(crate) struct Recorder<'a> {
    trace: Option<trace::Writer<&'a mut dyn Write>>,
    outputs: Option<outputs::Writer<&'a mut dyn Write>>,
    on_round: Option<&'a dyn Fn()>,
    unwritten: std::ops::RangeInclusive<Round>,
}

impl<'a> Recorder<'a> {
    /// `keys` is `None` for the ideal scheme.
    pub fn new<S: ThresholdScheme>(
        sinks: Sinks<'a>,
        scenario: &Scenario,
        setup: &Setup<S>,
        keys: Option<outputs::Keys<'_>>,
    ) -> Result<Self, SimError> {
        let faulty: Vec<_> = scenario.faulty().collect();
        let trace = sinks.trace.map(|out| trace::Writer::new(out, setup, &faulty));
        let outputs = match sinks.outputs {
            Some(out) => Some(outputs::Writer::new(
                out,
                setup.context(),
                keys.ok_or(SimError::IdealOutputs)?,
            )?),
            None => None,
        };
        let trace = trace.transpose().map_err(SimError::Trace)?;
        Ok(Self { trace, outputs, on_round: sinks.on_round, unwritten: 1..=scenario.rounds })
    }

    pub fn event(&mut self, party: Party, event: &Event, now: Duration) -> Result<(), SimError> {
        let event = match *event {
            Event::Vote(data) => trace::Event::Vote {
                round: data.block.round,
                value: Some(data.block.digest),
                parent_round: data.parent.round,
                parent: Some(data.parent.digest),
            },
            Event::OrderVote(block) => {
                trace::Event::Prefinalize { round: block.round, value: Some(block.digest) }
            }
            Event::Timeout { round, high_qc } => trace::Event::Timeout { round, high_qc },
            Event::Share { path, round, value } => trace::Event::Share { round, value, path },
            Event::Finalize { round, value, .. } => trace::Event::Finalize { round, value },
            _ => return Ok(()),
        };
        self.write(party, event, now)
    }

    pub fn output(
        &mut self,
        party: Party,
        output: &RoundOutput,
        now: Duration,
    ) -> Result<(), SimError> {
        let RoundOutput { round, value, .. } = *output;
        if self.unwritten.contains(&round) {
            self.unwritten.next();
            self.on_round.inspect(|on_round| on_round());
            if let Some(outputs) = &mut self.outputs {
                outputs.output(round, value, &output.output)?;
            }
        }
        self.write(party, trace::Event::Output { round, value }, now)
    }

    pub fn finish(self) -> Result<(), SimError> {
        self.trace.map(trace::Writer::finish).transpose().map_err(SimError::Trace)?;
        self.outputs.map(outputs::Writer::finish).transpose()?;
        Ok(())
    }

    fn write(&mut self, party: Party, event: trace::Event, now: Duration) -> Result<(), SimError> {
        self.trace
            .iter_mut()
            .try_for_each(|trace| trace.event(party, event, now))
            .map_err(SimError::Trace)
    }
}
