//! Times the `wbsim` command as a user runs it.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const TURNS: usize = 7;
/// Turns of the same work that differ by more than this factor get a warning.
const STEADY: f64 = 1.1;

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wbsim"));
    command.args(line.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub(crate) fn write(name: &str, text: impl ToString) {
    std::fs::write(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")), text.to_string()).unwrap();
}

/// It may not be there.
pub(crate) fn remove(name: &str) {
    let _ = std::fs::remove_file(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")));
}

/// The seconds of the whole command.
pub(crate) fn seconds(line: &str) -> f64 {
    let begin = Instant::now();
    assert!(command(line).status().unwrap().success(), "wbsim {line}");
    begin.elapsed().as_secs_f64()
}

pub(crate) fn report(line: &str) -> Value {
    let output = command(&format!("{line} --format json")).stdout(Stdio::piped()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The command's peak memory, as Linux last showed it before the command ended.
pub(crate) fn megabytes(line: &str) -> f64 {
    let mut child = command(line).spawn().unwrap();
    let mut kilobytes = f64::NAN;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        kilobytes = peak.unwrap_or(kilobytes);
        std::thread::sleep(Duration::from_micros(200));
    }
    kilobytes * 1.024e-3
}

/// Runs the contestants in turns, since a shared machine's speed drifts, and gives each one's median.
pub(crate) fn medians<const N: usize>(contestants: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let turns: Vec<[f64; N]> =
        (0..TURNS).map(|_| contestants.map(|contestant| contestant())).collect();
    let sorted: [Vec<f64>; N] = std::array::from_fn(|place| {
        let mut figures: Vec<f64> = turns.iter().map(|turn| turn[place]).collect();
        figures.sort_by(f64::total_cmp);
        figures
    });
    // A median is not moved by one odd turn at either end.
    let spread = sorted.iter().map(|figures| figures[TURNS - 2] / figures[1]).fold(1.0, f64::max);
    if spread > STEADY {
        let percent = 100.0 * (spread - 1.0);
        println!("The machine is unsteady: the figures below may be off by {percent:.0}%.");
    }
    sorted.map(|figures| figures[TURNS / 2])
}
