//! Flags that mean the same on every command that has them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, TypedValueParser};
use wbsim_sim::Fidelity;
use wbsim_study::input::is_standard_stream;
use wbsim_study::{Config, Error, names};

/// A flag's parser that takes one of `choices` by name, and lists them for help and completions.
pub(crate) fn one_of<T: Copy>(choices: &[T], name: fn(T) -> &'static str) -> OneOf<T> {
    OneOf { choices: choices.to_vec(), name }
}

#[derive(Clone)]
pub(crate) struct OneOf<T> {
    choices: Vec<T>,
    name: fn(T) -> &'static str,
}

impl<T: Copy + Send + Sync + 'static> TypedValueParser for OneOf<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        let Self { choices, name } = self.clone();
        (move |text: &str| names::choose(text, &choices, name)).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.choices.iter().map(|&choice| (self.name)(choice).into())))
    }
}

#[derive(clap::Args)]
pub(crate) struct FidelityArg {
    /// `event` jumps from packet to packet; `cycle` steps every state machine; `datapath` also
    /// carries real data and checks it. All give the same times
    #[arg(long, value_name = "LEVEL", default_value = "event", value_parser = one_of(Fidelity::ALL, Fidelity::name))]
    pub(crate) fidelity: Fidelity,
}

#[derive(clap::Args)]
pub(crate) struct SetArgs {
    /// Override one config value, as in `scheduler.output_buffer=2` or `cores.0.cipher=warx-16`
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
}

impl SetArgs {
    pub(crate) fn apply(&self, mut config: Config) -> Result<Config, Error> {
        for setting in &self.settings {
            let refuse = |problem: String| Error::Input(format!("--set {problem}"));
            let (path, value) = setting
                .split_once('=')
                .ok_or_else(|| refuse(format!("{setting}: expected PATH=VALUE")))?;
            config.set(path, value).map_err(|error| refuse(error.to_string()))?;
        }
        Ok(config)
    }
}

#[derive(clap::Args)]
pub(crate) struct Overrides {
    #[command(flatten)]
    pub(crate) set: SetArgs,
    /// Replace the workload with a CSV trace; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) trace: Option<PathBuf>,
}

impl Overrides {
    /// The config of a file or a preset. A file of a preset's name is taken first.
    pub(crate) fn load(&self, name: &Path) -> Result<Config, Error> {
        if is_standard_stream(name) && self.trace.as_deref().is_some_and(is_standard_stream) {
            return Err(Error::Input(
                "the config and the trace cannot both be standard input".to_owned(),
            ));
        }
        let is_bare = name.extension().is_none() && name.components().count() == 1;
        let is_file = is_standard_stream(name) || (name.exists() && !name.is_dir());
        self.apply(if is_file || !is_bare {
            Config::from_file(name)?
        } else {
            wbsim::preset(&name.to_string_lossy())
                .map_err(|error| Error::Input(format!("no such file, and {error}")))?
        })
    }

    pub(crate) fn apply(&self, mut config: Config) -> Result<Config, Error> {
        if let Some(trace) = &self.trace {
            config.use_trace(trace);
        }
        self.set.apply(config)
    }
}

#[derive(clap::Args)]
pub(crate) struct ConfigArgs {
    /// A JSON file, or a preset (`wbsim config --list`)
    pub(crate) config: PathBuf,
    #[command(flatten)]
    pub(crate) overrides: Overrides,
}

impl ConfigArgs {
    pub(crate) fn load(&self) -> Result<Config, Error> {
        self.overrides.load(&self.config)
    }
}
