//! Results of queueing theory, which know nothing of this code.

use wbsim_hardware::Function;
use wbsim_sim::Simulation;
use wbsim_sim::workload::{Arrivals, Cores, Generator, Rate, Tenant, Tenants, Traffic};

use crate::support::{Log, fixed};

#[test]
fn one_core_under_poisson_load_has_the_md1_mean_wait() {
    let chip = fixed(1, 199, 2).build().unwrap();
    // With its dispatch cycle a batch holds the core for 200 cycles; the buses add 4.
    let service = 200.0;
    for load in [0.3, 0.8] {
        let mut tenants = Tenants::new(2_000_000, 1);
        let rate = Rate::new(load * 256.0 / service, Arrivals::Poisson);
        tenants.add(&chip, &Tenant::new("only", Function::new("fixed", "compute"), rate)).unwrap();
        let summary = Simulation::new(&chip).run(&mut tenants).unwrap();
        let wait = summary.latency_cycles.mean - service - 4.0;
        let pollaczek_khinchine = load * service / (2.0 * (1.0 - load));
        assert!((wait / pollaczek_khinchine - 1.0).abs() < 0.02, "load {load}: {wait}");
        assert!(!summary.overloaded);
    }
}

#[test]
fn littles_law_holds() {
    let chip = fixed(4, 100, 2).build().unwrap();
    let mut traffic = Traffic::new(Cores::Uniform, 100_000);
    traffic.rate = Some(Rate::new(4.0, Arrivals::Poisson));
    let mut log = Log::default();
    let mut workload = Generator::new(&chip, &traffic).unwrap();
    let summary = Simulation::new(&chip).observer(&mut log).run(&mut workload).unwrap();

    // The population is sampled at fixed times, and the rate is the one asked for.
    let population = |cycle: u64| {
        let records = &log.records;
        records.partition_point(|r| r.arrival <= cycle)
            - records.partition_point(|r| r.retired <= cycle)
    };
    let samples: Vec<usize> = (0..summary.cycles).step_by(97).map(population).collect();
    let mean_population = samples.iter().sum::<usize>() as f64 / samples.len() as f64;
    let expected = 4.0 / 256.0 * summary.latency_cycles.mean;
    assert!(
        (mean_population / expected - 1.0).abs() < 0.01,
        "{mean_population} against {expected}"
    );
}
