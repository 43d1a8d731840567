//! Pictures of requests. The expected values come from the request log.

use serde_json::{Value, json};

use super::support::{Svg, packet_log, save};
use crate::support::Sandbox;

/// Requests of many packets beside small urgent ones and a closed loop, with a shared buffer.
fn write_study(sandbox: &Sandbox, requests: u64) {
    let config = json!({
        "cores": [{"count": 4, "cipher": "spnbox-32"}],
        "scheduler": {"arbitration": "priority", "output_buffer": 0, "shared_output_buffer": 2},
        "workload": {"request_count": requests, "tenants": [
            {"name": "video", "cipher": "spnbox-32", "rate_gbps": 3, "request_bytes": {"min": 500, "max": 3000}},
            {"name": "pay", "cipher": "spnbox-32", "rate_gbps": 0.1, "request_bytes": 32, "priority": 1},
            {"name": "backup", "cipher": "spnbox-32", "queue_depth": 1, "think_us": 5, "request_bytes": 512},
        ]},
    });
    sandbox.write("study.json", config.to_string());
}

/// The number, arrival and end of each request, of one tenant or of all.
fn requests(sandbox: &Sandbox, tenant: &str) -> Vec<[u64; 3]> {
    let rows = packet_log(sandbox, "requests.csv");
    let text = sandbox.text("requests.csv");
    let own = rows.iter().zip(text.lines().skip(1)).filter(|(_, line)| line.contains(tenant));
    own.map(|(row, _)| [row["request"], row["arrival"], row["done"]]).collect()
}

fn numbers(list: &Value) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|number| number.as_u64().unwrap()).collect()
}

#[test]
fn each_step_of_the_history_is_that_of_the_request_log() {
    let sandbox = Sandbox::new();
    write_study(&sandbox, 400);
    for window in ["0..", "12345..150000"] {
        let flags = format!("--timeline --window {window} --request-log requests.csv --force");
        let report = sandbox.json(&format!("run study.json {flags}"));
        let history = &report["timeline"]["history"];
        let [from, end, step] =
            ["from_cycle", "end_cycle", "bin_cycles"].map(|key| history[key].as_u64().unwrap());
        for (group, tenant) in ["video", "pay", "backup"].into_iter().enumerate() {
            let (log, series) = (requests(&sandbox, tenant), &history["groups"][group]);
            let (mut done, mut slowest, mut open) = (Vec::new(), Vec::new(), Vec::new());
            for start in (from..end).step_by(step as usize) {
                let stop = end.min(start + step);
                let ended = || log.iter().filter(|[.., done]| (start + 1..=stop).contains(done));
                done.push(ended().count() as u64);
                slowest.push(ended().map(|[_, arrival, done]| done - arrival).max().unwrap_or(0));
                let within = |&[_, arrival, done]: &[u64; 3]| {
                    done.min(stop).saturating_sub(arrival.max(start))
                };
                open.push(log.iter().map(within).sum::<u64>());
            }
            assert!(done.iter().sum::<u64>() > 5);
            assert_eq!(numbers(&series["done"]), done);
            assert_eq!(numbers(&series["max_latency_cycles"]), slowest);
            assert_eq!(numbers(&series["open_cycles"]), open);
        }
    }
}

#[test]
fn latency_is_that_of_requests_in_a_short_run_a_long_one_and_a_window() {
    let sandbox = Sandbox::new();
    for (count, window) in [(12, 100_000), (12, 5_000), (400, 10_000_000), (400, 20_000)] {
        write_study(&sandbox, count);
        save(&sandbox, "run.json", "run study.json --timeline --request-log requests.csv --force");
        let svg = Svg::plot(&sandbox, &format!("run.json --kind latency --window 0..{window}"));
        let mut video = requests(&sandbox, "video");
        video.retain(|[.., done]| *done <= window + 1);
        let slowest = video.iter().map(|[_, arrival, done]| done - arrival).max().unwrap();
        let expected = format!("video\nrequests {}\nmax {slowest} cycles", video.len());
        let hovers: Vec<String> = svg.hovers.iter().map(|it| it.replace(',', "")).collect();
        assert!(hovers.iter().any(|it| it.starts_with(&expected)), "{expected}: {hovers:?}");
    }
}

