//! A trace: a table with a row for each packet, read as a stream.

mod header;
mod packets;

use wbsim_sim::workload::{RUN_LENGTH, Share, Workload};
use wbsim_sim::{Chip, Packet, TenantId};

use self::packets::PacketMaker;
use super::log::is_capture;
use super::recording::Recording;
use crate::input::{Content, Head, Lines, Table};
use crate::spelling::spelled;

pub(super) struct TraceReader<'a> {
    table: Table<'static>,
    maker: PacketMaker<'a>,
    has_packets: bool,
}

impl<'a> TraceReader<'a> {
    pub(super) fn open(
        name: &str,
        content: Content,
        recording: &'a Recording,
        chip: &'a Chip,
    ) -> Result<Self, String> {
        if is_capture(&content) {
            return Err(format!(
                "{name}: a packet capture is a log; give it with {}",
                spelled("workload.requests")
            ));
        }
        let head = Head::new(Lines::new(name, content, recording.encoding)?)?;
        let (table, places) = header::find(head, recording)?;
        let maker = PacketMaker::new(&table, places, recording, chip);
        let maker = maker.map_err(|problem| table.at_row(problem))?;
        if !maker.names_cores() && chip.scheduler().rebalance_window > 1 {
            return Err(table.at_row(
                "no `core` column, so scheduler.rebalance_window has nothing to deal out; set it to 1",
            ));
        }
        Ok(Self { table, maker, has_packets: false })
    }

    /// Whether its times are cycles, and not in a unit of time.
    pub(super) fn counts_cycles(&self) -> bool {
        self.maker.counts_cycles()
    }

    /// Reads any rows that the run did not need, and gives the warnings.
    pub(super) fn finish(&mut self) -> Result<Vec<String>, String> {
        while self.read(&mut Packet::for_core(0))? {}
        self.table.warnings.extend(self.maker.labels.look_alikes());
        Ok(std::mem::take(&mut self.table.warnings))
    }

    /// False at the end.
    #[inline(always)]
    fn read(&mut self, packet: &mut Packet) -> Result<bool, String> {
        if self.table.advance()? {
            self.has_packets = true;
            self.maker
                .read(&self.table, packet)
                .map(|()| true)
                .map_err(|problem| self.table.at_row(problem))
        } else if self.has_packets {
            Ok(false)
        } else {
            Err(format!("{}: the trace has no packets", self.table.lines().name()))
        }
    }
}

impl Workload for TraceReader<'_> {
    fn fill(&mut self, packets: &mut Vec<Packet>) -> Result<(), wbsim_sim::Error> {
        let mut end = packets.len();
        packets.resize(end + RUN_LENGTH, Packet::for_core(0));
        while end < packets.len()
            && self.read(&mut packets[end]).map_err(wbsim_sim::Error::Workload)?
        {
            end += 1;
        }
        packets.truncate(end);
        Ok(())
    }

    fn tenants(&self) -> &[String] {
        self.maker.labels.names()
    }

    fn has_tenants(&self) -> bool {
        self.maker.has_tenants()
    }

    fn share(&self, tenant: TenantId) -> Share {
        self.maker.labels.share(tenant)
    }

    fn names_cores(&self) -> bool {
        self.maker.names_cores()
    }
}
