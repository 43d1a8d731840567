//! The commands for the units of the other engines.

#[derive(clap::Subcommand)]
pub(crate) enum Unit {}

impl Unit {
    pub(crate) fn run(self) -> crate::failure::Result {
        match self {}
    }
}
