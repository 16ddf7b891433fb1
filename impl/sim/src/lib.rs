//! A seeded network in virtual time, with adversaries and measurements.
