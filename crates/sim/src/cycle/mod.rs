//! `cycle` and `datapath` fidelity: the state machines of SiWB's Fig. 7, stepped a cycle at a time.
//!
//! Nothing here computes a time. Counters count, and a record notes the cycle in which they ran out.

mod core;
mod data;
mod dispatcher;
mod link;
mod loader;
mod recycler;
mod trackers;

pub use data::Data;
pub use trackers::{Activity, Beat, Trackers};

use self::core::CoreUnit;
use self::data::Payloads;
use self::dispatcher::Dispatcher;
use self::loader::Loader;
use self::recycler::Recycler;
use crate::entrance::{Entrance, Job};
use crate::intake::Intake;
use crate::observer::Audience;
use crate::{Chip, Error, Record, limits};

/// A packet in the chip.
struct Flight {
    /// Its number in `order_tracker`: its place in the order of entry, from 1.
    sequence: u64,
    job: Job,
    record: Record,
    /// At `datapath` fidelity.
    payload: Option<Box<data::Payload>>,
}

/// Returns the verified blocks, if data was carried.
pub(crate) fn run<'a>(
    chip: &'a Chip,
    intake: Intake<'_>,
    entrance: Entrance<'a>,
    audience: &mut Audience<'_>,
    data: Option<Data<'_>>,
) -> Result<Option<u64>, Error> {
    let mut payloads = data.map(Payloads::new);
    let with_data = payloads.is_some();
    let mut cores: Vec<CoreUnit<'_>> =
        (0..chip.core_count()).map(|core| CoreUnit::new(chip, core, with_data)).collect();
    let mut loader = Loader::new(chip, intake, entrance, audience)?;
    let mut dispatcher = Dispatcher::new(chip);
    let mut recycler = Recycler::new(chip);
    let mut now = 0;

    loop {
        // Decisions, all from the registers as they stand.
        recycler.grant(now, &mut cores);
        dispatcher.choose(&cores);
        if let Some(mut flight) = loader.accept(now, &cores, audience)? {
            let core = flight.job.core;
            if let Some(payloads) = &mut payloads {
                flight.payload = Some(payloads.draw(&flight.job, &mut cores[core])?);
            }
            recycler.expect(&flight);
            dispatcher.expect(core);
            cores[core].order.push_back(flight);
        }

        if audience.watches(now) {
            audience.cycle(&Trackers::new(chip, now, &cores, loader.bus(), recycler.bus()))?;
        }
        let mut next = now + 1;
        if recycler.is_empty() && loader.is_empty() {
            match loader.next_arrival() {
                Some(arrival) => next = next.max(arrival),
                None => return Ok(payloads.map(|payloads| payloads.verified_blocks)),
            }
        }

        // One step of everything. The recycler goes first, for the one same-cycle path.
        recycler.deliver(now, audience)?;
        if let Some(flight) = recycler.step_bus(now, &mut cores) {
            let core = flight.job.core;
            if let Some(payloads) = &mut payloads {
                payloads.check(&flight, &mut cores[core])?;
            }
            dispatcher.wake(core);
            recycler.send_home(flight, audience)?;
        }
        dispatcher.step(now, &mut cores, payloads.as_ref(), |core| {
            loader.entrance.finished(core);
            recycler.result_ready();
        });
        if let Some(core) = loader.step(now, &mut cores, audience)? {
            dispatcher.wake(core);
        }

        now = next;
        if now >= limits::CYCLE
            && let Some(packet) = recycler.oldest(&cores).or(loader.waiting())
        {
            return Err(Error::TooLong { packet });
        }
    }
}
