//! Names what limited a run, from the cycles that its packets needed of each resource.

use std::ops::RangeInclusive;

use super::tally::Tally;
use super::{Bottleneck, Limit, Measured, Resource};
use crate::chip::Timing;
use crate::{Chip, Link};

/// A run that loses less than this share of its time beyond the tightest bound is limited by that.
const LOST_SHARE: f64 = 0.1;
/// A line before the chip that has not cleared in this last share of the arrivals' span is growing.
const UNBROKEN_SHARE: f64 = 0.5;

/// What packets took of one direction of the link.
#[derive(Clone, Copy, Default)]
struct LaneUse {
    ticks: u128,
    /// A FIFO slot is held for whole cycles.
    whole_cycles: u128,
}

#[derive(Default)]
pub(super) struct LinkUse {
    inward: LaneUse,
    outward: LaneUse,
    /// The most ticks that one packet took, both ways together.
    longest: u128,
}

impl LinkUse {
    /// Returns the cycles in which the packet could cross an idle link inwards.
    pub(super) fn add(&mut self, link: &Link, clock_mhz: f64, timing: &Timing) -> u64 {
        let [inward, outward] =
            [timing.input_bits, timing.output_bits].map(|bits| link.ticks(bits, clock_mhz));
        for (lane, ticks) in [(&mut self.inward, inward), (&mut self.outward, outward)] {
            lane.ticks += ticks;
            lane.whole_cycles += ticks.div_ceil(Link::TICKS_PER_CYCLE);
        }
        self.longest = self.longest.max(inward + outward);
        inward.div_ceil(Link::TICKS_PER_CYCLE) as u64
    }
}

fn cycles(ticks: u128) -> f64 {
    ticks as f64 / Link::TICKS_PER_CYCLE as f64
}

pub(super) struct Demand<'a> {
    pub(super) chip: &'a Chip,
    pub(super) tally: &'a Tally,
    pub(super) link: &'a LinkUse,
    pub(super) warmup_end: u64,
    pub(super) end: u64,
    pub(super) last_unhindered: u64,
    pub(super) arrivals: RangeInclusive<u64>,
    pub(super) empty_cycles: u64,
    pub(super) longest_transit: u64,
}

/// The least number of cycles in which a resource could have served the packets.
struct Need {
    kind: Resource,
    core: Option<usize>,
    cycles: f64,
}

