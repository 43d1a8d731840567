//! An arbiter of one's own, earliest deadline first, set against first come, first served.
//!
//! ```text
//! bulk:    16 kB, due within 1,000 us --+
//! control: 4 kB, due within 25 us ------+--> [ arbiter ] --> ten cores
//! alarms:  64 bytes, due within 3 us ---+
//! ```
//!
//! A request is due at its arrival plus its tenant's allowance, and the one that is due first goes
//! first.

use std::io;

use wbsim::Config;
use wbsim::sim::{Arbiter, Arbitration, Completion, Head, Observer, TenantId, best};

const CONFIG: &str = r#"{
    "cores": [{ "count": 10, "cipher": "spnbox-32" }],
    "workload": { "request_count": 5000, "tenants": [
        { "name": "bulk", "rate_gbps": 11, "request_bytes": 16384 },
        { "name": "control", "rate_gbps": 4, "request_bytes": 4096 },
        { "name": "alarms", "requests_per_second": 100000, "request_bytes": 64 }
    ] }
}"#;

/// In cycles at 800 MHz, by tenant.
const ALLOWANCES: [u64; 3] = [800_000, 20_000, 2_400];

fn deadline(arrival: u64, tenant: Option<TenantId>) -> u64 {
    arrival + ALLOWANCES[usize::from(tenant.unwrap_or(0))]
}

struct EarliestDeadline;

impl Arbiter for EarliestDeadline {
    fn pick(&mut self, _cycle: u64, heads: &[Head]) -> usize {
        best(heads, |head| deadline(head.packet.arrival, head.packet.tenant))
    }
}

struct Late(u64);

impl Observer for Late {
    fn done(&mut self, request: &Completion) -> io::Result<()> {
        self.0 += u64::from(request.done > deadline(request.arrival, request.tenant));
        Ok(())
    }
}

fn main() -> Result<(), wbsim::Error> {
    let scenario = Config::from_json("example", CONFIG)?.check()?;
    let late_under = |arbiter: Box<dyn Arbiter>| {
        let mut late = Late(0);
        scenario.run_with(scenario.simulation().arbiter(arbiter).observer(&mut late))?;
        Ok::<u64, wbsim::Error>(late.0)
    };
    let (fifo, own) =
        (late_under(Arbitration::Fifo.build())?, late_under(Box::new(EarliestDeadline))?);
    println!("late under fifo: {fifo} of 5000 requests");
    println!("late under earliest deadline first: {own}");
    assert!(fifo > 1000 && own == 0);
    Ok(())
}
