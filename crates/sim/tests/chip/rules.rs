//! Each timing rule on a small case worked out by hand. Batches have two blocks, so two beats.

use std::sync::Arc;

use wbsim_sim::{Chip, Dispatch, Link, Order, Packet};

use crate::support::{Toy, With, fixed, function, packets, run, run_with, scheduler};

fn slow_and_fast(order: Order) -> Chip {
    let builder = Chip::builder(1000.0).scheduler(scheduler(|s| s.order = order));
    builder
        .cores(1, Arc::new(Toy::new("a", 100)))
        .cores(1, Arc::new(Toy::new("b", 10)))
        .build()
        .unwrap()
}

#[test]
fn a_short_batch_runs_as_long_but_crosses_the_bus_sooner() {
    let (summary, log) = run(&fixed(1, 10, 4).build().unwrap(), &[Packet::for_core(0).blocks(1)]);
    assert_eq!(log.column(|r| (r.loaded, r.start, r.finish, r.retired)), [(1, 2, 12, 13)]);
    assert_eq!((summary.blocks, summary.bits), (1, 128));
}

#[test]
fn only_a_change_of_key_costs_setup() {
    let chip = Chip::builder(1000.0).cores(1, Arc::new(Toy::new("a", 10))).build().unwrap();
    let keys = [7, 7, 0, 7, 8].map(|key| Packet::for_core(0).key(key));
    let (summary, log) = run(&chip, &keys);
    assert_eq!(log.column(|r| r.start), [27, 38, 49, 60, 95]);
    assert_eq!(summary.cores[0].setup_cycles, 48);
}

#[test]
fn in_order_dispatch_waits_for_the_setup_of_the_packet_ahead() {
    let builder = Chip::builder(1000.0).scheduler(scheduler(|s| s.dispatch = Dispatch::InOrder));
    let chip = builder.cores(2, Arc::new(Toy::new("a", 10))).build().unwrap();
    let (_, log) = run(&chip, &[Packet::for_core(0).key(1), Packet::for_core(1).key(1)]);
    assert_eq!(log.column(|r| (r.setup, r.start)), [(3, 27), (29, 53)]);
}

#[test]
fn a_change_of_cipher_costs_its_cycles_and_the_key() {
    let designs = vec![Arc::new(Toy::new("a", 10)) as _, Arc::new(Toy::new("b", 20)) as _];
    let chip = Chip::builder(1000.0).switching_cores(1, designs, 100).build().unwrap();
    let ask = |cipher| Packet::for_function(chip.function_id(&function(cipher)).unwrap()).key(1);
    let (_, log) = run(&chip, &[ask("a"), ask("b"), ask("b")]);
    assert_eq!(
        log.column(|r| (r.start - r.setup, r.finish - r.start)),
        [(24, 10), (124, 20), (0, 20)]
    );
}

#[test]
fn with_order_per_tenant_a_packet_passes_only_those_of_other_tenants() {
    let two = |second| [Packet::for_core(0).tenant(0), Packet::for_core(1).tenant(second)];
    let retired = |order, second| {
        run(&slow_and_fast(order), &two(second)).1.column(|r| (r.packet, r.retired))
    };
    assert_eq!(retired(Order::Global, 1), [(0, 105), (1, 107)]);
    assert_eq!(retired(Order::PerTenant, 0), [(0, 105), (1, 107)]);
    assert_eq!(retired(Order::PerTenant, 1), [(1, 17), (0, 105)]);
}

#[test]
fn a_later_packet_that_took_the_bus_delays_an_earlier_one() {
    // The second finishes a cycle before the first, or in the same cycle, when the older wins.
    let retired = |arrival| {
        let two = [Packet::for_core(0).tenant(0), Packet::for_core(1).tenant(1).at(arrival)];
        run(&slow_and_fast(Order::PerTenant), &two).1.column(|r| (r.packet, r.retired))
    };
    assert_eq!(retired(89), [(1, 104), (0, 106)]);
    assert_eq!(retired(90), [(0, 105), (1, 107)]);
}

#[test]
fn the_wait_behind_a_slow_tenant_is_charged_to_it() {
    let two = [Packet::for_core(0).tenant(0), Packet::for_core(1).tenant(1)];
    let (summary, _) = run(&slow_and_fast(Order::Global), &two);
    assert!(summary.tenants[0].held_by.is_empty());
    // Two cycles for the input bus, and from its finish at 15 until 105.
    let held = &summary.tenants[1].held_by;
    assert_eq!((held.len(), &held[0].tenant[..], held[0].cycles), (1, "t0", 92.0));

    let (summary, _) = run(&slow_and_fast(Order::Global), &[Packet::for_core(0), two[1]]);
    assert_eq!(
        (&summary.tenants[1].held_by[0].tenant[..], summary.tenants[1].held_by[0].cycles),
        ("", 92.0)
    );
}

