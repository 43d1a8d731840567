//! Statistics of a backlog: full batches that are all there in cycle 0 and name only their cores.
//!
//! All that is the same for each such packet of a core is multiplied out at the end, and the rest
//! is taken a run at a time.

use super::Statistics;

/// A core's share of a backlog, whose packets differ only in how long it held their results.
#[derive(Clone, Copy, Default)]
pub(crate) struct BacklogTally {
    pub(crate) packets: u64,
    pub(crate) held: u64,
}

impl Statistics<'_> {
    pub(crate) fn has_warmup(&self) -> bool {
        self.warmup_packets > 0
    }

    /// The times of consecutive packets, of which there is at least one.
    pub(crate) fn backlog_run(&mut self, retired: &[u64], transit: &[u64]) {
        self.latency.record_rising(retired);
        self.transit.record_all(transit);
        (self.first_arrival, self.end) = (0, retired[retired.len() - 1]);
    }

    /// Once for each core, at the end of the backlog.
    pub(crate) fn backlog_of(&mut self, core: usize, tally: BacklogTally) {
        self.measured.add_backlog(self.chip, core, tally);
    }
}
