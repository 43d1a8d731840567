//! `--perfetto`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::support::{write_parts, write_tenants};
use crate::support::Sandbox;

fn events(sandbox: &Sandbox) -> Vec<Value> {
    let mut trace: Value = serde_json::from_slice(&sandbox.read("trace.json")).unwrap();
    serde_json::from_value(trace["traceEvents"].take()).unwrap()
}

/// The start and end, in nanoseconds, of each slice of a name that may overlap others.
fn stacked(sandbox: &Sandbox, name: &str) -> Vec<[u64; 2]> {
    let ends = events(sandbox).into_iter().filter(|event| event["name"] == name);
    let ends: Vec<u64> =
        ends.map(|end| (end["ts"].as_f64().unwrap() * 1e3).round() as u64).collect();
    ends.as_chunks().0.to_vec()
}

/// The slices of each track, by its name.
fn tracks(sandbox: &Sandbox) -> BTreeMap<String, Vec<Value>> {
    let events = events(sandbox);
    let track = |name: &Value| {
        let slices =
            events.iter().filter(|event| event["ph"] == "X" && event["tid"] == name["tid"]);
        let name = name["args"]["name"].as_str().unwrap().strip_suffix(", track").unwrap();
        (name.to_owned(), slices.cloned().collect())
    };
    events.iter().filter(|event| event["name"] == "thread_name").map(track).collect()
}

fn cycles(slices: &[Value], category: &str) -> u64 {
    let slices = slices.iter().filter(|slice| slice["cat"] == category);
    slices.map(|slice| slice["args"]["cycles"].as_u64().unwrap()).sum()
}

#[test]
fn slices_never_overlap_and_add_up_to_the_report() {
    let sandbox = Sandbox::new();
    write_tenants(&sandbox, ["a\"\\", "b", "c"], 300);
    // A cycle of 1300 MHz is no whole number of nanoseconds.
    let settings = "--set clock_mhz=1300 --set scheduler.output_buffer=0";
    let report = sandbox.json(&format!("run tenants.json {settings} --perfetto trace.json"));
    let tracks = tracks(&sandbox);
    let names = ["core 0", "core 1", "core 2", "core 3", "input bus", "output bus"];
    assert!(tracks.keys().eq(names));
    for slices in tracks.values() {
        // Perfetto rounds each of the two.
        let nanoseconds =
            |slice: &Value, key: &str| (slice[key].as_f64().unwrap() * 1e3).round() as u64;
        for pair in slices.windows(2) {
            assert!(
                nanoseconds(&pair[0], "ts") + nanoseconds(&pair[0], "dur")
                    <= nanoseconds(&pair[1], "ts")
            );
        }
    }
    for (core, name) in report["cores"].as_array().unwrap().iter().zip(names) {
        for state in ["setup", "busy", "blocked", "draining"] {
            assert_eq!(
                core[format!("{state}_cycles")],
                cycles(&tracks[name], state),
                "{name} {state}"
            );
        }
    }
    let last = tracks["output bus"].last().unwrap();
    let end_us = last["ts"].as_f64().unwrap() + last["dur"].as_f64().unwrap();
    assert!((end_us - report["cycles"].as_f64().unwrap() / 1300.0).abs() < 1e-3);
    assert!(tracks["input bus"].iter().any(|slice| slice["args"]["tenant"] == "a\"\\"));
}

#[test]
fn a_slice_shorter_than_a_nanosecond_gets_one_or_is_counted_as_left_out() {
    // Each transfer takes 2 cycles, and the 7 on the input bus follow one another at once.
    for (clock_mhz, is_whole) in [(2500, true), (20_000, false)] {
        let sandbox = Sandbox::new();
        let warnings = sandbox
            .warnings(&format!("run figure-8 --set clock_mhz={clock_mhz} --perfetto trace.json"));
        let tracks = tracks(&sandbox);
        assert!(tracks.values().flatten().all(|slice| slice["dur"].as_f64() >= Some(0.001)));
        assert_eq!(tracks["input bus"].len() == 7, is_whole);
        assert_eq!(warnings.contains("leaves out"), !is_whole, "{warnings}");
    }
}

#[test]
fn a_window_cuts_the_slices() {
    let sandbox = Sandbox::new();
    sandbox.ok("run figure-8 --perfetto trace.json --window 4..9");
    // Core 0 is busy in cycles 3 to 8, and its result is on the bus in 9 and 10.
    let core = &tracks(&sandbox)["core 0"];
    assert_eq!((cycles(core, "busy"), cycles(core, "draining")), (5, 1));
}

#[test]
fn it_shows_requests_the_host_the_link_and_the_shared_buffer() {
    let sandbox = Sandbox::new();
    write_parts(&sandbox);
    sandbox.ok("run parts.json --perfetto trace.json");
    assert_eq!(stacked(&sandbox, "host queue of quick"), [[0, 1]]);
    assert_eq!(stacked(&sandbox, "link to the chip"), [[0, 6], [1, 7]]);
    assert_eq!(stacked(&sandbox, "shared buffer"), [[11, 30]]);
    assert_eq!(stacked(&sandbox, "link to the host"), [[29, 35], [30, 36]]);
    assert_eq!(stacked(&sandbox, "requests of slow"), [[0, 35]]);
    assert_eq!(stacked(&sandbox, "requests of quick"), [[0, 36]]);
    let tracks = tracks(&sandbox);
    let [slow, quick] = ["core 0", "core 1"].map(|core| &tracks[core][0]["args"]);
    assert!(quick["request"] == 1 && quick["key"].is_string() && quick["key"] != slow["key"]);
}

#[test]
fn a_backlog_is_stacked_64_deep() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.warnings("run siwb --set workload.packets=100 --perfetto trace.json"), "");
    assert_eq!(stacked(&sandbox, "requests").len(), 64);
    assert_eq!(stacked(&sandbox, "requests (began earlier)").len(), 36);
}
