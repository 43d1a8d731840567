//! The least of many values that change one at a time.

/// A binary tree in an array: node `n` holds the lesser of nodes `2n` and `2n + 1`. Unlike a heap,
/// it updates without a branch that the processor could guess wrong.
#[derive(Clone)]
pub(crate) struct Tournament<T> {
    nodes: Vec<T>,
}

impl<T: Ord + Copy> Tournament<T> {
    /// `greatest` fills the places that are left over.
    pub(crate) fn new(values: impl ExactSizeIterator<Item = T>, greatest: T) -> Self {
        let mut tree = Self { nodes: vec![greatest; 2 * values.len().next_power_of_two()] };
        values.enumerate().for_each(|(place, value)| tree.set(place, value));
        tree
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, mut value: T) {
        let nodes = &mut self.nodes[..];
        let mut node = nodes.len() / 2 + place;
        while node > 1 {
            nodes[node] = value;
            let rival = nodes[node ^ 1];
            value = std::hint::select_unpredictable(rival < value, rival, value);
            node /= 2;
        }
        nodes[1] = value;
    }

    #[inline(always)]
    pub(crate) fn least(&self) -> T {
        self.nodes[1]
    }
}
