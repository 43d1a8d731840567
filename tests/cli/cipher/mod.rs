//! `encrypt`, `decrypt` and `table`.

mod key_files;
mod known_answers;
mod modes;
mod pi;
mod refusals;
mod tables;

use serde_json::Value;

const KEY: &str = "000102030405060708090a0b0c0d0e0f";
const PLAINTEXT: &str = "00112233445566778899aabbccddeeff";

/// A JSON file of the repository.
fn stored(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(crate::support::project().join(path)).unwrap()).unwrap()
}
