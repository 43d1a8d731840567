//! The commands that use the cipher crate alone.

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> crate::failure::Result {
        match self {}
    }
}
