//! Workloads that are read from a file: logs of requests, and traces of packets.

mod clock;
mod columns;
mod labels;
mod log;
mod recording;
mod time;
mod trace;

use wbsim_sim::Chip;
use wbsim_sim::workload::Workload;

pub(crate) use self::columns::{Column, Role};
pub(crate) use self::labels::Entry;
use self::log::LogReader;
pub(crate) use self::recording::{Kind, Recording};
pub use self::time::TimeUnit;
use self::trace::TraceReader;
use crate::Error;
use crate::input::{self, Content, Hashed, RunningHash};
use crate::spelling::spelled;

/// A recording that is being read.
pub(crate) struct Playback<'a> {
    recording: &'a Recording,
    hash: RunningHash,
    reader: Reader<'a>,
}

enum Reader<'a> {
    Log(Box<LogReader<'a>>),
    Trace(Box<TraceReader<'a>>),
}

/// What is known once the whole file has been read.
pub(crate) struct Played {
    pub(crate) sha256: String,
    pub(crate) warnings: Vec<String>,
    pub(crate) tenants: Vec<String>,
    pub(crate) names_cores: bool,
    pub(crate) counts_cycles: bool,
}

impl<'a> Playback<'a> {
    pub(crate) fn open(recording: &'a Recording, chip: &'a Chip) -> Result<Self, Error> {
        let (file, name) = (&recording.file, input::shown(&recording.file));
        let stored = Hashed::open(file)?;
        let hash = stored.digest();
        let content = Content::new(stored).map_err(|error| input::unreadable(file, &error))?;
        let reader = match recording.kind {
            Kind::Log => log::rows(&name, content, recording)
                .map(|rows| Reader::Log(Box::new(LogReader::new(rows, recording, chip)))),
            Kind::Trace => TraceReader::open(&name, content, recording, chip)
                .map(|reader| Reader::Trace(Box::new(reader))),
        };
        Ok(Self { recording, hash, reader: reader.map_err(Error::Input)? })
    }

    /// Whether the file's times are cycles, and not in a unit of time.
    pub(crate) fn counts_cycles(&self) -> bool {
        matches!(&self.reader, Reader::Trace(reader) if reader.counts_cycles())
    }

    pub(crate) fn workload(&mut self) -> &mut dyn Workload {
        match &mut self.reader {
            Reader::Log(reader) => &mut **reader,
            Reader::Trace(reader) => &mut **reader,
        }
    }

    /// Reads any rows that the run did not need, and holds the file to its hash.
    pub(crate) fn finish(mut self) -> Result<Played, Error> {
        let counts_cycles = self.counts_cycles();
        let warnings = match &mut self.reader {
            Reader::Log(reader) => reader.finish(),
            Reader::Trace(reader) => reader.finish(),
        };
        let Recording { file, kind, sha256: pinned, .. } = self.recording;
        let name = input::shown(file);
        let warnings = warnings.map_err(Error::Input)?;
        let warnings = warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
        let workload = self.workload();
        let (tenants, names_cores) = (workload.tenants().to_vec(), workload.names_cores());
        let sha256 = self.hash.hex();
        if let Some(expected) = pinned.as_ref().filter(|hash| !hash.eq_ignore_ascii_case(&sha256)) {
            let key = kind.key();
            return Err(Error::input(format!(
                "{name}: found SHA-256 {sha256}, expected {expected}; to run another file, use \
                 {} or remove workload.{key}_sha256",
                spelled(format!("workload.{key}"))
            )));
        }
        Ok(Played { sha256, warnings, tenants, names_cores, counts_cycles })
    }
}
