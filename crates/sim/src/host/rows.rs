//! Packets that are picked in a row. Where nothing in the chip can change their order, the host
//! hands out a batch at once, and hears of them when all have been delivered.

use super::Host;
use crate::Error;
use crate::job::Job;

impl Host<'_> {
    /// Whether the order of picking is that of arrival, whatever happens in the chip.
    pub(crate) fn picks_in_order_of_arrival(&self) -> bool {
        self.queues.is_none() && self.feed.is_in_plain_order
    }

    /// For such a host: gives the packets that go next, each at its arrival or once the way in is
    /// free. It stops at any that needs a closer look, such as one in a stretch of over `least`.
    #[inline(never)]
    pub(crate) fn pick_in_a_row(&mut self, jobs: &mut [Box<Job>], least: u64) -> usize {
        if self.feed.backlog().is_some_and(|backlog| backlog.packets > least)
            && !self.observers.want_requests
        {
            return 0;
        }
        self.learn_of_tenants();
        let longest = if self.observers.want_packets { u64::MAX } else { least };
        let room = self.statistics.packets_in_this_phase().min(jobs.len() as u64) as usize;
        let mut count = 0;
        while count < room && self.sending.packets_left <= longest {
            if self.sending.packets_left > 0 {
                self.sending.advance(1);
                jobs[count].picked = self.sending;
                count += 1;
                continue;
            }
            match self.feed.take_in_a_row(&mut jobs[count..room]) {
                0 => break,
                taken => count += taken,
            }
            if !jobs[count - 1].ends_request() {
                self.sending = jobs[count - 1].picked;
            }
        }
        count
    }

    /// Packets that were picked in a row have been accepted and delivered, in that order.
    #[inline(never)]
    pub(crate) fn passed_in_a_row(&mut self, jobs: &[Box<Job>]) -> Result<(), Error> {
        let Some(last) = jobs.last() else { return Ok(()) };
        if self.observers.want_requests {
            for job in jobs {
                if self.observers.want_packets {
                    self.observers.admitted(job)?;
                }
                self.observers.delivered(job, self.statistics.is_measuring())?;
            }
        }
        self.statistics.passed(jobs);
        self.count_accepted(jobs.len() as u64, last.times.picked);
        self.count_delivered(jobs.len() as u64, last.times.delivered)
    }
}
