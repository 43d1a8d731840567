//! `FILE.partial`: the points of an unfinished sweep, appended as they end.
//!
//! The first line names the sweep. Each further line is a checksum, a space and a point as JSON.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::json;
use sha2::{Digest, Sha256};
use wbsim_study::FORMAT_VERSION;
use wbsim_study::sweep::{Point, Results};

use crate::console;
use crate::failure::{Failure, Result};
use crate::output::Outputs;

pub(super) struct Journal {
    path: PathBuf,
    header: String,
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
        // Not for appending: Windows refuses to shorten a file that was opened so.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(failed)?;
        // A file system without locks, as some clusters have, is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Failure::input(format!(
                "another sweep is writing {}; give each its own --output",
                output.display()
            )));
        }

        let share = json!([wanted.first(), wanted.len()]);
        // A line holds bare figures, which another release may have more or fewer of.
        let metrics = outline.metrics.len();
        let header = json!({
            "version": FORMAT_VERSION, "sweep_id": outline.id, "share": share, "metrics": metrics,
        })
        .to_string();
        let mut content = Vec::new();
        file.read_to_end(&mut content).map_err(failed)?;
        if !content.starts_with(header.as_bytes()) {
            if !header.as_bytes().starts_with(&content) && !outputs.replaces() {
                return Err(Failure::input(format!(
                    "{} holds part of another sweep, or of another wbsim's; pass --force to discard it",
                    path.display()
                )));
            }
            content.clear();
        }
        // A kill may have cut the last line short.
        content.truncate(content.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        file.set_len(content.len() as u64).map_err(failed)?;
        file.seek(SeekFrom::End(0)).map_err(failed)?;
        if content.is_empty() {
            writeln!(file, "{header}").map_err(failed)?;
        }

        let journal = Self { path, header, file: Mutex::new(file) };
        let points = journal.points(&String::from_utf8_lossy(&content));
        if !points.is_empty() {
            console::note(format!(
                "resuming with {} of {} points done",
                points.len(),
                wanted.len()
            ));
        }
        Ok((journal, points))
    }

    pub(super) fn append(&self, point: &Point) -> Result {
        let json = serde_json::to_string(point).map_err(Failure::failed)?;
        let line = format!("{} {json}\n", self.checksum(&json));
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes()).map_err(|error| Failure::writing(&self.path, &error))
    }

    pub(super) fn remove(self) -> Result {
        fs::remove_file(&self.path).map_err(|error| Failure::writing(&self.path, &error))
    }

    /// It covers the header too, so that a line from another sweep's journal fails it.
    fn checksum(&self, json: &str) -> String {
        hex::encode(&Sha256::new().chain_update(&self.header).chain_update(json).finalize()[..8])
    }

    /// The points whose lines are as they were written.
    fn points(&self, content: &str) -> Vec<Point> {
        let (mut points, mut damaged) = (BTreeMap::new(), 0);
        for line in content.lines().skip(1) {
            let intact = line.split_once(' ').filter(|&(sum, json)| sum == self.checksum(json));
            match intact.and_then(|(_, json)| serde_json::from_str::<Point>(json).ok()) {
                Some(point) => drop(points.insert(point.point, point)),
                None => damaged += 1,
            }
        }
        if damaged > 0 {
            console::warn(format!(
                "{}: the checksum fails on {damaged} of its lines, whose points are run again",
                self.path.display()
            ));
        }
        points.into_values().collect()
    }
}