#[test]
fn rebalancing_deals_each_window_out_over_its_cores() {
    let chip = fixed(3, 10, 2).scheduler(scheduler(|s| s.rebalance_window = 5)).build().unwrap();
    let (_, log) = run(&chip, &packets(&[1, 1, 1, 0, 2, 2, 2, 0]));
    assert_eq!(log.column(|r| r.packet), [0, 3, 4, 1, 2, 5, 7, 6]);
}

#[test]
fn the_link_keeps_fractions_of_a_cycle() {
    // 256 bits at 102.4 a cycle take 2.5 cycles.
    let (summary, log) =
        run(&fixed(4, 10, 2).link(Link::new(102.4)).build().unwrap(), &packets(&[0, 1, 2, 3]));
    assert_eq!(log.column(|r| r.accept), [3, 5, 8, 10]);
    assert_eq!(log.column(|r| r.retired), [18, 20, 23, 25]);
    assert_eq!(log.column(|r| r.delivered), [21, 23, 26, 28]);
    assert_eq!((summary.cycles, summary.latency_cycles.max), (28, 28));
}

#[test]
fn the_link_does_not_drift_past_a_whole_cycle() {
    // 256 bits at 3.75 a cycle: every 15th packet ends exactly on a cycle.
    let (_, log) = run(&fixed(4, 10, 2).link(Link::new(3.75)).build().unwrap(), &packets(&[0; 30]));
    assert_eq!(
        log.column(|r| r.accept),
        (1..=30).map(|n: u64| (n * 1024).div_ceil(15)).collect::<Vec<_>>()
    );
}

#[test]
fn after_a_warm_up_the_rate_is_the_steady_one_whatever_the_buffers_held() {
    let sequence: Vec<u32> = (0..2000).map(|packet| packet % 10).collect();
    for (depth, warmup) in [(1, 1000), (64, 1000), (1, 1001), (64, 1009)] {
        let chip =
            fixed(10, 99, 2).scheduler(scheduler(|s| s.input_buffer = depth)).build().unwrap();
        let (summary, _) = run_with(&chip, &packets(&sequence), |run| run.warmup_packets(warmup));
        assert!(
            (0.99 * 25.6..=25.6).contains(&summary.throughput_gbps),
            "{}",
            summary.throughput_gbps
        );
    }
}

#[test]
fn a_full_fifo_pushes_back() {
    let times = |input_fifo, output_fifo| {
        let mut link = Link::new(32.0);
        (link.input_fifo, link.output_fifo) = (input_fifo, output_fifo);
        let chip = fixed(2, 10, 2).link(link).build().unwrap();
        run(&chip, &packets(&[0, 1])).1.column(|r| (r.accept, r.leaving))
    };
    assert_eq!(times(2, 2), [(8, 21), (16, 29)]);
    assert_eq!(times(1, 2), [(8, 21), (18, 31)]);
    assert_eq!(times(2, 1), [(8, 21), (16, 31)]);
}

#[test]
fn an_empty_chip_jumps_and_times_keep_all_64_bits() {
    let late = 1 << 59;
    let (summary, _) = run(&fixed(1, 10, 2).build().unwrap(), &[Packet::for_core(0).at(late)]);
    assert_eq!((summary.cycles, summary.cores[0].idle_cycles), (late + 15, late + 5));
}

#[test]
fn warm_up_is_left_out_of_rates_and_latencies_but_not_of_counts() {
    let three = [Packet::for_core(0), Packet::for_core(0), Packet::for_core(0).at(1000)];
    let (summary, _) =
        run_with(&fixed(1, 10, 2).build().unwrap(), &three, |run| run.warmup_packets(2));
    assert_eq!((summary.cycles, summary.packets, summary.cores[0].busy_cycles), (1015, 3, 30));
    assert_eq!(summary.measured.map(|m| (m.from_cycle, m.cycles, m.packets)), Some((26, 989, 1)));
    assert_eq!((summary.latency_cycles.max, summary.utilization), (15, 10.0 / 989.0));
    assert!((summary.throughput_gbps - 256.0 / 989.0).abs() < 1e-12);
}
