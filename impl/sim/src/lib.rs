//! A seeded network in virtual time, with adversaries and measurements.
//!
//! [`simulate`] runs the real validators of `prefin-protocol`, and checks the specification's
//! invariants after every step. Unless computing time is measured, a run is a function of its
//! [`Scenario`] and [`Thresholds`].

mod adversary;
mod dealer;
mod engine;
mod error;
mod measure;
mod memo;
mod monitor;
mod network;
mod progress;
mod queue;
mod recorder;
mod scenario;
mod violation;

pub use adversary::Adversary;
pub use dealer::{Thresholds, simulate};
pub use error::SimError;
pub use measure::{Bytes, Culprit, Report, Sources, Summary, Work};
pub use network::Delays;
pub use recorder::Sinks;
pub use scenario::{Cpu, Cryptography, Scenario};
pub use violation::{Property, Violation};
