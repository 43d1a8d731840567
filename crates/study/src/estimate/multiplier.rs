//! How `fold_bits` moves the vector multiplier's area and critical path: UpWB's Table 3.

use wbsim_hardware::Multiplier;

use super::technology::Technology;

/// The array's width, and its 8-bit chunks: the table's `m` and `W`.
const BITS: f64 = 128.0;
const CHUNKS: f64 = 16.0;

/// Relative to the published Montgomery array.
pub(super) struct Scale {
    pub(super) area: f64,
    pub(super) path: f64,
}

pub(super) fn scale(technology: &Technology, multiplier: Multiplier, fold_bits: f64) -> Scale {
    let gates = &technology.gates;
    let and_xor_area = 1.0 + gates.xor_area.0;
    let register = BITS * gates.flip_flop_area.0;
    let montgomery = |k: f64| Scale {
        area: 2.0 * k * BITS * and_xor_area + 2.0 * k * CHUNKS * gates.mux2_area.0 + register,
        path: 2.0 * k * gates.xor_delay.0 + (k + 1.0) + k * gates.mux2_delay.0,
    };
    let lsb_first = |k: f64| Scale {
        area: (2.0 * k + 1.0) * BITS * and_xor_area + k * CHUNKS * gates.mux4_area.0 + register,
        path: (k + 1.0) * (1.0 + gates.xor_delay.0) + k * gates.mux4_delay.0,
    };
    let own = if multiplier == Multiplier::LsbFirst {
        lsb_first(fold_bits)
    } else {
        montgomery(fold_bits)
    };
    let published = montgomery(technology.core.fold_bits.0);
    Scale { area: own.area / published.area, path: own.path / published.path }
}
