use proptest::prelude::*;
use wbsim_cipher::{Algorithm, Backend, Cipher, Direction, ElementOrder, Params};

use crate::support::{KEY, applied, ciphers, modulus, noise, on_every_backend, seeded};

/// Every back end must give what the portable one gives, and undo it.
fn check(cipher: &Cipher, lengths: impl Iterator<Item = usize> + Clone) {
    let block_bytes = cipher.params().algorithm().block_bytes();
    let plain = noise(1, lengths.clone().max().unwrap() * block_bytes);
    let portable = cipher.clone().with_backend(Backend::Portable).unwrap();
    let sealed = applied(&portable, Direction::Encrypt, &plain);
    for cipher in on_every_backend(cipher) {
        for blocks in lengths.clone() {
            let (plain, sealed) = (&plain[..blocks * block_bytes], &sealed[..blocks * block_bytes]);
            let case = (cipher.backend(), blocks, &cipher);
            assert_eq!(applied(&cipher, Direction::Encrypt, plain), sealed, "{case:?}");
            assert_eq!(applied(&cipher, Direction::Decrypt, sealed), plain, "{case:?}");
        }
    }
}

#[test]
fn all_agree_on_every_length_to_past_two_batches() {
    for &algorithm in Algorithm::ALL {
        let params = Params::new(algorithm).with_inner_rounds(3).unwrap();
        check(&Cipher::new(params, &KEY), 0..=130);
    }
}

#[test]
fn all_agree_at_the_most_rounds() {
    for &algorithm in Algorithm::ALL {
        let params = Params::new(algorithm).with_inner_rounds(Params::MAX_INNER_ROUNDS).unwrap();
        let params = params.with_outer_rounds(algorithm.max_outer_rounds()).unwrap();
        check(&Cipher::new(params, &KEY), 1..=1);
    }
}

#[test]
fn all_agree_in_another_field_and_with_another_matrix() {
    for &algorithm in Algorithm::ALL {
        let published = Params::new(algorithm).with_inner_rounds(2).unwrap();
        let elsewhere = (0..)
            .filter_map(|seed| published.clone().with_modulus(modulus(algorithm, seed)).ok())
            .find(|params| *params != published)
            .unwrap();
        let random = [&published, &elsewhere].map(|params| params.clone().with_random_matrix(1));
        for params in random.into_iter().chain([elsewhere]) {
            for &order in ElementOrder::ALL {
                let cipher = Cipher::new(params.clone().with_element_order(order), &KEY);
                check(&cipher, [1, 67].into_iter());
            }
        }
    }
}

#[test]
fn the_back_end_that_the_environment_names_is_among_those_tested() {
    let named = Backend::from_environment().unwrap();
    let cipher = Cipher::new(Algorithm::Spnbox8, &KEY);
    assert_eq!(cipher.backend(), named);
    assert!(on_every_backend(&cipher).any(|cipher| cipher.backend() == named));
}

#[test]
fn spnbox_8_from_its_table_equals_its_rounds_one_by_one() {
    let cipher = Cipher::new(Algorithm::Spnbox8, &KEY).with_backend(Backend::Portable).unwrap();
    let blocks = noise(2, 16 * 70);
    for &direction in Direction::ALL {
        let traced = |block| cipher.trace(direction, block).unwrap().pop().unwrap().state;
        let expected: Vec<u8> = blocks.chunks(16).flat_map(traced).collect();
        assert_eq!(applied(&cipher, direction, &blocks), expected);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn all_agree_on_every_variant(cipher in ciphers(Algorithm::ALL), blocks in 1..=70usize) {
        check(&cipher, blocks..=blocks);
    }
}
