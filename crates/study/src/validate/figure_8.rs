//! SiWB's Fig. 8: the trackers, cycle by cycle, a digit a core.

use std::io;
use std::ops::Range;

use wbsim_sim::{Observer, Trackers};

use super::presets::Presets;
use crate::Error;
use crate::check::{Check, Evidence};

const SOURCE: &str = "SiWB Fig. 8";
const CORES: usize = 4;
const CYCLES: u64 = 14;

type Tracker = fn(&Trackers<'_>, usize) -> u32;

const ROWS: [(&str, Tracker, &str); 3] = [
    (
        "ibuffer_tracker",
        |trackers, core| trackers.ibuffer(core),
        "0000 0000 1000 1000 1100 0100 0101 0001 0011 0010 0110 0100 1100 1100",
    ),
    (
        "work_state_tracker",
        |trackers, core| trackers.work_state(core).into(),
        "0000 0000 0000 1000 1000 2100 2100 2201 2201 2212 2212 0222 0222 1022",
    ),
    (
        "obuffer_tracker",
        |trackers, core| trackers.obuffer(core),
        "0000 0000 0000 0000 0000 0000 0000 0000 0000 1000 1000 0100 0100 0001",
    ),
];

const RESTORED: &str = "The figure's text, as extracted from the paper, lacks a few cells, which are \
    restored from their neighbours. It also shows obuffer_tracker as 0100 in cycle 10, against its \
    own data row.";

#[derive(Default)]
struct Waveform([Vec<String>; ROWS.len()]);

impl Observer for Waveform {
    fn watched_cycles(&self) -> Range<u64> {
        0..CYCLES
    }

    fn cycle(&mut self, trackers: &Trackers<'_>) -> io::Result<()> {
        for (cells, (_, tracker, _)) in self.0.iter_mut().zip(ROWS) {
            cells.push((0..CORES).map(|core| tracker(trackers, core).to_string()).collect());
        }
        Ok(())
    }
}

pub(super) fn checks(preset: Presets<'_>) -> Result<Vec<Check>, Error> {
    let scenario = preset("figure-8")?.check()?;
    let mut waveform = Waveform::default();
    scenario.run_with(scenario.simulation().observer(&mut waveform))?;
    let check = |((name, _, published), cells): ((&str, Tracker, &str), Vec<String>)| {
        let simulated = cells.join(" ");
        let holds = simulated == published;
        Check::claim(SOURCE, format!("{name}, cycles 0 to 13"), published, simulated, holds)
            .with_caveat(RESTORED)
            .counting_as(Evidence::Calibration)
    };
    Ok(ROWS.into_iter().zip(waveform.0).map(check).collect())
}
