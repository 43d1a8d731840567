use super::{KEY, stored};
use crate::support::Sandbox;

#[test]
fn every_known_answer() {
    let sandbox = Sandbox::new();
    for vector in stored("crates/cipher/tests/pi/pi-aead.json")["entries"].as_array().unwrap() {
        let [cipher, key, nonce, ad, smn, message, sealed] =
            ["cipher", "key", "npub", "ad", "smn", "msg", "ct"]
                .map(|key| vector[key].as_str().unwrap());
        let flags = format!("--cipher {cipher} --key {key} --nonce {nonce} --ad={ad}");
        let (given, shown, line) = match smn {
            "" => (String::new(), "", String::new()),
            _ => (format!("--smn {smn}"), "--smn-output -", format!("{smn}\n")),
        };
        assert_eq!(
            sandbox.ok(&format!("encrypt {flags} {given} --hex={message}")),
            format!("{sealed}\n")
        );
        assert_eq!(
            sandbox.ok(&format!("decrypt {flags} {shown} --hex {sealed}")),
            format!("{line}{message}\n")
        );
    }
}

#[test]
fn nothing_is_released_unless_everything_matches() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", "a message");
    let flags = format!("--cipher pi16cipher128v2 --key {KEY} --nonce 01020304");
    sandbox.ok(&format!("encrypt {flags} --smn {KEY} --ad 01 --input plain --output sealed"));
    let decrypt = |rest: &str| format!("decrypt {flags} --input sealed {rest}");
    assert_eq!(sandbox.ok(&decrypt(&format!("--smn {KEY} --ad 01 --output -"))), "a message");
    for (rest, cause) in [
        ("--smn-output smn --ad 02 --output out", "tag does not match"),
        ("--smn-output smn --ad 02 --output -", "tag does not match"),
        ("--ad 01 --output out", "pass --smn"),
        (&format!("--smn {} --ad 01 --output -", "00".repeat(16)), "not the one given"),
    ] {
        let output = sandbox.run(&decrypt(rest));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{rest}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{rest}");
    }
    assert_eq!(sandbox.files(), ["plain", "sealed"]);
}

#[test]
fn missing_and_oversized_parts_are_refused() {
    let sandbox = Sandbox::new();
    let line = |rest: &str| format!("{rest} --cipher pi16cipher128v1 --key {KEY}");
    sandbox.refused(&line("encrypt --hex 00"), &["needs --nonce, of 4 bytes"]);
    sandbox.refused(&line("encrypt --hex 00 --nonce 00"), &["--nonce: found 1 bytes, expected 4"]);
    sandbox.refused(&line("encrypt --hex 00 --nonce 00000000"), &["needs --smn, of 16 bytes"]);
    sandbox.refused(&line("decrypt --hex 00 --nonce 00000000"), &["--hex", "at least 32"]);
    std::fs::File::create(sandbox.path("large")).unwrap().set_len(257 << 20).unwrap();
    sandbox.refused(&line("decrypt --input large --output out --nonce 00000000"), &["256 MiB"]);
}
