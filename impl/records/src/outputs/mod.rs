//! The outputs file: a chain's threshold outputs, with all that is needed to check them offline.
//!
//! A [`Writer`] makes one and [`verify`] checks one. The manual's page `docs/outputs.md` defines
//! the format.

mod keys;
mod lines;
mod reader;
mod report;
mod verify;
mod writer;

pub use report::{Conflict, Failure, Fault, Report, Span};
pub use verify::{Options, VerifyError, verify};
pub use writer::{Keys, WriteError, Writer};

/// The header's `format`.
pub const FORMAT: &str = "prefin-outputs";
/// The header's `version`.
pub const VERSION: u32 = 1;
