//! The engines commands, as a user runs them.
