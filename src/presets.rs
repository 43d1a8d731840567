//! The configs under `configs/`, built in.

use std::path::Path;

use wbsim_study::input::is_standard_stream;
use wbsim_study::{Config, Error, names};

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../configs/", $name, ".json")))),*]
    };
}

const PRESETS: &[(&str, &str)] = presets![
    "siwb",
    "upwb",
    "tenants",
    "requests",
    "aes",
    "arx",
    "polymul",
    "mixed",
    "figure-8",
    "pattern-0",
    "pattern-1",
    "pattern-2",
    "pattern-3",
    "pattern-4",
    "pattern-5",
    "pattern-6",
    "pattern-7",
    "pattern-8",
    "pattern-9",
    "pattern-10",
    "pattern-11",
    "pattern-12",
];

/// The names of the built-in configs.
pub fn preset_names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|&(name, _)| name)
}

/// A built-in config, such as `siwb` or `pattern-9`.
pub fn preset(name: &str) -> Result<Config, Error> {
    match PRESETS.iter().find(|(known, _)| names::same(known, name)) {
        Some((known, text)) => Config::from_json(known, text),
        None => {
            let expected = names::expected_one_of(name, &preset_names().collect::<Vec<&str>>());
            Err(Error::Input(format!("no preset `{name}`; {expected}")))
        }
    }
}

/// The config that the command would take: a JSON file, or else a preset of that name.
pub fn file_or_preset(name: impl AsRef<Path>) -> Result<Config, Error> {
    let name = name.as_ref();
    let is_bare = name.extension().is_none() && name.components().count() == 1;
    let is_file = is_standard_stream(name) || (name.exists() && !name.is_dir());
    if is_file || !is_bare {
        return Config::from_file(name);
    }
    preset(&name.to_string_lossy())
        .map_err(|error| Error::Input(format!("no such file, and {error}")))
}
