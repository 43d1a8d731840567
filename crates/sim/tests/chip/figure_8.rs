//! SiWB's Fig. 8, cycle by cycle.

use std::io;
use std::ops::Range;

use wbsim_sim::{Chip, Observer, Simulation, Trackers};

use crate::support::{List, fixed, packets, run, scheduler};

const CORES: [u32; 7] = [0, 1, 3, 2, 1, 0, 2];

fn chip() -> Chip {
    fixed(4, 6, 2).scheduler(scheduler(|s| s.output_buffer = 0)).build().unwrap()
}

#[derive(Default)]
struct Rows([Vec<String>; 5]);

impl Observer for Rows {
    fn watched_cycles(&self) -> Range<u64> {
        0..14
    }

    fn cycle(&mut self, t: &Trackers<'_>) -> io::Result<()> {
        let digits =
            |digit: &dyn Fn(usize) -> u64| (0..4).map(|core| digit(core).to_string()).collect();
        self.0[0].push(digits(&|core| t.ibuffer(core).into()));
        self.0[1].push(digits(&|core| t.work_state(core).into()));
        self.0[2].push(digits(&|core| t.obuffer(core).into()));
        self.0[3].push(digits(&|core| t.order(core).next().unwrap_or(0)));
        self.0[4].push(t.ofifo_state().to_string());
        Ok(())
    }
}

#[test]
fn the_trackers_are_those_of_the_figure() {
    let mut rows = Rows::default();
    Simulation::new(&chip()).observer(&mut rows).run(&mut List::new(&packets(&CORES))).unwrap();
    let [ibuffer, work_state, obuffer, oldest, ofifo] = rows.0.map(|row| row.join(" "));
    assert_eq!(ibuffer, "0000 0000 1000 1000 1100 0100 0101 0001 0011 0010 0110 0100 1100 1100");
    assert_eq!(work_state, "0000 0000 0000 1000 1000 2100 2100 2201 2201 2212 2212 0222 0222 1022");
    assert_eq!(obuffer, "0000 0000 0000 0000 0000 0000 0000 0000 0000 1000 1000 0100 0100 0001");
    assert_eq!(oldest, "0000 1000 1000 1200 1200 1203 1203 1243 1243 1243 1243 6243 6243 6543");
    assert_eq!(ofifo, "0 0 0 0 0 0 0 0 0 1 1 2 2 3");
}

#[test]
fn packets_start_and_retire_as_in_the_figure() {
    let (_, log) = run(&chip(), &packets(&CORES));
    assert_eq!(log.column(|record| record.start), [3, 5, 7, 9, 14, 13, 18]);
    assert_eq!(log.column(|record| record.retired), [11, 13, 15, 17, 22, 24, 26]);
}
