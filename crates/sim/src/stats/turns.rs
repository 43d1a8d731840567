//! Who had one place at each time, such as the way into the chip, so that a wait for that place can
//! be charged to them.

use std::collections::VecDeque;

use crate::job::Owner;

/// A long wait is charged as the difference of two sets of totals, which are saved once in at least
/// this many turns.
const TURNS_BETWEEN_MARKS: usize = 32;

pub(super) struct Turns {
    /// Oldest first: a holder, and the cycle in which it took over from another.
    turns: VecDeque<(Owner, u64)>,
    forgotten: usize,
    most_remembered: usize,
    /// Each holder's cycles before the newest turn.
    totals: Vec<u64>,
    marks: VecDeque<Mark>,
    next_mark: usize,
}

/// The totals when one turn began.
struct Mark {
    turn: usize,
    cycle: u64,
    totals: Vec<u64>,
}

impl Turns {
    pub(super) fn new(most_remembered: usize) -> Self {
        let (turns, marks) = (VecDeque::new(), VecDeque::new());
        Self { turns, forgotten: 0, most_remembered, totals: Vec::new(), marks, next_mark: 0 }
    }

    /// `holder` has the place from `cycle` on, until another begins.
    #[inline(always)]
    pub(super) fn begin(&mut self, holder: Owner, cycle: u64) {
        match self.turns.back() {
            Some(&(previous, _)) if previous == holder => return,
            Some(&(previous, since)) => self.totals[previous] += cycle - since,
            None => {}
        }
        if self.forgotten + self.turns.len() == self.next_mark || self.totals.len() <= holder {
            self.mark(holder, cycle);
        }
        self.turns.push_back((holder, cycle));
    }

    #[inline(never)]
    fn mark(&mut self, holder: Owner, cycle: u64) {
        self.totals.resize(self.totals.len().max(holder + 1), 0);
        let (turn, interval) =
            (self.forgotten + self.turns.len(), self.totals.len().max(TURNS_BETWEEN_MARKS));
        if turn < self.next_mark {
            return;
        }
        self.next_mark = turn + interval;
        while self.turns.len() + interval > self.most_remembered && self.marks.len() > 1 {
            self.forget_oldest_mark();
        }
        self.marks.push_back(Mark { turn, cycle, totals: self.totals.clone() });
    }

    fn forget_oldest_mark(&mut self) {
        self.marks.pop_front();
        self.turns.drain(..self.marks[0].turn - self.forgotten);
        self.forgotten = self.marks[0].turn;
    }

    /// No wait that began before `cycle` is still to be charged.
    pub(super) fn forget_before(&mut self, cycle: u64) {
        while self.marks.get(1).is_some_and(|next| next.cycle <= cycle) {
            self.forget_oldest_mark();
        }
    }

    /// Charges the cycles from `since` to `until`, which is not before the newest turn began. If
    /// nobody has had the place, `waiter` has only itself to blame.
    #[inline(always)]
    pub(super) fn charge(
        &self,
        waiter: Owner,
        since: u64,
        until: u64,
        charge: &mut impl FnMut(Owner, u64),
    ) {
        match self.turns.back() {
            _ if since >= until => {}
            None => charge(waiter, until - since),
            Some(&(holder, from)) if from <= since => charge(holder, until - since),
            Some(_) => self.charge_several(since, until, charge),
        }
    }

    #[inline(never)]
    fn charge_several(&self, since: u64, mut until: u64, charge: &mut impl FnMut(Owner, u64)) {
        let mut turns = self.turns.len();
        if self.marks.back().is_some_and(|newest| newest.cycle > since) {
            let mark = &self.marks[self.marks.partition_point(|mark| mark.cycle <= since)];
            let earlier = mark.totals.iter().chain(std::iter::repeat(&0));
            for (holder, (total, earlier)) in self.totals.iter().zip(earlier).enumerate() {
                charge(holder, total - earlier);
            }
            let (newest, from) = self.turns[turns - 1];
            charge(newest, until - from);
            (turns, until) = (mark.turn - self.forgotten, mark.cycle);
        }
        for &(holder, from) in self.turns.range(..turns).rev() {
            charge(holder, until - from.max(since));
            if from <= since {
                return;
            }
            until = from;
        }
        // What lies before the oldest turn is shared out as all the time up to then was.
        let (totals, mut left) = (&self.marks[0].totals, until - since);
        let all = totals.iter().sum::<u64>().max(1);
        for (holder, &total) in totals.iter().enumerate() {
            let cycles = (u128::from(until - since) * u128::from(total) / u128::from(all)) as u64;
            charge(holder, cycles);
            left -= cycles;
        }
        charge(self.turns[0].0, left);
    }
}
