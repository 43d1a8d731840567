//! The host's side: takes packets from the workload, numbers them and puts them in sending order.

use crate::observer::Audience;
use crate::workload::Workload;
use crate::{Error, Packet, limits};

pub(crate) struct Intake<'a> {
    workload: &'a mut dyn Workload,
    window: usize,
    /// In sending order up to `sendable`; past that, the beginning of a window.
    packets: Vec<Packet>,
    sendable: usize,
    sent: usize,
    numbered: u64,
    last_arrival: u64,
    ended: bool,
}

impl<'a> Intake<'a> {
    pub(crate) fn new(workload: &'a mut dyn Workload, rebalance_window: u32) -> Self {
        Self {
            workload,
            window: rebalance_window as usize,
            packets: Vec::new(),
            sendable: 0,
            sent: 0,
            numbered: 0,
            last_arrival: 0,
            ended: false,
        }
    }

    /// The next packet to send.
    #[inline]
    pub(crate) fn next(&mut self, audience: &mut Audience<'_>) -> Result<Option<Packet>, Error> {
        if self.sent == self.sendable && !self.refill(audience)? {
            return Ok(None);
        }
        self.sent += 1;
        Ok(Some(self.packets[self.sent - 1]))
    }

    /// The next run of packets to send; empty at the end.
    pub(crate) fn next_run(&mut self, audience: &mut Audience<'_>) -> Result<&[Packet], Error> {
        if self.sent == self.sendable {
            self.refill(audience)?;
        }
        let from = std::mem::replace(&mut self.sent, self.sendable);
        Ok(&self.packets[from..self.sendable])
    }

    /// Replaces `cores` with the next run of the workload's backlog, if there is one that needs no
    /// rebalancing and holds up no tenant, and gives the number of its first packet. Only before any other packet.
    pub(crate) fn next_backlog(&mut self, cores: &mut Vec<u32>) -> Option<u64> {
        cores.clear();
        if self.window == 1 && self.workload.tenants().is_empty() {
            self.workload.fill_backlog(cores);
        }
        let first = self.numbered;
        self.numbered += cores.len() as u64;
        (!cores.is_empty()).then_some(first)
    }

    fn refill(&mut self, audience: &mut Audience<'_>) -> Result<bool, Error> {
        self.packets.drain(..self.sendable);
        while self.packets.len() < self.window && !self.ended {
            let known = self.packets.len();
            self.workload.fill(&mut self.packets)?;
            self.ended = self.packets.len() == known;
            self.number(known)?;
        }
        audience.prepare(self.workload.tenants());
        let unfinished_window = if self.ended { 0 } else { self.packets.len() % self.window };
        self.sendable = self.packets.len() - unfinished_window;
        self.sent = 0;
        if self.window > 1 {
            self.packets[..self.sendable].chunks_mut(self.window).for_each(deal_out);
        }
        Ok(self.sendable > 0)
    }

    fn number(&mut self, from: usize) -> Result<(), Error> {
        let tenants = self.workload.tenants().len();
        if tenants > limits::TENANTS {
            let most = limits::TENANTS;
            return Err(Error::Workload(format!(
                "found {tenants} tenants, expected at most {most}"
            )));
        }
        let (mut number, mut last_arrival) = (self.numbered, self.last_arrival);
        for packet in &mut self.packets[from..] {
            if packet.arrival < last_arrival {
                let problem = format!("arrives at {}, before the one ahead of it", packet.arrival);
                return Err(Error::in_packet(number, problem));
            }
            if packet.arrival > limits::CYCLE {
                return Err(Error::TooLong { packet: number });
            }
            if packet.tenant.is_some_and(|tenant| usize::from(tenant) >= tenants) {
                return Err(Error::in_packet(number, "its tenant has no name in the workload"));
            }
            packet.number = number;
            last_arrival = packet.arrival;
            number += 1;
        }
        (self.numbered, self.last_arrival) = (number, last_arrival);
        Ok(())
    }
}

/// Sends each core's first packet, then each core's second, and so on, with the cores in the order
/// in which the window first names them.
fn deal_out(window: &mut [Packet]) {
    let mut seen = std::collections::HashMap::new();
    let mut turns: Vec<((u32, usize), Packet)> = Vec::with_capacity(window.len());
    for packet in window.iter() {
        let newcomer = (0, seen.len());
        let turn: &mut (u32, usize) = seen.entry(packet.core).or_insert(newcomer);
        turns.push((*turn, *packet));
        turn.0 += 1;
    }
    turns.sort_unstable_by_key(|&(turn, _)| turn);
    for (place, (_, packet)) in window.iter_mut().zip(turns) {
        *place = packet;
    }
}
