//! Cycles as real time, in the whole ticks that waveforms and traces count.

use std::io;

/// Each time is rounded by itself, so that errors do not add up. It is worked out in integers,
/// since an `f64` holds every picosecond of only two and a half hours.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// The length of one span of time in ticks, and of the same span in half cycles.
    ticks: u128,
    half_cycles: u128,
}

impl Clock {
    pub(crate) fn new(mhz: f64, ticks_per_us: u64) -> Self {
        const SPAN_US: u64 = 1_000_000_000;
        Self {
            ticks: u128::from(ticks_per_us) * u128::from(SPAN_US),
            half_cycles: 2 * ((mhz * SPAN_US as f64).round() as u128).max(1),
        }
    }

    pub(crate) fn start_of(self, cycle: u64) -> io::Result<u64> {
        self.edge(cycle, 0)
    }

    pub(crate) fn middle_of(self, cycle: u64) -> io::Result<u64> {
        self.edge(cycle, 1)
    }

    fn edge(self, cycle: u64, half: u128) -> io::Result<u64> {
        let scaled = (2 * u128::from(cycle) + half) * self.ticks;
        // Viewers count in signed 64 bits.
        let time = i64::try_from((scaled + self.half_cycles / 2) / self.half_cycles);
        time.map(i64::unsigned_abs).map_err(|_| {
            let problem = format!("cycle {cycle} is later than this format can count");
            io::Error::new(io::ErrorKind::InvalidInput, problem)
        })
    }
}
