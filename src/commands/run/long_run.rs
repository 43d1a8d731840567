//! A warning before a run that will take long.

use wbsim_sim::Fidelity;
use wbsim_study::Scenario;

use crate::console;

/// A waveform makes even an `event` run a stepped one, from its first cycle to its last.
pub(super) fn warn_if_long(scenario: &Scenario, fidelity: Fidelity, has_waveform: bool) {
    const ABOUT_A_MINUTE: f64 = 1e10;
    let chip = scenario.chip();
    let designs = (0..chip.core_count()).filter_map(|core| chip.designs(core).next());
    let batches: f64 =
        designs.map(|design| design.cost(design.batch_blocks()).run_cycles as f64).sum();
    let steps = scenario.packet_count().unwrap_or(0) as f64 * batches / chip.core_count() as f64;
    if (has_waveform || fidelity != Fidelity::Event) && steps > ABOUT_A_MINUTE {
        console::warn(format!(
            "with full batches this steps about {steps:.0e} cycles of cores, whatever --window says, and may take \
             minutes or more; give the workload fewer `packets` or `blocks`"
        ));
    }
}