#[test]
fn the_worst_window_holds_the_slowest_request() {
    let sandbox = Sandbox::new();
    write_study(&sandbox, 400);
    let run = "run study.json --force";
    sandbox.ok(&format!("{run} --window worst --plot worst.svg --request-log requests.csv"));
    let all = requests(&sandbox, "");
    let [number, arrival, done] = all.iter().max_by_key(|[_, from, to]| to - from).unwrap();
    let svg = Svg::read(&sandbox, "worst.svg");
    let took = format!("took {:.2} µs", (done - arrival) as f64 / 800.0);
    svg.assert_says(&["Around the slowest", &format!("Request {number} of "), &took]);
    svg.assert_says(&["busy: video", "busy: pay", "2 shared slots"]);
    assert!(svg.hovers.iter().any(|hover| hover.contains(&format!("\nrequest {number}\n"))));

    save(&sandbox, "run.json", &format!("{run} --timeline --html page.html"));
    Svg::plot(&sandbox, "run.json --window worst");
    assert!(sandbox.read("plot.svg") == sandbox.read("worst.svg"));
    assert!(sandbox.text("page.html").contains(&sandbox.text("worst.svg")));
}

#[test]
fn a_batch_has_the_colour_of_its_tenant() {
    let sandbox = Sandbox::new();
    write_study(&sandbox, 30);
    let report = sandbox.json("run study.json --plot run.svg");
    let svg = Svg::read(&sandbox, "run.svg");
    for (tenant, colour) in ["#0072B2", "#009E73", "#CC79A7"].into_iter().enumerate() {
        let drawn = svg.rectangles.iter().filter(|(fill, _)| fill == colour).count();
        // One more is the key in the legend.
        assert_eq!(report["tenants"][tenant]["packets"], drawn - 1);
    }
}

#[test]
fn a_pipe_is_read_once() {
    let sandbox = Sandbox::new();
    // One packet every 1,000 cycles, and a burst near the end.
    let arrivals = (0..1500).map(|row| format!("0,{}\n", 1000 * row.min(1495)));
    sandbox.write("trace.csv", format!("core,arrival\n{}", arrivals.collect::<String>()));
    let piped = |flags: &str| {
        let trace = std::fs::File::open(sandbox.path("trace.csv")).unwrap();
        sandbox.command(&format!("run siwb --trace - {flags}")).stdin(trace).output().unwrap()
    };
    let refused = piped("--window worst --plot worst.svg");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("only once"));
    assert!(piped("--html page.html").status.success());
    let page = sandbox.text("page.html");
    assert!(page.contains("1,500 packets") && page.contains("no timeline of its own"));
}

#[test]
fn the_breakdown_is_the_reports_and_marks_a_tail_of_few_requests() {
    let sandbox = Sandbox::new();
    write_study(&sandbox, 400);
    save(&sandbox, "run.json", "run study.json");
    let report: Value = serde_json::from_slice(&sandbox.read("run.json")).unwrap();
    let svg = Svg::plot(&sandbox, "run.json --kind breakdown");
    let mean = report["tenants"][1]["latency_cycles"]["mean"].as_f64().unwrap() / 800.0;
    svg.assert_says(&[&format!("{mean:.3} µs"), "too few arrivals"]);
    assert!(svg.hovers.iter().any(|it| it.starts_with("video") && it.contains("host queue")));
    Svg::plot(&sandbox, "run.json --kind latency").assert_says(&["too few arrivals"]);
}

#[test]
fn a_nearly_idle_chip_is_magnified_and_timed_in_seconds() {
    let sandbox = Sandbox::new();
    let tenant = json!({"name": "rare", "cipher": "spnbox-32", "requests_per_second": 100, "request_bytes": 640});
    let workload = json!({"request_count": 500, "tenants": [tenant]});
    let config = json!({"cores": [{"cipher": "spnbox-32"}], "workload": workload});
    sandbox.write("idle.json", config.to_string());
    sandbox.ok("run idle.json --plot run.svg");
    // 1,000 batches a second of 212 cycles each.
    Svg::read(&sandbox, "run.svg").assert_says(&["Magnified", "Time (s;", "0.03%"]);
}

#[test]
fn a_starved_tenant_is_named_so() {
    let sandbox = Sandbox::new();
    let tenants = json!([
        {"name": "hog", "queue_depth": 8, "request_bytes": 64, "priority": 1},
        {"name": "meek", "rate_gbps": 0.2, "request_bytes": 64},
    ]);
    let config = json!({
        "cores": [{"cipher": "spnbox-32"}],
        "scheduler": {"arbitration": "priority"},
        "workload": {"duration_us": 200, "tenants": tenants},
    });
    sandbox.write("study.json", config.to_string());
    save(&sandbox, "run.json", "run study.json --timeline");
    for kind in ["timeline", "latency", "breakdown", "latency-over-time", "backlog"] {
        Svg::plot(&sandbox, &format!("run.json --kind {kind}")).assert_says(&["meek (starved)"]);
    }
}
