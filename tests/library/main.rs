//! The `wbsim` crate, as a program uses it.

mod own_parts;
mod studies;
