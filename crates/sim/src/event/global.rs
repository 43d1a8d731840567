//! All packets leave in order, so each one's times follow from those before it, in one pass.

use super::front::Front;
use super::recurrences::{Context, Exit, Slots, run_batch};
use crate::chip::Timing;
use crate::intake::Intake;
use crate::observer::Audience;
use crate::{Chip, Dispatch, Error, Packet, Record};

struct CoreTimes {
    idle: u64,
    input: Slots,
    output: Slots,
    context: Context,
    /// A copy of the chip's, so that the common packet finds all it needs in one place.
    full_batch: Timing,
}

struct Model<'a> {
    chip: &'a Chip,
    front: Front<'a>,
    cores: Vec<CoreTimes>,
    exit: Exit,
    turn: u64,
    in_order: bool,
    buffered: bool,
}

pub(super) fn run<'a>(
    chip: &'a Chip,
    mut intake: Intake<'_>,
    front: Front<'a>,
    audience: &mut Audience<'_>,
) -> Result<(), Error> {
    let scheduler = &chip.scheduler;
    let core_times = |core: usize| CoreTimes {
        idle: 0,
        input: Slots::new(scheduler.input_buffer),
        output: Slots::new(scheduler.output_buffer),
        context: Context::default(),
        full_batch: chip.kind(core).modes[0].full_batch,
    };
    let mut model = Model {
        chip,
        front,
        cores: (0..chip.core_count()).map(core_times).collect(),
        exit: Exit::new(chip),
        turn: 0,
        in_order: scheduler.dispatch == Dispatch::InOrder,
        buffered: scheduler.output_buffer > 0,
    };
    loop {
        let packets = intake.next_run(audience)?;
        if packets.is_empty() {
            return Ok(());
        }
        let plain_run = model.front.is_direct() && !audience.has_observers();
        for packet in packets {
            if !(plain_run && model.plain_packet(packet, audience)?) {
                model.any_packet(packet, audience)?;
            }
        }
    }
}

impl Model<'_> {
    /// The short way for a full batch that names nothing but its core. False for any other.
    #[inline]
    fn plain_packet(
        &mut self,
        packet: &Packet,
        audience: &mut Audience<'_>,
    ) -> Result<bool, Error> {
        let Packet {
            core: Some(core), key: None, blocks: None, tenant: None, function: None, ..
        } = *packet
        else {
            return Ok(false);
        };
        let Some(times) =
            self.cores.get(core as usize).filter(|times| times.context.is_first_mode())
        else {
            return Ok(false);
        };
        let timing = times.full_batch;
        let mut record = Record {
            packet: packet.number,
            core,
            blocks: timing.blocks,
            bits: timing.payload_bits,
            arrival: packet.arrival,
            ..Record::default()
        };
        let head = packet.arrival.max(self.front.bus_free());
        self.time(&mut record, &timing, head, 0)?;
        audience.statistics.retired(&record, &timing);
        Ok(true)
    }

    #[inline(never)]
    fn any_packet(&mut self, packet: &Packet, audience: &mut Audience<'_>) -> Result<(), Error> {
        let head = self.front.head(*packet)?;
        let job = self.front.admit(*packet, head)?;
        let setup = self.cores[job.core].context.change_for(self.chip, &job);
        let mut record = job.record();
        self.time(&mut record, &job.timing, head, setup)?;
        self.front.will_finish(job.core, record.finish);
        audience.admitted(&job, head, record.accept)?;
        audience.retired(&record, &job.timing)
    }

    #[inline(always)]
    fn time(
        &mut self,
        record: &mut Record,
        timing: &Timing,
        head: u64,
        setup: u64,
    ) -> Result<(), Error> {
        let core = &mut self.cores[record.core as usize];
        record.accept = head.max(core.input.free_at());
        record.loaded = record.accept + timing.beats_in;
        self.front.loaded(record.loaded);

        run_batch(record, timing, core.idle, self.turn, setup);
        core.input.take_until(record.start + timing.staging);
        if self.in_order {
            self.turn = record.start + timing.beats_in;
        }

        self.exit.retire(record, timing)?;
        record.released = record.retired;
        if self.buffered {
            record.released = record.finish.max(core.output.free_at());
            core.output.take_until(record.retired);
        }
        core.idle = record.released;
        Ok(())
    }
}
