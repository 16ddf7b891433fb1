//! Runs the `prefin` binary, one module a command.

mod audit;
mod check;
mod plan;
mod rondo;
mod simulate;
mod verify;
