//! Runs the `prefin` binary, one module a command.

mod verify;
