//! The host: it queues requests, picks their packets, and notes when each request is done.
//!
//! It keeps no time of its own. A model asks it for a packet in the cycle that the model has worked
//! out, and tells it when that packet has entered the chip and when its result is back.

mod closed_loops;
mod cutting;
mod feed;
mod queues;
mod rebalance;

pub(crate) use self::feed::Feed;
use self::queues::Queues;
use crate::arbiter::Arbiter;
use crate::job::{Job, Picked, owner};
use crate::observer::Observers;
use crate::stats::Statistics;
use crate::{Arbitration, Chip, Completion, Error, NEVER, Packet, Record, Summary, limits};

/// Observers hear of a run's progress once in so many packets.
const PACKETS_BETWEEN_PROGRESS: u64 = 256;
/// More than the link's FIFO holds, so that all that was picked at one look is accepted by the next.
const PACKETS_BETWEEN_LOOKS: u32 = 2 * limits::BUFFER_DEPTH;

pub(crate) struct Host<'a> {
    feed: Feed<'a>,
    /// `None` where packets simply go in the order of arrival. Then only the request that is being
    /// sent is in memory, however many wait.
    queues: Option<Box<Queues<'a>>>,
    /// Without queues, the latest packet of the last request that had several.
    sending: Picked,
    /// Without tenants there is one queue, and only its first request matters.
    has_tenants: bool,
    statistics: Statistics<'a>,
    pub(crate) observers: Observers<'a>,
    until_progress: u64,
    /// The oldest arrival at the host when it last looked, and the packets until it looks again.
    oldest_arrival: u64,
    until_look: u32,
}

/// Packets to come that differ from those just sent only in their numbers.
pub(crate) struct Stretch {
    /// Changes when anything ends the stretch.
    pub(crate) name: (u64, u64),
    /// The packets delivered so far, of any request.
    pub(crate) delivered: u64,
    pub(crate) packets: u64,
    /// They repeat after this many.
    pub(crate) period: u64,
    /// From this cycle on, another request may come between them.
    pub(crate) undisturbed_until: u64,
}

impl<'a> Host<'a> {
    pub(crate) fn new(
        chip: &'a Chip,
        feed: Feed<'a>,
        arbiter: Option<Box<dyn Arbiter + 'a>>,
        warmup_packets: u64,
        observers: Observers<'a>,
    ) -> Self {
        let has_tenants = feed.workload.has_tenants();
        let needs_queues = arbiter.is_some()
            || chip.scheduler.admission.binds_late()
            || (has_tenants && chip.scheduler.arbitration != Arbitration::Fifo);
        Self {
            queues: needs_queues.then(|| Box::new(Queues::new(chip, arbiter))),
            sending: Picked::default(),
            has_tenants,
            statistics: Statistics::new(chip, warmup_packets, has_tenants),
            feed,
            observers,
            until_progress: PACKETS_BETWEEN_PROGRESS,
            oldest_arrival: 0,
            until_look: PACKETS_BETWEEN_LOOKS,
        }
    }

    /// The first cycle in which [`pick`](Self::pick) might give a packet, as far as is known, or
    /// [`NEVER`]. `opens` gives the cycle from which a waiting packet may go.
    #[inline(always)]
    pub(crate) fn next_chance(&self, opens: impl Fn(&Packet) -> u64) -> u64 {
        match &self.queues {
            None if self.sending.packets_left > 0 => 0,
            None => self.feed.next_arrival,
            Some(queues) => {
                let sees_arrivals = self.has_tenants || queues.heads().is_empty();
                let arrival = if sees_arrivals { self.feed.next_arrival } else { NEVER };
                queues.heads().iter().map(|head| opens(&head.packet)).fold(arrival, u64::min)
            }
        }
    }

    /// Gives the packet that goes in cycle `now`, or returns false. Every request that is done by
    /// then must have been reported. `may_go` is asked only under late binding.
    #[inline(always)]
    pub(crate) fn pick(
        &mut self,
        now: u64,
        may_go: impl Fn(&Packet) -> bool,
        picked: &mut Picked,
    ) -> Result<bool, Error> {
        if self.queues.as_ref().is_some_and(|queues| !queues.lets_pass()) {
            return self.pick_from_queues(now, may_go, picked);
        }
        if self.sending.packets_left > 0 {
            self.sending.advance(1);
            *picked = self.sending;
            return Ok(true);
        }
        if self.feed.next_arrival > now {
            return Ok(false);
        }
        take(&mut self.feed, &mut self.observers, picked)?;
        if let Some(queues) = &mut self.queues {
            let is_alone = self.feed.next_arrival > now && picked.packets_left == 0;
            if !(is_alone && may_go(&picked.packet)) {
                queues.push(picked, self.feed.workload)?;
                return self.pick_from_queues(now, may_go, picked);
            }
        } else if picked.packets_left > 0 {
            self.sending = *picked;
        }
        Ok(true)
    }

    #[inline(never)]
    fn pick_from_queues(
        &mut self,
        now: u64,
        may_go: impl Fn(&Packet) -> bool,
        picked: &mut Picked,
    ) -> Result<bool, Error> {
        let Some(queues) = &mut self.queues else { return Ok(false) };
        while self.feed.next_arrival <= now && (self.has_tenants || queues.heads().is_empty()) {
            take(&mut self.feed, &mut self.observers, picked)?;
            queues.push(picked, self.feed.workload)?;
        }
        queues.pick(now, may_go, picked)
    }

