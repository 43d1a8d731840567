//! Damaged files give an error or a sound result: never a panic or a hang.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use wbsim_study::sweep::{Results, merge};

use crate::support::{Sandbox, project};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

const SCRAPS: &[&[u8]] = &[
    b"",
    b"0",
    b"9",
    b"-1",
    b"99999999999",
    b"18446744073709551616",
    b"1e308",
    b".",
    b",",
    b";",
    b"\"",
    b"\n",
    b"\r",
    b"#",
    b"//",
    b"[",
    b"]",
    b"{",
    b"}",
    b":",
    b"null",
    b"true",
    b"\\",
    b"\0",
    b"\xff",
    b"\xc3\xa9",
    b"\xef\xbb\xbf",
    b" ",
];

/// One of the files, with up to three short stretches replaced.
fn damaged(files: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    (select(files), vec((any::<Index>(), 0..4usize, select(SCRAPS)), 1..4)).prop_map(
        |(file, cuts)| {
            let mut bytes = std::fs::read(project().join(file)).unwrap();
            for (place, length, scrap) in cuts {
                let from = place.index(bytes.len());
                bytes.splice(from..(from + length).min(bytes.len()), scrap.iter().copied());
            }
            bytes
        },
    )
}

const CONFIGS: &[&str] = &[
    "configs/mixed.json",
    "configs/tenants.json",
    "configs/figure-8.json",
    "tests/fixtures/v1/config.json",
];
const SWEEPS: &[&str] = &["tests/fixtures/v1/sweep.csv", "tests/fixtures/v1/sweep.json"];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn configs(bytes in damaged(CONFIGS)) {
        let sandbox = Sandbox::new();
        sandbox.write("c.json", bytes);
        match wbsim::Config::from_file(sandbox.path("c.json")).and_then(|config| config.check()) {
            Ok(scenario) => {
                let filled = wbsim::Config::from_json("filled", &scenario.config().to_string()).unwrap();
                prop_assert_eq!(filled.check().unwrap().config(), scenario.config());
            }
            Err(error) => prop_assert!(error.to_string().contains("c.json"), "{error}"),
        }
    }

    #[test]
    fn traces(bytes in damaged(&["traces/short-batches.csv", "traces/two-tenants.csv"])) {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", &bytes);
        let mut config = wbsim::preset("siwb").unwrap();
        config.use_trace(sandbox.path("t.csv"));
        match config.check().unwrap().run() {
            Ok(report) => prop_assert!(report.summary.packets >= 2 && report.summary.utilization < 1.0),
            Err(error) => prop_assert!(error.to_string().contains("t.csv"), "{error}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn sweeps(bytes in damaged(SWEEPS)) {
        match Results::from_text("s", &String::from_utf8_lossy(&bytes)).and_then(|shard| merge(vec![("s".into(), shard)])) {
            Ok(results) => prop_assert_eq!(results.points.len() as u64, results.total_points),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
