//! The commands.

mod cipher;
mod engines;
mod ftp;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Cipher(cipher::Command),
    #[command(flatten)]
    Ftp(ftp::Command),
    /// Run one hardware unit on given operands
    #[command(subcommand, after_help = "Example:\n  wbsim unit xor-network --constant 68")]
    Unit(Unit),
}

#[derive(clap::Subcommand)]
pub(crate) enum Unit {
    #[command(flatten)]
    Ftp(ftp::Unit),
    #[command(flatten)]
    Engines(engines::Unit),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Cipher(command) => command.run(),
            Self::Ftp(command) => command.run(),
            Self::Unit(Unit::Ftp(unit)) => unit.run(),
            Self::Unit(Unit::Engines(unit)) => unit.run(),
        }
    }
}
