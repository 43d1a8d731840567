//! What all sets of vectors share: their folder, their notice, and the forms of their files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;
use wbsim_study::input::is_standard_stream;

use crate::console;
use crate::failure::{Failure, Result};
use crate::output::{ForceArg, Outputs};

pub(super) const FORMAT_VERSION: u32 = 1;
pub(super) const KEY_NOTICE: &str = "These vectors hold the key and values that reveal it.";

/// The files that only some sets have.
const OPTIONAL_FILES: [&str; 4] = ["layers.hex", "packets.hex", "key.hex", "round_keys.hex"];

/// A file's name, what it holds, and how it is written from a recording.
pub(super) type File<R> = (&'static str, &'static str, fn(&R, &mut dyn Write) -> io::Result<()>);

/// Each file's path and description.
pub(super) type Written = Vec<(String, &'static str)>;

/// Writes every file before it puts any in place. None takes the place of one of `inputs`.
pub(super) fn write<R>(
    recording: &R,
    files: &[File<R>],
    folder: &Path,
    force: &ForceArg,
    inputs: Vec<PathBuf>,
) -> Result<Written> {
    if is_standard_stream(folder) || folder.exists() && !folder.is_dir() {
        let shown = folder.display();
        return Err(Failure::input(format!("--output: found {shown}, expected a folder")));
    }
    fs::create_dir_all(folder).map_err(|error| Failure::writing(folder, &error))?;
    let mut outputs = Outputs::new(force, inputs);
    let mut drafts = files
        .iter()
        .map(|(name, ..)| outputs.create_private(&folder.join(name)))
        .collect::<Result<Vec<_>>>()?;
    for (draft, (.., writer)) in drafts.iter_mut().zip(files) {
        let written = writer(recording, draft).and_then(|()| draft.flush());
        written.map_err(|error| Failure::writing(draft.path(), &error))?;
    }
    let mut written = Vec::new();
    for (draft, &(_, holds, _)) in drafts.into_iter().zip(files) {
        written.push((draft.path().display().to_string(), holds));
        draft.finish()?;
    }
    for name in OPTIONAL_FILES {
        let stale = folder.join(name);
        if files.iter().all(|file| file.0 != name) && stale.exists() {
            console::warn(format!("{} is left from other vectors", stale.display()));
        }
    }
    Ok(written)
}

/// The comment that a `.hex` file begins with.
pub(super) fn hex_header(
    title: &str,
    notice: &str,
    row: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "// wbsim vectors, format {FORMAT_VERSION}: {title}.")?;
    writeln!(out, "// {notice}\n// A row is {row}, in hex. Byte 0 is rightmost.")
}

/// Opens `vectors.json`, for [`json_rows`] to go on with.
pub(super) fn json_settings(settings: &[(&str, Value)], out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\n  \"version\": {FORMAT_VERSION}")?;
    settings.iter().try_for_each(|(key, value)| write!(out, ",\n  \"{key}\": {value}"))
}

/// A row a line, so that the file can be read and compared by line, and is never held whole.
pub(super) fn json_rows(
    key: &str,
    rows: impl Iterator<Item = Value>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": [")?;
    for (place, row) in rows.enumerate() {
        write!(out, "{}\n    {row}", if place == 0 { "" } else { "," })?;
    }
    write!(out, "\n  ]")
}

/// The part of a testbench that reads `key.hex`, and `round_keys.hex` with its `rows` of `bits`.
pub(super) fn key_readers(rows: usize, bits: usize) -> String {
    let blanks = [("@ROUND_KEYS@", rows.to_string()), ("@ROUND_KEY_BITS@", bits.to_string())];
    fill(include_str!("keys.v.in"), &blanks)
}

/// Writes a template with its blanks filled, and after it the module that reads `.hex` files.
pub(super) fn testbench(
    template: &str,
    blanks: &[(&str, String)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let text = fill(template, blanks).replace("@VERSION@", &FORMAT_VERSION.to_string());
    write!(out, "{text}{}", include_str!("hex_file.v.in"))
}

fn fill(template: &str, blanks: &[(&str, String)]) -> String {
    blanks.iter().fold(template.to_owned(), |text, (blank, value)| text.replace(blank, value))
}
