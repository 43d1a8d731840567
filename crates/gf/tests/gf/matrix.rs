use proptest::prelude::*;
use wbsim_gf::{Error, Field, Matrix};

use crate::{fields, seeded};

fn matrices() -> impl Strategy<Value = Matrix> {
    let entries =
        (1..=6usize).prop_flat_map(|size| prop::collection::vec(any::<u32>(), size * size));
    (fields(), entries).prop_map(|(field, entries)| {
        let entries: Vec<u32> = entries.iter().map(|entry| entry & field.mask()).collect();
        Matrix::new(field, &entries).unwrap()
    })
}

/// By expansion along `row`; there are no signs in characteristic 2.
fn determinant(matrix: &Matrix, row: usize, used_columns: u32) -> u32 {
    if row == matrix.size() {
        return 1;
    }
    let term = |j| {
        matrix.field().mul(matrix.get(row, j), determinant(matrix, row + 1, used_columns | 1 << j))
    };
    (0..matrix.size()).filter(|j| used_columns >> j & 1 == 0).fold(0, |sum, j| sum ^ term(j))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_matrix_has_an_inverse_unless_its_determinant_is_zero(matrix in matrices()) {
        let singular = determinant(&matrix, 0, 0) == 0;
        prop_assert_eq!(matrix.vanishing_minors(matrix.size()).count(), usize::from(singular));
        if singular {
            prop_assert_eq!(matrix.inverse(), Err(Error::Singular));
        } else {
            let inverse = matrix.inverse().unwrap();
            let unit: Vec<u32> = (0..matrix.size()).map(|j| u32::from(j == 0)).collect();
            let identity = Matrix::circulant(matrix.field(), &unit).unwrap();
            prop_assert_eq!(&matrix.mul(&inverse).unwrap(), &identity);
            prop_assert_eq!(&inverse.mul(&matrix).unwrap(), &identity);
        }
    }
}

fn aes_field() -> Field {
    Field::new(8, 0x11b).unwrap()
}

#[test]
fn a_state_is_a_row_vector() {
    // A column from appendix B of FIPS 197, whose matrix is the transpose of this one.
    let mut column = [0xd4, 0xbf, 0x5d, 0x30];
    Matrix::circulant(aes_field(), &[2, 1, 1, 3]).unwrap().apply(&mut column).unwrap();
    assert_eq!(column, [0x04, 0x66, 0x81, 0xe5]);
}

#[test]
fn a_cauchy_matrix_is_mds_until_an_entry_is_cleared() {
    let field = aes_field();
    let row: Vec<u32> = (8..12).map(|x| field.inverse(x).unwrap()).collect();
    let cauchy = Matrix::hadamard(field, &row).unwrap();
    assert!(cauchy.is_mds());
    let mut entries = cauchy.entries().to_vec();
    entries[6] = 0;
    let spoilt = Matrix::new(field, &entries).unwrap();
    assert!(!spoilt.is_mds());
    assert_eq!(spoilt.vanishing_minors(1).collect::<Vec<_>>(), [(vec![1], vec![2])]);
}

#[test]
fn bad_shapes_and_entries_are_refused() {
    let field = aes_field();
    for count in [0, 3, 17 * 17] {
        assert!(matches!(Matrix::new(field, &vec![1; count]), Err(Error::Shape { .. })));
    }
    assert!(matches!(Matrix::hadamard(field, &[1, 2, 3]), Err(Error::Shape { .. })));
    assert!(matches!(Matrix::circulant(field, &[]), Err(Error::Shape { .. })));
    assert!(matches!(
        Matrix::new(field, &[0x100]),
        Err(Error::Entry { bits: 8, value: 0x100, .. })
    ));
    let one = Matrix::new(field, &[1]).unwrap();
    assert_eq!(one.apply(&mut [1, 2]), Err(Error::Mismatch));
    let other = Matrix::new(Field::new(4, 0x13).unwrap(), &[1]).unwrap();
    assert_eq!(one.mul(&other), Err(Error::Mismatch));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_random_matrix_is_mds_if_the_field_has_room(field in fields(), size in 1..=5usize, seed: u64) {
        let mut state = seed;
        let random = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 32) as u32
        };
        let matrix = Matrix::random_mds(field, size, random);
        prop_assert_eq!(matrix.is_ok(), 2 * size as u64 <= 1 << field.bits());
        prop_assert!(matrix.iter().all(Matrix::is_mds));
    }

    #[test]
    fn the_quick_check_agrees_with_trying_every_minor(matrix in matrices()) {
        prop_assert_eq!(matrix.is_mds_if_known(), Some(matrix.is_mds()));
    }
}

#[test]
fn a_large_matrix_is_known_to_be_mds_only_if_it_is_a_cauchy_matrix() {
    let field = Field::new(32, 0x10000008d).unwrap();
    let mut counter = 0;
    let random = || {
        counter += 1;
        field.pow(3, 1000 * counter)
    };
    let mut entries = Matrix::random_mds(field, 9, random).unwrap().entries().to_vec();
    for (last, known) in [(entries[80], Some(true)), (1, None), (0, Some(false))] {
        entries[80] = last;
        assert_eq!(Matrix::new(field, &entries).unwrap().is_mds_if_known(), known);
    }
}
