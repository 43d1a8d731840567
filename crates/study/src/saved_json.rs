//! Reading results that were saved as JSON. `name` stands for the text in messages.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, FORMAT_VERSION};

/// A message names the key at fault, and its line.
pub fn read<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, Error> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| Error::input(format!("{name}: {error}")))?;
    reader.end().map(|()| value).map_err(|error| Error::input(format!("{name}: {error}")))
}

/// Serde reads a flattened member only when its parent has ended, and by then has lost the place
/// of a bad value. Reading that member's type alone finds it.
pub fn fault<T: DeserializeOwned>(name: &str, text: &str) -> Option<Error> {
    read::<T>(name, text).err()
}

/// Refuses JSON results of a later format by name, before any of their keys is misread.
pub fn check_version(name: &str, text: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    match serde_json::from_str(text) {
        Ok(Versioned { version }) if version > u64::from(FORMAT_VERSION) => {
            Err(Error::input(format!(
                "{name}: version: found {version}, expected at most {FORMAT_VERSION}; this file is from a later wbsim"
            )))
        }
        _ => Ok(()),
    }
}