impl Demand<'_> {
    fn arrival_span(&self) -> f64 {
        (self.arrivals.end() - self.arrivals.start()) as f64
    }

    /// `n` arrivals have `n - 1` gaps.
    fn gaps_per_packet(&self) -> f64 {
        1.0 - 1.0 / self.tally.packets() as f64
    }

    /// The time that the measured packets took. Some were under way when the warm-up ended, so that
    /// time alone could be less than their work needs, and give a rate that the chip cannot reach.
    pub(super) fn window(&self) -> Measured {
        let needed = self.hardware_needs().iter().map(|need| need.cycles).fold(1.0, f64::max);
        let cycles = (self.end - self.warmup_end).max(needed.ceil() as u64).min(self.end);
        Measured {
            from_cycle: self.end - cycles,
            cycles,
            packets: self.tally.packets(),
            bits: self.tally.bits as u64,
        }
    }

    pub(super) fn offered_gbps(&self) -> Option<f64> {
        let bits = self.tally.bits as f64 * self.gaps_per_packet();
        (self.arrival_span() > 0.0).then(|| self.chip.gbps(bits, self.arrival_span()))
    }

    pub(super) fn is_overload(&self) -> bool {
        let (span, last_arrival) = (self.arrival_span(), *self.arrivals.end());
        let beyond_capacity = |need: &Need| need.cycles * self.gaps_per_packet() > span;
        // Where ordering sets the capacity, no one resource is beyond its own.
        let one_passage = self.longest_transit as f64 + cycles(self.link.longest) + 2.0;
        let ends_with_a_line = (self.end - last_arrival) as f64 > one_passage;
        let unbroken = last_arrival - self.last_unhindered.max(*self.arrivals.start());
        self.hardware_needs().iter().any(beyond_capacity)
            || (ends_with_a_line && unbroken as f64 >= UNBROKEN_SHARE * span)
    }

    pub(super) fn bottleneck(&self) -> Bottleneck {
        let window = self.window();
        let mut needs = self.hardware_needs();
        let until_last_arrival = self.arrivals.end().saturating_sub(window.from_cycle);
        if until_last_arrival > 0 {
            needs.push(Need {
                kind: Resource::OfferedLoad,
                core: None,
                cycles: until_last_arrival as f64,
            });
        }
        // Stable, so among equals the earlier in the packet's way is named.
        needs.sort_by(|a, b| b.cycles.total_cmp(&a.cycles));

        // Just past capacity the arrivals still take nearly the whole run, but do not limit it.
        let is_overload = self.is_overload();
        let limiting = needs.iter().find(|need| !is_overload || need.kind != Resource::OfferedLoad);
        let tightest = limiting.unwrap_or(&needs[0]);
        let time = window.cycles as f64 - if is_overload { self.empty_cycles as f64 } else { 0.0 };
        let lost = time - tightest.cycles - self.filling(tightest.kind);
        let (kind, core) = if lost <= LOST_SHARE * time {
            (tightest.kind, tightest.core)
        } else if !is_overload && self.empty_cycles as f64 >= lost / 2.0 {
            (Resource::OfferedLoad, None)
        } else if self.cores_used() > 1 {
            (Resource::Ordering, None)
        } else {
            (tightest.kind, tightest.core)
        };
        let limit = |need: &Need| Limit {
            kind: need.kind,
            core: need.core,
            bound_gbps: self.chip.gbps(window.bits as f64, need.cycles),
        };
        Bottleneck {
            kind,
            core,
            bound_gbps: limit(&needs[0]).bound_gbps,
            limits: needs.iter().map(limit).collect(),
        }
    }

    fn cores_used(&self) -> usize {
        self.tally.cores.iter().filter(|core| core.packets > 0).count()
    }

    /// Cycles that a typical packet spends before and after a resource. A run pays them once,
    /// however well it is scheduled.
    fn filling(&self, kind: Resource) -> f64 {
        let tally = self.tally;
        let packets = tally.packets() as f64;
        let outside_cores =
            (tally.beats_in + tally.beats_out) as f64 / packets + cycles(self.link.longest);
        let in_cores: f64 =
            tally.cores.iter().map(|core| (core.packets + core.setup + core.busy) as f64).sum();
        match kind {
            // Each core in use waits for the bus to serve the others once.
            Resource::Core => outside_cores * self.cores_used() as f64,
            _ => outside_cores + in_cores / packets,
        }
    }

    fn hardware_needs(&self) -> Vec<Need> {
        let tally = self.tally;
        // A dispatch takes a cycle of its own.
        let work =
            tally.cores.iter().map(|core| core.packets + core.setup + core.busy + core.draining);
        let (core, most_work) =
            work.enumerate().min_by_key(|&(_, work)| std::cmp::Reverse(work)).unwrap_or((0, 0));
        let slots = tally.cores.iter().map(|core| core.packets + core.setup + core.slot).max();
        let slots = slots.unwrap_or(0) as f64 / f64::from(self.chip.scheduler.input_buffer);

        let mut needs = vec![
            Need { kind: Resource::Core, core: Some(core), cycles: most_work as f64 },
            Need { kind: Resource::InputBus, core: None, cycles: slots.max(tally.beats_in as f64) },
            Need { kind: Resource::OutputBus, core: None, cycles: tally.beats_out as f64 },
        ];
        if let Some(link) = &self.chip.link {
            let lane = |used: LaneUse, beats: u64, depth: u32| {
                cycles(used.ticks).max((used.whole_cycles as f64 + beats as f64) / f64::from(depth))
            };
            let inward = lane(self.link.inward, tally.beats_in, link.input_fifo);
            let outward = lane(self.link.outward, tally.beats_out, link.output_fifo);
            needs.push(Need { kind: Resource::Link, core: None, cycles: inward.max(outward) });
        }
        needs
    }
}
