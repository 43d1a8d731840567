//! Statistics, in memory that does not grow with the run. They see only the times of packets, so
//! they are the same at every fidelity.

mod account;
mod bottleneck;
mod breakdown;
mod buckets;
mod charges;
mod conclude;
mod histogram;
mod recorder;
mod summary;
mod tally;
mod trend;
mod turns;
mod waits;

pub use breakdown::{Breakdown, Parts};
pub use histogram::{Histogram, Spread};
pub(crate) use recorder::Statistics;
pub use summary::{
    Bottleneck, CoreSummary, HeldBy, Limit, Measured, Resource, SharedBufferSummary, Summary,
    TenantSummary,
};
pub use trend::Sample;
