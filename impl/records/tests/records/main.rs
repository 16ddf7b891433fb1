//! Tests of the stored formats.

mod form;
mod outputs;
mod support;
