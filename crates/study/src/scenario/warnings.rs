//! What a user should know of a run that is valid all the same.

use wbsim_sim::{Arbitration, Order, Summary};

use super::Scenario;
use crate::config::workload::Recipe;

impl Scenario {
    pub(super) fn caveats(&self) -> Vec<String> {
        self.caveats.iter().map(|&text| text.to_owned()).collect()
    }

    pub(super) fn run_warnings(
        &self,
        summary: &Summary,
        names_cores: bool,
        own_arbiter: bool,
    ) -> Vec<String> {
        let mut warnings =
            self.config_warnings(!summary.tenants.is_empty(), names_cores, own_arbiter);
        let names_keys = match &self.recipe {
            Recipe::Generated(traffic) => traffic.keys > 0,
            Recipe::Tenants { tenants, .. } => tenants.iter().any(|tenant| tenant.keys > 0),
            Recipe::Recorded(_) => false,
        };
        if names_keys && summary.cores.iter().all(|core| core.setup_cycles == 0) {
            warnings.push(
                "keys has no effect: no core that ran a packet takes time to set a key".to_owned(),
            );
        }
        if self.chip.scheduler().rebalance_window > 1 && summary.offered_gbps.is_some() {
            warnings.push(
                "scheduler.rebalance_window knows the future: it orders each window by packets that \
                 have not arrived yet, which no host can do"
                    .to_owned(),
            );
        }
        warnings
    }

    pub(super) fn config_warnings(
        &self,
        has_tenants: bool,
        names_cores: bool,
        own_arbiter: bool,
    ) -> Vec<String> {
        let mut warnings = [self.caveats(), self.warnings.clone()].concat();
        // These are warnings and not errors, so that a config with tenants can replay a trace.
        let placement = self.settings.scheduler.as_ref().and_then(|keys| keys.placement);
        if placement.is_some() && names_cores {
            warnings.push(
                "scheduler.placement has no effect: this workload names its cores".to_owned(),
            );
        }
        if self.chip.scheduler().order == Order::PerTenant && !has_tenants {
            warnings.push("scheduler.order has no effect: this workload has no tenants".to_owned());
        }
        // A program's own arbiter takes the place of the config's.
        if !own_arbiter {
            warnings.extend(self.idle_arbitration(has_tenants).map(str::to_owned));
        }
        warnings
    }

    /// Without any, the `priority` arbiter acts as `fifo`.
    pub(crate) fn has_priorities(&self) -> bool {
        let mut tenants =
            self.settings.workload.iter().flat_map(|keys| keys.tenants.iter().flatten());
        tenants.any(|tenant| tenant.priority.unwrap_or(0) > 0)
    }

    fn idle_arbitration(&self, has_tenants: bool) -> Option<&'static str> {
        let arbitration = self.chip.scheduler().arbitration;
        if arbitration != Arbitration::Fifo && !has_tenants {
            return Some("scheduler.arbitration has no effect: this workload has no tenants");
        }
        (arbitration == Arbitration::Priority && !self.has_priorities()).then_some(
            "scheduler.arbitration is priority, but no entry of workload.tenants has a `priority`, \
             so it acts as fifo",
        )
    }
}
