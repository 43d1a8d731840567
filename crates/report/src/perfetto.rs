//! A run as a trace in the JSON format that Perfetto opens, written as the packets leave.

use std::io::{self, Write};
use std::ops::Range;

use serde_json::json;
use wbsim_sim::{Chip, Observer, Record};

use crate::Window;
use crate::timeline::spans::{self, State, common};

const INPUT_BUS: usize = 1;
const OUTPUT_BUS: usize = 2;
const FIRST_CORE: usize = 3;

/// An observer that writes a track for each bus and each core.
///
/// Perfetto rounds a slice's start and its length to nanoseconds separately, which can make
/// neighbours overlap. So both ends are rounded here; the exact cycles are in the arguments.
pub struct Perfetto<W: Write> {
    out: W,
    window: Range<u64>,
    clock_mhz: f64,
    /// As JSON strings.
    tenants: Vec<String>,
}

impl<W: Write> Perfetto<W> {
    /// Writes the names of the tracks.
    pub fn new(mut out: W, chip: &Chip, window: Window) -> io::Result<Self> {
        let name = format!("wbsim at {} MHz", chip.clock_mhz());
        let process = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": name}});
        write!(out, "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{process}")?;
        let buses = [(INPUT_BUS, "input bus".to_owned()), (OUTPUT_BUS, "output bus".to_owned())];
        let cores = (0..chip.core_count()).map(|core| (FIRST_CORE + core, format!("core {core}")));
        for (track, name) in buses.into_iter().chain(cores) {
            let args = [
                ("thread_name", json!({"name": name})),
                ("thread_sort_index", json!({"sort_index": track})),
            ];
            for (name, args) in args {
                let event = json!({"ph": "M", "pid": 1, "tid": track, "name": name, "args": args});
                write!(out, ",\n{event}")?;
            }
        }
        Ok(Self { out, window: window.cycles(), clock_mhz: chip.clock_mhz(), tenants: Vec::new() })
    }

    /// Closes the trace, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(b"\n]}\n")?;
        Ok(self.out)
    }

    fn nanoseconds(&self, cycle: u64) -> io::Result<u64> {
        let time = (cycle as f64 * 1e3 / self.clock_mhz).round();
        if time >= i64::MAX as f64 {
            let problem = format!("cycle {cycle} is later than a Perfetto trace can count");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        }
        Ok(time as u64)
    }

    fn slice(
        &mut self,
        track: usize,
        state: Option<State>,
        cycles: &Range<u64>,
        record: &Record,
    ) -> io::Result<()> {
        let cycles = common(cycles, &self.window);
        if cycles.is_empty() {
            return Ok(());
        }
        let start = self.nanoseconds(cycles.start)?;
        let length = self.nanoseconds(cycles.end)? - start;
        let Record { packet, core, blocks, .. } = *record;
        write!(self.out, ",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":{track},\"name\":\"")?;
        match state {
            None | Some(State::Busy) => write!(self.out, "packet {packet}")?,
            Some(state) => self.out.write_all(state.name().as_bytes())?,
        }
        write!(
            self.out,
            "\",\"cat\":\"{}\",\"ts\":{}.{:03},\"dur\":{}.{:03},\"args\":{{\"packet\":{packet},\
             \"core\":{core},\"blocks\":{blocks},\"from_cycle\":{},\"cycles\":{}",
            state.map_or("transfer", State::name),
            start / 1000,
            start % 1000,
            length / 1000,
            length % 1000,
            cycles.start,
            cycles.end - cycles.start,
        )?;
        if let Some(name) = record.tenant.and_then(|id| self.tenants.get(usize::from(id))) {
            write!(self.out, ",\"tenant\":{name}")?;
        }
        self.out.write_all(b"}}")
    }
}

impl<W: Write> Observer for Perfetto<W> {
    fn retired(&mut self, record: &Record) -> io::Result<()> {
        self.slice(INPUT_BUS, None, &spans::on_input_bus(record), record)?;
        for (state, cycles) in spans::on_core(record) {
            self.slice(FIRST_CORE + record.core as usize, Some(state), &cycles, record)?;
        }
        self.slice(OUTPUT_BUS, None, &spans::on_output_bus(record), record)
    }

    fn tenants(&mut self, names: &[String]) {
        let new = names.iter().skip(self.tenants.len());
        self.tenants.extend(new.map(|name| json!(name).to_string()));
    }
}
