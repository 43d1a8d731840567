use wbsim_cipher::{
    Algorithm, Cipher, Direction, Error, Params, Spnbox16, TableWriter, YoroiOrder, gf,
};

use crate::support::KEY;

#[test]
fn round_counts_have_limits() {
    for &algorithm in Algorithm::ALL {
        let most = if algorithm.is_yoroi() { 16 } else { 64 };
        for (inner, outer, valid) in
            [(0, 0, false), (1, 1, true), (1024, most, true), (1025, most + 1, false)]
        {
            assert_eq!(Params::new(algorithm).with_inner_rounds(inner).is_ok(), valid);
            assert_eq!(Params::new(algorithm).with_outer_rounds(outer).is_ok(), valid);
        }
    }
}

#[test]
fn a_setting_of_another_cipher_is_refused() {
    let cipher = Cipher::new(Algorithm::Spnbox16, &KEY);
    let params = cipher.params();
    let errors = [
        params.clone().with_yoroi_order(YoroiOrder::AffineFirst).err(),
        cipher.clone().with_closing_aes_key(&KEY).err(),
        TableWriter::new(&cipher, Direction::Encrypt).unwrap().with_refresh(1).err(),
    ];
    for error in errors {
        assert!(matches!(error, Some(Error::NotApplicable { .. })), "{error:?}");
    }
    let warx = Cipher::new(Algorithm::Warx16, &KEY);
    assert!(matches!(Spnbox16::try_from(warx), Err(Error::OtherAlgorithm { .. })));
}

#[test]
fn a_bad_matrix_is_refused() {
    let with = |entries: &[u32]| Params::new(Algorithm::Warx16).with_matrix(entries).unwrap_err();
    assert_eq!(with(&[1; 16]), Error::MatrixSize(16));
    assert_eq!(with(&[1; 64]), Error::Matrix(gf::Error::Singular));
    let wide = with(&[0x10000; 64]);
    assert!(matches!(wide, Error::Matrix(gf::Error::Entry { bits: 16, value: 0x10000, .. })));
}

#[test]
fn only_yoroi_with_two_rounds_or_more_takes_three_sboxes() {
    let error = Cipher::from_round_keys(Algorithm::Spnbox16, &[0; 198]).unwrap_err();
    assert!(matches!(error, Error::RoundKeyLength { found: 198, expected: 66, .. }));
    let single = Params::new(Algorithm::Yoroi16).with_outer_rounds(1).unwrap();
    assert_eq!(Cipher::from_round_keys(single.clone(), &[0; 198]).unwrap_err(), Error::SingleRound);
    let cipher = Cipher::new(single, &KEY);
    assert_eq!(TableWriter::new(&cipher, Direction::Encrypt).unwrap_err(), Error::SingleRound);
}

#[test]
fn a_part_block_is_refused_and_left_alone() {
    let cipher = Cipher::new(Algorithm::Spnbox24, &KEY);
    let mut data = [5; 16];
    let refused = cipher.encrypt(&mut data);
    assert!(matches!(refused, Err(Error::PartBlock { found: 16, block_bytes: 15, .. })));
    assert_eq!(data, [5; 16]);
    assert!(matches!(cipher.trace(Direction::Encrypt, &[0; 30]), Err(Error::BlockLength { .. })));
}

#[test]
fn debug_output_does_not_depend_on_the_keys() {
    let shown = |key| {
        let cipher = Cipher::new(Algorithm::Yoroi16, &key).with_closing_aes_key(&key).unwrap();
        format!("{cipher:?} {:?}", TableWriter::new(&cipher, Direction::Encrypt))
    };
    assert_eq!(shown(KEY), shown([0xee; 16]));
}
