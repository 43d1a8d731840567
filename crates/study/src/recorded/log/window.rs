//! Sorts a stream that is nearly in order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// Gives its least item first. Items that come in order, as most do, bypass the heap.
pub(super) struct Window<T> {
    in_order: VecDeque<T>,
    stragglers: BinaryHeap<Reverse<T>>,
}

impl<T: Ord> Window<T> {
    pub(super) fn new() -> Self {
        Self { in_order: VecDeque::new(), stragglers: BinaryHeap::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.in_order.len() + self.stragglers.len()
    }

    #[inline]
    pub(super) fn push(&mut self, item: T) {
        if self.in_order.back().is_none_or(|last| *last <= item) {
            self.in_order.push_back(item);
        } else {
            self.stragglers.push(Reverse(item));
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        match (self.in_order.front(), self.stragglers.peek()) {
            (Some(first), Some(Reverse(straggler))) if first <= straggler => {
                self.in_order.pop_front()
            }
            (_, None) => self.in_order.pop_front(),
            _ => self.stragglers.pop().map(|Reverse(item)| item),
        }
    }
}
