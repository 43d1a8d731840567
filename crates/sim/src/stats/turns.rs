//! Who had one place at each time, such as the way into the chip, so that a wait for that place can
//! be charged to them.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use crate::NEVER;
use crate::job::Owner;

/// A long wait is charged as the difference of two sets of totals, which are saved once in at least
/// this many turns.
const TURNS_BETWEEN_MARKS: usize = 32;

pub(super) struct Turns {
    /// A holder, and the cycle in which it took over from another. Turn `n` is at `n` modulo the
    /// length, which is a power of two and leaves room up to the next mark.
    ring: Vec<(Owner, u64)>,
    /// The turns so far, and the newest again.
    count: usize,
    holder: Owner,
    since: u64,
    most_remembered: usize,
    /// Each holder's cycles before the newest turn.
    totals: Vec<u64>,
    /// The turns before the first mark are forgotten.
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
        Self {
            ring: Vec::new(),
            count: 0,
            holder: 0,
            since: NEVER,
            most_remembered,
            totals: Vec::new(),
            marks: VecDeque::new(),
            next_mark: 0,
        }
    }

    /// `holder` has the place from `cycle` on, until another begins.
    #[inline(always)]
    pub(super) fn begin(&mut self, holder: Owner, cycle: u64) {
        if self.count == self.next_mark || self.totals.len() <= self.holder {
            self.make_room(holder, cycle);
        }
        // Whether the holder changes cannot be guessed, so nothing branches on it.
        let changes = holder != self.holder;
        let since = select_unpredictable(changes, cycle, self.since);
        self.totals[self.holder] += since - self.since;
        let place = self.count & (self.ring.len() - 1);
        self.ring[place] = (holder, cycle);
        (self.count, self.holder, self.since) = (self.count + usize::from(changes), holder, since);
    }

    /// Prepares for a turn, and sets a mark at it if one is due.
    #[cold]
    fn make_room(&mut self, holder: Owner, cycle: u64) {
        self.totals.resize(self.totals.len().max(holder.max(self.holder) + 1), 0);
        let (turn, interval) = (self.count, self.totals.len().max(TURNS_BETWEEN_MARKS));
        if turn < self.next_mark || (turn > 0 && holder == self.holder) {
            return;
        }
        self.next_mark = turn + interval;
        let mut totals = Vec::new();
        while self.marks.len() > 1 && self.next_mark - self.marks[0].turn > self.most_remembered {
            totals = self.marks.pop_front().map_or(totals, |forgotten| forgotten.totals);
        }
        totals.clone_from(&self.totals);
        if turn > 0 {
            totals[self.holder] += cycle - self.since;
        } else {
            (self.count, self.holder, self.since) = (1, holder, cycle);
            self.ring.push((holder, cycle));
        }
        self.marks.push_back(Mark { turn, cycle, totals });
        // A copy keeps every turn at its number modulo the length.
        while self.ring.len() <= self.next_mark - self.marks[0].turn {
            self.ring.extend_from_within(..);
        }
    }

    /// No wait that began before `cycle` is still to be charged.
    pub(super) fn forget_before(&mut self, cycle: u64) {
        while self.marks.get(1).is_some_and(|next| next.cycle <= cycle) {
            self.marks.pop_front();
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
        charge(self.holder, until.saturating_sub(since.max(self.since)));
        if since < self.since.min(until) {
            match self.count {
                0 => charge(waiter, until - since),
                _ => self.charge_earlier_turns(since, charge),
            }
        }
    }

    #[inline(never)]
    fn charge_earlier_turns(&self, since: u64, charge: &mut impl FnMut(Owner, u64)) {
        let turn = |number: usize| self.ring[number & (self.ring.len() - 1)];
        let (mut end, mut until) = (self.count - 1, self.since);
        if self.marks.back().is_some_and(|newest| newest.cycle > since) {
            let mark = &self.marks[self.marks.partition_point(|mark| mark.cycle <= since)];
            let earlier = mark.totals.iter().chain(std::iter::repeat(&0));
            for (holder, (total, earlier)) in self.totals.iter().zip(earlier).enumerate() {
                charge(holder, total - earlier);
            }
            (end, until) = (mark.turn, mark.cycle);
        }
        for (holder, from) in (self.marks[0].turn..end).rev().map(turn) {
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
        charge(turn(self.marks[0].turn).0, left);
    }
}
