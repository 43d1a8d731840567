//! A run as a trace in the JSON format that Perfetto opens, written as the packets leave.

mod events;

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::json;
use wbsim_sim::{Chip, Observer, Record};

use self::events::{Events, Label, Track};
use crate::Window;
use crate::timeline::spans::{self, State};

/// An observer that writes a track for each bus and each core.
pub struct Perfetto<W: Write> {
    events: Events<W>,
    input_bus: Track,
    output_bus: Track,
    cores: Vec<Track>,
    /// As JSON strings.
    tenants: Vec<String>,
}

impl<W: Write> Perfetto<W> {
    /// Writes the names of the tracks.
    pub fn new(out: W, chip: &Chip, window: Window) -> io::Result<Self> {
        let mut events = Events::new(out, chip.clock_mhz(), window.cycles())?;
        Ok(Self {
            input_bus: events.track("input bus")?,
            output_bus: events.track("output bus")?,
            cores: (0..chip.core_count())
                .map(|core| events.track(&format!("core {core}")))
                .collect::<io::Result<_>>()?,
            tenants: Vec::new(),
            events,
        })
    }

    /// The slices so far that were too short and too close together for Perfetto's nanoseconds.
    pub fn left_out(&self) -> u64 {
        self.events.left_out
    }

    /// Closes the trace, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.events.finish()
    }
}

impl<W: Write> Observer for Perfetto<W> {
    fn retired(&mut self, record: &Record) -> io::Result<()> {
        let Record { packet, core, blocks, .. } = *record;
        let mut arguments = format!(r#""packet":{packet},"core":{core},"blocks":{blocks}"#);
        if let Some(name) = record.tenant.and_then(|id| self.tenants.get(usize::from(id))) {
            arguments += &format!(r#","tenant":{name}"#);
        }
        let (name, arguments) = (&format!("packet {packet}"), &arguments);

        let transfer = Label { name, category: "transfer", arguments };
        self.events.slice(&mut self.input_bus, &spans::on_input_bus(record), &transfer)?;
        for (state, cycles) in spans::on_core(record) {
            let category = state.name();
            let name: &dyn Display = if state == State::Busy { name } else { &category };
            let label = Label { name, category, arguments };
            self.events.slice(&mut self.cores[core as usize], &cycles, &label)?;
        }
        self.events.slice(&mut self.output_bus, &spans::on_output_bus(record), &transfer)
    }

    fn tenants(&mut self, names: &[String]) {
        let new = names.iter().skip(self.tenants.len());
        self.tenants.extend(new.map(|name| json!(name).to_string()));
    }
}
