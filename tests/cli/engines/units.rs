use serde_json::json;

use crate::support::{Sandbox, project};

const QUARTER_ROUND: &str =
    "unit arx --program q.ppe --operands 11111111,01020304,9b8d6f43,01234567";

fn quarter_round() -> String {
    std::fs::read_to_string(project().join("examples/arx/chacha-quarter-round.ppe")).unwrap()
}

/// The answer is that of the designers' C code.
#[test]
fn every_engine_computes_a_star() {
    let sandbox = Sandbox::new();
    for (engine, cycles) in [("ppe", 19), ("single", 13), ("double", 11), ("QUAD", 10)] {
        let line =
            format!("unit star --engine {engine} --word-bits 16 --x 0,1,2,3 --y 4,5,0x6,0007");
        assert_eq!(
            sandbox.json(&line),
            json!({ "z": ["49e7", "3782", "131f", "9282"], "cycles": cycles })
        );
    }
    let csv = sandbox.ok("unit star --x 0,1,2,3 --y 4,5,6,7 --format csv");
    assert_eq!(csv, "z,cycles\n\"49e7,3782,131f,9282\",19\n");
}

#[test]
fn a_guessed_cycle_count_comes_with_a_warning() {
    let output =
        Sandbox::new().run("unit star --engine quad --word-bits 32 --x 0,0,0,0 --y 0,0,0,0");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("guess"));
}

/// The product is gf2x's.
#[test]
fn every_design_multiplies() {
    let sandbox = Sandbox::new();
    for (design, cycles) in [
        ("none", 10),
        ("parallel", 7),
        ("serial,parallel", 33),
        ("serial+serial --digit-bits 8", 252),
    ] {
        let line = format!(
            "unit polymul --degree 65 --levels {design} --a 3b70e218efabb8ef01 --b 766639f63f98321c01"
        );
        let result = sandbox.json(&line);
        assert_eq!(result["product"], "8a10a298c677b851fa0b11f73c33a0f901");
        assert_eq!(result["reduced"], "77952ae3586e68ad00");
        assert_eq!(result["cycles"], cycles, "{design}");
    }
    assert_eq!(sandbox.json("unit polymul --degree 9 --a 03 --b 000100")["reduced"], "0101");
}

/// The answer is that of RFC 8439, section 2.1.1.
#[test]
fn a_program_runs_from_a_file_in_any_usual_encoding() {
    let sandbox = Sandbox::new();
    let windows = format!("\u{feff}{}", quarter_round().replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [quarter_round().into_bytes(), windows.into_bytes(), utf16] {
        sandbox.write("q.ppe", file);
        let outputs = ["ea2a92f4", "cb1cf8ce", "4581472e", "5881c4bb"];
        assert_eq!(sandbox.json(QUARTER_ROUND), json!({ "outputs": outputs, "cycles": 16 }));
    }
}

#[test]
fn a_listing_holds_both_memories() {
    let listing = Sandbox::new().json("unit arx --program star-64 --listing");
    assert_eq!(listing["memory"][0], "f0e8e4e2e1d8d4d2");
    assert_eq!(listing["instructions"].as_array().unwrap().len(), 56);
    assert_eq!(
        listing["instructions"][0],
        json!({ "word": "40000001c48000", "line": 14, "source": "in x0" })
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("q.ppe", quarter_round().replace("rol 12", "rol 32"));
    sandbox.write("long.ppe", vec![b'\n'; 5 << 20]);
    sandbox.write("binary.ppe", [0x80, 0xff, 0]);
    sandbox.refused(QUARTER_ROUND, &["q.ppe, line 12", "`32`", "0 to 31"]);
    for (line, causes) in [
        ("arx --program long.ppe --listing", &["long.ppe", "4 MiB"][..]),
        ("arx --program binary.ppe --listing", &["binary.ppe"]),
        ("arx --program . --listing", &["cannot read ."]),
        ("arx --program warx-rond --listing", &["no file warx-rond", "Did you mean `warx-round`?"]),
        ("arx --program star-16 --operands 1", &["--operands", "found 1", "expected 2"]),
        ("arx --program star-16", &["--operands"]),
        ("star --engine qaud --x 0,0,0,0 --y 0,0,0,0", &["--engine", "Did you mean `quad`?"]),
        ("star --word-bits 24 --x 0,0,0,0 --y 0,0,0,0", &["--word-bits", "24", "16, 32 or 64"]),
        ("star --x 0,0,0 --y 0,0,0,0", &["--x", "found 3", "expected 4"]),
        ("star --x 0,0,0,0 --y 0,10000,0,0", &["--y, entry 2", "17 bits"]),
        ("polymul --degree 0 --a 01 --b 01", &["--degree", "1 to 262144"]),
        ("polymul --degree 4000000000 --a 01 --b 01", &["--degree", "1 to 262144"]),
        ("polymul --degree 9 --levels paralel --a 01 --b 01", &["--levels", "`parallel`?"]),
        ("polymul --degree 9 --digit-bits 7 --a 01 --b 01", &["--digit-bits", "found 7"]),
        ("polymul --degree 9 --a 01 --b 0002", &["--b", "x^9"]),
        ("polymul --degree 9 --a '' --b 01", &["--a", "no bytes"]),
    ] {
        sandbox.refused(&format!("unit {line}"), causes);
    }
}
