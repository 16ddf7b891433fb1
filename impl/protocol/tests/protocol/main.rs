//! Tests of the state machines, through their public interface.

mod breeze;
mod rondo;
