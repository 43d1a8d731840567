//! `completions`: shell completions.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::console;
use crate::failure::Result;

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wbsim completions bash")]
pub(crate) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        // Into memory first: clap_complete panics if its writer fails, as a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "wbsim", &mut script);
        console::print_with(|stdout| stdout.write_all(&script))
    }
}
