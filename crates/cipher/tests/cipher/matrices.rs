use proptest::prelude::*;
use wbsim_cipher::gf::{Field, Matrix};
use wbsim_cipher::{Algorithm, Direction, ElementOrder, Layer, Params};

use crate::support::{ciphers, noise, seeded};

#[test]
fn the_inverses_are_the_printed_ones() {
    for &algorithm in Algorithm::ALL {
        let field = algorithm.field();
        let printed = match algorithm {
            Algorithm::Spnbox24 => {
                Matrix::circulant(field, &[0xbb3217, 0x6f80ec, 0x37285e, 0x33c9b4, 0xd05310])
            }
            // The UpWB paper misprints the last entry as b.
            Algorithm::Yoroi16 => Matrix::hadamard(field, &[7, 3, 0xe, 0xb, 8, 1, 6, 0xc]),
            Algorithm::Yoroi32 => Matrix::circulant(field, &[0xe, 0xb, 0xd, 9]),
            _ => Ok(algorithm.matrix().clone()),
        };
        assert_eq!(Params::new(algorithm).inverse_matrix(), &printed.unwrap(), "{algorithm}");
    }
}

#[test]
fn all_but_two_matrices_are_mds() {
    for &algorithm in Algorithm::ALL {
        let mds = !matches!(algorithm, Algorithm::Spnbox8 | Algorithm::Yoroi16);
        assert_eq!(algorithm.matrix().is_mds(), mds, "{algorithm}");
    }
}

#[test]
fn the_two_have_the_known_vanishing_minors() {
    let spnbox: Vec<_> = Algorithm::Spnbox8.matrix().vanishing_minors(3).collect();
    assert_eq!(spnbox.len(), 1248);
    assert!(spnbox.contains(&(vec![0, 1, 2], vec![0, 7, 13])));
    let yoroi: Vec<_> = Algorithm::Yoroi16.matrix().vanishing_minors(2).collect();
    assert_eq!(yoroi.len(), 48);
    assert!(yoroi.contains(&(vec![0, 3], vec![0, 7])));
}

#[test]
fn the_matrix_of_spnbox_8_is_a_cauchy_matrix_under_another_modulus() {
    let field = Field::new(8, 0x1c3).unwrap();
    let row = Algorithm::Spnbox8.matrix().row(0);
    let inverses: Vec<u32> = row.iter().map(|&entry| field.inverse(entry).unwrap()).collect();
    // So 1 / M[i][j] = x[i] + y[j], with x the inverses and y[j] = x[j] + x[0], all distinct.
    for (i, j) in (0..16).flat_map(|i| (0..16).map(move |j| (i, j))) {
        assert_eq!(inverses[i ^ j], inverses[i] ^ inverses[j] ^ inverses[0]);
        assert_eq!(inverses[i] == inverses[j], i == j);
    }
}

#[test]
fn spelling_out_the_default_matrix_changes_nothing() {
    let default = Params::new(Algorithm::Warx16);
    assert_eq!(default.clone().with_matrix(default.matrix().entries()).unwrap(), default);
}

/// The expected entries come from a Python script written from the method's documentation.
#[test]
fn a_seed_keeps_its_random_matrix() {
    let yoroi = Params::new(Algorithm::Yoroi32).with_random_matrix(1);
    assert_eq!(yoroi.matrix().entries(), [11, 13, 6, 10, 2, 9, 13, 13, 13, 6, 2, 8, 8, 12, 15, 14]);
    let spnbox = Params::new(Algorithm::Spnbox32).with_random_matrix(7);
    assert_eq!(spnbox.matrix().row(3), [0x716ec338, 0xf9232003, 0xf6440bea, 0x81d7db15]);
}

#[test]
fn a_random_matrix_has_no_vanishing_minor() {
    for &algorithm in Algorithm::ALL {
        let params = Params::new(algorithm).with_random_matrix(3);
        // All minors of SPNbox-8's matrix would take many minutes.
        let largest = if algorithm == Algorithm::Spnbox8 { 3 } else { algorithm.elements() };
        assert!((1..=largest).all(|order| params.matrix().vanishing_minors(order).count() == 0));
    }
}

/// A carry-less product, then long division.
fn product(a: u32, b: u32, modulus: u64) -> u32 {
    let shifts = (0..32).filter(|bit| b >> bit & 1 == 1);
    let mut wide = shifts.fold(0, |sum, bit| sum ^ u64::from(a) << bit);
    while wide >> modulus.ilog2() != 0 {
        wide ^= modulus << (wide.ilog2() - modulus.ilog2());
    }
    wide as u32
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_linear_layer_is_the_product_by_the_given_matrix_in_the_given_field(
        cipher in ciphers(Algorithm::ALL),
    ) {
        let (params, algorithm) = (cipher.params(), cipher.params().algorithm());
        let (matrix, mask) = (params.matrix(), algorithm.field().mask());
        let elements = |state: &[u8]| -> Vec<u32> {
            let push = |value: u32, &byte: &u8| value << 8 | u32::from(byte);
            let read = |bytes: &[u8]| match params.element_order() {
                ElementOrder::Big => bytes.iter().fold(0, push),
                _ => bytes.iter().rev().fold(0, push),
            };
            state.chunks(algorithm.element_bytes()).map(read).collect()
        };
        let steps = cipher.trace(Direction::Encrypt, &noise(2, algorithm.block_bytes()))?;
        for pair in steps.windows(2).filter(|pair| pair[1].layer == Layer::Linear) {
            let before = elements(&pair[0].state);
            let term = |i: usize, j| product(before[i] & mask, matrix.get(i, j), matrix.field().modulus());
            let column = |j: usize| (0..before.len()).fold(before[j] & !mask, |sum, i| sum ^ term(i, j));
            prop_assert_eq!(elements(&pair[1].state), (0..before.len()).map(column).collect::<Vec<_>>());
        }
    }
}
