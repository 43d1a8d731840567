use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;
use sha3::{Digest, Sha3_256};
use wbsim_engines::Level::{Parallel, Serial};
use wbsim_engines::{Level, PolymulCore, PolymulParams, stepped_cycles};
use wbsim_hardware::ParameterError;

use crate::support::{bytes, check_contract, entries, output, seeded, shake};

fn design(
    degree: u32,
    levels: &[Level],
    digit_bits: u32,
    bus_bits: u32,
) -> Result<PolymulCore, ParameterError> {
    let mut params = PolymulParams::default();
    (params.degree, params.levels) = (degree, levels.to_vec());
    (params.digit_bits, params.bus_bits) = (digit_bits, bus_bits);
    PolymulCore::new(&params)
}

fn core(degree: u32, levels: &[Level]) -> PolymulCore {
    design(degree, levels, 64, 64).unwrap()
}

fn degree(entry: &Value) -> u32 {
    entry["p"].as_u64().unwrap() as u32
}

#[test]
fn products_and_remainders_are_those_of_gf2x() {
    for entry in entries(include_str!("data/polymul.json")) {
        // The bits from p up are left set: the core must ignore them.
        let operand = |key: &str| {
            shake(entry[key].as_str().unwrap().as_bytes(), degree(&entry).div_ceil(8) as usize)
        };
        let input = [operand("label_a"), operand("label_b")].concat();
        for levels in [&[Parallel][..], &[Parallel; 3], &[Serial, Parallel, Serial]] {
            let core = core(degree(&entry), levels);
            let product = output(&core, 1, &input);
            assert_eq!(
                *Sha3_256::digest(&product),
                *bytes(&entry["product_sha3"]),
                "{levels:?} {entry}"
            );
            assert_eq!(*Sha3_256::digest(core.reduce(&product)), *bytes(&entry["reduced_sha3"]));
        }
    }
}

/// Squaring spreads the coefficients. All ones is also the most that a digit product can carry.
#[test]
fn the_square_of_all_ones_has_every_other_coefficient() {
    for digit_bits in [8, 16, 32, 64, 128] {
        assert_eq!(output(&design(256, &[], digit_bits, 64).unwrap(), 1, &[0xff; 64]), [0x55; 64]);
    }
}

#[test]
fn cycles_and_block_rams_are_those_of_a_separate_model() {
    let entries = entries(include_str!("data/polymul-timing.json"));
    let modelled: Vec<_> = entries.iter().filter(|entry| entry["kind"] == "model").collect();
    assert_eq!(modelled.len(), 22);
    for entry in modelled {
        let core = core(degree(entry), &vec![Parallel; entry["plan"].as_str().unwrap().len()]);
        assert_eq!(entry["cycles"], stepped_cycles(&core, 1));
        assert_eq!(entry["brams"], core.block_rams());
    }
}

#[test]
fn serial_levels_and_narrow_ports_add_their_transfers() {
    // Eight digits an operand.
    let cycles = |levels, bus_bits| stepped_cycles(&design(512, levels, 64, bus_bits).unwrap(), 1);
    assert_eq!(cycles(&[], 64), 8 + 64 + 16);
    assert_eq!(cycles(&[], 128), 8 + 64 + 16);
    assert_eq!(cycles(&[], 48), 11 + 64 + 22);
    assert_eq!(cycles(&[Serial], 16), 32 + 3 * (4 + 16 + 8) + 64);
    assert_eq!(cycles(&[Serial, Parallel], 64), 8 + 3 * (4 + 4 + 8) + 16);
    assert_eq!(cycles(&[Parallel, Serial], 64), 8 + 3 * (2 + 4 + 4) + 16);
}

#[test]
fn block_rams_follow_the_levels_and_the_digit() {
    assert_eq!([2, 4].map(|levels| core(8467, &vec![Parallel; levels]).block_rams()), [46, 442]);
    assert_eq!(core(8467, &[Serial, Parallel]).block_rams(), 20);
    assert_eq!(
        [32, 128].map(|bits| design(8467, &[Parallel], bits, 64).unwrap().block_rams()),
        [13, 26]
    );
}

#[test]
fn impossible_designs_name_their_key() {
    for (refused, key) in [
        (design(0, &[], 64, 64), "degree"),
        (design(u32::MAX, &[], 64, 64), "degree"),
        (design(65, &[], 0, 64), "digit_bits"),
        (design(65, &[], 48, 64), "digit_bits"),
        (design(65, &[], 64, 0), "bus_bits"),
        (design(65, &[Serial; 11], 64, 64), "levels"),
        (design(1 << 18, &[Parallel; 10], 8, 64), "levels"),
    ] {
        assert_eq!(refused.unwrap_err().key, key);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn every_design_keeps_the_contract(
        degree in prop_oneof![1..700u32, select(&[1, 8, 64, 65, 512])],
        levels in vec(select(Level::ALL), 0..5),
        digit_bits in select(&[8, 16, 32, 64, 128]),
        bus_bits in 1..160u32,
        seed: u128,
    ) {
        check_contract(&design(degree, &levels, digit_bits, bus_bits).unwrap(), 1, seed);
    }
}
