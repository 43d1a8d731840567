//! A core's linear layer on its own.

use wbsim_cipher::Params;

use super::{FtpParams, Operation};
use crate::units::{Array, Lanes, LinearUnit, dedicated_layer};

/// The matrix product of an FTP core, without the round constants: all of it on one LT unit, or in
/// the dedicated layer of a core that has no LT unit.
pub struct LtUnit {
    unit: LinearUnit,
    dedicated: Option<fn(u128) -> u128>,
    steps: u32,
}

impl LtUnit {
    /// The layer of a core with these [parameters](super::FtpCore::params) and this
    /// [cipher](super::FtpCore::cipher).
    pub fn new(params: &FtpParams, cipher: &Params) -> Self {
        let inverse = params.operation == Operation::Decrypt;
        Self {
            unit: linear_unit(params, cipher),
            dedicated: dedicated_layer(params.algorithm, inverse).filter(|_| params.lt_units == 0),
            steps: params.product_cycles(),
        }
    }

    /// The block after the layer, byte 0 lowest, and the cycles that it took.
    pub fn apply(&self, mut block: u128) -> (u128, u64) {
        if let Some(layer) = self.dedicated {
            return (layer(block), 1);
        }
        let mut product = self.unit.begin(&mut block);
        (0..self.steps).for_each(|_| self.unit.step(&mut product, &mut block));
        product.finish(&mut block);
        (block, self.steps.into())
    }
}

/// The multiplier of a core, loaded with the matrix of its direction.
pub(super) fn linear_unit(params: &FtpParams, cipher: &Params) -> LinearUnit {
    let inverse = params.operation == Operation::Decrypt;
    let matrix = if inverse { cipher.inverse_matrix() } else { cipher.matrix() };
    let pitch = Lanes::of_elements(params.algorithm).pitch;
    let array = Array::new(params.multiplier, matrix.field(), pitch, params.fold_bits);
    LinearUnit::new(array, |row, column| matrix.get(row, column))
}
