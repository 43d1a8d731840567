//! Closed formulas for the cycles of a batch. The stepped ring never uses them.

/// Eq. (1) of UpWB: the periodic part, then the warm-up, in which a slot waits for the slowest
/// stage reached so far.
pub(crate) fn ring_cycles(times: &[u64], outer_rounds: u64) -> u64 {
    periodic(times, outer_rounds) + warm_up(times, 0)
}

/// Eq. (1) with a stage of `front` cycles before the ring, which adds a slot to the warm-up.
pub(crate) fn fronted_ring_cycles(front: u64, times: &[u64], outer_rounds: u64) -> u64 {
    periodic(times, outer_rounds) + front + warm_up(times, front)
}

/// `blocks` blocks go once through stages of which the first is the slowest.
pub(crate) fn pipeline_cycles(stages: u64, first_stage: u64, blocks: u64) -> u64 {
    (blocks + stages - 1) * first_stage
}

fn periodic(times: &[u64], outer_rounds: u64) -> u64 {
    times.iter().max().map_or(0, |slowest| slowest * times.len() as u64 * outer_rounds)
}

fn warm_up(times: &[u64], shortest_slot: u64) -> u64 {
    let slots = times.iter().scan(shortest_slot, |slowest, &time| {
        *slowest = time.max(*slowest);
        Some(*slowest)
    });
    slots.take(times.len().saturating_sub(1)).sum()
}
