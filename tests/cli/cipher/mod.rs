//! The cipher commands, as a user runs them.
