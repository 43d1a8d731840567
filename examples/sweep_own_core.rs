//! How many cores of one's own a stream of requests needs.
//!
//! ```text
//! requests of 1 KiB at 8 Gbit/s --> input bus --> 1 to 8 hash cores --> output bus
//! ```

use std::sync::Arc;

use wbsim::Config;
use wbsim::hardware::{Core, Cost, Function};
use wbsim::study::{Grid, Plain};

/// Takes 128 cycles for each block of 512 bits, which is 3.2 Gbit/s at 800 MHz.
struct Hash;

impl Core for Hash {
    fn function(&self) -> Function {
        Function::new("hash-256", "digest")
    }

    fn batch_blocks(&self) -> u32 {
        4
    }

    fn cost(&self, blocks: u32) -> Cost {
        let mut cost = Cost::new(blocks, 512, 128 * u64::from(blocks));
        cost.output_bits = 256;
        cost
    }
}

const CONFIG: &str = r#"{
  "cores": [{ "count": 1 }],
  "workload": {
    "request_count": 2000,
    "tenants": [{ "cipher": "hash-256", "request_bytes": 1024, "rate_gbps": 8 }]
  }
}"#;

fn main() -> Result<(), wbsim::Error> {
    let mut config = Config::from_json("example", CONFIG)?;
    config.use_core(0, Arc::new(Hash))?;
    let sweep = Grid::new(config).vary("cores.0.count", 1..=8)?.sweep(&Plain)?;

    let mut enough = None;
    for (cores, point) in (1..).zip(sweep.points()) {
        let figure = |metric| point.figure(metric)?.number();
        if figure("overloaded") == Some(1.0) {
            println!("{cores} cores: overloaded");
        } else if let Some(latency) = figure("latency_p99_us") {
            println!("{cores} cores: p99 latency {latency:.1} us");
            enough = enough.or(Some(cores));
        }
    }
    // Two cores carry 6.4 Gbit/s, and three 9.6.
    assert_eq!(enough, Some(3));
    Ok(())
}
