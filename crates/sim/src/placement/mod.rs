//! Choosing a core for a packet that names only a function.

mod key_affinity;
mod least_loaded;
mod pinned;
mod round_robin;

use std::num::NonZeroU64;

pub(crate) use self::least_loaded::load_rank;
use crate::{FunctionId, Packet};

/// A placement policy.
///
/// The chip asks once for each packet, in the first cycle in which the packet is first in line and
/// the input bus is free. The packet then waits for a slot at the chosen core, and all others wait
/// behind it.
pub trait Placement {
    /// Returns the [`CoreView::core`] of one of the candidates, of which there is at least one.
    /// Any other number stops the run with an error.
    fn place(&mut self, packet: &Packet, candidates: &Candidates<'_>) -> usize;
}

/// The cores that have a packet's function, as hardware could know them in one cycle.
pub struct Candidates<'a> {
    pub(crate) now: u64,
    pub(crate) cores: &'a [u32],
    pub(crate) views: &'a [CoreView],
    /// The [`load_rank`] of each view.
    pub(crate) load_ranks: &'a [u64],
}

impl Candidates<'_> {
    /// The cycle of the decision.
    pub fn cycle(&self) -> u64 {
        self.now
    }

    /// The candidates, lowest number first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &CoreView> {
        self.cores.iter().map(|&core| &self.views[core as usize])
    }

    /// The candidate for which `rank` is least; of equals, the lowest number.
    pub fn best<K: Ord>(&self, mut rank: impl FnMut(&CoreView) -> K) -> &CoreView {
        self.iter().min_by_key(|view| rank(view)).expect("a function has at least one core")
    }
}

/// What the dispatcher knows of one core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoreView {
    /// The core's number.
    pub core: usize,
    /// Packets sent to it that it has not finished.
    pub unfinished: u32,
    /// The key that it will hold once it has run them.
    pub key: Option<NonZeroU64>,
    /// The function that it will then be set to.
    pub function: FunctionId,
    /// How many packets had entered the chip before its latest one; `None` if it has had none.
    pub last_used: Option<u64>,
}

impl CoreView {
    pub(crate) fn idle(core: usize, function: FunctionId) -> Self {
        Self { core, unfinished: 0, key: None, function, last_used: None }
    }
}

/// The built-in policies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Each tenant keeps to one core.
    Pinned,
    /// The candidates take turns.
    RoundRobin,
    /// The candidate with the fewest unfinished packets.
    LeastLoaded,
    /// A candidate that holds the packet's key, unless it is far behind.
    KeyAffinity,
}

impl Policy {
    /// Every value.
    pub const ALL: &[Self] =
        &[Self::Pinned, Self::RoundRobin, Self::LeastLoaded, Self::KeyAffinity];

    /// Its name in a config.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pinned => "pinned",
            Self::RoundRobin => "round-robin",
            Self::LeastLoaded => "least-loaded",
            Self::KeyAffinity => "key-affinity",
        }
    }

    /// The policy, ready for one run.
    pub fn build(self) -> Box<dyn Placement> {
        match self {
            Self::Pinned => Box::new(pinned::Pinned::default()),
            Self::RoundRobin => Box::new(round_robin::RoundRobin::default()),
            Self::LeastLoaded => Box::new(least_loaded::LeastLoaded),
            Self::KeyAffinity => Box::new(key_affinity::KeyAffinity),
        }
    }
}
