//! What a job of many runs needs to know of a scenario before it runs.

use wbsim_hardware::Operation;

use super::Scenario;
use crate::Error;
use crate::config::workload::Recipe;
use crate::recorded::Playback;

impl Scenario {
    /// The estimated area, which no run changes.
    pub(crate) fn area_mm2(&self) -> Option<f64> {
        self.design.as_ref().ok().map(|design| design.area_mm2())
    }

    pub(crate) fn warmup_packets(&self) -> u64 {
        self.settings.workload.as_ref().and_then(|keys| keys.warmup_packets).unwrap_or(0)
    }

    /// `None` if the workload has no rate and no times to scale.
    pub(crate) fn load_scale(&self) -> Option<f64> {
        let scale = self.settings.workload.as_ref().and_then(|keys| keys.load_scale);
        scale.map(|scale| scale.0).or(self.recording().map(|recording| recording.load_scale))
    }

    /// Whether a generator or a sequence makes the packets.
    pub(crate) fn is_generated(&self) -> bool {
        matches!(self.recipe, Recipe::Generated(_))
    }

    /// Whether the workload may be one table for each core, as it is by default for `table-gen`.
    pub(crate) fn packets_follow_cores(&self) -> bool {
        let mut functions = self.chip.functions();
        functions.any(|function| function.operation == Operation::TableGen.name())
            && self.packet_count() == Some(self.chip.core_count() as u64)
    }

    /// Whether each packet comes with its core.
    pub(crate) fn names_cores(&self) -> Result<bool, Error> {
        let recorded = self.playback()?.map(|mut playback| playback.workload().names_cores());
        Ok(recorded.unwrap_or(self.is_generated()))
    }

    /// Whether the workload is a trace whose times are cycles.
    pub(crate) fn counts_cycles(&self) -> Result<bool, Error> {
        Ok(self.playback()?.is_some_and(|playback| playback.counts_cycles()))
    }

    fn playback(&self) -> Result<Option<Playback<'_>>, Error> {
        self.recording().map(|recording| Playback::open(recording, &self.chip)).transpose()
    }
}
