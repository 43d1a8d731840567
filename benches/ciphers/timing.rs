//! Timing on a machine that does other work too.
//!
//! All cases take turns, and the best of many short runs counts, which sheds the other load.
//! Virtual machines hide the cycle counter, and the time-stamp counter does not follow the core's
//! clock. So the clock is measured: a chain of dependent 64-bit multiplications takes 3 cycles
//! each on x86-64 cores from AMD Zen and Intel Nehalem on, apart from Intel's small cores.

use std::hint::black_box;
use std::time::{Duration, Instant};

const CHAIN: u32 = 30_000;
const CYCLES_PER_MULTIPLICATION: f64 = 3.0;

/// A piece of work, and how long each run of it took.
pub(crate) struct Case {
    work: Box<dyn FnMut()>,
    times: Vec<Duration>,
}

impl Case {
    pub(crate) fn new(work: impl FnMut() + 'static) -> Self {
        Self { work: Box::new(work), times: Vec::new() }
    }

    fn time(&mut self) {
        // The first run fills the caches.
        (self.work)();
        let start = Instant::now();
        (self.work)();
        self.times.push(start.elapsed());
    }

    /// Of the best run.
    pub(crate) fn seconds(&self) -> f64 {
        self.times.iter().min().map_or(f64::NAN, Duration::as_secs_f64)
    }

    fn median_over_best(&self) -> f64 {
        let mut times = self.times.clone();
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64() / self.seconds()
    }
}

/// What the machine was like.
pub(crate) struct Conditions {
    pub(crate) hertz: f64,
    /// How often each case was timed.
    pub(crate) runs: usize,
    /// A case's median time over its best, as the mean of all cases.
    pub(crate) median_over_best: f64,
}

/// Times all cases in turns, at least once each.
pub(crate) fn take_turns(mut cases: Vec<&mut Case>, duration: Duration) -> Conditions {
    let mut clock = Case::new(|| {
        black_box((0..CHAIN).fold(black_box(3u64), |x, _| x.wrapping_mul(x)));
    });
    let end = Instant::now() + duration;
    while clock.times.is_empty() || Instant::now() < end {
        clock.time();
        cases.iter_mut().for_each(|case| case.time());
    }
    let spread: f64 = cases.iter().map(|case| case.median_over_best()).sum();
    Conditions {
        hertz: f64::from(CHAIN) * CYCLES_PER_MULTIPLICATION / clock.seconds(),
        runs: clock.times.len(),
        median_over_best: spread / cases.len() as f64,
    }
}
