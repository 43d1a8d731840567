use wbsim_cipher::{Algorithm, Cipher, Direction, Layer};

use crate::support::{KEY, applied, bytes, cipher_of, on_every_backend, vectors};

#[test]
fn every_vector_holds_both_ways() {
    let variants = ["variants/spnbox-16", "variants/warx-16", "variants/yoroi-16"];
    let files = Algorithm::ALL.iter().map(|algorithm| algorithm.name()).chain(variants);
    for vector in files.flat_map(vectors) {
        let (plaintext, ciphertext) = (bytes(&vector["plaintext"]), bytes(&vector["ciphertext"]));
        for cipher in on_every_backend(&cipher_of(&vector)) {
            let backend = cipher.backend().name();
            assert_eq!(
                applied(&cipher, Direction::Encrypt, &plaintext),
                ciphertext,
                "{backend} {vector}"
            );
            assert_eq!(
                applied(&cipher, Direction::Decrypt, &ciphertext),
                plaintext,
                "{backend} {vector}"
            );
        }
    }
}

#[test]
fn a_trace_passes_through_the_known_layer_states() {
    for vector in vectors("layer-states") {
        let cipher = cipher_of(&vector);
        assert_eq!(cipher.round_keys(), bytes(&vector["round_keys"]));
        let mut steps = cipher.trace(Direction::Encrypt, &bytes(&vector["plaintext"])).unwrap();
        steps.retain(|step| !matches!(step.layer, Layer::InnerRound(_)));
        assert_eq!(steps.last().unwrap().state, bytes(&vector["ciphertext"]));
        for (known, step) in vector["states"].as_array().unwrap().iter().zip(&steps) {
            assert_eq!(known["round"], step.round);
            assert_eq!(known["after"], step.layer.name());
            assert_eq!(bytes(&known["state"]), step.state);
        }
    }
}

#[test]
fn the_sbox_gives_the_known_first_element() {
    // The first element of the plaintext 00112233..., and of the state after its first layer.
    let known = [
        (0x00, 0xf2),
        (0x1100, 0x7c35),
        (0x22_1100, 0xc7_79c8),
        (0x3322_1100, 0x488a_8ea1),
        (0x1100, 0x7c35),
        (0x3322_1100, 0x488a_8ea1),
        (0x1100, 0x0949),
    ];
    for (&algorithm, (input, output)) in Algorithm::ALL.iter().zip(known) {
        let cipher = Cipher::new(algorithm, &KEY);
        assert_eq!(cipher.sbox(input), output, "{algorithm}");
        assert_eq!(cipher.inverse_sbox(output), input, "{algorithm}");
    }
}

#[test]
fn the_closing_aes_is_that_of_fips_197() {
    let before = hex::decode("00112233445566778899aabbccddeeff").unwrap();
    let after = hex::decode("69c4e0d86a7b0430d8cdb78070b4c55a").unwrap();
    for algorithm in [Algorithm::Yoroi16, Algorithm::Yoroi32] {
        let open = Cipher::new(algorithm, &[9; 16]);
        let plaintext = applied(&open, Direction::Decrypt, &before);
        let closed = open.with_closing_aes_key(&KEY).unwrap();
        assert_eq!(applied(&closed, Direction::Encrypt, &plaintext), after);
        assert_eq!(applied(&closed, Direction::Decrypt, &after), plaintext);
    }
}
