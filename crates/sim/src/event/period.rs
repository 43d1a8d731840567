//! Skips whole periods of a long stretch of equal packets.
//!
//! If the engine's state, seen from the cycle of the next pick, equals what it was some packets ago,
//! then those packets will repeat exactly. Brent's method finds such a pair: keep one earlier state,
//! and replace it at ever longer intervals.
//!
//! Only the link counts parts of a cycle. Those need not repeat, as long as no whole cycle changes.

use super::dispatcher::Dispatcher;
use super::link::Lane;
use super::one_pass::OnePass;
use super::slots::Visitor;
use crate::host::{Host, Stretch};
use crate::job::Job;
use crate::{Chip, Error, limits};

/// The longest period that is looked for, since its packets are kept in memory.
const LONGEST_PERIOD: u64 = 4 * limits::CORES as u64;
/// Comparing states may cost this many words for each packet.
const WORDS_PER_PACKET: usize = 32;

/// If the link's drift allows fewer repeats of a period, a longer and better one is looked for.
const REPEATS_THAT_PAY: u64 = 16;

pub(super) struct PeriodFinder {
    /// In fewer packets, finding a period would not pay.
    pub(super) shortest_stretch: u64,
    first_interval: u64,
    stretch: Option<(u64, u64)>,
    /// The packets delivered when it last watched; one more each time, if none has come between.
    delivered: u64,
    interval: u64,
    until_replaced: u64,
    earlier: Option<Earlier>,
    /// The packets since the earlier state.
    period: Vec<Job>,
    last_compared: usize,
    spare: Vec<u64>,
}

struct Earlier {
    cycle: u64,
    /// Differs in most states that differ, and is cheap to compare.
    signature: (usize, u64),
    state: Vec<u64>,
    ages: Vec<u64>,
}

/// Writes a state down as seen from one cycle. All times before that cycle have the same effect.
struct Describe<'s>(&'s mut Vec<u64>, u64);

impl Visitor for Describe<'_> {
    fn time(&mut self, cycle: &mut u64) {
        self.0.push((*cycle + 1).saturating_sub(self.1));
    }

    fn value(&mut self, value: u64) {
        self.0.push(value);
    }
}

struct Delay(u64);

impl Visitor for Delay {
    fn time(&mut self, cycle: &mut u64) {
        *cycle += self.0;
    }

    fn value(&mut self, _: u64) {}
}

fn lanes<'a>(
    dispatcher: &'a mut Dispatcher<'_>,
    cores: &'a mut OnePass,
) -> impl Iterator<Item = &'a mut Lane> {
    dispatcher.link.iter_mut().chain(&mut cores.output_bus.link)
}

fn repeats_left(dispatcher: &mut Dispatcher<'_>, cores: &mut OnePass) -> u64 {
    lanes(dispatcher, cores).map(|lane| lane.repeats_left()).fold(u64::MAX, u64::min)
}

impl PeriodFinder {
    pub(super) fn new(chip: &Chip) -> Self {
        let first_interval = chip.core_count() as u64 + 2;
        Self {
            shortest_stretch: 4 * first_interval,
            first_interval,
            stretch: None,
            delivered: 0,
            interval: 0,
            until_replaced: 0,
            earlier: None,
            period: Vec::new(),
            last_compared: 0,
            spare: Vec::new(),
        }
    }

    /// Takes the packet that has just been timed, and skips ahead if it completes a period.
    #[inline(never)]
    pub(super) fn deliver_and_watch(
        &mut self,
        timed: &mut Box<Job>,
        dispatcher: &mut Dispatcher<'_>,
        cores: &mut OnePass,
        host: &mut Host<'_>,
    ) -> Result<(), Error> {
        let job = **timed;
        host.delivered(timed)?;
        let Some(stretch) = &host.stretch_after(&job, self.shortest_stretch) else { return Ok(()) };
        let follows =
            std::mem::replace(&mut self.delivered, stretch.delivered) + 1 == stretch.delivered;
        if self.stretch.replace(stretch.name) != Some(stretch.name) || !follows {
            (self.interval, self.until_replaced) = (self.first_interval, self.first_interval);
            self.earlier = None;
        }
        let now = dispatcher.way_in_free;
        let signature = (job.core, job.times.delivered - job.times.picked);
        let describe =
            |dispatcher: &mut Dispatcher<'_>, cores: &mut OnePass, state: &mut Vec<u64>| {
                state.clear();
                cores.visit(&mut Describe(state, now));
                dispatcher.visit(&mut Describe(state, now));
                dispatcher.placer.describe(&job.picked.packet, state)
            };
        if let Some(earlier) = &self.earlier {
            self.period.push(job);
            let packets = self.period.len();
            if signature == earlier.signature
                && (packets as u64).is_multiple_of(stretch.period)
                && repeats_left(dispatcher, cores)
                    >= REPEATS_THAT_PAY.min(stretch.packets / packets as u64)
                && (packets - self.last_compared) * WORDS_PER_PACKET >= earlier.state.len()
            {
                self.last_compared = packets;
                describe(dispatcher, cores, &mut self.spare);
                // Cores that took no packet of the period must also have been used longest ago.
                let same_order = |(&then, now): (&u64, u64)| {
                    if then <= packets as u64 { now == then } else { now > packets as u64 }
                };
                if self.spare == earlier.state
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
            self.earlier = describe(dispatcher, cores, &mut state).then(|| Earlier {
                cycle: now,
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
        cores: &mut OnePass,
        host: &mut Host<'_>,
    ) -> Result<(), Error> {
        self.stretch = None;
        let packets = self.period.len() as u64;
        let last_delivery = self.period[self.period.len() - 1].times.delivered;
        let cycles_left = (limits::CYCLE - last_delivery)
            .min(stretch.undisturbed_until.saturating_sub(dispatcher.way_in_free));
        // One period is left to simulate, so that the statistics see who was last in each place.
        let times = (stretch.packets / packets).min(cycles_left / cycles).saturating_sub(1);
        let times = times.min(repeats_left(dispatcher, cores));
        if times > 0 {
            lanes(dispatcher, cores).for_each(|lane| lane.drift(times));
            cores.visit(&mut Delay(times * cycles));
            dispatcher.visit(&mut Delay(times * cycles));
            dispatcher.placer.repeat(packets, times);
            host.repeat(&self.period, times, cycles)?;
        }
        Ok(())
    }
}
