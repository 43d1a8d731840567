//! The hardware units. A bus is a `u128` with byte 0 of the block lowest.

mod closing_aes;
mod dedicated;
mod lanes;
mod linear;
mod mix_columns;
mod multiplier;
mod nonlinear;
mod sbox;
mod shake;

pub(crate) use closing_aes::{AES_ROUNDS, ClosingAes};
pub(crate) use dedicated::dedicated_layer;
pub(crate) use lanes::Lanes;
pub(crate) use linear::{LinearUnit, Product};
pub(crate) use multiplier::{Array, check_fold_bits};
pub use multiplier::{Multiplier, VectorMultiplier, VectorProduct};
pub use nonlinear::NltUnit;
pub(crate) use shake::{ShakeUnit, shake_cycles};
