//! Stretches of equal packets, within a long request or a backlog, through which a run may skip.

use super::Host;
use crate::job::Job;
use crate::{Error, NEVER};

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

impl Host<'_> {
    /// False if there is certainly no [`stretch_after`](Self::stretch_after) this packet.
    #[inline(always)]
    pub(crate) fn may_repeat(&self, job: &Job, least: u64) -> bool {
        job.picked.packets_left > least || self.feed.backlog().is_some()
    }

    /// The packets like the one just sent that are sure to follow it, if there are at least
    /// `least` and nobody needs to see each.
    pub(crate) fn stretch_after(&self, job: &Job, least: u64) -> Option<Stretch> {
        let mut stretch = Stretch {
            name: (NEVER, 0),
            delivered: self.statistics.packets_delivered(),
            packets: 0,
            period: 1,
            undisturbed_until: NEVER,
        };
        if job.picked.packets_left > least && !self.observers.want_packets {
            // The last packet may be short, and ends the request.
            (stretch.name.0, stretch.packets) =
                (job.picked.packet.request, job.picked.packets_left - 1);
            if let Some(queues) = &self.queues {
                // Whom a request for another function waits behind changes with every packet.
                let is_charged_alike =
                    self.statistics.has_one_way_in() || queues.all_wait_for(job.function);
                if !queues.is_steady() || !is_charged_alike {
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
    pub(crate) fn repeat(&mut self, period: &[Job], times: u64, cycles: u64) -> Result<(), Error> {
        self.statistics.repeat(period, times, cycles);
        let (job, packets) = (&period[0], period.len() as u64 * times);
        match &mut self.queues {
            Some(queues) => queues.advance(job.picked.owner, packets)?,
            None if self.sending.packets_left > 0 => self.sending.advance(packets),
            None => self.feed.skip_backlog(packets),
        }
        Ok(())
    }
}
