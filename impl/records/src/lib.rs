//! The output and trace files of prefin.
