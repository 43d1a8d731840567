//! A program's own core, arbiter and placement, in reports and in studies.

use std::sync::Arc;

use wbsim::hardware::{Core, Cost, Function};
use wbsim::sim::{Arbiter, Candidates, Head, Packet, Placement};
use wbsim::study::{Comparison, Figure, Grid, Plain, Runner, Trial};
use wbsim::{Config, Error, Report};

/// Takes 1000 cycles over one block, of which it gives back half.
struct Digest;

impl Core for Digest {
    fn function(&self) -> Function {
        Function::new("digest", "digest")
    }

    fn batch_blocks(&self) -> u32 {
        1
    }

    fn cost(&self, blocks: u32) -> Cost {
        let mut cost = Cost::new(blocks, 256, 1000);
        cost.output_bits = 128;
        cost
    }
}

struct FirstCore;

impl Placement for FirstCore {
    fn place(&mut self, _: &Packet, candidates: &Candidates<'_>) -> usize {
        candidates.best(|view| view.core).core
    }
}

struct LastTenant;

impl Arbiter for LastTenant {
    fn pick(&mut self, _: u64, heads: &[Head]) -> usize {
        heads.len() - 1
    }
}

struct OwnPolicies;

impl Runner for OwnPolicies {
    fn run(&self, trial: Trial<'_>) -> Result<Report, Error> {
        let simulation = trial.simulation().placement(Box::new(FirstCore));
        trial.run(simulation.arbiter(Box::new(LastTenant)))
    }
}

/// Eight requests of one block, which are all there from the start.
fn digests() -> Config {
    let text = r#"{"cores": [{"count": 2, "cipher": "warx-16"}], "workload": {"request_count": 8,
        "tenants": [{"cipher": "digest", "request_bytes": 32, "queue_depth": 8}]}}"#;
    let mut config = Config::from_json("digests", text).unwrap();
    config.use_core(0, Arc::new(Digest)).unwrap();
    config
}

fn thousands_of_cycles(grid: &Grid, runner: &dyn Runner) -> Vec<u64> {
    let sweep = grid.sweep(runner).unwrap();
    let thousands = |figure| match figure {
        Some(Figure::Count(cycles)) => cycles / 1000,
        other => panic!("{other:?}"),
    };
    sweep.points().map(|point| thousands(point.figure("cycles"))).collect()
}

#[test]
fn a_core_of_ones_own_gets_a_report_that_says_so() {
    let report = digests().check().unwrap().run().unwrap();
    assert_eq!((report.summary.cores.len(), report.summary.bits), (2, 8 * 256));
    assert_eq!(report.summary.cores[0].cipher, "digest");
    assert_eq!(report.custom, ["cores.0"]);
    assert!(report.estimate.is_none());

    let saved = serde_json::to_string(&report).unwrap();
    assert_eq!(Report::from_json("saved", &saved).unwrap().custom, ["cores.0"]);
}

#[test]
fn own_cores_and_policies_are_swept() {
    let grid = Grid::new(digests()).vary("cores.0.count", [1, 2, 4]).unwrap();
    assert_eq!(thousands_of_cycles(&grid, &Plain), [8, 4, 2]);
    assert_eq!(thousands_of_cycles(&grid, &OwnPolicies), [8, 8, 8]);
}

#[test]
fn a_key_that_would_not_reach_the_core_is_refused() {
    let mut config = digests();
    config.set("cores.0.cycles", "5").unwrap();
    let error = config.check().err().unwrap().to_string();
    assert!(error.contains("cores.0: this group has a program's own core"), "{error}");

    let error = digests().use_core(2, Arc::new(Digest)).unwrap_err().to_string();
    assert!(
        error.contains("found group 2, expected one of the config's 1, or 1 to add one"),
        "{error}"
    );
}

#[test]
fn a_report_names_own_policies_and_its_config_warns_that_it_lacks_them() {
    let mut config = wbsim::preset("tenants").unwrap();
    config.set("workload.packets", "2000").unwrap();
    let scenario = config.check().unwrap();
    assert!(scenario.run().unwrap().custom.is_empty());

    let simulation = scenario.simulation().placement(Box::new(FirstCore));
    let report = scenario.run_with(simulation.arbiter(Box::new(LastTenant))).unwrap();
    assert_eq!(report.custom, ["scheduler.arbitration", "scheduler.placement"]);
    let again = Config::from_json("saved", &serde_json::to_string(&report).unwrap()).unwrap();
    let warnings = again.check().unwrap().run().unwrap().warnings;
    assert!(warnings.iter().any(|text| text.contains("own scheduler.arbitration")), "{warnings:?}");

    let both = Comparison::new(["a", "b"].map(String::from), [scenario.run().unwrap(), report]);
    let mut changes: Vec<_> = both
        .config
        .iter()
        .map(|change| format!("{} {} {}", change.path, change.a, change.b))
        .collect();
    changes.sort();
    assert_eq!(
        changes,
        [
            r#"scheduler.arbitration "fifo" "custom""#,
            r#"scheduler.placement "least-loaded" "custom""#
        ]
    );
}

#[test]
fn a_simulation_of_another_chip_is_refused() {
    let siwb = wbsim::preset("pattern-9").unwrap();
    let scenario = siwb.check().unwrap();
    let changes = [("clock_mhz", "400"), ("scheduler.output_buffer", "2"), ("cores.0.count", "11")];
    for (path, value) in changes {
        let mut other = siwb.clone();
        other.set(path, value).unwrap();
        let error = scenario.run_with(other.check().unwrap().simulation()).unwrap_err();
        assert!(error.to_string().contains("another chip"), "{path}: {error}");
    }
    let twin = siwb.check().unwrap();
    assert_eq!(scenario.run_with(twin.simulation()).unwrap().summary.cycles, 2780);
}

#[test]
fn a_programs_own_arbiter_gets_no_warning_about_the_configs() {
    let mut config = wbsim::preset("tenants").unwrap();
    config.set("workload.packets", "2000").unwrap();
    config.set("scheduler.arbitration", "priority").unwrap();
    let scenario = config.check().unwrap();
    let expected = "scheduler.arbitration is priority, but no entry of workload.tenants has a \
        `priority`, so it acts as fifo";
    assert_eq!(scenario.run().unwrap().warnings, [expected]);
    let own = scenario.simulation().arbiter(wbsim::sim::Arbitration::WeightedFair.build());
    assert!(scenario.run_with(own).unwrap().warnings.is_empty());
}
