//! The timeline in a saved report, and `plot`.

use serde_json::{Value, json};

use super::support::{Svg, packet_log, save, write_tenants};
use crate::support::Sandbox;

const LONG: &str = "run siwb --set workload.packets=1500";

fn sum(list: &Value) -> u64 {
    list.as_array().unwrap().iter().map(|number| number.as_u64().unwrap()).sum()
}

#[test]
fn a_short_run_always_has_a_timeline_and_a_long_one_on_request() {
    let sandbox = Sandbox::new();
    let has_timeline = |line: &str| sandbox.json(line).get("timeline").is_some();
    assert!(has_timeline("run siwb --set workload.packets=200"));
    assert!(!has_timeline("run siwb --set workload.packets=201"));
    assert!(!has_timeline("run siwb --set workload.packets=201 --plot a.svg --html a.html"));
    assert!(has_timeline("run siwb --set workload.packets=201 --timeline"));
    for (rows, expected) in [(200, true), (201, false)] {
        sandbox.write("trace.csv", format!("core\n{}", "0\n".repeat(rows)));
        assert_eq!(has_timeline("run siwb --trace trace.csv"), expected);
    }
}

#[test]
fn the_timeline_depends_on_neither_fidelity_nor_pictures() {
    let sandbox = Sandbox::new();
    write_tenants(&sandbox, ["a", "b", "c"], 250);
    for run in ["run pattern-9", "run tenants.json --timeline"] {
        let plain = sandbox.json(run)["timeline"].clone();
        assert!(plain.is_object());
        for flags in
            ["--fidelity cycle", "--fidelity datapath", "--plot a.svg --html a.html --force"]
        {
            assert_eq!(sandbox.json(&format!("{run} {flags}"))["timeline"], plain, "{flags}");
        }
    }
    assert_eq!(
        sandbox.json("run pattern-9 --window 5..9 --plot b.svg"),
        sandbox.json("run pattern-9")
    );
}

#[test]
fn the_bins_add_up_to_the_report() {
    let sandbox = Sandbox::new();
    write_tenants(&sandbox, ["a", "b", "c"], 5000);
    let report = sandbox.json("run tenants.json --set scheduler.output_buffer=0 --timeline");
    let bins = &report["timeline"]["bins"];
    assert_eq!(report["bits"], sum(&bins["processed_bits"]));
    assert_eq!(report["bits"], sum(&bins["arrived_bits"]));
    assert_eq!(report["blocks"], sum(&bins["output_bus_cycles"]));
    for core in 0..4 {
        for key in ["setup_cycles", "busy_cycles", "blocked_cycles", "draining_cycles"] {
            assert_eq!(report["cores"][core][key], sum(&bins["lanes"][core][key]), "{key}");
        }
    }
}

#[test]
fn the_bins_of_a_window_hold_exactly_its_cycles() {
    let sandbox = Sandbox::new();
    write_tenants(&sandbox, ["a", "b", "c"], 3000);
    let report =
        sandbox.json("run tenants.json --timeline --window 12345..700000 --packet-log log.csv");
    let log = packet_log(&sandbox, "log.csv");
    let busy = log.iter().filter(|row| row["core"] == 2);
    let busy = busy.map(|row| row["finish"].min(700_001).saturating_sub(row["start"].max(12_345)));
    assert_eq!(sum(&report["timeline"]["bins"]["lanes"][2]["busy_cycles"]), busy.sum::<u64>());

    let mut leaving = 0;
    for tenant in report["timeline"]["latencies"].as_array().unwrap() {
        leaving += tenant["buckets"]
            .as_array()
            .unwrap()
            .iter()
            .map(|pair| pair[1].as_u64().unwrap())
            .sum::<u64>();
    }
    let expected = log.iter().filter(|row| (12_346..=700_001).contains(&row["retired"]));
    assert_eq!(leaving, expected.count() as u64);
}

#[test]
fn plot_draws_from_a_file_what_the_command_drew() {
    let sandbox = Sandbox::new();
    let lines = [
        "run pattern-9",
        &format!("{LONG} --timeline"),
        &format!("{LONG} --timeline --window 900..2000"),
        "patterns 6 9",
        "validate",
        "sweep siwb --set workload.packets=50 --vary cores.0.count=1..4",
        "optimize siwb --set workload.packets=50 --vary cores.0.count=1..4 --minimize area_mm2",
    ];
    for line in lines {
        save(&sandbox, "saved.json", &format!("{line} --plot direct.svg --force"));
        Svg::plot(&sandbox, "saved.json");
        assert!(sandbox.read("direct.svg") == sandbox.read("plot.svg"), "{line}");
    }
}

#[test]
fn without_a_timeline_the_totals_are_drawn() {
    let sandbox = Sandbox::new();
    save(&sandbox, "run.json", LONG);
    Svg::plot(&sandbox, "run.json").assert_says(&["Where each core's cycles went"]);
    Svg::plot(&sandbox, "run.json --kind latency").assert_says(&["p99"]);
    sandbox.refused("plot run.json --kind timeline --output a.svg", &["run.json", "--timeline"]);
}

