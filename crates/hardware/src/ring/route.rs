//! The way of a block through a ring, whatever its stages compute.

/// A block goes once through the stages in front of the ring, `passes` times round the ring, and
/// then once through the stages behind it.
#[derive(Debug)]
pub(crate) struct Route {
    /// The cycles that each stage works on a block.
    pub(crate) times: Vec<u64>,
    /// The number of stages in front of the ring: 0 or 1.
    pub(crate) front: usize,
    /// The number of stages in the ring.
    pub(crate) ring: usize,
    pub(crate) passes: u32,
    /// Whether blocks never come back to the first stage, so that any number may follow each other.
    pub(crate) streams: bool,
}

impl Route {
    pub(crate) fn ring_times(&self) -> &[u64] {
        &self.times[self.front..self.front + self.ring]
    }

    /// The slots that one block spends in the core.
    pub(super) fn length(&self) -> u64 {
        self.times.len() as u64 + self.ring as u64 * u64::from(self.passes - 1)
    }
}

/// Splits `steps` evenly over `units` stages, larger shares first.
pub(crate) fn shares(steps: u32, units: u32) -> impl Iterator<Item = std::ops::Range<u32>> {
    let start = move |n: u32| n * (steps / units) + n.min(steps % units);
    (0..units).map(move |n| start(n)..start(n + 1))
}
