//! Streams of packets. None of them holds more than a few hundred at a time.

mod arrivals;
mod generator;
mod random;
mod tenants;
mod truncated;

pub use arrivals::{Arrivals, Rate};
pub use generator::{Cores, Generator, Traffic};
pub use tenants::{Tenant, Tenants};
pub use truncated::Truncated;

use crate::{Error, Packet};

/// How many packets a workload should hand over at a time: few enough to stay in the cache.
pub const RUN_LENGTH: usize = 256;

/// A stream of packets.
pub trait Workload {
    /// Appends the next packets, about [`RUN_LENGTH`] of them. Appending none ends the stream.
    fn fill(&mut self, packets: &mut Vec<Packet>) -> Result<(), Error>;

    /// A faster [`fill`](Self::fill) for a stream that begins with a backlog: packets as
    /// [`Packet::for_core`] makes them. Appends the cores of the next such packets, or none. The
    /// chip may call it until it appends none, and then calls `fill` for the rest.
    fn fill_backlog(&mut self, _cores: &mut Vec<u32>) {}

    /// The names of the tenants so far, by number.
    fn tenants(&self) -> &[String] {
        &[]
    }

    /// False if some packets leave the choice of core to placement.
    fn names_cores(&self) -> bool {
        true
    }
}
