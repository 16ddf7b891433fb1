//! A threshold output for every block of any BFT consensus.

mod statement;

pub use statement::{ChainId, Context, Digest, Value};
