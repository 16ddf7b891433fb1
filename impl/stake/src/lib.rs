//! Stake files, latency matrices, and the rounding of stakes to weights.
