//! The commands for the FTP core and its units.

mod vectors;
mod vmm;
mod xor_network;

use crate::failure::Result;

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
