//! UpWB's backward search (its appendix E): split the deepest signals first, reusing what is there.
//!
//! The paper leaves ties open. Here the deepest partner comes first, as it says, then the lighter
//! new signal, then the lower number.

use std::cmp::Reverse;

use super::{Rows, least_depth, tree_depth};

/// Returns the intermediate signals.
pub(super) fn backward(rows: &Rows) -> Vec<u8> {
    let mut known: Vec<u8> = (0..8).map(|bit| 1 << bit).collect();
    known.extend(rows.iter().filter(|row| !row.is_power_of_two()));
    let given = known.len();
    for depth in (2..=least_depth(rows)).rev() {
        let mut waiting: Vec<u8> =
            known.iter().copied().filter(|&signal| tree_depth(signal) == depth).collect();
        while !waiting.is_empty() {
            let mut partners: Vec<u8> =
                known.iter().copied().filter(|&signal| tree_depth(signal) < depth).collect();
            partners.sort_by_key(|&signal| (Reverse(tree_depth(signal)), signal));

            // Strategy 1: two signals that exist.
            waiting.retain(|&signal| !partners.iter().any(|&p| partners.contains(&(signal ^ p))));
            // Strategy 2: one that exists and a new one.
            let new = waiting
                .iter()
                .flat_map(|&signal| {
                    partners.iter().map(move |&partner| (partner, signal ^ partner))
                })
                .filter(|&(_, new)| tree_depth(new) < depth)
                .min_by_key(|&(p, new)| (Reverse(tree_depth(p)), new.count_ones(), new));
            match (new, waiting.first()) {
                (Some((_, new)), _) => known.push(new),
                // Strategy 3: two new ones.
                (None, Some(&signal)) => {
                    let low = lowest_bits(signal, 1 << (depth - 1));
                    known.extend([low, signal ^ low]);
                }
                (None, None) => {}
            }
        }
    }
    known.split_off(given)
}

fn lowest_bits(signal: u8, count: usize) -> u8 {
    (0..8).map(|bit| signal & 1 << bit).filter(|&bit| bit != 0).take(count).sum()
}
