//! Skips whole periods of a long stretch of equal packets.
//!
//! If the engine's state, seen from the earliest cycle that still matters, equals what it was some
//! packets ago, then those packets will repeat exactly. Brent's method finds such a pair: keep one
//! earlier state, and replace it at ever longer intervals.
//!
//! Only the link counts parts of a cycle. Those need not repeat, as long as no whole cycle changes.

use super::dispatcher::Dispatcher;
use super::link::Lane;
use super::slots::Visitor;
use crate::host::{Host, Stretch};
use crate::job::Job;
use crate::{Chip, Error, NEVER, limits};

/// The longest period that is looked for, since its packets are kept in memory.
const LONGEST_PERIOD: u64 = 4 * limits::CORES as u64;
/// Comparing states may cost this many words for each packet.
const WORDS_PER_PACKET: usize = 32;

/// If the link's drift allows fewer repeats of a period, a longer and better one is looked for.
const REPEATS_THAT_PAY: u64 = 16;

/// The cores and all behind them, as the finder sees them.
pub(super) trait Periodic {
    /// The packets that have entered, and whose delivery the host has not heard of.
    fn packets_held(&self) -> u64;

    /// When the first of those was picked, or [`NEVER`].
    fn oldest_pick(&self) -> u64;

    fn output_lane(&mut self) -> Option<&mut Lane>;

    /// Shows all that decides the times of those packets and of later ones.
    fn visit(&mut self, visitor: &mut impl Visitor);

    /// The times that `visit` shows have been moved on, and what follows from them must be too.
    fn skipped(&mut self, _packets: u64, _cycles: u64) {}
}

pub(super) struct PeriodFinder {
    /// In fewer packets, finding a period would not pay.
    pub(super) shortest_stretch: u64,
    first_interval: u64,
    stretch: Option<(u64, u64)>,
    /// The packets that had entered when it last watched; one more each time, if none came between.
    entered: u64,
    /// From the pick to the delivery of the last packet delivered.
    last_transit: u64,
    interval: u64,
    until_replaced: u64,
    earlier: Option<Earlier>,
    /// The packets delivered since the earlier state.
    period: Vec<Job>,
    last_compared: usize,
    spare: Vec<u64>,
}

struct Earlier {
    cycle: u64,
    /// Differs in most states that differ, and is cheap to compare.
    signature: (usize, u64, u64),
    state: Vec<u64>,
    ages: Vec<u64>,
}

/// Writes a state down as seen from one cycle. All times before that cycle have the same effect.
struct Describe<'s>(&'s mut Vec<u64>, u64);

impl Visitor for Describe<'_> {
    fn time(&mut self, cycle: &mut u64) {
        self.0.push(if *cycle == NEVER { NEVER } else { (*cycle + 1).saturating_sub(self.1) });
    }

    fn value(&mut self, value: u64) {
        self.0.push(value);
    }
}

struct Delay(u64);

impl Visitor for Delay {
    fn time(&mut self, cycle: &mut u64) {
        *cycle = cycle.saturating_add(self.0);
    }

    fn value(&mut self, _: u64) {}
}

fn lanes<'a>(
    dispatcher: &'a mut Dispatcher<'_>,
    cores: &'a mut impl Periodic,
) -> impl Iterator<Item = &'a mut Lane> {
    dispatcher.link.iter_mut().chain(cores.output_lane())
}

fn repeats_left(dispatcher: &mut Dispatcher<'_>, cores: &mut impl Periodic) -> u64 {
    lanes(dispatcher, cores).map(|lane| lane.repeats_left()).fold(u64::MAX, u64::min)
}

/// Writes down the state in which packets like `job` find the engine, and returns the cycle from
/// which it is seen. `None` if the placement does not say what it remembers.
fn describe(
    job: &Job,
    dispatcher: &mut Dispatcher<'_>,
    cores: &mut impl Periodic,
    state: &mut Vec<u64>,
) -> Option<u64> {
    let now = dispatcher.way_in_free.min(cores.oldest_pick());
    state.clear();
    cores.visit(&mut Describe(state, now));
    dispatcher.visit(&mut Describe(state, now));
    dispatcher.placer.describe(&job.picked.packet, state).then_some(now)
}

