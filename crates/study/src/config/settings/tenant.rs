//! The keys of a tenant.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use wbsim_hardware::Operation;
use wbsim_sim::workload::Arrivals;

use crate::config::values::{Choice, Real};

/// One user of the chip.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TenantSettings {
    /// Its name in reports. Default: tenant-0, tenant-1 and so on.
    pub(crate) name: Option<String>,
    /// A cipher that some core runs, as a report names it.
    pub(crate) cipher: String,
    /// Default encrypt. Left out for a core that is no cipher.
    pub(crate) operation: Option<Choice<Operation>>,
    /// Its mean offered load.
    #[schemars(range(min = 0.000000001, max = 1_000_000))]
    pub(crate) rate_gbps: Real,
    /// The arrival process. Default poisson.
    pub(crate) arrivals: Option<Choice<Arrivals>>,
    /// With arrivals in bursts: packets of a burst. Default 16.
    #[schemars(range(min = 1))]
    pub(crate) burst_packets: Option<u32>,
    /// Blocks of each packet. Default: the largest batch that all its cores take.
    #[schemars(range(min = 1))]
    pub(crate) blocks: Option<u32>,
    /// Each packet names one of this many keys. Default 0, none.
    pub(crate) keys: Option<u32>,
}
