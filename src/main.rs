//! The `wbsim` command.

#![forbid(unsafe_code)]

mod commands;
mod console;
mod failure;
mod flags;
mod hex_text;
mod key_file;
mod output;

use std::process::ExitCode;

use clap::Parser;
use wbsim_cipher::Backend;

use crate::failure::Failure;

/// A cycle-accurate simulator of cryptographic accelerators
#[derive(Parser)]
#[command(name = "wbsim", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let backend = Backend::from_environment()
        .map_err(|error| Failure::input(format!("{}: {error}", Backend::VARIABLE)));
    match backend.and_then(|_| cli.command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
