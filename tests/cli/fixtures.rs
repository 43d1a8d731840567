//! What users stored with a release must always open. The files under `tests/fixtures` are never
//! edited; a new format version gets a new folder.

use serde_json::Value;

use crate::support::{Sandbox, project};

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(project().join("tests/fixtures/v1")).unwrap().map(Result::unwrap)
    {
        sandbox.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    sandbox
}

/// A later release may add members, but keeps every one that was stored.
#[track_caller]
fn assert_keeps(path: &str, stored: &Value, now: &Value) {
    match stored {
        Value::Object(members) => members
            .iter()
            .for_each(|(key, value)| assert_keeps(&format!("{path}.{key}"), value, &now[key])),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(i, item)| assert_keeps(&format!("{path}.{i}"), item, &now[i])),
        _ => assert_eq!(stored, now, "{path}"),
    }
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.text(name)).unwrap()
}

#[test]
fn the_config_and_its_trace_still_give_the_stored_report() {
    let sandbox = version_1();
    let mut report = stored(&sandbox, "report.json");
    // A corrected result: the stored 1464 cycles include 28 in which a packet was crossing the link.
    report["tenants"][0]["held_by"] = serde_json::json!([{ "tenant": "a", "cycles": 1436.0 }]);
    assert_keeps("report", &report, &sandbox.json("run config.json"));
    assert_keeps("report", &report, &sandbox.json("run report.json"));
    let replayed =
        sandbox.json("run config.json --trace trace.csv --set technology=technology.json");
    assert_keeps("replay", &crate::support::results(report), &replayed);
}

#[test]
fn the_report_opens_whole() {
    let sandbox = version_1();
    let mut report = stored(&sandbox, "report.json");
    report.as_object_mut().unwrap().remove("timeline");
    assert_keeps("report", &report, &sandbox.json("compare report.json config.json")["reports"][0]);
    sandbox.ok("plot report.json --output timeline.svg");
}

#[test]
fn the_sweep_results_open_whole() {
    let sandbox = version_1();
    assert_eq!(sandbox.ok("merge sweep.csv --format csv"), sandbox.text("sweep.csv"));
    assert_keeps("sweep", &stored(&sandbox, "sweep.json"), &sandbox.json("merge sweep.json"));
}

#[test]
fn the_stored_columns_of_metrics_keep_their_places() {
    let sandbox = version_1();
    let (stored, now) = (sandbox.text("sweep.csv"), sandbox.ok("run config.json --format csv"));
    let columns = stored.lines().next().unwrap().split(',').skip_while(|&name| name != "cycles");
    let of_chip = columns.take_while(|&name| name != "sweep_id").map(str::to_owned);
    let of_tenant = |tenant| {
        ["throughput_gbps", "latency_p50_us", "latency_p99_us"]
            .map(|name| format!("tenants.{tenant}.{name}"))
    };
    let expected: Vec<String> =
        of_chip.chain(["a", "b", "c"].into_iter().flat_map(of_tenant)).collect();
    assert!(now.starts_with(&expected.join(",")), "{now}");
}
