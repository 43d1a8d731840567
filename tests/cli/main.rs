//! The `wbsim` command, run as a user would run it.

mod cipher;
mod compare;
mod configs;
mod damaged;
mod datapath;
mod engines;
mod estimates;
mod every_key;
mod fixtures;
mod ftp;
#[cfg(unix)]
mod manual;
mod optimize;
#[cfg(target_os = "linux")]
mod outputs;
mod papers;
mod pictures;
mod run;
mod shards;
mod support;
mod sweep;
mod traces;
