use proptest::prelude::*;
use wbsim_gf::{Error, Field};

use crate::{fields, seeded};

/// The whole product of the polynomials, then long division.
fn schoolbook(field: Field, a: u32, b: u32) -> u32 {
    let terms = (0..32).filter(|bit| b >> bit & 1 == 1);
    let mut product = terms.fold(0, |sum, bit| sum ^ (u64::from(a) << bit));
    for bit in (field.bits()..64).rev() {
        if product >> bit & 1 == 1 {
            product ^= field.modulus() << (bit - field.bits());
        }
    }
    product as u32
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_product_is_the_schoolbook_one(field in fields(), a: u32, b: u32) {
        prop_assert_eq!(field.mul(a, b), schoolbook(field, a, b));
    }

    #[test]
    fn the_axioms_hold(field in fields(), values: [u32; 3]) {
        let [a, b, c] = values.map(|value| value & field.mask());
        prop_assert!(field.mul(a, b) <= field.mask());
        prop_assert_eq!(field.mul(a, 1), a);
        prop_assert_eq!(field.mul(a, b), field.mul(b, a));
        prop_assert_eq!(field.mul(field.mul(a, b), c), field.mul(a, field.mul(b, c)));
        prop_assert_eq!(field.mul(a, b ^ c), field.mul(a, b) ^ field.mul(a, c));
        prop_assert_eq!(field.pow(a, 1 << field.bits()), a);
    }

    #[test]
    fn everything_but_zero_has_an_inverse(field in fields(), value: u32) {
        let value = (value & field.mask()).max(1);
        prop_assert_eq!(schoolbook(field, value, field.inverse(value).unwrap()), 1);
        prop_assert_eq!(field.inverse(0), None);
    }
}

#[test]
fn the_irreducible_polynomials_are_as_many_as_gauss_counted() {
    for (bits, count) in (1..).zip([2, 1, 2, 3, 6, 9, 18, 30, 56, 99, 186, 335]) {
        let moduli = 1 << bits..2 << bits;
        assert_eq!(moduli.filter(|&modulus| Field::new(bits, modulus).is_ok()).count(), count);
    }
}

#[test]
fn bad_fields_are_refused() {
    assert_eq!(Field::new(0, 1), Err(Error::Width(0)));
    assert_eq!(Field::new(33, 1 << 33), Err(Error::Width(33)));
    // Both as misprinted in Table 2 of the UpWB paper.
    assert_eq!(Field::new(32, 0x10000008c), Err(Error::Reducible(0x10000008c)));
    assert!(matches!(Field::new(4, 0x10011), Err(Error::Degree { bits: 4, modulus: 0x10011, .. })));
}
