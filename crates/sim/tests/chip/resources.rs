//! The shared output buffer, key slots and the link's latency, on cases worked out from the rules.

use std::sync::Arc;

use wbsim_hardware::FixedCore;
use wbsim_sim::placement::Policy;
use wbsim_sim::{Chip, Link, Packet};

use crate::support::{Toy, With, fixed, function, packets, run, run_with, scheduler};

/// Core 0 takes 60 cycles and the others 10. None has an output buffer.
fn behind_a_slow_core(shared: u32) -> Chip {
    let settings = scheduler(|s| (s.output_buffer, s.shared_output_buffer) = (0, shared));
    fixed(1, 60, 2)
        .cores(2, Arc::new(FixedCore::new(10, 2).unwrap()))
        .scheduler(settings)
        .build()
        .unwrap()
}

#[test]
fn results_that_must_wait_move_into_the_shared_buffer_oldest_first() {
    // Packets finish in cycles 63, 15 and 17.
    let times = |shared| {
        let (summary, log) = run(&behind_a_slow_core(shared), &packets(&[0, 1, 2]));
        (log.column(|record| (record.moved, record.released, record.leaving)), summary)
    };
    assert_eq!(times(0).0, [(None, 65, 63), (None, 67, 65), (None, 69, 67)]);
    // The one slot is taken until cycle 67, when the bus, which chooses first, is free as well.
    assert_eq!(times(1).0, [(None, 65, 63), (Some(15), 17, 65), (None, 69, 67)]);
    let (moves, summary) = times(2);
    assert_eq!(moves, [(None, 65, 63), (Some(15), 17, 65), (Some(17), 19, 67)]);
    assert_eq!((summary.cores[2].blocked_cycles, summary.cores[2].draining_cycles), (0, 2));
    let shared = summary.shared_buffer.unwrap();
    assert_eq!((shared.packets, shared.mean_slots_taken), (2, (52.0 + 52.0) / 69.0));
}

#[test]
fn a_result_leaves_the_shared_buffer_only_once_it_is_whole_there() {
    // The second finishes in cycle 64 while the first has the bus, and moves until cycle 66.
    let (_, log) = run(&behind_a_slow_core(1), &[Packet::for_core(0), Packet::for_core(1).at(51)]);
    assert_eq!(log.column(|record| (record.moved, record.leaving)), [(None, 63), (Some(64), 66)]);
}

fn setups(slots: u32, uses: &[(&str, u64)]) -> Vec<u64> {
    let designs = vec![Arc::new(Toy::new("a", 10)) as _, Arc::new(Toy::new("b", 10)) as _];
    let chip =
        Chip::builder(1000.0).switching_cores(1, designs, 5).key_slots(slots).build().unwrap();
    let packet = |&(cipher, key): &(&str, u64)| {
        Packet::for_function(chip.function_id(&function(cipher)).unwrap()).key(key)
    };
    run(&chip, &uses.iter().map(packet).collect::<Vec<_>>())
        .1
        .column(|record| record.start - record.setup)
}

#[test]
fn the_key_used_longest_ago_makes_room_and_a_change_of_cipher_loses_all() {
    let uses = [1, 2, 1, 3, 0, 1, 2].map(|key| ("a", key));
    assert_eq!(setups(1, &uses), [24, 24, 24, 24, 0, 24, 24]);
    assert_eq!(setups(2, &uses), [24, 24, 0, 24, 0, 0, 24]);
    assert_eq!(setups(3, &uses), [24, 24, 0, 24, 0, 0, 0]);
    assert_eq!(
        setups(3, &[("a", 1), ("a", 2), ("b", 1), ("a", 2), ("a", 1)]),
        [24, 24, 29, 29, 24]
    );
}

#[test]
fn key_affinity_finds_a_key_in_any_slot_of_any_number_of_cores() {
    for cores in [2, 40] {
        let chip = Chip::builder(1000.0)
            .cores(cores, Arc::new(Toy::new("a", 10)))
            .key_slots(2)
            .build()
            .unwrap();
        let packet = Packet::for_function(chip.function_id(&function("a")).unwrap());
        let keys = (1..=2 * cores as u64).chain((1..=2 * cores as u64).rev());
        let packets: Vec<Packet> =
            keys.zip(0..).map(|(key, place)| packet.key(key).at(100 * place)).collect();
        let (summary, _) =
            run_with(&chip, &packets, |run| run.configured_placement(Policy::KeyAffinity));
        assert!(summary.cores.iter().all(|core| core.setup_cycles == 2 * 24));
    }
}

#[test]
fn latency_holds_an_input_slot_of_the_fifo_but_neither_the_link_nor_an_output_slot() {
    let times = |input_fifo| {
        let mut link = Link::new(128.0);
        (link.latency_ns, link.input_fifo, link.output_fifo) = (29.2, input_fifo, 1);
        let (_, log) = run(&fixed(2, 10, 2).link(link).build().unwrap(), &packets(&[0, 1]));
        log.column(|record| (record.picked, record.accept, record.leaving, record.delivered))
    };
    assert_eq!(times(2), [(0, 32, 45, 79), (2, 34, 49, 83)]);
    assert_eq!(times(1), [(0, 32, 45, 79), (34, 66, 79, 113)]);
}
