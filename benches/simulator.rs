//! Packets a second at each fidelity, and with each feature that leaves the plainest path.

use criterion::{Criterion, Throughput};
use wbsim::sim::Fidelity;

const CASES: [(&str, &str, &str, Fidelity, u64); 9] = [
    ("event", "siwb", "", Fidelity::Event, 1_000_000),
    ("event, ten times as long", "siwb", "", Fidelity::Event, 10_000_000),
    ("event, zipf", "siwb", "workload.generator=zipf", Fidelity::Event, 1_000_000),
    ("event, poisson", "siwb", "workload.rate_gbps=12", Fidelity::Event, 1_000_000),
    ("event, link", "siwb", "link.rate_gbps=12", Fidelity::Event, 1_000_000),
    ("event, tenants", "tenants", "", Fidelity::Event, 1_000_000),
    (
        "event, order per tenant",
        "tenants",
        "scheduler.order=per-tenant",
        Fidelity::Event,
        1_000_000,
    ),
    ("cycle", "siwb", "", Fidelity::Cycle, 100_000),
    ("datapath", "siwb", "", Fidelity::Datapath, 5_000),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("packets");
    for (name, preset, setting, fidelity, packets) in CASES {
        let mut config = wbsim::preset(preset).unwrap();
        config.set("workload.packets", &packets.to_string()).unwrap();
        if let Some((path, value)) = setting.split_once('=') {
            config.set(path, value).unwrap();
        }
        let scenario = config.check().unwrap();
        group.throughput(Throughput::Elements(packets));
        group.bench_function(name, |bencher| {
            bencher.iter(|| scenario.run_with(scenario.simulation().fidelity(fidelity)).unwrap());
        });
    }
    group.finish();
    criterion.final_summary();
}
