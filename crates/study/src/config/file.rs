//! A config's file: the limit on its size, and the files that it names.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Error, input, limits};

/// The text of a config. A report that is over the size limit is cut down to its config.
pub(super) fn read(path: &Path) -> Result<String, Error> {
    #[derive(Deserialize, Serialize)]
    struct Report<'t> {
        cycles: u64,
        #[serde(borrow)]
        config: &'t RawValue,
    }
    let too_large = || input::too_large(path, limits::CONFIG_BYTES);
    // A stream may never end, and is refused sooner.
    let limit = if path.is_file() { limits::RESULTS_BYTES } else { limits::RESULTS_BYTES / 8 };
    let text = input::read_text_within(path, limit)?.ok_or_else(too_large)?;
    if text.len() as u64 <= limits::CONFIG_BYTES {
        return Ok(text);
    }
    let report = serde_json::from_str::<Report<'_>>(&text).ok();
    let text = report.and_then(|report| serde_json::to_string(&report).ok()).unwrap_or(text);
    // A config that wbsim printed may be over the limit too: it has the defaults added, and an
    // indented line for each item of a list. So white space is not counted.
    let solid = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count() as u64;
    if solid > limits::PRINTED_CONFIG_BYTES || text.len() as u64 > 8 * solid {
        return Err(too_large());
    }
    Ok(text)
}

/// A file named in a config that may have been written on Windows.
pub(super) fn beside(folder: &Path, file: &str) -> String {
    let as_written = folder.join(file);
    absolute(&if as_written.exists() { as_written } else { folder.join(file.replace('\\', "/")) })
}

pub(crate) fn absolute(path: &Path) -> String {
    // A pipe such as /dev/fd/63 has no canonical name that could be opened.
    let canonical = path.canonicalize().ok().filter(|path| path.is_file());
    let path =
        canonical.or_else(|| std::path::absolute(path).ok()).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().into_owned()
}
