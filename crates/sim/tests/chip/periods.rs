//! Skipping whole periods changes nothing. `run_workload` holds a run that skips equal to the
//! stepped models, and runs that no model could step show that it does skip.

use std::cell::Cell;
use std::rc::Rc;

use proptest::prelude::*;
use wbsim_sim::placement::{Candidates, Placement, Policy};
use wbsim_sim::workload::{Cores, Generator, Traffic};
use wbsim_sim::{Admission, Arbitration, Fidelity, Link, Order, Packet, Simulation};

use crate::random_chips::{Case, cases};
use crate::requests::{chip_and_tenants, random_tenants};
use crate::support::{
    closed_loop, computes, fixed, run_workload, scheduler, seeded, tenants, until,
};

fn in_one_pass(mut case: Case) -> Case {
    (case.scheduler.order, case.scheduler.shared_output_buffer) = (Order::Global, 0);
    case.scheduler.rebalance_window = 1;
    case
}

/// Counts how often a policy is asked, which a skipped packet never does.
struct Counted(Box<dyn Placement>, Rc<Cell<u64>>);

impl Placement for Counted {
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize {
        self.1.set(self.1.get() + 1);
        self.0.place(packet, candidates)
    }

    fn bound_core(&self, packet: &Packet) -> Option<usize> {
        self.0.bound_core(packet)
    }

    fn memory(&self, packet: &Packet) -> Option<u64> {
        self.0.memory(packet)
    }
}

#[test]
fn long_requests_on_random_chips() {
    let skipping_cases = Cell::new(0);
    proptest!(seeded(400), |(case in cases(), drawn in random_tenants(20_000), warmup in 0..900u64)| {
        let case = in_one_pass(case);
        let (chip, all) = chip_and_tenants(case.clone(), &drawn);
        let asked = Rc::new(Cell::new(0));
        run_workload(&chip, || tenants(&chip, 1200, &all), |run| {
            // The last of the runs has no observer.
            asked.set(0);
            let policy = Counted(case.policy().build(), Rc::clone(&asked));
            run.placement(Box::new(policy)).warmup_packets(warmup)
        });
        skipping_cases.set(skipping_cases.get() + u32::from(asked.get() < 1200));
    });
    assert!(skipping_cases.get() > 100, "only {} cases skipped", skipping_cases.get());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn backlogs_on_random_chips(
        case in cases(), sequence in proptest::collection::vec(0..60u32, 1..9), keys in 0..2u32, warmup in 0..1400u64,
    ) {
        let mut case = in_one_pass(case);
        case.scheduler.admission = Admission::FirstInLine;
        let chip = case.chip();
        let cores = sequence.iter().map(|core| core % chip.core_count() as u32).collect();
        let mut traffic = Traffic::new(Cores::Sequence(cores), 1500);
        traffic.keys = keys;
        run_workload(&chip, || Generator::new(&chip, &traffic).unwrap(), |run| run.warmup_packets(warmup));
    }
}

/// Ten cores take a batch each in every 200 cycles. The last core starts 9 transfers after the
/// first, and a packet spends 4 cycles on the buses.
const fn cycles_of(packets: u64) -> u64 {
    packets / 10 * 200 + 9 * 2 + 4
}

#[test]
fn a_trillion_packets_as_a_backlog_or_as_one_request() {
    let packets = 1_000_000_000_000;
    let chip = fixed(10, 199, 2).build().unwrap();
    let mut backlog = Generator::new(&chip, &Traffic::new(Cores::RoundRobin, packets)).unwrap();
    let summary = Simulation::new(&chip).warmup_packets(packets / 3).run(&mut backlog).unwrap();
    assert_eq!((summary.cycles, summary.requests), (cycles_of(packets), packets));

    for &arbitration in Arbitration::ALL {
        for admission in [Admission::FirstInLine, Admission::FreeSlot] {
            let settings = scheduler(|s| (s.arbitration, s.admission) = (arbitration, admission));
            let chip = fixed(10, 199, 2).scheduler(settings).build().unwrap();
            let mut workload =
                tenants(&chip, u64::MAX, &[closed_loop(computes(), 32 * packets, 1)]);
            let run = Simulation::new(&chip).until(until(|u| u.requests = Some(1)));
            assert_eq!(run.run(&mut workload).unwrap().latency_cycles.max, cycles_of(packets));
        }
    }
}

#[test]
fn a_busy_link_whose_packets_end_within_cycles_is_skipped_through() {
    // A packet takes 25.6 cycles, 23.27, or nearly 25, where ends creep over the edge of a cycle.
    for rate in [10.0, 11.0, 10.240_03, 10.239_97] {
        let chip = fixed(10, 199, 2).link(Link::new(rate)).build().unwrap();
        let packets = 60_000;
        let workload = || tenants(&chip, packets, &[closed_loop(computes(), 32 * packets, 1)]);
        let asked = Rc::new(Cell::new(0));
        let policy = Counted(Policy::LeastLoaded.build(), Rc::clone(&asked));
        let skipping = Simulation::new(&chip).placement(Box::new(policy)).run(&mut workload());
        let stepped = Simulation::new(&chip).fidelity(Fidelity::Cycle).run(&mut workload());
        assert_eq!(skipping.unwrap(), stepped.unwrap(), "{rate}");
        assert!(asked.get() < packets / 10, "{rate}: {} packets were simulated", asked.get());
    }
}
