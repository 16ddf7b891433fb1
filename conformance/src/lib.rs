//! Runs TLC on the specifications, and replays its behaviours on the code.
