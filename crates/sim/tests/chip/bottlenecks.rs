//! For each bottleneck, a chip that has it, and that relieving it helps.

use std::sync::Arc;

use wbsim_sim::workload::{Arrivals, Cores, Generator, Rate, Traffic};
use wbsim_sim::{Chip, ChipBuilder, Link, Resource, Simulation, Summary};

use crate::support::{Toy, fixed, scheduler};

fn run(chip: ChipBuilder, cores: Cores, gbps: Option<f64>) -> Summary {
    let chip = chip.build().unwrap();
    let mut traffic = Traffic::new(cores, 20_000);
    traffic.rate = gbps.map(|gbps| Rate::new(gbps, Arrivals::Poisson));
    Simulation::new(&chip).run(&mut Generator::new(&chip, &traffic).unwrap()).unwrap()
}

fn flat_out(chip: ChipBuilder) -> Summary {
    run(chip, Cores::RoundRobin, None)
}

#[track_caller]
fn assert_relieved(kind: Resource, before: &Summary, after: &Summary) {
    assert_eq!(before.bottleneck.kind, kind);
    assert!(after.throughput_gbps > 1.3 * before.throughput_gbps);
}

#[test]
fn a_core() {
    let chip = |cycles| fixed(3, 100, 2).cores(1, Arc::new(Toy::new("a", cycles)));
    let before = flat_out(chip(300));
    assert_relieved(Resource::Core, &before, &flat_out(chip(100)));
    assert_eq!(before.bottleneck.core, Some(3));
    assert!((before.bottleneck.bound_gbps - 4.0 * 256.0 / 301.0).abs() < 1e-9);
}

#[test]
fn the_input_bus() {
    let chip = |bits| fixed(16, 100, 2).scheduler(scheduler(|s| s.bus_bits = bits));
    let before = flat_out(chip(16));
    assert_relieved(Resource::InputBus, &before, &flat_out(chip(32)));
    assert_eq!(before.bottleneck.bound_gbps, 16.0);
}

#[test]
fn the_output_bus() {
    let toy = Arc::new(Toy { output_block_bits: 1024, ..Toy::new("a", 100) });
    let chip = |bits| {
        Chip::builder(1000.0).cores(16, toy.clone()).scheduler(scheduler(|s| s.bus_bits = bits))
    };
    assert_relieved(Resource::OutputBus, &flat_out(chip(128)), &flat_out(chip(256)));
}

#[test]
fn the_link() {
    let chip = |gbps| fixed(8, 100, 2).link(Link::new(gbps));
    let before = flat_out(chip(5.0));
    assert_relieved(Resource::Link, &before, &flat_out(chip(10.0)));
    assert!((before.throughput_gbps - 5.0).abs() < 0.01);
}

#[test]
fn the_links_fifo() {
    let chip = |depth| {
        let mut link = Link::new(62.5);
        link.input_fifo = depth;
        fixed(40, 30, 1).link(link)
    };
    assert_relieved(Resource::Link, &flat_out(chip(1)), &flat_out(chip(2)));
}

#[test]
fn a_slight_overload_is_flagged_and_a_run_that_ends_on_a_burst_is_not() {
    let chip = fixed(8, 100, 2).build().unwrap();
    let overloaded = |cores, packets, rate, seed| {
        let mut traffic = Traffic::new(cores, packets);
        (traffic.rate, traffic.seed) = (rate, seed);
        let summary =
            Simulation::new(&chip).run(&mut Generator::new(&chip, &traffic).unwrap()).unwrap();
        (summary.overloaded, summary.throughput_gbps)
    };
    let capacity = overloaded(Cores::Uniform, 500_000, None, 1).1;
    assert!(
        overloaded(
            Cores::Uniform,
            500_000,
            Some(Rate::new(1.012 * capacity, Arrivals::Poisson)),
            1
        )
        .0
    );
    let mut bursts = Rate::new(12.0, Arrivals::Bursts);
    bursts.burst_packets = 128;
    assert!((1..=30).all(|seed| !overloaded(Cores::RoundRobin, 20_000, Some(bursts), seed).0));
}

#[test]
fn ordering() {
    let chip = |depth| {
        fixed(8, 100, 2)
            .scheduler(scheduler(|s| (s.input_buffer, s.output_buffer) = (depth, depth)))
    };
    assert_relieved(
        Resource::Ordering,
        &run(chip(1), Cores::Uniform, None),
        &run(chip(16), Cores::Uniform, None),
    );
}

#[test]
fn too_little_offered_load() {
    let at = |gbps| run(fixed(8, 100, 2), Cores::RoundRobin, Some(gbps));
    assert_relieved(Resource::OfferedLoad, &at(5.0), &at(10.0));
    assert!((at(5.0).offered_gbps.unwrap() - 5.0).abs() < 0.1);
}

#[test]
fn a_chip_just_past_its_capacity_is_not_said_to_have_too_little_load() {
    let capacity = run(fixed(8, 100, 2), Cores::Uniform, None).throughput_gbps;
    assert_eq!(
        run(fixed(8, 100, 2), Cores::Uniform, Some(1.05 * capacity)).bottleneck.kind,
        Resource::Ordering
    );
}

#[test]
fn a_load_above_capacity_is_flagged_even_where_only_ordering_sets_the_capacity() {
    let overloaded = |cores: Cores, share: f64| {
        let capacity = run(fixed(8, 100, 2), cores.clone(), None).throughput_gbps;
        run(fixed(8, 100, 2), cores, Some(share * capacity)).overloaded
    };
    for cores in [Cores::RoundRobin, Cores::Uniform] {
        assert!(overloaded(cores.clone(), 1.05));
        assert!(!overloaded(cores, 0.9));
    }
}
