//! A file that a config names, pinned by its hash so that a report cannot run again as another.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::problem::Problem;
use crate::{input, limits};

/// The absolute name and the text of the file of `key`, if there is one. Fills in `KEY_sha256`.
pub(crate) fn read(
    key: &str,
    file: &mut Option<String>,
    sha256: &mut Option<String>,
) -> Result<Option<(String, String)>, Problem> {
    let hash_key = format!("{key}_sha256");
    let Some(file) = file else {
        return sha256.as_ref().map_or(Ok(None), |hash| {
            Err(Problem::found(hash_key, hash, format!("it only beside {key}")))
        });
    };
    *file = super::absolute(Path::new(file));
    let text = input::read_text(Path::new(file), limits::CONFIG_BYTES)
        .map_err(|error| Problem::new(key, error))?;
    let found = hex::encode(Sha256::digest(&text));
    if !sha256.get_or_insert_with(|| found.clone()).eq_ignore_ascii_case(&found) {
        return Err(Problem::new(
            hash_key,
            format!("{file} is not the file that was run; to run it as it is now, remove this key"),
        ));
    }
    Ok(Some((file.clone(), text)))
}
