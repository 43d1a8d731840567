//! What a library user can get wrong is an error at every fidelity, never a panic or a number.

use wbsim_sim::placement::{Candidates, Placement};
use wbsim_sim::{Chip, Fidelity, Link, Order, Packet, Simulation, limits};

use crate::support::{List, With, fixed, packets, scheduler};

#[track_caller]
fn assert_refused(packets: &[Packet], link: Option<Link>, cause: &str) {
    for &order in Order::ALL {
        let builder = fixed(2, 10, 2).scheduler(scheduler(|s| s.order = order));
        let chip =
            link.into_iter().fold(builder, |builder, link| builder.link(link)).build().unwrap();
        for &fidelity in Fidelity::ALL {
            let error =
                Simulation::new(&chip).fidelity(fidelity).run(&mut List::new(packets)).unwrap_err();
            assert!(error.to_string().contains(cause), "{fidelity:?}: {error}");
        }
    }
}

#[test]
fn bad_packets() {
    let first = Packet::for_core(0);
    assert_refused(&[], None, "no packets");
    assert_refused(&packets(&[0, 2]), None, "packet 1: found core 2, expected 0 to 1");
    assert_refused(&[first.blocks(3)], None, "found 3 blocks, expected 1 to 2");
    assert_refused(&[first.at(5), first.at(4)], None, "packet 1: arrives at 4");
}

#[test]
fn time_never_wraps() {
    let first = Packet::for_core(0);
    assert_refused(&[first.at(u64::MAX)], None, "the last that a run may reach");
    assert_refused(&[first.at(limits::CYCLE - 14)], None, "the last that a run may reach");
    assert_refused(&[first; 40], Some(Link::new(1e-300)), "the last that a run may reach");
    let (summary, _) =
        crate::support::run(&fixed(2, 10, 2).build().unwrap(), &[first.at(limits::CYCLE - 15)]);
    assert_eq!(summary.cycles, limits::CYCLE);
}

#[test]
fn a_backlog_stops_at_the_packet_that_passes_the_last_cycle() {
    let chip = fixed(1, limits::STEP_CYCLES, 2).build().unwrap();
    let error =
        Simulation::new(&chip).run(&mut List::new(&packets(&vec![0; 1_100_000]))).unwrap_err();
    assert!(error.to_string().starts_with("packet 999999 would end after"), "{error}");
}

#[test]
fn a_warm_up_as_long_as_the_run() {
    let chip = fixed(1, 10, 2).build().unwrap();
    let error = Simulation::new(&chip)
        .warmup_packets(2)
        .run(&mut List::new(&packets(&[0, 0])))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "warmup_packets: found 2, expected fewer than the workload's 2 packets"
    );
}

#[test]
fn a_policy_that_chooses_no_candidate() {
    struct Astray;
    impl Placement for Astray {
        fn place(&mut self, _: &Packet, _: &Candidates<'_>) -> usize {
            9
        }
    }
    let chip = fixed(2, 10, 2).build().unwrap();
    let packet = Packet::for_function(chip.function_id(chip.functions().next().unwrap()).unwrap());
    let error = Simulation::new(&chip)
        .placement(Box::new(Astray))
        .run(&mut List::new(&[packet]))
        .unwrap_err();
    assert!(error.to_string().contains("chose core 9"));
}

#[test]
fn impossible_chips() {
    let key = |builder: wbsim_sim::ChipBuilder| builder.build().err().unwrap().key;
    assert_eq!(key(Chip::builder(800.0)), "cores");
    assert_eq!(key(Chip::builder(f64::NAN)), "clock_mhz");
    assert_eq!(key(fixed(limits::CORES + 1, 10, 2)), "cores");
    assert_eq!(key(fixed(1, 10, 2).scheduler(scheduler(|s| s.input_buffer = 0))), "input_buffer");
    assert_eq!(key(fixed(1, 10, 2).link(Link::new(0.0))), "rate_gbps");
}
