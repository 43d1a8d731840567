//! Starts loaded packets on idle cores, and steps the cores that have work.

use std::collections::VecDeque;

use super::core::{CoreUnit, Step};
use super::data::Payloads;
use crate::{Chip, Dispatch};

pub(super) struct Dispatcher {
    /// With in-order dispatch.
    turn: Option<Turn>,
    /// Cores whose trackers changed in the last cycle; only these can have become ready.
    woken: Vec<usize>,
    /// Dispatches decided in this cycle.
    chosen: Vec<usize>,
    /// Cores that are setting up or running.
    active: Vec<usize>,
}

#[derive(Default)]
struct Turn {
    /// The cores of the packets not yet dispatched, oldest first.
    queue: VecDeque<usize>,
    /// The last packet dispatched has not started yet.
    setting_up: bool,
    countdown: u64,
}

impl Dispatcher {
    pub(super) fn new(chip: &Chip) -> Self {
        let turn = (chip.scheduler.dispatch == Dispatch::InOrder).then(Turn::default);
        Self { turn, woken: Vec::new(), chosen: Vec::new(), active: Vec::new() }
    }

    /// A packet for this core has been accepted.
    pub(super) fn expect(&mut self, core: usize) {
        if let Some(turn) = &mut self.turn {
            turn.queue.push_back(core);
        }
    }

    #[inline]
    pub(super) fn wake(&mut self, core: usize) {
        if self.turn.is_none() && !self.woken.contains(&core) {
            self.woken.push(core);
        }
    }

    #[inline]
    pub(super) fn choose(&mut self, cores: &[CoreUnit<'_>]) {
        while let Some(core) = self.woken.pop() {
            if cores[core].can_dispatch() {
                self.chosen.push(core);
            }
        }
        if let Some(turn) = &mut self.turn
            && !turn.setting_up
            && turn.countdown == 0
            && turn.queue.front().is_some_and(|&core| cores[core].can_dispatch())
        {
            turn.setting_up = true;
            self.chosen.extend(turn.queue.pop_front());
        }
    }

    #[inline]
    pub(super) fn step(
        &mut self,
        now: u64,
        cores: &mut [CoreUnit<'_>],
        payloads: Option<&Payloads<'_>>,
        mut finished: impl FnMut(usize),
    ) {
        if let Some(turn) = &mut self.turn {
            turn.countdown = turn.countdown.saturating_sub(1);
        }
        let mut place = 0;
        while let Some(&core) = self.active.get(place) {
            match cores[core].step(now) {
                Step::Nothing => {}
                Step::Started => self.started(&cores[core]),
                Step::Finished => {
                    self.active.swap_remove(place);
                    self.wake(core);
                    finished(core);
                    continue;
                }
            }
            place += 1;
        }
        while let Some(core) = self.chosen.pop() {
            if cores[core].dispatch(now, payloads) == Step::Started {
                self.started(&cores[core]);
            }
            self.active.push(core);
        }
    }

    fn started(&mut self, core: &CoreUnit<'_>) {
        if let Some(turn) = &mut self.turn {
            turn.setting_up = false;
            // The next start is decided a cycle before it shows.
            turn.countdown = core.current().job.timing.beats_in - 1;
        }
    }
}
