//! The simulator's speed beside SystemC's, and its other speed and memory targets.
//!
//! Shared machines are noisy, so all that is compared is run in turns, and the best turn counts.

mod logs;
mod systemc;

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use wbsim::Report;
use wbsim::sim::Fidelity;

use self::systemc::Model;

const TURNS: usize = 7;

fn siwb(settings: &[(&str, String)], fidelity: Fidelity) -> (Report, f64) {
    let mut config = wbsim::preset("siwb").unwrap();
    for (path, value) in settings {
        config.set(path, value).unwrap();
    }
    let scenario = config.check().unwrap();
    let begin = Instant::now();
    let report = scenario.run_with(scenario.simulation().fidelity(fidelity)).unwrap();
    (report, begin.elapsed().as_secs_f64())
}

fn round_robin(packets: u64, cores: u32, fidelity: Fidelity) -> (u64, f64) {
    let (report, seconds) = siwb(
        &[("workload.packets", packets.to_string()), ("cores.0.count", cores.to_string())],
        fidelity,
    );
    (report.summary.cycles, seconds)
}

/// The highest rate of each contestant.
fn best_of_turns<const N: usize>(contestants: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let mut best = [0.0_f64; N];
    for _ in 0..TURNS {
        for (best, contestant) in best.iter_mut().zip(contestants) {
            *best = best.max(contestant());
        }
    }
    best
}

fn show(name: &str, figure: f64, unit: &str) {
    println!("{name:52} {figure:10.3} {unit}");
}

fn judge(name: &str, figure: f64, unit: &str, target: &str, met: bool) {
    show(
        name,
        figure,
        &format!("{unit:18} target {target}: {}", if met { "met" } else { "MISSED" }),
    );
}

fn against_systemc() {
    let (event, clocked) = (Model::build("event"), Model::build("clocked"));
    for (packets, cores) in [(1, 1), (1003, 10), (5000, 64)] {
        let ours = Fidelity::ALL.iter().map(|&fidelity| round_robin(packets, cores, fidelity).0);
        let totals: Vec<u64> =
            ours.chain([event.run(packets, cores).0, clocked.run(packets, cores).0]).collect();
        assert!(totals.iter().all(|&total| total == totals[0]), "total cycles differ: {totals:?}");
    }
    println!("All five models agree on total cycles.");

    let cycle_rate = |(cycles, seconds): (u64, f64)| cycles as f64 / seconds / 1e6;
    let [their_event, our_event, their_clocked, our_cycle, our_datapath] = best_of_turns([
        &|| 1.0 / event.run(1_000_000, 10).1,
        &|| 40.0 / round_robin(40_000_000, 10, Fidelity::Event).1,
        &|| cycle_rate(clocked.run(60_000, 10)),
        &|| cycle_rate(round_robin(400_000, 10, Fidelity::Cycle)),
        &|| cycle_rate(round_robin(20_000, 10, Fidelity::Datapath)),
    ]);
    show("SystemC, event-driven", their_event, "million packets/s");
    show("event", our_event, "million packets/s");
    show("SystemC, clocked", their_clocked, "million cycles/s");
    show("cycle", our_cycle, "million cycles/s");
    show("datapath", our_datapath, "million cycles/s");
    for (name, ratio, target) in [
        ("event over event-driven SystemC", our_event / their_event, 30.0),
        ("cycle over clocked SystemC", our_cycle / their_clocked, 5.0),
        ("datapath over clocked SystemC", our_datapath / their_clocked, 0.1),
    ] {
        judge(name, ratio, "times", &format!("{target} or more"), ratio >= target);
    }
}

fn more_cores() {
    for (fidelity, packets) in [(Fidelity::Event, 20_000_000), (Fidelity::Cycle, 200_000)] {
        let rate = |cores: u32| 1.0 / round_robin(packets, cores, fidelity).1;
        let [few, many] = best_of_turns([&|| rate(10), &|| rate(1024)]);
        let name = format!("{}: time a packet, 1024 cores over 10", fidelity.name());
        judge(&name, few / many, "times", "2 or less", few / many <= 2.0);
    }
}

fn trace() {
    const ROWS: u64 = 5_000_000;
    let mut text = "core,arrival,blocks\n".to_owned();
    (0..ROWS).for_each(|row| writeln!(text, "{},{},{}", row % 10, row * 25, 1 + row % 4).unwrap());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let settings = [("workload.trace", file.path().display().to_string())];
    let [rate] = best_of_turns([&|| ROWS as f64 / 1e6 / siwb(&settings, Fidelity::Event).1]);
    judge(
        "a trace: read, hashed and simulated",
        rate,
        "million rows/s",
        "10 or more",
        rate >= 10.0,
    );
}

fn log() {
    const ROWS: u64 = 2_000_000;
    for (form, file) in logs::samples(ROWS) {
        let scenario = logs::scenario(file.path());
        let rate = |work: &dyn Fn()| {
            let begin = Instant::now();
            work();
            ROWS as f64 / 1e6 / begin.elapsed().as_secs_f64()
        };
        let [read, run] =
            best_of_turns([&|| rate(&|| drop(scenario.check_workload().unwrap())), &|| {
                rate(&|| drop(scenario.run().unwrap()))
            }]);
        judge(
            &format!("{form}: read and hashed"),
            read,
            "million rows/s",
            "3 or more",
            read >= 3.0,
        );
        show(&format!("{form}: also simulated"), run, "million rows/s");
    }
}

fn sweep() {
    let rate = |preset: &str, jobs: &str| {
        let line = "--set workload.packets=10000 --vary cores.0.count=1..100 --format csv \
            --vary scheduler.output_buffer=0..9 --vary scheduler.input_buffer=1..10";
        let mut command = Command::new(env!("CARGO_BIN_EXE_wbsim"));
        command.args(["sweep", preset, "--jobs", jobs]).args(line.split_whitespace());
        let begin = Instant::now();
        assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success());
        1.0 / begin.elapsed().as_secs_f64()
    };
    let [one, two] = best_of_turns([&|| rate("siwb", "1"), &|| rate("siwb", "2")]);
    judge("10,000 points of 10,000 packets, two threads", 1.0 / two, "s", "under 10", two > 0.1);
    judge("that sweep, two threads over one", two / one, "times", "1.8 or more", two / one >= 1.8);
    let seconds = 1.0 / rate("tenants", "2");
    judge("the same with tenants, two threads, once", seconds, "s", "under 10", seconds < 10.0);
}

/// First, since the peak is that of the whole process.
fn memory() {
    for packets in [1_000_000, 1_000_000_000] {
        round_robin(packets, 10, Fidelity::Event);
        judge_peak_memory(&format!("{packets} packets"));
    }
    logs::scenario(logs::numbered_csv(10_000_000).path()).run().unwrap();
    judge_peak_memory("a log of ten million rows");
    logs::scenario(logs::one_request(10_000_000_000).path()).run().unwrap();
    judge_peak_memory("one request of 10 GB");
}

fn judge_peak_memory(work: &str) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    let megabytes = peak.unwrap_or(f64::NAN) * 1.024e-3;
    judge(&format!("peak memory after {work}"), megabytes, "MB", "under 50", megabytes < 50.0);
}

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("memory", memory),
        ("systemc", against_systemc),
        ("cores", more_cores),
        ("trace", trace),
        ("log", log),
        ("sweep", sweep),
    ];
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if std::env::args().any(|argument| argument == "--bench") {
        parts
            .iter()
            .filter(|(name, _)| asked.is_empty() || asked.iter().any(|a| a == name))
            .for_each(|(_, part)| part());
    }
}
