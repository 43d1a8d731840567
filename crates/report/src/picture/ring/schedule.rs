//! Which block each stage holds when: as a core's controller steps it, and as simpler designs
//! would.

use std::ops::Range;

use wbsim_hardware::Core;

/// A block's stay in a stage.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Visit {
    pub(super) lane: usize,
    pub(super) block: u32,
    pub(super) pass: u32,
    /// From its coming to its going.
    pub(super) cycles: Range<u64>,
    /// How many of those, from the first, the stage works on it.
    pub(super) working: u64,
}

pub(super) struct Schedule {
    pub(super) lanes: Vec<String>,
    /// In the order of their beginnings.
    pub(super) visits: Vec<Visit>,
}

/// Steps a full batch until it or `cycles` ends, and keeps the visits that reach into those. Unless
/// `by_pass`, a block that goes through a stage again at once is still on the same visit.
pub(super) fn stepped(core: &dyn Core, cycles: Range<u64>, by_pass: bool) -> Option<Schedule> {
    let stages = core.stages();
    let mut controller = core.controller()?;
    controller.start(core.batch_blocks());
    let mut visits: Vec<Visit> = Vec::new();
    let mut keep = |visit: Option<Visit>| {
        visits.extend(visit.filter(|visit| visit.cycles.end > cycles.start));
    };
    let mut latest: Vec<Option<Visit>> = vec![None; stages.len()];
    for cycle in 0..cycles.end {
        for (lane, latest) in latest.iter_mut().enumerate() {
            let Some(state) = controller.stage(lane) else { continue };
            keep(latest.take_if(|visit| {
                let resumes = state.working && visit.working < cycle - visit.cycles.start;
                (visit.block, visit.cycles.end) != (state.block, cycle)
                    || (by_pass && visit.pass != state.pass)
                    || resumes
            }));
            let (block, pass) = (state.block, state.pass);
            let visit =
                latest.get_or_insert(Visit { lane, block, pass, cycles: cycle..cycle, working: 0 });
            visit.cycles.end += 1;
            visit.working += u64::from(state.working);
        }
        if controller.tick() {
            break;
        }
    }
    latest.into_iter().for_each(keep);
    visits.sort_by_key(|visit| (visit.cycles.start, visit.lane));
    Some(Schedule { lanes: stages.iter().map(|stage| stage.name.clone()).collect(), visits })
}

/// A block's work with no partition: one unit for all the stages of a kind.
pub(super) struct Route {
    pub(super) units: Vec<String>,
    /// The unit, the pass and the cycles of each step.
    steps: Vec<(usize, u32, u64)>,
}

impl Route {
    /// Follows block 0 through a whole batch.
    pub(super) fn of(batch: &Schedule) -> Self {
        let mut route = Self { units: Vec::new(), steps: Vec::new() };
        for visit in batch.visits.iter().filter(|visit| visit.block == 0) {
            let kind = batch.lanes[visit.lane].trim_end_matches(|c: char| c.is_ascii_digit());
            let kind = kind.strip_suffix('_').unwrap_or(kind);
            let unit = route.units.iter().position(|unit| unit == kind).unwrap_or_else(|| {
                route.units.push(kind.to_owned());
                route.units.len() - 1
            });
            match route.steps.last_mut() {
                Some(step) if (step.0, step.1) == (unit, visit.pass) => step.2 += visit.working,
                _ => route.steps.push((unit, visit.pass, visit.working)),
            }
        }
        route
    }

    /// Sends blocks through, `together` at a time, each step as soon as its unit is free, until the
    /// cycle `end`. Also gives the cycles that one such group takes.
    pub(super) fn schedule(&self, together: u32, end: u64) -> (Schedule, u64) {
        let mut group: Vec<Visit> = Vec::new();
        let mut free = vec![0; self.units.len()];
        let mut ready = vec![0; together as usize];
        for &(lane, pass, working) in &self.steps {
            for (block, ready) in (0..).zip(&mut ready) {
                let start = free[lane].max(*ready);
                (free[lane], *ready) = (start + working, start + working);
                group.push(Visit { lane, block, pass, cycles: start..start + working, working });
            }
        }
        let period = ready.into_iter().fold(1, u64::max);
        let visits = (0..end.div_ceil(period)).flat_map(|number| {
            group.iter().map(move |visit| Visit {
                block: visit.block + number as u32 * together,
                cycles: visit.cycles.start + number * period..visit.cycles.end + number * period,
                ..*visit
            })
        });
        (Schedule { lanes: self.units.clone(), visits: visits.collect() }, period)
    }
}

#[cfg(test)]
mod tests {
    use wbsim_cipher::Algorithm;
    use wbsim_hardware::{FtpCore, FtpParams, Operation};

    use super::*;

    /// SPNbox-16 has 10 rounds of 32 non-linear and 32 linear cycles; UpWB gives 688 for 4 blocks.
    #[test]
    fn the_three_designs_take_the_times_of_the_paper() {
        let core = FtpCore::new(&FtpParams::new(Algorithm::Spnbox16, Operation::Encrypt)).unwrap();
        let batch = stepped(&core, 0..u64::MAX, true).unwrap();
        assert_eq!(batch.visits.len(), 4 * 4 * 10);
        assert_eq!(batch.visits.last().unwrap().cycles, 672..688);
        let route = Route::of(&batch);
        assert_eq!(route.units, ["nlt", "lt"]);
        assert_eq!([1, 2].map(|together| route.schedule(together, 688).1), [640, 672]);
    }
}
