//! The commands for the FTP core and its units.

mod vectors;
mod vmm;
mod xor_network;

use wbsim_hardware::ParameterError;

use crate::failure::{Failure, Result};
use crate::flags::one_of;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write test vectors and a self-checking testbench for an RTL design
    #[command(after_help = vectors::AFTER_HELP)]
    Vectors(vectors::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Vectors(args) => args.run(),
        }
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Unit {
    /// Multiply lane by lane on the vector multiplier
    #[command(after_help = vmm::AFTER_HELP)]
    Vmm(vmm::Args),
    /// Find a small XOR network of least depth that multiplies a byte by a constant
    #[command(after_help = xor_network::AFTER_HELP)]
    XorNetwork(xor_network::Args),
}

impl Unit {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Vmm(args) => args.run(),
            Self::XorNetwork(args) => args.run(),
        }
    }
}

/// Each parameter has a flag of the same name.
fn flag_error(error: ParameterError) -> Failure {
    let ParameterError { key, found, expected, .. } = error;
    Failure::input(format!("--{}: found {found}, expected {expected}", key.replace('_', "-")))
}
