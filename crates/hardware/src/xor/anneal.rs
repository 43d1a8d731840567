//! Simulated annealing over the set of intermediate signals.
//!
//! A set works if every output can be reached within the depth from the inputs, through outputs and
//! members of the set. The search takes a member out of a working set, and swaps members until the
//! set works again.

use super::{Rows, Signals, least_depth};

/// Swaps tried before the search gives up on one size.
const PATIENCE: u32 = 250_000;
/// A swap that loses an output is kept with a chance of one in this many. The search moves to the
/// next entry every [`COOLING_STEP`] swaps, and after the last it starts again.
const ODDS: [u32; 4] = [15, 30, 60, 120];
const COOLING_STEP: u32 = 1_000;

/// Shrinks `start`, a set of intermediate signals that works, to the smallest such set found.
pub(super) fn anneal(rows: &Rows, start: Vec<u8>) -> Vec<u8> {
    let mut random = Random(0);
    let mut best = start;
    while !best.is_empty() {
        let mut smaller = best.clone();
        smaller.swap_remove(random.below(smaller.len()));
        match repair(rows, smaller, &mut random) {
            Some(working) => best = working,
            None => break,
        }
    }
    best
}

fn repair(rows: &Rows, mut members: Vec<u8>, random: &mut Random) -> Option<Vec<u8>> {
    let depth = least_depth(rows);
    let mut current = Signals::reach(rows, &members, depth);
    for swap in 0..PATIENCE {
        let missing = current.missing(rows);
        if missing == 0 {
            return Some(members);
        }
        if members.is_empty() {
            break;
        }
        let place = random.below(members.len());
        let Some(new) = propose(&current, members[place], depth, random) else { continue };
        let old = std::mem::replace(&mut members[place], new);
        let next = Signals::reach(rows, &members, depth);
        let odds = ODDS[(swap / COOLING_STEP) as usize % ODDS.len()] as usize;
        if (missing..next.missing(rows)).all(|_| random.below(odds) == 0) {
            current = next;
        } else {
            members[place] = old;
        }
    }
    None
}

/// A new signal, one gate away from those there are, and early enough to feed another gate.
fn propose(signals: &Signals, leaving: u8, depth: u8, random: &mut Random) -> Option<u8> {
    let early = signals.up_to(depth - 2);
    (0..16).find_map(|_| {
        let (a, b) = (early[random.below(early.len())], early[random.below(early.len())]);
        (a != b && a != leaving && b != leaving && !signals.has(a ^ b)).then_some(a ^ b)
    })
}

/// SplitMix64. It is written out so that a network never changes with a dependency.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((z >> 32) * bound as u64) >> 32) as usize
    }
}
