//! Fine-grained task partition: the stages, and the share of the work that each one gets.

use std::ops::Range;
use std::sync::Arc;

use super::{FtpParams, Handover, Operation};
use crate::ring::{Route, shares};
use crate::units::AES_ROUNDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Nlt,
    Lt,
    Aes,
}

#[derive(Clone, Debug)]
pub(super) struct StagePlan {
    pub(super) unit: Unit,
    /// Its place among the stages of its unit, if it needs one to be told apart.
    number: Option<u32>,
    /// Its share of the layer's steps, each of which takes a cycle.
    pub(super) steps: Range<u32>,
    pub(super) extra_cycle: bool,
}

impl StagePlan {
    #[inline]
    pub(super) fn cycles(&self) -> u64 {
        u64::from(self.steps.end - self.steps.start) + u64::from(self.extra_cycle)
    }

    pub(super) fn name(&self) -> String {
        let unit = match self.unit {
            Unit::Nlt => "nlt",
            Unit::Lt => "lt",
            Unit::Aes => "aes",
        };
        self.number.map_or_else(|| unit.to_owned(), |number| format!("{unit}{number}"))
    }
}

/// The stages of a core, and a block's route through them.
#[derive(Debug)]
pub(super) struct Partition {
    pub(super) stages: Vec<StagePlan>,
    pub(super) route: Arc<Route>,
}

impl Partition {
    /// The parameters must have been checked.
    pub(super) fn new(params: &FtpParams) -> Self {
        let nlt = stages_of(Unit::Nlt, params.inner_rounds, params.nlt_units);
        let lt = stages_of(Unit::Lt, params.product_cycles(), params.lt_units);
        let mut stages: Vec<StagePlan> = match params.operation {
            Operation::Decrypt => lt.chain(nlt).collect(),
            _ => nlt.chain(lt).collect(),
        };
        let (ring, yoroi) = (stages.len(), params.algorithm.is_yoroi());
        match (params.handover, params.operation) {
            (Handover::EveryStage, _) => stages.iter_mut().for_each(|s| s.extra_cycle = true),
            (_, Operation::Decrypt) => stages[0].extra_cycle = true,
            (_, Operation::Encrypt) => stages[ring - 1].extra_cycle = yoroi || params.lt_units == 0,
            (_, Operation::TableGen) => {}
        }

        let mut front = 0;
        match params.operation {
            Operation::Decrypt if yoroi => {
                stages.splice(0..0, aes_stages(AES_ROUNDS));
                front = 1;
            }
            Operation::Encrypt if yoroi => {
                // No block may queue, so the layer is cut into units that each fit a slot.
                let period = stages.iter().map(StagePlan::cycles).fold(1, u64::max);
                stages.extend(aes_stages(period as u32));
            }
            _ => {}
        }
        let streams = params.operation == Operation::TableGen;
        let passes = if streams { 1 } else { params.outer_rounds };
        let times = stages.iter().map(StagePlan::cycles).collect();
        Self { stages, route: Arc::new(Route { times, front, ring, passes, streams }) }
    }
}

fn stages_of(unit: Unit, steps: u32, units: u32) -> impl Iterator<Item = StagePlan> {
    let stage = move |(n, steps)| StagePlan { unit, number: Some(n), steps, extra_cycle: false };
    (0..).zip(shares(steps, units)).map(stage)
}

fn aes_stages(longest: u32) -> impl Iterator<Item = StagePlan> {
    let count = AES_ROUNDS.div_ceil(longest);
    (0..count).map(move |n| StagePlan {
        unit: Unit::Aes,
        number: (count > 1).then_some(n),
        steps: n * longest..AES_ROUNDS.min((n + 1) * longest),
        extra_cycle: false,
    })
}
