use wbsim_cipher::gf::{Field, Matrix};
use wbsim_cipher::{Algorithm, Params};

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
