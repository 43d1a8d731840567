//! What a file's name promises about its content.

use std::path::Path;

use crate::failure::{Failure, Result};

/// Endings by which other programs choose how to read a file. Any other, such as `.log`, may hold
/// any text.
const FORMATS: &str = "csv tsv json jsonl html htm xml vcd fst fsdb ghw lxt lxt2 vzt wlf svg png \
    jpg jpeg pdf xls xlsx ods parquet pcap pcapng gz tgz tar zip 7z bz2 xz zst lz4 br";

/// A format of text that wbsim writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Text {
    Csv,
    Json,
    Html,
    Vcd,
}

impl Text {
    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Csv => &["csv"],
            Self::Json => &["json"],
            Self::Html => &["html", "htm"],
            Self::Vcd => &["vcd"],
        }
    }

    /// Whether the name ends as this format's do, before any `.gz`.
    pub(crate) fn is_named_by(self, path: &Path) -> bool {
        self.endings().contains(&ending(path).as_str())
    }

    /// Refuses a name that promises another format.
    pub(super) fn check(self, path: &Path) -> Result {
        let found = ending(path);
        if self.is_named_by(path) || !FORMATS.split(' ').any(|format| format == found) {
            return Ok(());
        }
        let own = self.endings()[0];
        Err(Failure::input(format!(
            "{}: this output is {}, and cannot be written as .{found}; name it .{own} or .{own}.gz",
            path.display(),
            own.to_uppercase()
        )))
    }
}

pub(super) fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

/// In lower case, and without any `.gz`.
fn ending(path: &Path) -> String {
    let unpacked = if is_gzipped(path) { &path.with_extension("") } else { path };
    unpacked.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
