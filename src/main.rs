//! The `wbsim` command.

#![forbid(unsafe_code)]

mod commands;
mod console;
mod failure;
mod hex_text;
mod output;

use std::process::ExitCode;

use clap::Parser;

/// A cycle-accurate simulator of cryptographic accelerators
#[derive(Parser)]
#[command(name = "wbsim", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
