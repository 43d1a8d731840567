//! The configs under `configs/`, built in.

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