#[test]
fn a_flag_for_another_kind_of_result_is_refused() {
    let sandbox = Sandbox::new();
    save(&sandbox, "run.json", "run figure-8");
    sandbox.refused("plot run.json --kind heatmap --output a.svg", &["heatmap", "timeline"]);
    sandbox.refused("plot run.json --kind timline --output a.svg", &["Did you mean `timeline`"]);
    sandbox.refused("plot run.json --metric cycles --output a.svg", &["--metric"]);
    sandbox.refused("plot run.json --core 1 --output a.svg", &["--core"]);
    sandbox.refused("plot run.json --window 26..30 --output a.svg", &["cycles 0 to 25"]);
    sandbox.write("config.json", sandbox.ok("config siwb"));
    sandbox.refused("plot config.json --output a.svg", &["config.json", "--format json"]);
    assert_eq!(sandbox.files(), ["config.json", "run.json"]);
}

/// One member at a time is given a value that no run gives. A page holds every picture.
#[test]
fn a_damaged_report_is_drawn_or_refused() {
    let sandbox = Sandbox::new();
    write_tenants(&sandbox, ["a", "b", "c"], 210);
    let report = sandbox.json("run tenants.json --timeline");
    let places = [
        "/cycles",
        "/packets",
        "/throughput_gbps",
        "/cores",
        "/cores/0/busy_cycles",
        "/tenants",
        "/tenants/0/latency_cycles/max",
        "/timeline/version",
        "/timeline/from_cycle",
        "/timeline/end_cycle",
        "/timeline/detail_end_cycle",
        "/timeline/packets/0/core",
        "/timeline/packets/0/retired",
        "/timeline/packets/0/bits",
        "/timeline/bins/bin_cycles",
        "/timeline/bins/lanes",
        "/timeline/bins/processed_bits",
        "/timeline/bins/processed_bits/0",
        "/timeline/bins/lanes/0/busy_cycles/0",
        "/timeline/latencies/0/min_cycles",
        "/timeline/latencies/0/buckets",
        "/timeline/latencies/0/buckets/0/0",
        "/timeline/bins/lanes/0/tenant_busy_cycles/0",
        "/timeline/history/bin_cycles",
        "/timeline/history/groups/0/group",
        "/timeline/history/groups/0/done",
        "/timeline/history/groups/0/open_cycles/0",
        "/timeline/slowest/last_packet/delivered",
        "/timeline/close_up/from_cycle",
    ];
    for place in places {
        let is_list = report.pointer(place).unwrap().is_array();
        for value in if is_list { vec![json!([])] } else { vec![json!(0), json!(u64::MAX)] } {
            let mut damaged = report.clone();
            *damaged.pointer_mut(place).unwrap() = value;
            sandbox.write("run.json", damaged.to_string());
            let output = sandbox.run("plot run.json --html run.html --force");
            assert!(
                matches!(output.status.code(), Some(0 | 2)),
                "{place}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}

#[test]
fn a_bad_value_in_a_report_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    let cases = [
        ("run pattern-9", "/throughput_gbps", "throughput_gbps"),
        ("run pattern-9", "/cores/2/busy_cycles", "cores[2].busy_cycles"),
        ("run pattern-9", "/timeline/packets/1/start", "timeline.packets[1].start"),
        ("patterns 6 9", "/patterns/1/latency_cycles/p99", "patterns[1].latency_cycles.p99"),
        ("patterns 6 9", "/patterns/1/pattern", "patterns[1].pattern"),
        ("compare pattern-6 pattern-9", "/reports/1/cycles", "reports[1].cycles"),
    ];
    for (command, place, key) in cases {
        let mut saved = sandbox.json(command);
        *saved.pointer_mut(place).unwrap() = json!("n/a");
        let text = format!("{saved:#}");
        let line = text.lines().position(|line| line.contains("\"n/a\"")).unwrap() + 1;
        for value in ["\"n/a\"", "null"] {
            sandbox.write("saved.json", text.replace("\"n/a\"", value));
            let causes = [&format!("saved.json: {key}: ")[..], &format!("line {line} ")];
            sandbox.refused("plot saved.json --output a.svg", &causes);
            if command.starts_with("run") {
                sandbox.refused("compare saved.json pattern-9", &causes);
            }
        }
    }
}

#[test]
fn no_ring_is_drawn_of_a_core_that_is_not_the_reports() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.json("run pattern-9");
    report["cores"][0]["batch_cycles"] = json!(700);
    sandbox.write("run.json", report.to_string());
    sandbox.refused("plot run.json --kind ring --output a.svg", &["batch_cycles", "700", "688"]);
    sandbox.ok("plot run.json --html run.html");
    let page = sandbox.text("run.html");
    assert!(page.contains("not drawn from the inside") && !page.contains("Inside a core"));
}
