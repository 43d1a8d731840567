//! The `wbsim` command.

#![forbid(unsafe_code)]

mod commands;
mod console;
mod failure;
mod flags;
mod hex_text;
mod key_file;
mod output;
mod redact;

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
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            // Clap's own printing has colours, and serves wherever no key is repeated.
            let text = error.to_string();
            match text.strip_prefix("error: ").filter(|text| redact::redacted(text).is_some()) {
                Some(message) => return Failure::input(message).report(),
                None => error.exit(),
            }
        }
    };
    let backend = Backend::from_environment()
        .map_err(|error| Failure::input(format!("{}: {error}", Backend::VARIABLE)));
    match backend.and_then(|_| cli.command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
