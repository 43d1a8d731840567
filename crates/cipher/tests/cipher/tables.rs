use std::io::Cursor;

use proptest::prelude::*;
use sha2::{Digest, Sha256};
use wbsim_cipher::{Algorithm, Cipher, Direction, Params, TableWriter, WhiteBox};

use crate::support::{
    KEY, applied, bytes, cipher_of, ciphers, noise, on_every_backend, seeded, table_file, vectors,
};

const SMALL: &[Algorithm] =
    &[Algorithm::Spnbox8, Algorithm::Spnbox16, Algorithm::Yoroi16, Algorithm::Warx16];

fn check_runs_like(cipher: &Cipher, tables: &WhiteBox) {
    assert_eq!(tables.params(), cipher.params());
    let input = noise(4, 70 * cipher.params().algorithm().block_bytes());
    let mut output = input.clone();
    tables.apply(&mut output).unwrap();
    assert_eq!(output, applied(cipher, tables.direction(), &input));
}

#[test]
fn the_entries_have_the_known_digests() {
    for vector in vectors("tables") {
        for cipher in on_every_backend(&cipher_of(&vector)) {
            let width = cipher.params().algorithm().element_bytes();
            for (&direction, digest) in Direction::ALL.iter().zip(["sha256", "inverse_sha256"]) {
                let entries = &table_file(&cipher, direction)[256..][..width << (8 * width)];
                assert_eq!(Sha256::digest(entries)[..], bytes(&vector[digest]), "{vector}");
            }
            for (index, entry) in (0..).zip(vector["first_entries"].as_array().unwrap()) {
                assert_eq!(*entry, cipher.sbox(index));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn tables_compute_the_cipher(
        cipher in ciphers(SMALL),
        direction in prop::sample::select(Direction::ALL),
    ) {
        prop_assume!(!cipher.params().algorithm().is_yoroi() || cipher.params().outer_rounds() > 1);
        let tables = WhiteBox::open(Cursor::new(table_file(&cipher, direction))).unwrap();
        prop_assert_eq!(tables.direction(), direction);
        check_runs_like(&cipher, &tables);
    }
}

#[test]
fn a_table_of_24_bits_computes_the_cipher() {
    let cipher = Cipher::new(Params::new(Algorithm::Spnbox24).with_inner_rounds(1).unwrap(), &KEY);
    let file = table_file(&cipher, Direction::Encrypt);
    check_runs_like(&cipher, &WhiteBox::open(Cursor::new(file)).unwrap());
}

#[test]
fn a_refresh_changes_all_three_tables_and_no_ciphertext() {
    let cipher = Cipher::new(Algorithm::Yoroi16, &KEY).with_closing_aes_key(&[1; 16]).unwrap();
    for &direction in Direction::ALL {
        let (old, mut new) = (table_file(&cipher, direction), Vec::new());
        let writer = TableWriter::new(&cipher, direction).unwrap().with_refresh(1).unwrap();
        writer.write(&mut new).unwrap();
        let table_bytes = (old.len() - 256) / 3;
        for (old, new) in old[256..].chunks(table_bytes).zip(new[256..].chunks(table_bytes)) {
            // By chance, one entry in 4,096 stays.
            let kept = old.chunks(2).zip(new.chunks(2)).filter(|(old, new)| old == new).count();
            assert!(kept < 200, "{kept} entries stayed");
        }
        let tables = WhiteBox::open(Cursor::new(new)).unwrap();
        check_runs_like(&cipher, &tables.with_closing_aes_key(&[1; 16]).unwrap());
    }
}