    /// A packet has the input bus, in the order of picking. `record` has its times up to `accept`,
    /// and `head` is when it was first in line for the bus.
    #[inline(always)]
    pub(crate) fn accepted(&mut self, job: &Job, record: &Record, head: u64) -> Result<(), Error> {
        self.statistics.accepted(job, record, head);
        self.until_look -= 1;
        if self.until_look == 0 {
            self.forget_old_turns(record.picked);
        }
        if self.observers.want_packets {
            let packet = job.picked.packet;
            self.observers.tell(|observer| observer.admitted(&packet))?;
        }
        Ok(())
    }

    /// Lets the statistics forget who was in the way before any waiting request came.
    #[cold]
    fn forget_old_turns(&mut self, now: u64) {
        self.statistics.forget_before(self.oldest_arrival);
        let heads = self.queues.iter().flat_map(|queues| queues.heads()).map(|head| head.packet);
        let waiting = heads.chain((self.sending.packets_left > 0).then_some(self.sending.packet));
        self.oldest_arrival = waiting
            .map(|packet| packet.arrival)
            .fold(now.min(self.feed.oldest_arrival()), u64::min);
        self.until_look = PACKETS_BETWEEN_LOOKS;
    }

    /// A result is back, in the order of leaving.
    #[inline(always)]
    pub(crate) fn delivered(&mut self, job: &Job, record: &Record) -> Result<(), Error> {
        let measured = self.statistics.delivered(job, record);
        if job.ends_request() {
            self.feed.done(record.tenant, record.delivered);
        }
        if self.observers.want_requests {
            let bytes = job.ends_request().then_some(job.picked.request_bytes);
            self.tell_of_delivery(*record, bytes, measured)?;
        }
        self.until_progress -= 1;
        if self.until_progress == 0 { self.report_progress(record.delivered) } else { Ok(()) }
    }

    /// `request_bytes` is given with the last packet of a request.
    #[inline(never)]
    fn tell_of_delivery(
        &mut self,
        record: Record,
        request_bytes: Option<u64>,
        measured: bool,
    ) -> Result<(), Error> {
        if self.observers.want_packets {
            self.observers.tell(|observer| observer.retired(&record))?;
        }
        let Some(bytes) = request_bytes else { return Ok(()) };
        let Record { request, tenant, arrival, delivered: done, .. } = record;
        let completion =
            Completion { request, tenant, bytes, arrival, done, measured, last_packet: record };
        self.observers.tell(|observer| observer.done(&completion))
    }

    #[cold]
    pub(crate) fn report_progress(&mut self, cycle: u64) -> Result<(), Error> {
        self.until_progress = PACKETS_BETWEEN_PROGRESS;
        let (packets, requests) = self.statistics.counts();
        self.observers.progress(crate::Progress { packets, requests, cycle })
    }

    /// The packets like the one just delivered that are sure to follow it, if there are at least
    /// `least` and nobody needs to see each.
    #[inline(always)]
    pub(crate) fn stretch_after(&self, job: &Job, least: u64) -> Option<Stretch> {
        if job.picked.packets_left <= least && self.feed.backlog().is_none() {
            return None;
        }
        let mut stretch = Stretch {
            name: (NEVER, 0),
            delivered: self.statistics.counts().0,
            packets: 0,
            period: 1,
            undisturbed_until: NEVER,
        };
        if job.picked.packets_left > least && !self.observers.want_packets {
            // The last packet may be short, and ends the request.
            (stretch.name.0, stretch.packets) =
                (job.picked.packet.request, job.picked.packets_left - 1);
            if let Some(queues) = &self.queues {
                if !queues.is_steady() || !self.statistics.can_repeat_queued() {
                    return None;
                }
                stretch.name.1 = queues.joined;
                stretch.undisturbed_until =
                    if self.has_tenants { self.feed.next_arrival } else { NEVER };
            }
        } else {
            let backlog = self.feed.backlog().filter(|backlog| backlog.packets > least)?;
            if self.observers.want_requests || self.queues.is_some() {
                return None;
            }
            (stretch.packets, stretch.period) = (backlog.packets, backlog.period);
        }
        stretch.packets = stretch.packets.min(self.statistics.packets_in_this_phase());
        Some(stretch)
    }

    /// As if the packets of `period` had gone through again `times` over, each time `cycles` later.
    pub(crate) fn repeat(
        &mut self,
        period: &[(Job, Record)],
        times: u64,
        cycles: u64,
    ) -> Result<(), Error> {
        self.statistics.repeat(period, times, cycles);
        let (job, packets) = (&period[0].0, period.len() as u64 * times);
        match &mut self.queues {
            Some(queues) => queues.advance(owner(job.picked.packet.tenant), packets)?,
            None if self.sending.packets_left > 0 => self.sending.advance(packets),
            None => self.feed.skip_backlog(packets),
        }
        Ok(())
    }

    pub(crate) fn summary(self, verified_blocks: Option<u64>) -> Result<Summary, Error> {
        self.feed.check_end()?;
        let workload = self.feed.workload;
        self.statistics.summary(workload.tenants(), &workload.closed_loops(), verified_blocks)
    }
}

/// Takes the next request. Observers learn its tenant's name before any policy is asked about it.
#[inline(always)]
fn take(
    feed: &mut Feed<'_>,
    observers: &mut Observers<'_>,
    first: &mut Picked,
) -> Result<(), Error> {
    feed.take(first)?;
    if feed.tenant_count > observers.tenants_told {
        observers.tenants(feed.workload.tenants());
    }
    Ok(())
}
