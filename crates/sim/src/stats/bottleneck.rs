//! Names what limited a run, from the cycles that its packets needed of each resource.

use std::ops::RangeInclusive;

use super::tally::Tally;
use super::{Bottleneck, Limit, Measured, Resource};
use crate::chip::Timing;
use crate::{Chip, Link};

/// A run that loses less than this share of its time beyond the tightest bound is limited by that.
const LOST_SHARE: f64 = 0.1;
/// A backlog that outlasts the last arrival by more than this share of the arrivals' span has grown.
const BACKLOG_SHARE: f64 = 0.02;

/// The ticks that packets took on each direction of the link.
#[derive(Default)]
pub(super) struct LinkUse {
    inward: u128,
    outward: u128,
    /// The most that one packet took, both ways together.
    longest: u128,
    longest_inward: u128,
}

impl LinkUse {
    pub(super) fn add(&mut self, link: &Link, clock_mhz: f64, timing: &Timing) {
        let inward = link.ticks(timing.input_bits, clock_mhz);
        let outward = link.ticks(timing.output_bits, clock_mhz);
        self.inward += inward;
        self.outward += outward;
        self.longest = self.longest.max(inward + outward);
        self.longest_inward = self.longest_inward.max(inward);
    }
}

fn cycles(ticks: u128) -> f64 {
    ticks as f64 / Link::TICKS_PER_CYCLE as f64
}

pub(super) struct Demand<'a> {
    pub(super) chip: &'a Chip,
    pub(super) tally: &'a Tally,
    pub(super) link: &'a LinkUse,
    pub(super) window: Measured,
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
        1.0 - 1.0 / self.window.packets as f64
    }

    pub(super) fn offered_gbps(&self) -> Option<f64> {
        let bits = self.window.bits as f64 * self.gaps_per_packet();
        (self.arrival_span() > 0.0).then(|| self.chip.gbps(bits, self.arrival_span()))
    }

    pub(super) fn is_overload(&self) -> bool {
        let span = self.arrival_span();
        let end = self.window.from_cycle + self.window.cycles;
        let one_passage = self.longest_transit as f64 + cycles(self.link.longest) + 2.0;
        let backlog = (end - self.arrivals.end()) as f64 - one_passage;
        let beyond_capacity = |need: &Need| need.cycles * self.gaps_per_packet() > span;
        self.hardware_needs().iter().any(beyond_capacity) || backlog > BACKLOG_SHARE * span
    }

    pub(super) fn bottleneck(&self) -> Bottleneck {
        let mut needs = self.hardware_needs();
        let until_last_arrival = self.arrivals.end().saturating_sub(self.window.from_cycle);
        if until_last_arrival > 0 {
            needs.push(Need {
                kind: Resource::OfferedLoad,
                core: None,
                cycles: until_last_arrival as f64,
            });
        }
        // Stable, so among equals the earlier in the packet's way is named.
        needs.sort_by(|a, b| b.cycles.total_cmp(&a.cycles));

        // Just past capacity the arrivals still take nearly the whole run, but are not what limits it.
        let is_overload = self.is_overload();
        let limiting = needs.iter().find(|need| !is_overload || need.kind != Resource::OfferedLoad);
        let tightest = limiting.unwrap_or(&needs[0]);
        let lost = self.window.cycles as f64 - tightest.cycles - self.filling(tightest.kind);
        let cores_used = self.tally.cores.iter().filter(|core| core.packets > 0).count();
        let (kind, core) = if lost <= LOST_SHARE * self.window.cycles as f64 {
            (tightest.kind, tightest.core)
        } else if self.empty_cycles as f64 >= lost / 2.0 {
            (Resource::OfferedLoad, None)
        } else if cores_used > 1 {
            (Resource::Ordering, None)
        } else {
            (tightest.kind, tightest.core)
        };
        let limit = |need: &Need| Limit {
            kind: need.kind,
            core: need.core,
            bound_gbps: self.chip.gbps(self.window.bits as f64, need.cycles),
        };
        Bottleneck {
            kind,
            core,
            bound_gbps: limit(&needs[0]).bound_gbps,
            limits: needs.iter().map(limit).collect(),
        }
    }

    /// Cycles that a typical packet spends before and after a resource. A run pays them once,
    /// however well it is scheduled.
    fn filling(&self, kind: Resource) -> f64 {
        let tally = self.tally;
        let packets = self.window.packets as f64;
        let outside_cores =
            (tally.beats_in + tally.beats_out) as f64 / packets + cycles(self.link.longest);
        let in_cores: f64 =
            tally.cores.iter().map(|core| (core.packets + core.setup + core.busy) as f64).sum();
        match kind {
            // Each core in use waits for the bus to serve the others once.
            Resource::Core => {
                outside_cores * tally.cores.iter().filter(|core| core.packets > 0).count() as f64
            }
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
            let mut inward = self.link.inward;
            if self.window.from_cycle > 0 {
                // A FIFO's worth may have crossed before the window began.
                inward =
                    inward.saturating_sub(self.link.longest_inward * u128::from(link.input_fifo));
            }
            let lane = |ticks: u128, beats: u64, depth: u32| {
                cycles(ticks).max((cycles(ticks) + beats as f64) / f64::from(depth))
            };
            let inward = lane(inward, tally.beats_in, link.input_fifo);
            let outward = lane(self.link.outward, tally.beats_out, link.output_fifo);
            needs.push(Need { kind: Resource::Link, core: None, cycles: inward.max(outward) });
        }
        needs
    }
}
