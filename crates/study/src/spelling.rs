//! How messages name a setting that the user could change.
//!
//! The library names it as a program would give it: by its config key, such as
//! `workload.time_unit`, or by its argument, such as `kind=lines`. The command has flags for these,
//! and says once, as it starts, how they are spelled.

use std::fmt::Display;
use std::sync::OnceLock;

static SPELLING: OnceLock<fn(&str) -> String> = OnceLock::new();

/// `NAME` or `NAME=VALUE`, as this program's user would write it.
pub fn spelled(setting: impl Display) -> String {
    let setting = setting.to_string();
    match SPELLING.get() {
        Some(spell) => spell(&setting),
        None => setting,
    }
}

/// Has all later messages name settings through `spell`. Only the first call counts.
pub fn spell_with(spell: fn(&str) -> String) {
    SPELLING.get_or_init(|| spell);
}
