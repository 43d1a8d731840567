//! What a config says of a log or a trace.

use std::path::PathBuf;

use super::columns::Chosen;
use super::labels::Entry;
use super::time::TimeUnit;
use crate::input::Encoding;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Log,
    Trace,
}

impl Kind {
    /// The workload's key for such a file, which is also its flag.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Log => "requests",
            Self::Trace => "trace",
        }
    }
}

/// A file, and how to read it.
#[derive(Clone)]
pub(crate) struct Recording {
    pub(crate) kind: Kind,
    pub(crate) file: PathBuf,
    pub(crate) sha256: Option<String>,
    pub(crate) encoding: Encoding,
    pub(crate) columns: Chosen,
    pub(crate) time_unit: Option<TimeUnit>,
    pub(crate) size_unit_bytes: u64,
    pub(crate) load_scale: f64,
    /// The tenants that the config names. They come first in a report.
    pub(crate) tenants: Vec<Entry>,
}
