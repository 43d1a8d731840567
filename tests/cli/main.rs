//! The `wbsim` command, run as a user would run it.

mod cipher;
mod engines;
mod ftp;
mod pictures;
mod support;
