//! All packets leave in order, so each one's times follow from those before it, in one pass.

use super::front::Front;
use super::recurrences::{Context, Exit, Slots, run_batch};
use crate::chip::Timing;
use crate::intake::Intake;
use crate::observer::Audience;
use crate::stats::{BacklogTally, Statistics};
use crate::workload::RUN_LENGTH;
use crate::{Chip, Dispatch, Error, Packet, Record, limits};

struct CoreTimes {
    idle: u64,
    input: Slots,
    output: Slots,
    context: Context,
    /// A copy of the chip's, so that a packet of a backlog finds all it needs in one place.
    full_batch: Timing,
    backlog: BacklogTally,
}

impl CoreTimes {
    /// Fills in the times from `accept` to `finish`, for a packet that is first in line at `head`.
    #[inline(always)]
    fn enter(&self, record: &mut Record, timing: &Timing, head: u64, turn: u64, setup: u64) {
        record.accept = head.max(self.input.free_at());
        record.loaded = record.accept + timing.beats_in;
        run_batch(record, timing, self.idle, turn, setup);
    }

    /// Fills in `released`, once `retired` is known.
    #[inline(always)]
    fn release(&self, record: &mut Record, buffered: bool) {
        record.released =
            if buffered { record.finish.max(self.output.free_at()) } else { record.retired };
    }

    #[inline(always)]
    fn commit(&mut self, record: &Record, timing: &Timing) {
        self.input.take_until(record.start + timing.staging);
        self.output.take_until(record.retired);
        self.idle = record.released;
    }
}

struct Model<'a> {
    chip: &'a Chip,
    front: Front<'a>,
    cores: Vec<CoreTimes>,
    exit: Exit,
    /// The earliest start that in-order dispatch allows; otherwise 0.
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
        backlog: BacklogTally::default(),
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
    if model.front.is_direct() && !audience.wants_packets() && !audience.statistics.has_warmup() {
        model.backlog(&mut intake, &mut audience.statistics)?;
    }
    loop {
        let packets = intake.next_run(audience)?;
        if packets.is_empty() {
            return Ok(());
        }
        for packet in packets {
            model.packet(packet, audience)?;
        }
    }
}

impl Model<'_> {
    #[inline(always)]
    fn packet(&mut self, packet: &Packet, audience: &mut Audience<'_>) -> Result<(), Error> {
        let head = self.front.head(*packet)?;
        let job = self.front.admit(*packet, head)?;
        let (core, timing, mut record) = (&mut self.cores[job.core], &job.timing, job.record());
        let setup = core.context.change_for(self.chip, &job);
        core.enter(&mut record, timing, head, self.turn, setup);
        self.exit.retire(&mut record, timing)?;
        core.release(&mut record, self.buffered);
        core.commit(&record, timing);
        if self.in_order {
            self.turn = record.start + timing.beats_in;
        }
        self.front.loaded(record.loaded);
        self.front.will_finish(job.core, record.finish);
        audience.admitted(&job, head, record.accept)?;
        audience.retired(&record, timing)
    }

    /// The short way for a backlog on a chip with no link, placement, warm-up or observer: the
    /// same recurrences, with no packet or record in memory.
    fn backlog(
        &mut self,
        intake: &mut Intake<'_>,
        statistics: &mut Statistics<'_>,
    ) -> Result<(), Error> {
        let (mut cores, mut times) = (Vec::new(), [[0; RUN_LENGTH]; 2]);
        while let Some(mut first) = intake.next_backlog(&mut cores) {
            for run in cores.chunks(RUN_LENGTH) {
                // Spelt out, so that the default scheduler gets a loop without its branches.
                let done = match (self.in_order, self.buffered) {
                    (false, true) => self.backlog_run(run, &mut times, false, true),
                    (in_order, buffered) => self.backlog_run(run, &mut times, in_order, buffered),
                };
                let (retired, transit) = (&times[0][..done], &times[1][..done]);
                if self.exit.bus_free > limits::CYCLE {
                    let in_time = retired.partition_point(|&cycle| cycle <= limits::CYCLE);
                    return Err(Error::TooLong { packet: first + in_time as u64 });
                }
                first += done as u64;
                if let Some(&core) = run.get(done) {
                    return Err(Error::no_such_core(first, core as usize, self.cores.len()));
                }
                statistics.backlog_run(retired, transit);
            }
        }
        for (number, core) in self.cores.iter().enumerate() {
            statistics.backlog_of(number, core.backlog);
        }
        Ok(())
    }

    /// Notes each packet's retirement and transit, and returns how many had a core that exists.
    #[inline(always)]
    fn backlog_run(
        &mut self,
        run: &[u32],
        times: &mut [[u64; RUN_LENGTH]; 2],
        in_order: bool,
        buffered: bool,
    ) -> usize {
        let (mut loaded, mut retired) = (self.front.bus_free(), self.exit.bus_free);
        let mut turn = if in_order { self.turn } else { 0 };
        let cores = &mut self.cores[..];
        let mut done = 0;
        for &core in &run[..run.len().min(RUN_LENGTH)] {
            let Some(core) = cores.get_mut(core as usize) else { break };
            let (timing, mut record) = (core.full_batch, Record::default());
            core.enter(&mut record, &timing, loaded, turn, 0);
            record.retired = record.finish.max(retired) + timing.beats_out;
            core.release(&mut record, buffered);
            core.backlog.packets += 1;
            core.commit(&record, &timing);
            core.backlog.held += record.released - record.finish;
            (times[0][done], times[1][done]) = (record.retired, record.retired - record.accept);
            (loaded, retired) = (record.loaded, record.retired);
            if in_order {
                turn = record.start + timing.beats_in;
            }
            done += 1;
        }
        self.front.loaded(loaded);
        (self.exit.bus_free, self.turn) = (retired, turn);
        done
    }
}
