//! A run as a value change dump (VCD), written as it is stepped.

mod dump;
mod signals;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use vcd::{SimulationCommand, TimescaleUnit, Writer};
use wbsim_sim::{Chip, Fidelity, Observer, Trackers};

use self::dump::{Dump, Header, Signal};
use self::signals::{BUS_DATA_BITS, Bus, Core, Queues};
use crate::Window;
use crate::clock::Clock;

/// An observer that writes the clock, the buses, the trackers of SiWB's Fig. 8 and every stage.
/// Values change as the clock rises.
pub struct Waveform<W: Write> {
    dump: Dump<W>,
    window: Range<u64>,
    time: Clock,
    /// The cycle after the last one written.
    next_cycle: u64,
    clock: Signal,
    cycle: Signal,
    ofifo_state: Signal,
    queues: Queues,
    buses: [Bus; 2],
    shared_bus: Option<Bus>,
    cores: Vec<Core>,
    /// The cores that hold a packet, or whose trackers have not been read yet. No signal of any other can change.
    occupied: BTreeSet<usize>,
}

impl<W: Write> Waveform<W> {
    /// Writes the header. Data signals exist only at `datapath` fidelity.
    pub fn new(out: W, chip: &Chip, fidelity: Fidelity, window: Window) -> io::Result<Self> {
        // Half a cycle must last at least one tick.
        let (unit, ticks_per_us) = match chip.clock_mhz() {
            ..=500_000.0 => (TimescaleUnit::PS, 1_000_000),
            _ => (TimescaleUnit::FS, 1_000_000_000),
        };
        let (with_data, bus_bits) = (fidelity == Fidelity::Datapath, chip.scheduler().bus_bits);
        let mut notes = vec![
            "At datapath fidelity this file holds, on purpose, the data on the buses and the"
                .to_owned(),
            "key-dependent state of every stage. Keys can be derived from it: guard it like a key."
                .to_owned(),
            format!("This file was made {} data.", if with_data { "with" } else { "without" }),
            format!("Cycle n begins at n / {} us, rounded to 1 {unit}.", chip.clock_mhz()),
            "The clock stops while the chip is empty.".to_owned(),
            "work_state_tracker: 0 idle, 1 loading, 2 busy or holding a result, 3 setup."
                .to_owned(),
            "activity: 0 idle, 1 setup, 2 busy, 3 blocked, 4 draining.".to_owned(),
        ];
        if with_data && bus_bits > BUS_DATA_BITS {
            notes.push(format!("A bus shows the lowest {BUS_DATA_BITS} of its {bus_bits} bits."));
        }

        let mut header = Header(Writer::new(Vec::new()));
        header.0.version(concat!("wbsim ", env!("CARGO_PKG_VERSION")))?;
        header.0.comment(&notes.join("\n    "))?;
        header.0.timescale(1, unit)?;
        header.open("chip")?;
        Ok(Self {
            window: window.cycles(),
            time: Clock::new(chip.clock_mhz(), ticks_per_us),
            next_cycle: window.cycles().start,
            clock: header.declare("clk", 1)?,
            cycle: header.declare("cycle", 64)?,
            ofifo_state: header.declare("ofifo_state", 64)?,
            queues: Queues::declare(&mut header, chip)?,
            buses: [
                Bus::declare(&mut header, "input_bus", bus_bits, with_data)?,
                Bus::declare(&mut header, "output_bus", bus_bits, with_data)?,
            ],
            shared_bus: (chip.scheduler().shared_output_buffer > 0)
                .then(|| Bus::declare(&mut header, "shared_bus", bus_bits, with_data))
                .transpose()?,
            cores: (0..chip.core_count())
                .map(|core| Core::declare(&mut header, chip, core, with_data))
                .collect::<io::Result<_>>()?,
            occupied: (0..chip.core_count()).collect(),
            dump: header.close().and_then(|()| Dump::new(out, header))?,
        })
    }

    /// Ends the last cycle of a run that took `cycles`, and gives the writer back.
    pub fn finish(mut self, cycles: u64) -> io::Result<W> {
        if self.dump.everything && self.window.start <= cycles {
            self.write_cycle(self.window.start, None)?;
        }
        if !self.dump.everything {
            let end = self.time.start_of(self.window.end.min(cycles).max(self.next_cycle))?;
            self.dump.writer().timestamp(end)?;
        }
        Ok(self.dump.out)
    }

    fn write_cycle(&mut self, cycle: u64, trackers: Option<&Trackers<'_>>) -> io::Result<()> {
        let dump = &mut self.dump;
        dump.writer().timestamp(self.time.start_of(cycle)?)?;
        if dump.everything {
            dump.writer().begin(SimulationCommand::Dumpvars)?;
        }
        dump.set(&mut self.clock, Some(1))?;
        dump.set(&mut self.cycle, Some(cycle.into()))?;
        dump.set(&mut self.ofifo_state, Some(trackers.map_or(0, |t| t.ofifo_state().into())))?;
        self.queues.show(dump, trackers)?;
        self.buses[0].show(dump, trackers.and_then(Trackers::input_bus))?;
        self.buses[1].show(dump, trackers.and_then(Trackers::output_bus))?;
        if let Some(bus) = &mut self.shared_bus {
            bus.show(dump, trackers.and_then(Trackers::shared_bus))?;
        }
        let loading = trackers.and_then(Trackers::input_bus).map(|beat| beat.core);
        self.occupied.extend(loading);
        self.occupied.iter().try_for_each(|&core| self.cores[core].show(dump, trackers))?;
        if trackers.is_some() {
            self.occupied.retain(|&core| Some(core) == loading || self.cores[core].is_occupied());
        }
        if std::mem::take(&mut dump.everything) {
            dump.writer().end()?;
        }
        dump.writer().timestamp(self.time.middle_of(cycle)?)?;
        self.next_cycle = cycle + 1;
        dump.set(&mut self.clock, Some(0))
    }
}

impl<W: Write> Observer for Waveform<W> {
    fn watched_cycles(&self) -> Range<u64> {
        self.window.clone()
    }

    fn cycle(&mut self, trackers: &Trackers<'_>) -> io::Result<()> {
        if self.dump.everything && trackers.cycle() > self.window.start {
            // The window opened while the chip was empty.
            self.write_cycle(self.window.start, None)?;
        }
        self.write_cycle(trackers.cycle(), Some(trackers))
    }
}
