//! A progress bar for the fidelities that can take a while.

use std::io::{self, IsTerminal};

use indicatif::ProgressBar;
use wbsim_sim::{Fidelity, Observer, Record};
use wbsim_study::Scenario;

use crate::console;

pub(super) struct Progress(ProgressBar);

impl Progress {
    /// At `event` fidelity, being watched would cost more than the packets do.
    pub(super) fn if_wanted(scenario: &Scenario, fidelity: Fidelity) -> Option<Self> {
        let wanted = fidelity != Fidelity::Event && io::stderr().is_terminal();
        scenario
            .packet_count()
            .filter(|_| wanted)
            .map(|packets| Self(console::progress(packets, "simulating")))
    }
}

impl Observer for Progress {
    fn retired(&mut self, _: &Record) -> io::Result<()> {
        self.0.inc(1);
        Ok(())
    }
}
