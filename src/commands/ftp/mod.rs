//! The commands for the FTP core and its units.

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> crate::failure::Result {
        match self {}
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Unit {}

impl Unit {
    pub(crate) fn run(self) -> crate::failure::Result {
        match self {}
    }
}
