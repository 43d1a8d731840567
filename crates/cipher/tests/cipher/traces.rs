use proptest::prelude::*;
use wbsim_cipher::{Algorithm, Cipher, Direction, Layer, Params, Step};

use crate::support::{KEY, applied, ciphers, noise, seeded};

fn layers(cipher: &Cipher, direction: Direction, block: &[u8]) -> Vec<Step> {
    let mut steps = cipher.trace(direction, block).unwrap();
    steps.retain(|step| !matches!(step.layer, Layer::InnerRound(_)));
    steps
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn decryption_retraces_encryption(cipher in ciphers(Algorithm::ALL), closed: bool) {
        let algorithm = cipher.params().algorithm();
        let closed = closed && algorithm.is_yoroi();
        let cipher = if closed { cipher.with_closing_aes_key(&KEY).unwrap() } else { cipher };
        let plain = noise(3, algorithm.block_bytes());
        let sealed = applied(&cipher, Direction::Encrypt, &plain);
        let forward = layers(&cipher, Direction::Encrypt, &plain);
        let backward = layers(&cipher, Direction::Decrypt, &sealed);
        prop_assert_eq!(forward.len(), backward.len());
        prop_assert_eq!(forward.last().unwrap().layer == Layer::ClosingAes, closed);
        let mut before = &plain;
        for (done, undone) in forward.iter().zip(backward.iter().rev()) {
            prop_assert_eq!((done.round, done.layer), (undone.round, undone.layer));
            prop_assert_eq!(&undone.state, before);
            before = &done.state;
        }
        prop_assert_eq!(before, &sealed);
    }
}

#[test]
fn inner_rounds_are_those_of_fips_197() {
    // The S-box takes 53 to ed, and 00 to 63.
    let params = Params::new(Algorithm::Spnbox8).with_inner_rounds(2).unwrap();
    let cipher = Cipher::from_round_keys(params, &[0x50, 0xed, 0x01]).unwrap();
    let firsts = |direction, block: &[u8]| -> Vec<_> {
        let steps = cipher.trace(direction, block).unwrap();
        steps
            .iter()
            .filter(|step| step.round == 1)
            .map(|step| (step.layer, step.state[0]))
            .collect()
    };
    assert_eq!(
        firsts(Direction::Encrypt, &[3; 16])[..3],
        [(Layer::InnerRound(1), 0x00), (Layer::InnerRound(2), 0x62), (Layer::Nonlinear, 0x62)]
    );
    assert_eq!(
        firsts(Direction::Decrypt, &applied(&cipher, Direction::Encrypt, &[3; 16]))[2..],
        [(Layer::InnerRound(2), 0x00), (Layer::InnerRound(1), 0x53), (Layer::Nonlinear, 0x03)]
    );
}
