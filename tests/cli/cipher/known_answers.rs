use serde_json::Value;

use super::{KEY, PLAINTEXT, stored};
use crate::support::Sandbox;

#[track_caller]
fn check_both_ways(flags: &str, plaintext: &str, ciphertext: &str) {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok(&format!("encrypt {flags} --hex {plaintext}")),
        format!("{ciphertext}\n")
    );
    assert_eq!(
        sandbox.ok(&format!("decrypt {flags} --hex {ciphertext}")),
        format!("{plaintext}\n")
    );
}

/// Every other key of a vector is the flag of the same name.
fn flag((key, value): (&String, &Value)) -> String {
    let text = match value {
        _ if ["plaintext", "ciphertext", "source"].contains(&key.as_str()) => return String::new(),
        Value::String(text) => text.clone(),
        Value::Array(rows) => {
            let entries = rows.iter().flat_map(|row| row.as_array().unwrap());
            entries.map(|e| format!("{:x}", e.as_u64().unwrap())).collect::<Vec<_>>().join(",")
        }
        number => number.to_string(),
    };
    format!(" --{} {text}", key.replace('_', "-"))
}

#[test]
fn every_vector_of_the_space_hard_ciphers() {
    let variants = ["variants/spnbox-16", "variants/warx-16", "variants/yoroi-16"];
    for name in wbsim_cipher::Algorithm::ALL.iter().map(|cipher| cipher.name()).chain(variants) {
        let vectors = stored(&format!("crates/cipher/tests/cipher/vectors/{name}.json"));
        for vector in vectors.as_array().unwrap() {
            let flags: String = vector.as_object().unwrap().iter().map(flag).collect();
            let text = |key| vector[key].as_str().unwrap();
            check_both_ways(&flags, text("plaintext"), text("ciphertext"));
        }
    }
}

#[test]
fn aes_in_every_mode() {
    for vector in stored("tests/cli/cipher/aes-modes.json")["entries"].as_array().unwrap() {
        let text = |key| vector[key].as_str().unwrap();
        let mut flags = format!("--cipher aes-128 --mode {} --key {}", text("mode"), text("key"));
        if !text("iv").is_empty() {
            flags += &format!(" --iv {}", text("iv"));
        }
        check_both_ways(&flags, text("pt"), text("ct"));
    }
}

#[test]
fn the_closing_aes_follows_yoroi() {
    let core = "f85a67418429f746eea253914ea79716";
    let closed =
        Sandbox::new().ok(&format!("encrypt --cipher aes-128 --key {PLAINTEXT} --hex {core}"));
    let flags = format!("--cipher yoroi-16 --key {KEY} --closing-aes-key {PLAINTEXT}");
    check_both_ways(&flags, PLAINTEXT, closed.trim());
}

#[test]
fn names_and_hex_may_be_written_loosely() {
    let line = format!(
        "encrypt --cipher SPNbox32 --key 0x{KEY} --hex '00112233 44556677 8899AABB CCDDEEFF'"
    );
    assert_eq!(Sandbox::new().ok(&line), "953a347d45a937b1b49716981653da10\n");
}

#[test]
fn the_environment_picks_the_back_end() {
    let sandbox = Sandbox::new();
    let run = |backend| {
        let line = format!("encrypt --cipher warx-16 --key {KEY} --hex {PLAINTEXT}");
        sandbox.command(&line).env("WBSIM_CIPHER_BACKEND", backend).output().unwrap()
    };
    assert_eq!(run("portable").stdout, b"7bf3ccbda919521a9197882a63dd0b9f\n");
    let unknown = run("abacus");
    assert_eq!(unknown.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&unknown.stderr).contains("WBSIM_CIPHER_BACKEND: found"));
}
