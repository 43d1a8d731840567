use proptest::prelude::*;
use wbsim_cipher::{Algorithm, Backend, Cipher, Direction, Params};

use crate::support::{KEY, applied, ciphers, noise, on_every_backend, seeded};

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
        check(&Cipher::new(params, &KEY), 0..=66);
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

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn all_agree_on_every_variant(cipher in ciphers(Algorithm::ALL), blocks in 1..=40usize) {
        check(&cipher, blocks..=blocks);
    }
}
