use wbsim_cipher::{Algorithm, Direction, Layer};

use crate::support::{bytes, cipher_of, vectors};

#[test]
fn every_vector_holds_both_ways() {
    let variants = ["variants/spnbox-16", "variants/warx-16", "variants/yoroi-16"];
    let files = Algorithm::ALL.iter().map(|algorithm| algorithm.name()).chain(variants);
    for vector in files.flat_map(vectors) {
        let cipher = cipher_of(&vector);
        let mut block = bytes(&vector["plaintext"]);
        cipher.encrypt(&mut block).unwrap();
        assert_eq!(block, bytes(&vector["ciphertext"]), "{vector}");
        cipher.decrypt(&mut block).unwrap();
        assert_eq!(block, bytes(&vector["plaintext"]), "{vector}");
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
