//! From the host to the input buffers: the link, the input FIFO and the input bus.

use super::Flight;
use super::core::CoreUnit;
use super::link::Wire;
use super::trackers::Transfer;
use crate::entrance::{Entrance, Job};
use crate::intake::Intake;
use crate::observer::Audience;
use crate::{Chip, Error, Packet};

pub(super) struct Loader<'a, 'w> {
    intake: Intake<'w>,
    pub(super) entrance: Entrance<'a>,
    input_depth: u32,
    /// The next packet that the host will send.
    upcoming: Option<Packet>,
    link: Option<Wire<Packet>>,
    /// Placed, and waiting for a slot since the given cycle.
    head: Option<(Job, u64)>,
    bus: Option<Transfer>,
    sequence: u64,
}

impl<'a, 'w> Loader<'a, 'w> {
    pub(super) fn new(
        chip: &Chip,
        mut intake: Intake<'w>,
        entrance: Entrance<'a>,
        audience: &mut Audience<'_>,
    ) -> Result<Self, Error> {
        Ok(Self {
            upcoming: intake.next(audience)?,
            intake,
            entrance,
            input_depth: chip.scheduler.input_buffer,
            link: Wire::new(chip, |link| link.input_fifo),
            head: None,
            bus: None,
            sequence: 0,
        })
    }

    pub(super) fn bus(&self) -> Option<Transfer> {
        self.bus
    }

    /// Whether nothing is between the host and the bus.
    pub(super) fn is_empty(&self) -> bool {
        self.head.is_none() && self.link.as_ref().is_none_or(|link| link.oldest().is_none())
    }

    pub(super) fn next_arrival(&self) -> Option<u64> {
        self.upcoming.map(|packet| packet.arrival)
    }

    /// The number of the first packet not yet accepted.
    pub(super) fn waiting(&self) -> Option<u64> {
        let on_link = self.link.as_ref().and_then(Wire::oldest).copied();
        let packet = self.head.map(|(job, _)| job.packet).or(on_link).or(self.upcoming);
        packet.map(|packet| packet.number)
    }

    /// Gives the bus to the packet that is first in line, if its core has a free slot.
    #[inline]
    pub(super) fn accept(
        &mut self,
        now: u64,
        cores: &[CoreUnit<'_>],
        audience: &mut Audience<'_>,
    ) -> Result<Option<Box<Flight>>, Error> {
        if self.bus.is_some() {
            return Ok(None);
        }
        if self.head.is_none() {
            let packet = match &mut self.link {
                Some(link) => link.across.pop_front(),
                None => self.take_arrived(now, audience)?,
            };
            if let Some(packet) = packet {
                self.head = Some((self.entrance.admit(packet, now)?, now));
            }
        }
        let (job, head) = match self.head {
            Some((ref job, head)) if cores[job.core].ibuffer < self.input_depth => (*job, head),
            _ => return Ok(None),
        };
        self.head = None;
        audience.admitted(&job, head, now)?;
        self.sequence += 1;
        self.bus = Some(Transfer { core: job.core, beat: 0, beats: job.timing.beats_in });
        let mut record = job.record();
        record.accept = now;
        Ok(Some(Box::new(Flight { sequence: self.sequence, job, record, payload: None })))
    }

    /// One cycle of the link and the bus. Returns the core whose packet is now whole.
    #[inline]
    pub(super) fn step(
        &mut self,
        now: u64,
        cores: &mut [CoreUnit<'_>],
        audience: &mut Audience<'_>,
    ) -> Result<Option<usize>, Error> {
        if self.link.is_some() {
            self.step_link(now, audience)?;
        }
        let Some(transfer) = self.bus.take_if(Transfer::step) else { return Ok(None) };
        let core = &mut cores[transfer.core];
        core.ibuffer += 1;
        core.waiting += 1;
        core.order.back_mut().expect("a packet was on the bus").record.loaded = now + 1;
        if let Some(link) = &mut self.link {
            link.free_slots += 1;
        }
        Ok(Some(transfer.core))
    }

    fn step_link(&mut self, now: u64, audience: &mut Audience<'_>) -> Result<(), Error> {
        while self.link.as_ref().is_some_and(|link| link.free_slots > 0)
            && let Some(packet) = self.take_arrived(now, audience)?
            && let Some(link) = &mut self.link
        {
            link.free_slots -= 1;
            link.send(packet, packet.number, self.entrance.input_bits(packet)?)?;
        }
        self.link.iter_mut().for_each(Wire::step);
        Ok(())
    }

    fn take_arrived(
        &mut self,
        now: u64,
        audience: &mut Audience<'_>,
    ) -> Result<Option<Packet>, Error> {
        let arrived = self.upcoming.take_if(|packet| packet.arrival <= now);
        if arrived.is_some() {
            self.upcoming = self.intake.next(audience)?;
        }
        Ok(arrived)
    }
}
