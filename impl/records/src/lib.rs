//! The output and trace files of prefin.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod jsonl;
pub mod outputs;
pub mod trace;

pub use jsonl::{MAX_LINE_BYTES, MAX_LINES, ReadError};
