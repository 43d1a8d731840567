//! The request with the greatest latency, and the cycles around it.

use std::io;

use serde::{Deserialize, Serialize};
use wbsim_sim::{Completion, Observer, Record};
use wbsim_study::{Error, Scenario, input};

use crate::Window;

/// The measured request that took longest; of equals, the first to be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slowest {
    pub(crate) bytes: u64,
    /// Holds the request's number, tenant and arrival, and is delivered when the request is done.
    pub(crate) last_packet: Record,
}

impl Slowest {
    /// Finds it by a run of its own, which `progress` may watch. `None` if the workload comes
    /// through a pipe, since nothing would then be left for the run that is to show it.
    pub fn find(
        scenario: &Scenario,
        progress: Option<&mut dyn Observer>,
    ) -> Result<Option<Self>, Error> {
        if scenario.input_files().iter().any(|file| input::require_file(file).is_err()) {
            return Ok(None);
        }
        let mut finder = Finder::default();
        let simulation = scenario.simulation().observer(&mut finder);
        scenario.run_with(progress.into_iter().fold(simulation, |run, it| run.observer(it)))?;
        Ok(finder.0)
    }

    pub(crate) fn latency(&self) -> u64 {
        self.last_packet.delivered - self.last_packet.arrival
    }

    pub(crate) fn has_several_packets(&self) -> bool {
        self.bytes > self.last_packet.bits.div_ceil(8)
    }

    /// Its life, with more room before it than after, since what held it up came earlier.
    pub fn window(&self) -> Window {
        let Record { arrival, delivered, start, finish, .. } = self.last_packet;
        let (latency, batch) = (self.latency(), finish - start);
        Window::new(
            arrival.saturating_sub((latency / 3).max(batch)),
            delivered.saturating_add((latency / 8).max(batch)),
        )
    }
}

/// Keeps the slowest request so far.
#[derive(Default)]
pub(super) struct Finder(pub(super) Option<Slowest>);

impl Observer for Finder {
    #[inline]
    fn done(&mut self, request: &Completion) -> io::Result<()> {
        if request.measured && self.0.is_none_or(|known| request.latency() > known.latency()) {
            self.0 = Some(Slowest { bytes: request.bytes, last_packet: request.last_packet });
        }
        Ok(())
    }

    fn wants_packets(&self) -> bool {
        false
    }
}
