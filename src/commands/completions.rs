//! `completions`: shell completions.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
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
        // Bash pools the words of a command's arguments, and would list each preset twice.
        let offers_presets =
            |arg: &Arg| is_config(arg) && !(self.shell == Shell::Bash && arg.get_id() == "b");
        let mut command = crate::Cli::command().mut_subcommands(|command| {
            command.mut_args(|arg| match offers_presets(&arg) {
                true => arg.value_parser(PossibleValuesParser::new(wbsim::preset_names())),
                false => arg,
            })
        });
        // Into memory first: clap_complete panics if its writer fails, as a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "wbsim", &mut script);
        console::print(&with_presets_and_files(
            &String::from_utf8_lossy(&script),
            self.shell,
            &command,
        ))
    }
}

/// Whether it takes a preset or a file. `a` and `b` are the two sides of `compare`.
fn is_config(arg: &Arg) -> bool {
    arg.is_positional() && ["config", "a", "b"].contains(&arg.get_id().as_str())
}

/// Clap's scripts offer either a list of words or files, and a config may be both.
fn with_presets_and_files(script: &str, shell: Shell, command: &Command) -> String {
    let presets = wbsim::preset_names().collect::<Vec<&str>>().join(" ");
    match shell {
        Shell::Bash => {
            let script = script.replace("complete -F _wbsim ", "complete -F _wbsim_and_files ");
            script + &BASH_FILES.replace("PRESETS", &presets)
        }
        Shell::Zsh => script.replace(
            &format!(":({presets})"),
            &format!(r#":_alternative "presets\:preset\:({presets})" "files\:file\:_files""#),
        ),
        Shell::Fish => {
            let commands = command.get_subcommands();
            let commands = commands.filter(|command| command.get_arguments().any(is_config));
            let names = commands.map(Command::get_name).collect::<Vec<&str>>().join(" ");
            format!(
                "{script}complete -c wbsim -n '__fish_seen_subcommand_from {names}' -a '{presets}'\n"
            )
        }
        _ => script.to_owned(),
    }
}

const BASH_FILES: &str = r#"
_wbsim_and_files() {
    _wbsim "$@"
    local preset file
    for preset in PRESETS; do
        if [[ " ${COMPREPLY[*]} " == *" $preset "* ]]; then
            compopt -o filenames 2>/dev/null
            while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$2")
            break
        fi
    done
}
"#;
