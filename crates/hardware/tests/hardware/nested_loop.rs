//! The ring for any nested loop.

use proptest::collection::vec;
use proptest::prelude::*;
use wbsim_hardware::{Core, InnerLoop, RingCore, RingParams};

use crate::support::{seeded, ticks};

fn params(loops: &[(u32, u32)], outer_rounds: u32, handover_cycles: u32) -> RingParams {
    let inner = |(place, &(cycles, units))| InnerLoop::new(&format!("l{place}"), cycles, units);
    let loops = loops.iter().enumerate().map(inner).collect::<Result<_, _>>().unwrap();
    let mut params = RingParams::new(loops, outer_rounds);
    params.handover_cycles = handover_cycles;
    params
}

#[test]
fn it_gives_table_4s_counts_for_the_ciphers_that_have_no_extra_cycle() {
    let rows =
        [([(64, 4), (32, 2)], 10, 1040), ([(32, 2); 2], 10, 688), ([(24, 2), (32, 2)], 7, 488)];
    for (loops, outer_rounds, cycles) in rows {
        let core = RingCore::new(&params(&loops, outer_rounds, 0)).unwrap();
        assert_eq!(core.cost(1).run_cycles, cycles);
    }
}

#[test]
fn a_ring_that_cannot_be_is_refused() {
    let key = |result: Result<InnerLoop, wbsim_hardware::ParameterError>| result.unwrap_err().key;
    assert_eq!(key(InnerLoop::new("a", 0, 1)), "cycles");
    assert_eq!(key(InnerLoop::new("a", 3, 4)), "units");
    for name in ["", "1st", "a.b", "a\n$end", &"a".repeat(33)] {
        assert_eq!(key(InnerLoop::new(name, 3, 1)), "name");
    }
    let alike = ["s box", "s-box"].map(|name| InnerLoop::new(name, 1, 1).unwrap());
    for (params, key) in [
        (params(&[], 1, 0), "loops"),
        (params(&[(1000, 1000), (25, 25)], 1, 0), "loops"),
        (RingParams::new(alike.to_vec(), 1), "loops"),
        (params(&[(1, 1)], 0, 0), "outer_rounds"),
        (params(&[(1_000_000, 1)], 1_000_000, 1), "outer_rounds"),
    ] {
        assert_eq!(RingCore::new(&params).unwrap_err().key, key);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Eq. (1) in the paper's own terms, with its `+ 1` as the handover.
    #[test]
    fn the_stepped_ring_takes_the_time_of_equation_1_as_printed(
        loops in vec((1..=40u32, 1..=5u32).prop_map(|(cycles, units)| (cycles, units.min(cycles))), 1..=4),
        outer_rounds in 1..=6u32,
        handover in 0..=2u32,
    ) {
        let share = |&(cycles, units): &(u32, u32)| (0..units).map(move |n| (cycles - n).div_ceil(units));
        let rounds: Vec<u32> = loops.iter().flat_map(share).collect();
        let largest = |upto: usize| *rounds[..=upto].iter().max().unwrap();
        let last = rounds.len() - 1;
        let periodic = (largest(last) + handover) * rounds.len() as u32 * outer_rounds;
        let filling: u32 = rounds[..last].iter().map(|n| n + handover).sum();
        let delta: u32 = (0..last).map(|i| largest(i) - rounds[i]).sum();
        let printed = u64::from(periodic + filling + delta);

        let core = RingCore::new(&params(&loops, outer_rounds, handover))?;
        prop_assert_eq!(core.batch_blocks() as usize, rounds.len());
        let stepped = ticks(&mut *core.controller().unwrap(), core.batch_blocks());
        prop_assert_eq!([stepped, core.cost(1).run_cycles, core.equation_cycles().unwrap()], [printed; 3]);
    }
}
