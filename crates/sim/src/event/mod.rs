//! `event` fidelity: recurrences, whose work does not depend on the number of cycles.

mod front;
mod global;
mod link;
mod per_tenant;
mod recurrences;

use crate::entrance::Entrance;
use crate::intake::Intake;
use crate::observer::Audience;
use crate::{Chip, Error, Order};

pub(crate) fn run(
    chip: &Chip,
    intake: Intake<'_>,
    entrance: Entrance<'_>,
    audience: &mut Audience<'_>,
) -> Result<(), Error> {
    let front = front::Front::new(chip, entrance);
    match chip.scheduler.order {
        Order::Global => global::run(chip, intake, front, audience),
        Order::PerTenant => per_tenant::run(chip, intake, front, audience),
    }
}
