//! Fields and matrices, against plain references.

mod field;
mod matrix;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wbsim_gf::Field;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The ciphers' fields half of the time, else any width under any irreducible modulus.
fn fields() -> impl Strategy<Value = Field> {
    let used = [(4, 0x13), (8, 0x11b), (16, 0x1002b), (24, 0x100001b), (32, 0x10000008d)];
    let next_field = |(bits, start): (u32, u32)| {
        let moduli = (u64::from(start)..).map(|low| (1 << bits) | (low % (1 << bits)));
        moduli.filter_map(|modulus| Field::new(bits, modulus).ok()).next().unwrap()
    };
    prop_oneof![
        prop::sample::select(
            used.map(|(bits, modulus)| Field::new(bits, modulus).unwrap()).to_vec()
        ),
        (1..=32u32, any::<u32>()).prop_map(next_field),
    ]
}
