//! A placement policy of one's own, set against a built-in one.
//!
//! ```text
//! tenant --> [ placement ] --+--> core 0, 1: SPNbox-16 with 10 outer rounds
//!                            +--> core 2, 3: SPNbox-16 with 30, so three times as slow
//! ```
//!
//! Least-loaded counts packets, and so treats all four alike. This policy weighs them by speed.

use wbsim::Config;
use wbsim::sim::{Candidates, Packet, Placement};

const CONFIG: &str = r#"{
    "cores": [
        { "count": 2, "cipher": "spnbox-16" },
        { "count": 2, "cipher": "spnbox-16", "outer_rounds": 30 }
    ],
    "workload": { "packets": 20000, "tenants": [{ "cipher": "spnbox-16", "rate_gbps": 0.5 }] }
}"#;

/// The core that would be done first, if none had begun the packets that it has.
struct SoonestDone {
    batch_cycles: Vec<u64>,
}

impl Placement for SoonestDone {
    fn place(&mut self, _packet: &Packet, candidates: &Candidates<'_>) -> usize {
        candidates.best(|view| u64::from(view.unfinished + 1) * self.batch_cycles[view.core]).core
    }
}

fn main() -> Result<(), wbsim::Error> {
    let scenario = Config::from_json("example", CONFIG)?.check()?;
    let built_in = scenario.run()?.summary;

    let policy =
        SoonestDone { batch_cycles: built_in.cores.iter().map(|core| core.batch_cycles).collect() };
    let own = scenario.run_with(scenario.simulation().placement(Box::new(policy)))?.summary;

    println!("least-loaded: mean latency {:.0} cycles", built_in.latency_cycles.mean);
    println!("soonest-done: mean latency {:.0} cycles", own.latency_cycles.mean);
    assert!(own.latency_cycles.mean < 0.7 * built_in.latency_cycles.mean);
    Ok(())
}
