//! The protocols of prefin, as state machines without I/O.
