//! CSV with a row for each packet, written while the run goes on.

use std::collections::BTreeMap;
use std::io::{self, Write};

use wbsim_sim::{Chip, Observer, Packet, Record};

use crate::table::Cell;

/// The tenants' names as CSV fields.
#[derive(Default)]
struct TenantFields(Vec<String>);

impl TenantFields {
    fn update(&mut self, names: &[String]) {
        let field = |name: &String| match Cell::text(name).csv_field() {
            field if field.contains([',', '"', '\n', '\r']) => {
                format!("\"{}\"", field.replace('"', "\"\""))
            }
            field => field,
        };
        self.0.extend(names[self.0.len()..].iter().map(field));
    }

    fn get(&self, tenant: Option<u16>) -> &str {
        tenant.and_then(|tenant| self.0.get(usize::from(tenant))).map_or("", String::as_str)
    }
}

/// Every packet's times, in the order of leaving. `delivered` is added if the chip has a link.
pub struct PacketLog<W> {
    writer: W,
    has_link: bool,
    begun: bool,
}

impl<W: Write> PacketLog<W> {
    /// A log for a run of this chip.
    pub fn new(chip: &Chip, writer: W) -> Self {
        Self { writer, has_link: chip.link().is_some(), begun: false }
    }
}

impl<W: Write> Observer for PacketLog<W> {
    fn retired(&mut self, record: &Record) -> io::Result<()> {
        if !std::mem::replace(&mut self.begun, true) {
            let more = if self.has_link { ",delivered" } else { "" };
            writeln!(self.writer, "packet,core,blocks,arrival,accept,start,finish,retired{more}")?;
        }
        let Record { packet, core, blocks, arrival, accept, start, finish, retired, .. } = record;
        write!(
            self.writer,
            "{packet},{core},{blocks},{arrival},{accept},{start},{finish},{retired}"
        )?;
        if self.has_link {
            writeln!(self.writer, ",{}", record.delivered)
        } else {
            writeln!(self.writer)
        }
    }
}

/// The workload as a trace that replays to the same result, with the cores that placement chose.
pub struct TraceWriter<'c, W> {
    writer: W,
    /// If some core can change cipher, rows must say which they ask for.
    switching_chip: Option<&'c Chip>,
    tenants: TenantFields,
    /// Rebalancing lets packets enter out of turn; they wait here for the ones before them.
    early: BTreeMap<u64, Packet>,
    written: u64,
}

impl<'c, W: Write> TraceWriter<'c, W> {
    /// A writer for a run of this chip.
    pub fn new(chip: &'c Chip, writer: W) -> Self {
        let switches = (0..chip.core_count()).any(|core| chip.designs(core).nth(1).is_some());
        let switching_chip = switches.then_some(chip);
        Self {
            writer,
            switching_chip,
            tenants: TenantFields::default(),
            early: BTreeMap::new(),
            written: 0,
        }
    }

    fn write(&mut self, packet: &Packet) -> io::Result<()> {
        if self.written == 0 {
            let more = if self.switching_chip.is_some() { ",cipher,operation" } else { "" };
            writeln!(self.writer, "core,arrival,blocks,key,tenant{more}")?;
        }
        self.written += 1;
        let (core, blocks) = (packet.core.unwrap_or(0), packet.blocks.map_or(0, u32::from));
        write!(self.writer, "{core},{},{blocks},", packet.arrival)?;
        if let Some(key) = packet.key {
            write!(self.writer, "k{key:x}")?;
        }
        write!(self.writer, ",{}", self.tenants.get(packet.tenant))?;
        match self.switching_chip.map(|chip| packet.function.and_then(|id| chip.function(id))) {
            Some(Some(function)) => {
                writeln!(self.writer, ",{},{}", function.cipher, function.operation)
            }
            Some(None) => writeln!(self.writer, ",,"),
            None => writeln!(self.writer),
        }
    }
}

impl<W: Write> Observer for TraceWriter<'_, W> {
    fn admitted(&mut self, packet: &Packet) -> io::Result<()> {
        self.early.insert(packet.number, *packet);
        while let Some(packet) = self.early.remove(&self.written) {
            self.write(&packet)?;
        }
        Ok(())
    }

    fn tenants(&mut self, names: &[String]) {
        self.tenants.update(names);
    }
}
