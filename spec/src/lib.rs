//! The TLA+ specifications of prefin and the list of their models.