impl PeriodFinder {
    pub(super) fn new(chip: &Chip) -> Self {
        let first_interval = chip.core_count() as u64 + 2;
        Self {
            shortest_stretch: 4 * first_interval,
            first_interval,
            stretch: None,
            entered: 0,
            last_transit: 0,
            interval: 0,
            until_replaced: 0,
            earlier: None,
            period: Vec::new(),
            last_compared: 0,
            spare: Vec::new(),
        }
    }

    /// Takes the packet that has just entered and those delivered since the one before it. Skips
    /// ahead if they complete a period.
    #[inline(never)]
    pub(super) fn watch(
        &mut self,
        job: &Job,
        delivered: &[Job],
        dispatcher: &mut Dispatcher<'_>,
        cores: &mut impl Periodic,
        host: &mut Host<'_>,
    ) -> Result<(), Error> {
        let Some(stretch) = &host.stretch_after(job, self.shortest_stretch) else { return Ok(()) };
        let entered = stretch.delivered + cores.packets_held();
        let follows = std::mem::replace(&mut self.entered, entered) + 1 == entered;
        if self.stretch.replace(stretch.name) != Some(stretch.name) || !follows {
            (self.interval, self.until_replaced) = (self.first_interval, self.first_interval);
            self.earlier = None;
        }
        if let Some(last) = delivered.last() {
            self.last_transit = last.times.delivered - last.times.picked;
        }
        let signature = (job.core, cores.packets_held(), self.last_transit);
        if let Some(earlier) = &self.earlier {
            self.period.extend_from_slice(delivered);
            let packets = self.period.len();
            if signature == earlier.signature
                && (packets as u64).is_multiple_of(stretch.period)
                && (packets - self.last_compared) * WORDS_PER_PACKET >= earlier.state.len()
                && repeats_left(dispatcher, cores)
                    >= REPEATS_THAT_PAY.min(stretch.packets / packets as u64)
            {
                self.last_compared = packets;
                // Cores that took no packet of the period must also have been used longest ago.
                let same_order = |(&then, now): (&u64, u64)| {
                    if then <= packets as u64 { now == then } else { now > packets as u64 }
                };
                if let Some(now) = describe(job, dispatcher, cores, &mut self.spare)
                    && self.spare == earlier.state
                    && now > earlier.cycle
                    && earlier.ages.iter().zip(dispatcher.placer.ages()).all(same_order)
                {
                    return self.skip(now - earlier.cycle, stretch, dispatcher, cores, host);
                }
            }
        }
        self.until_replaced -= 1;
        if self.until_replaced == 0 {
            self.interval = (2 * self.interval).min(LONGEST_PERIOD);
            (self.until_replaced, self.last_compared) = (self.interval, 0);
            self.period.clear();
            lanes(dispatcher, cores).for_each(Lane::mark);
            let mut state = Vec::with_capacity(self.spare.len());
            self.earlier = describe(job, dispatcher, cores, &mut state).map(|cycle| Earlier {
                cycle,
                signature,
                state,
                ages: dispatcher.placer.ages().collect(),
            });
        }
        Ok(())
    }

    fn skip(
        &mut self,
        cycles: u64,
        stretch: &Stretch,
        dispatcher: &mut Dispatcher<'_>,
        cores: &mut impl Periodic,
        host: &mut Host<'_>,
    ) -> Result<(), Error> {
        self.stretch = None;
        let packets = self.period.len() as u64;
        let last_delivery = self.period[self.period.len() - 1].times.delivered;
        let cycles_left = limits::CYCLE
            .saturating_sub(last_delivery.max(dispatcher.bus_free))
            .min(stretch.undisturbed_until.saturating_sub(dispatcher.way_in_free));
        // One period is left to simulate, so that the statistics see who was last in each place.
        let times = (stretch.packets / packets).min(cycles_left / cycles).saturating_sub(1);
        let times = times.min(repeats_left(dispatcher, cores));
        if times > 0 {
            lanes(dispatcher, cores).for_each(|lane| lane.drift(times));
            cores.visit(&mut Delay(times * cycles));
            cores.skipped(times * packets, times * cycles);
            dispatcher.visit(&mut Delay(times * cycles));
            dispatcher.placer.repeat(packets, times);
            host.repeat(&self.period, times, cycles)?;
        }
        Ok(())
    }
}
