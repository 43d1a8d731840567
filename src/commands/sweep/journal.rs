//! `FILE.partial`: the points of an unfinished sweep, a line each, appended as they end.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::json;
use wbsim_study::FORMAT_VERSION;
use wbsim_study::sweep::{Point, Results};

use crate::console;
use crate::failure::{Failure, Result};
use crate::output::Outputs;

pub(super) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
}

impl Journal {
    /// Also gives the points that an interrupted run of the same command has left.
    pub(super) fn open(
        output: &Path,
        outline: &Results,
        wanted: &[u64],
        outputs: &mut Outputs,
    ) -> Result<(Self, Vec<Point>)> {
        let path = outputs
            .claim(Path::new(&[output.as_os_str(), ".partial".as_ref()].join("".as_ref())))?;
        let failed = |error: io::Error| Failure::writing(&path, &error);
        let mut file =
            File::options().read(true).append(true).create(true).open(&path).map_err(failed)?;
        // A file system without locks, as some clusters have, is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Failure::input(format!(
                "another sweep is writing {}; give each its own --output",
                output.display()
            )));
        }

        let share = json!([wanted.first(), wanted.len()]);
        let header = format!(
            "{}\n",
            json!({ "version": FORMAT_VERSION, "sweep_id": outline.id, "share": share })
        );
        let (points, whole_bytes) = match read(&file, &header, outline, wanted).map_err(failed)? {
            Some(found) => found,
            None if outputs.replaces() => (Vec::new(), 0),
            None => {
                let shown = path.display();
                return Err(Failure::input(format!(
                    "{shown} holds part of another sweep; pass --force to discard it"
                )));
            }
        };
        file.set_len(whole_bytes).map_err(failed)?;
        if whole_bytes == 0 {
            file.write_all(header.as_bytes()).map_err(failed)?;
        }
        if !points.is_empty() {
            console::tell(
                "note",
                format!("resuming with {} of {} points done", points.len(), wanted.len()),
            );
        }
        Ok((Self { path, file: Mutex::new(file) }, points))
    }

    pub(super) fn append(&self, point: &Point) -> Result {
        let line = serde_json::to_string(point).map_err(Failure::failed)? + "\n";
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes()).map_err(|error| Failure::writing(&self.path, &error))
    }

    pub(super) fn remove(self) -> Result {
        fs::remove_file(&self.path).map_err(|error| Failure::writing(&self.path, &error))
    }
}

/// The points up to the first line that was cut short, and their bytes; `None` for a foreign file.
fn read(
    file: &File,
    header: &str,
    outline: &Results,
    wanted: &[u64],
) -> io::Result<Option<(Vec<Point>, u64)>> {
    let mut reader = BufReader::new(file);
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    if line != header.as_bytes() {
        return Ok(header.as_bytes().starts_with(&line).then_some((Vec::new(), 0)));
    }
    let fits = |point: &Point| {
        let shape = (point.values.len(), point.figures.len())
            == (outline.axes.len(), outline.metrics.len());
        shape && wanted.binary_search(&point.point).is_ok()
    };
    let (mut points, mut bytes) = (BTreeMap::new(), line.len());
    loop {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        match serde_json::from_slice(&line)
            .ok()
            .filter(|point| line.ends_with(b"\n") && fits(point))
        {
            Some(point) => points.insert(point.point, point),
            None => return Ok(Some((points.into_values().collect(), bytes as u64))),
        };
        bytes += line.len();
    }
}
