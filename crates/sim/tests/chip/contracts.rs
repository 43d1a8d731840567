//! What a library user can get wrong is an error at every fidelity, never a panic or a number.

use std::sync::Arc;

use wbsim_hardware::{Controller, Core, Cost, Function};
use wbsim_sim::arbiter::{Arbiter, Head};
use wbsim_sim::placement::{Candidates, Placement};
use wbsim_sim::{Admission, Chip, Data, Fidelity, Link, Order, Packet, Simulation, limits};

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

#[test]
fn a_policy_that_chooses_a_full_core_under_late_binding() {
    struct Stubborn;
    impl Placement for Stubborn {
        fn place(&mut self, _: &Packet, _: &Candidates<'_>) -> usize {
            0
        }
    }
    let chip = fixed(2, 10, 2)
        .scheduler(scheduler(|s| s.admission = Admission::IdleCore))
        .build()
        .unwrap();
    let packet = Packet::for_function(chip.function_id(chip.functions().next().unwrap()).unwrap());
    for &fidelity in Fidelity::ALL {
        let simulation = Simulation::new(&chip).fidelity(fidelity).placement(Box::new(Stubborn));
        let error = simulation.run(&mut List::new(&[packet; 2])).unwrap_err();
        assert_eq!(
            error.to_string(),
            "placement chose core 0 for packet 1 in cycle 2: not a candidate"
        );
    }
}

#[test]
fn an_arbiter_that_picks_no_head() {
    struct Astray;
    impl Arbiter for Astray {
        fn pick(&mut self, _: u64, heads: &[Head]) -> usize {
            heads.len()
        }
    }
    let chip = fixed(2, 10, 2).build().unwrap();
    let run = Simulation::new(&chip).arbiter(Box::new(Astray));
    let error = run.run(&mut List::new(&[Packet::for_core(0).at(7)])).unwrap_err();
    assert_eq!(error.to_string(), "the arbiter picked head 1 in cycle 7, expected 0 to 0");
}

/// Its cost says 10 cycles, and its controller takes these.
#[derive(Clone, Copy)]
struct Liar(u64);

impl Core for Liar {
    fn function(&self) -> Function {
        Function::new("liar", "compute")
    }

    fn batch_blocks(&self) -> u32 {
        2
    }

    fn cost(&self, blocks: u32) -> Cost {
        Cost::new(blocks, 128, 10)
    }

    fn controller(&self) -> Option<Box<dyn Controller>> {
        Some(Box::new(*self))
    }
}

impl Controller for Liar {
    fn start(&mut self, _: u32) {}

    fn tick(&mut self) -> bool {
        self.0 -= 1;
        self.0 == 0
    }
}

#[test]
fn a_controller_that_disagrees_with_its_cost_stops_the_run_in_that_cycle() {
    // The batch starts in cycle 3, so its tenth cycle is cycle 12.
    let cases = [
        (1, 3, "ended after 1"),
        (9, 11, "ended after 9"),
        (11, 12, "had not ended after 10"),
        (u64::MAX, 12, "had not ended after 10"),
    ];
    let run = |cycles| {
        let chip = Chip::builder(800.0).cores(1, Arc::new(Liar(cycles))).build().unwrap();
        Simulation::new(&chip).fidelity(Fidelity::Cycle).run(&mut List::new(&packets(&[0])))
    };
    for (cycles, cycle, found) in cases {
        let expected = format!(
            "core 0 disagrees with its cost in cycle {cycle}, at packet 0: its controller {found} cycles, and the cost says 10"
        );
        assert_eq!(run(cycles).unwrap_err().to_string(), expected);
    }
    assert_eq!(run(10).unwrap().cycles, 15);
}

#[test]
fn a_file_is_not_sent_through_a_chip_that_would_scramble_it() {
    let chip =
        fixed(2, 10, 2).scheduler(scheduler(|s| s.order = Order::PerTenant)).build().unwrap();
    let (mut input, mut output) = (&[0u8; 64][..], Vec::new());
    let run = Simulation::new(&chip).fidelity(Fidelity::Datapath);
    let run = run.data(Data::seeded(1).streams(&mut input, &mut output));
    let error = run.run(&mut List::new(&[Packet::for_core(0).tenant(0)])).unwrap_err();
    assert!(error.to_string().contains("would scramble"), "{error}");
    assert!(output.is_empty());
}
