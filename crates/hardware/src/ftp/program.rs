//! What each stage does to its block, cycle by cycle.

use wbsim_cipher::Direction;

use super::partition::{StagePlan, Unit};
use super::{FtpParams, Operation};
use crate::units::AES_ROUNDS;

/// One change to a block's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Adds `k[0]`: before the inner rounds in encryption, after them in decryption.
    AddFirstKey,
    /// The inner round that uses `k[n]`.
    InnerRound(u32),
    /// This cycle of the multiplier, counted from the start of the matrix product.
    ProductStep(u32),
    LastAccumulation,
    DedicatedLayer,
    AddConstants,
    /// Round `n` of Yoroi's AES layer, from 1. Decryption counts down.
    AesRound(u32),
    /// A planted fault.
    FlipBit(u32),
}

impl Action {
    /// Whether this completes Yoroi's AES layer.
    pub(super) fn ends_aes(self, direction: Direction) -> bool {
        self == Self::AesRound(if direction == Direction::Encrypt { AES_ROUNDS } else { 1 })
    }
}

pub(super) struct StageProgram {
    pub(super) cycles: Vec<Vec<Action>>,
    /// Done as the block is passed on, in the slot's last cycle.
    pub(super) leaving: Vec<Action>,
}

impl StageProgram {
    pub(super) fn new(params: &FtpParams, plan: &StagePlan) -> Self {
        let step = |step: u32| match (plan.unit, params.operation) {
            (Unit::Nlt, Operation::Decrypt) => vec![Action::InnerRound(params.inner_rounds - step)],
            (Unit::Nlt, _) => vec![Action::InnerRound(step + 1)],
            (Unit::Lt, _) => vec![Action::ProductStep(step)],
            (Unit::Aes, Operation::Decrypt) => vec![Action::AesRound(AES_ROUNDS - step)],
            (Unit::Aes, _) => vec![Action::AesRound(step + 1)],
        };
        let mut cycles: Vec<Vec<Action>> = plan.steps.clone().map(step).collect();
        let (before, after) = around_layer(params, plan.unit);
        let layer_steps =
            if plan.unit == Unit::Lt { params.product_cycles() } else { params.inner_rounds };
        let entering = if plan.steps.start == 0 { before } else { &[] };
        let mut leaving = if plan.steps.end == layer_steps { after.to_vec() } else { Vec::new() };

        if plan.extra_cycle {
            if entering.is_empty() || leaving.contains(&Action::DedicatedLayer) {
                cycles.push(std::mem::take(&mut leaving));
            } else {
                cycles.insert(0, Vec::new());
            }
        }
        cycles[0].splice(0..0, entering.iter().copied());
        Self { cycles, leaving }
    }
}

/// What a layer needs before its first step and after its last.
fn around_layer(params: &FtpParams, unit: Unit) -> (&'static [Action], &'static [Action]) {
    use Action::{AddConstants, AddFirstKey, DedicatedLayer, LastAccumulation};
    use Operation::{Decrypt, Encrypt};
    let dedicated = params.lt_units == 0;
    let constants_first = params.algorithm.is_yoroi() == (params.operation == Encrypt);
    match (unit, params.operation) {
        (Unit::Nlt, Encrypt) if dedicated => (&[AddFirstKey], &[DedicatedLayer, AddConstants]),
        (Unit::Nlt, Decrypt) if dedicated => (&[AddConstants, DedicatedLayer], &[AddFirstKey]),
        (Unit::Nlt, Decrypt) => (&[], &[AddFirstKey]),
        (Unit::Nlt, _) => (&[AddFirstKey], &[]),
        (Unit::Lt, _) if constants_first => (&[AddConstants], &[LastAccumulation]),
        (Unit::Lt, _) => (&[], &[LastAccumulation, AddConstants]),
        (Unit::Aes, _) => (&[], &[]),
    }
}
