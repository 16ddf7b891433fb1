//! Every safety decision of prefin, as a pure function.
//!
//! A rule has one name in all its forms: `may_vote` here and in Coq is `MayVote` in TLA+.
//! The crate keeps to plain loops and data, the subset of Rust that hax takes.

#![no_std]

extern crate alloc;

mod committee;
pub mod quorum;
pub mod release;
pub mod rounding;
mod units;
pub mod voting;

pub use committee::{Coalition, Committee, CommitteeError};
pub use units::{Epoch, Party, Round, Stake, Weight};
