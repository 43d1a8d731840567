//! Watches a run from outside, and finds the packet that waited longest to leave.

use std::io;

use wbsim::sim::{Observer, Record};

#[derive(Default)]
struct LongestWait(Record);

fn wait(record: &Record) -> u64 {
    record.leaving - record.finish
}

impl Observer for LongestWait {
    fn retired(&mut self, record: &Record) -> io::Result<()> {
        if wait(record) > wait(&self.0) {
            self.0 = *record;
        }
        Ok(())
    }
}

fn main() -> Result<(), wbsim::Error> {
    let scenario = wbsim::preset("pattern-9")?.check()?;
    let mut longest = LongestWait::default();
    scenario.run_with(scenario.simulation().observer(&mut longest))?;

    let record = longest.0;
    println!("packet {} waited {} cycles at core {}", record.packet, wait(&record), record.core);
    // Packets 0 to 2 all go to core 0, and packet 3 may not pass them.
    assert_eq!(record.packet, 3);
    Ok(())
}
