//! The vector multiplier.

use proptest::prelude::*;
use wbsim_gf::Field;
use wbsim_hardware::{Multiplier, VectorMultiplier};

use crate::support::{algorithm, bus, bytes, cases, seeded};

/// `x^m`, which Montgomery's product divides by.
fn montgomery_factor(field: Field) -> u32 {
    field.modulus() as u32 & field.mask()
}

#[test]
fn both_designs_give_the_products_and_cycles_of_the_authors_verilog() {
    for case in cases(include_str!("../data/vector-multiplier.json")) {
        let modulus = u64::from_str_radix(&case["modulus"].as_str().unwrap()[2..], 16).unwrap();
        let field = Field::new(case["field_bits"].as_u64().unwrap() as u32, modulus).unwrap();
        let width = algorithm(case["mode"].as_str().unwrap()).element_bytes();
        let lanes = |key: &str| -> Vec<u32> {
            bytes(&case[key]).chunks(width).map(|lane| bus(lane) as u32).collect()
        };
        let plain =
            lanes("product").iter().map(|&p| field.mul(p, montgomery_factor(field))).collect();
        for (design, product) in
            [(Multiplier::Montgomery, lanes("product")), (Multiplier::LsbFirst, plain)]
        {
            let unit = VectorMultiplier::new(design, field, 4).unwrap();
            let result = unit.multiply(&lanes("a"), &lanes("b")).unwrap();
            assert_eq!(result.product, product, "{design:?}: {case}");
            assert_eq!(result.cycles, case["cycles"]);
        }
    }
}

/// A field of any width, under the first irreducible modulus from a random odd one on.
fn any_field() -> impl Strategy<Value = Field> {
    let bits = prop_oneof![proptest::sample::select(&[4, 8, 16, 24, 32]), 1..=32u32];
    (bits, any::<u32>()).prop_map(|(bits, start)| {
        let moduli = (u64::from(start)..).map(|low| 1 << bits | low & ((1 << bits) - 1) | 1);
        moduli.filter_map(|modulus| Field::new(bits, modulus).ok()).next().unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_lane_holds_the_field_product(
        field in any_field(),
        fold_bits in 1..=32u32,
        operands in any::<[(u32, u32); 16]>(),
    ) {
        let lanes = operands.iter().take(16 / field.bits().div_ceil(8) as usize);
        let (a, b): (Vec<u32>, Vec<u32>) =
            lanes.map(|(a, b)| (a & field.mask(), b & field.mask())).unzip();
        let expected: Vec<u32> = a.iter().zip(&b).map(|(&a, &b)| field.mul(a, b)).collect();
        for (design, factor) in
            [(Multiplier::Montgomery, montgomery_factor(field)), (Multiplier::LsbFirst, 1)]
        {
            let result = VectorMultiplier::new(design, field, fold_bits)?.multiply(&a, &b)?;
            let product: Vec<u32> = result.product.iter().map(|&p| field.mul(p, factor)).collect();
            prop_assert_eq!(&product, &expected);
            prop_assert_eq!(result.cycles, u64::from(field.bits().div_ceil(fold_bits)));
        }
    }
}
