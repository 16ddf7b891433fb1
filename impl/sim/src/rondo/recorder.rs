//! What a run writes while it goes. `docs/rondo.md` has the trace's format.

use std::io::{self, Write};
use std::time::Duration;

use prefin_kernel::Party;
use prefin_kernel::rondo::{Height, Phase};
use prefin_protocol::breeze::{self, Beacon};
use prefin_protocol::rondo::{Decision, Event, Genesis, bft};
use prefin_records::outputs::BeaconWriter;
use serde_json::{Value, json};

use crate::{Cryptography, Scenario, SimError, Sinks};

pub(super) struct Recorder<'a> {
    trace: Option<&'a mut dyn Write>,
    outputs: Option<BeaconWriter<&'a mut dyn Write>>,
    on_round: Option<&'a dyn Fn()>,
    last_block: Height,
    last_beacon: Height,
}

impl<'a> Recorder<'a> {
    pub fn new(sinks: Sinks<'a>, scenario: &Scenario, genesis: &Genesis) -> Result<Self, SimError> {
        if sinks.outputs.is_some() && scenario.cryptography == Cryptography::Ideal {
            return Err(SimError::IdealOutputs);
        }
        let outputs = sinks.outputs.map(|out| BeaconWriter::new(out, genesis)).transpose()?;
        let Sinks { trace, on_round, .. } = sinks;
        let mut recorder = Self { trace, outputs, on_round, last_block: 0, last_beacon: 0 };
        recorder.write(&json!({
            "format": "prefin-rondo-trace",
            "version": 1,
            "chain": genesis.chain.as_str(),
            "batch": genesis.batch,
            "nodes": scenario.committee.size(),
            "members": genesis.members.len(),
            "corrupt": scenario.faulty().map(|node| node.0).collect::<Vec<_>>(),
        }))?;
        Ok(recorder)
    }

    pub fn event(&mut self, node: Party, event: &Event, now: Duration) -> Result<(), SimError> {
        let line = self.trace.as_ref().and_then(|_| match *event {
            Event::Bft(event) => bft_line(event),
            Event::Breeze(epoch, event) => breeze_line(event).map(|mut line| {
                line["epoch"] = epoch.into();
                line
            }),
            _ => None,
        });
        line.map_or(Ok(()), |line| self.write_step(node, line, now))
    }

    pub fn delivered(&mut self, decision: &Decision) -> Result<(), SimError> {
        if decision.block.height > self.last_block {
            self.last_block = decision.block.height;
            self.outputs.iter_mut().try_for_each(|outputs| outputs.block(decision))?;
        }
        Ok(())
    }

    pub fn output(&mut self, node: Party, beacon: &Beacon, now: Duration) -> Result<(), SimError> {
        if beacon.round > self.last_beacon {
            self.last_beacon = beacon.round;
            self.on_round.inspect(|on_round| on_round());
            self.outputs.iter_mut().try_for_each(|outputs| outputs.beacon(beacon))?;
        }
        let value = hex::encode(beacon.value);
        self.write_step(
            node,
            json!({"event": "output", "height": beacon.round, "value": value}),
            now,
        )
    }

    pub fn finish(self) -> Result<(), SimError> {
        self.trace.map(Write::flush).transpose().map_err(SimError::Trace)?;
        self.outputs.map(BeaconWriter::finish).transpose()?;
        Ok(())
    }

    fn write_step(&mut self, node: Party, mut line: Value, now: Duration) -> Result<(), SimError> {
        line["node"] = node.0.into();
        line["time_us"] = u64::try_from(now.as_micros()).unwrap_or(u64::MAX).into();
        self.write(&line)
    }

    fn write(&mut self, line: &Value) -> Result<(), SimError> {
        let write = |trace: &mut &mut dyn Write| -> io::Result<()> { writeln!(trace, "{line}") };
        self.trace.iter_mut().try_for_each(write).map_err(SimError::Trace)
    }
}

fn bft_line(event: bft::Event) -> Option<Value> {
    Some(match event {
        bft::Event::EnteredView { height, view } => {
            json!({"event": "enter_view", "height": height, "view": view})
        }
        bft::Event::Voted(vote) => {
            let name = match vote.phase {
                Phase::Prepare => "prepare",
                Phase::PreCommit => "pre_commit",
                Phase::Commit => "commit",
            };
            let block = hex::encode(vote.block.0);
            json!({"event": name, "height": vote.height, "view": vote.view, "block": block})
        }
        bft::Event::Delivered { height, block } => {
            json!({"event": "deliver", "height": height, "block": hex::encode(block.0)})
        }
        bft::Event::Left => json!({"event": "leave"}),
        _ => return None,
    })
}

fn breeze_line(event: breeze::Event) -> Option<Value> {
    let dealing = |name: &str, dealer: breeze::Dealer| json!({"event": name, "dealer": dealer.party, "root": hex::encode(dealer.root.0)});
    Some(match event {
        breeze::Event::Dealt(dealer) => dealing("deal", dealer),
        breeze::Event::Accepted(dealer) => dealing("accept", dealer),
        breeze::Event::OpenedRow(dealer) => dealing("open_row", dealer),
        breeze::Event::SentSum(height) => json!({"event": "send_sum", "height": height}),
        breeze::Event::OpenedLeaves(height) => json!({"event": "open_leaves", "height": height}),
        _ => return None,
    })
}
