//! The one-cycle linear layers, whose small constants are wired as doublings.

use wbsim_cipher::Algorithm;

use super::Lanes;

/// The matrix product that the core has in one cycle for this cipher and direction, if any.
pub(crate) fn dedicated_layer(algorithm: Algorithm, inverse: bool) -> Option<fn(u128) -> u128> {
    match (algorithm, inverse) {
        (Algorithm::Spnbox32, _) => Some(spnbox_32),
        (Algorithm::Spnbox24, false) => Some(spnbox_24),
        _ => None,
    }
}

/// had(1, 2, 4, 6), which is its own inverse.
fn spnbox_32(x1: u128) -> u128 {
    const LANES: Lanes = Lanes::new(32, 32);
    const EVEN: u128 = Lanes::new(64, 32).mask();
    let x2 = LANES.times_x(x1, LANES.repeat(0x8d));
    let x4 = LANES.times_x(x2, LANES.repeat(0x8d));
    let neighbour = |x: u128| (x & EVEN) << 32 | (x >> 32) & EVEN;
    x1 ^ neighbour(x2) ^ (x4 ^ neighbour(x4 ^ x2)).rotate_left(64)
}

/// circ(1, 2, 5, 3, 4): entry `s` of the row meets the element `s` places back.
fn spnbox_24(x1: u128) -> u128 {
    const LANES: Lanes = Lanes::new(24, 24);
    let x2 = LANES.times_x(x1, LANES.repeat(0x1b));
    let x4 = LANES.times_x(x2, LANES.repeat(0x1b));
    let back = |x: u128, places: u32| LANES.rotate(x, 5 - places);
    x1 ^ back(x2, 1) ^ back(x4 ^ x1, 2) ^ back(x2 ^ x1, 3) ^ back(x4, 4)
}
