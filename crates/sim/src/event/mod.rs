//! `event` fidelity: times follow from recurrences, so the work does not depend on the number of
//! cycles.
//!
//! There are two kinds of decision, and they are made in order of time: the [`dispatcher`] picks a
//! packet and places it, and the [`recycler`] lets a result onto the output bus or into the shared
//! buffer. All other times follow from those. Where results can only leave in the order of entry,
//! the recycler has nothing to decide, and [`one_pass`] takes its place.

mod contest;
mod dispatcher;
mod finishes;
mod flights;
mod link;
mod one_pass;
mod period;
mod recurrences;
mod recycler;
mod slots;
mod small_pools;
mod timeline;

use self::dispatcher::Dispatcher;
use self::flights::Flight;
use self::one_pass::OnePass;
use self::period::PeriodFinder;
use self::recycler::Recycler;
use crate::host::Host;
use crate::job::Job;
use crate::policy::Placer;
use crate::{Chip, Error, Order, Record};

pub(crate) fn run<'a>(
    chip: &'a Chip,
    host: &mut Host<'_>,
    placer: Placer<'a>,
) -> Result<(), Error> {
    if chip.scheduler.order == Order::Global && chip.scheduler.shared_output_buffer == 0 {
        run_in_one_pass(chip, host, placer)
    } else {
        run_in_order_of_time(chip, host, placer)
    }
}

#[inline(never)]
fn run_in_order_of_time<'a>(
    chip: &'a Chip,
    host: &mut Host<'_>,
    placer: Placer<'a>,
) -> Result<(), Error> {
    let mut dispatcher = Dispatcher::new(chip, placer);
    let mut recycler = Recycler::new(chip);
    let mut flight = Box::<Flight>::default();
    while dispatcher.next(host, &mut recycler, &mut flight.job, &mut flight.record)? {
        recycler.take(&mut flight, &mut dispatcher.finishes);
    }
    Ok(())
}

#[inline(never)]
fn run_in_one_pass<'a>(
    chip: &'a Chip,
    host: &mut Host<'_>,
    placer: Placer<'a>,
) -> Result<(), Error> {
    let mut dispatcher = Dispatcher::new(chip, placer);
    let mut cores = OnePass::new(chip);
    let mut finder = PeriodFinder::new(chip);
    let (mut job, mut record) = (Job::default(), Record::default());
    while dispatcher.next(host, &mut cores, &mut job, &mut record)? {
        cores.time(&job, &mut record)?;
        dispatcher.finishes.add(record.finish, job.core);
        host.delivered(&job, &record)?;
        if let Some(stretch) = host.stretch_after(&job, finder.shortest_stretch) {
            finder.watch((job, record), &stretch, &mut dispatcher, &mut cores, host)?;
        }
    }
    Ok(())
}
