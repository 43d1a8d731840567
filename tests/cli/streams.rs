//! A seed keeps its stream. The expected values were printed by wbsim 0.1.0.

use sha2::{Digest, Sha256};

use crate::support::Sandbox;

#[test]
fn zipf_and_bursty_workloads_are_those_of_the_first_release() {
    // The workload's keys, the cores of its first packets, and a hash of the log's first 8 columns.
    let cases = [
        ("generator=zipf", "105760451160140390864500", "ff9f7c3b736babd9"),
        (
            "generator=zipf skew=2.5 seed=7 rate_gbps=5 keys=3",
            "100000000300003000000000",
            "22d3d69411c5390f",
        ),
        ("generator=bursty", "333333333333333322222222", "918687a90d27fdc4"),
        (
            "generator=bursty burst_packets=3 seed=7 rate_gbps=5 keys=3",
            "777444000333333333333111",
            "092abdfce2f269fe",
        ),
        (
            "generator=bursty burst_packets=3 rate_gbps=5 arrivals=poisson",
            "333222777999888111777777",
            "c5d53bcb00274f4a",
        ),
    ];
    for (keys, first_cores, hash) in cases {
        let sandbox = Sandbox::new();
        let settings: String =
            keys.split(' ').map(|key| format!(" --set workload.{key}")).collect();
        sandbox.ok(&format!("run siwb --set workload.packets=5000{settings} --packet-log log.csv"));
        let log = sandbox.text("log.csv");
        let rows: Vec<Vec<&str>> =
            log.lines().skip(1).map(|line| line.split(',').take(8).collect()).collect();
        assert_eq!(rows[..24].iter().map(|row| row[1]).collect::<String>(), first_cores, "{keys}");
        let text: String = rows.iter().map(|row| row.join(",") + "\n").collect();
        assert_eq!(hex::encode(&Sha256::digest(text)[..8]), hash, "{keys}");
    }
}
