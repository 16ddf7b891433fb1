//! Tests of the public interface.

mod auth;
mod bls;
mod multisig;
mod sharing;
mod suite;
mod support;
mod vectors;
mod vss;
