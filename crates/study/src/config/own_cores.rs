//! Cores that a program supplies. In the config, a `fixed` core stands in for each.

use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};
use wbsim_hardware::Core;

use super::problem::Problem;
use super::settings::Settings;
use super::settings::cores::EngineKeys;

/// A program's core, and the place of its group in `cores`.
#[derive(Clone)]
pub(super) struct OwnCore {
    pub(super) group: usize,
    pub(super) core: Arc<dyn Core>,
}

impl OwnCore {
    /// The cycles and blocks of a full batch.
    fn batch(&self) -> (u64, u32) {
        let blocks = self.core.batch_blocks();
        (self.core.cost(blocks).run_cycles, blocks)
    }

    /// The group's keys in place of `old`, whose count and key slots stay.
    pub(super) fn stand_in(&self, old: &Value) -> Value {
        let (cycles, blocks) = self.batch();
        let mut keys = json!({ "engine": "fixed", "cycles": cycles, "blocks": blocks });
        for key in ["count", "key_slots"].into_iter().filter(|&key| !old[key].is_null()) {
            keys[key] = old[key].clone();
        }
        keys
    }

    /// Gives the group its core. Refuses a stand-in that was changed, since the core would not be.
    pub(super) fn install(&self, settings: &mut Settings) -> Result<(), Problem> {
        match settings.cores.get_mut(self.group).map(|group| &mut group.keys) {
            Some(EngineKeys::Fixed(keys)) if (keys.cycles, keys.blocks) == self.batch() => {
                keys.own = Some(self.core.clone());
                Ok(())
            }
            _ => Err(Problem::new(
                format!("cores.{}", self.group),
                "this group has a program's own core, so only its count and key_slots can be set",
            )),
        }
    }
}

impl fmt::Debug for OwnCore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cores.{}: {:?}", self.group, self.core.function())
    }
}
