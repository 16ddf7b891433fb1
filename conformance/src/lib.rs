//! Runs TLC on the specifications, and replays its behaviours on the code.

mod error;
pub mod tla;
pub mod tlc;

pub use error::Error;
