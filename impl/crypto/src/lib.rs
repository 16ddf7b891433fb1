//! Secret sharing and threshold schemes on BLS12-381.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod auth;
mod scheme;

pub use auth::{Signature, Signer, Verifier};
pub use scheme::{Access, CombineError, FalseShare, Output, Share, ThresholdScheme};
