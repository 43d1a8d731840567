//! What is refused, and that a refusal gives nothing away.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use wbsim_cipher::pi::aead::{AeadInOut, KeyInit};
use wbsim_cipher::pi::{
    Edition, Error, ParameterSet, Pi16Cipher096V2, PiCipher, WordSize, permute,
};

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(314),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_message_opens_only_while_every_bit_is_intact(
        set in select(ParameterSet::ALL),
        wants_smn: bool,
        ad in vec(any::<u8>(), 0..140),
        message in vec(any::<u8>(), 0..140),
        damage: Index,
    ) {
        let has_smn = wants_smn || set.edition() == Edition::V1;
        let smn = has_smn.then(|| vec![0xa5; set.block_bytes()]);
        let cipher = PiCipher::new(set, &vec![1; set.key_bytes()]).unwrap();
        let nonce = vec![2; set.nonce_bytes()];
        let sealed = cipher.encrypt(&nonce, smn.as_deref(), &ad, &message).unwrap();
        let opened = cipher.decrypt(&nonce, has_smn, &ad, &sealed).unwrap();
        prop_assert_eq!((opened.smn, opened.message), (smn, message));

        let mut sent = [&nonce[..], &ad, &sealed].concat();
        let bit = damage.index(8 * sent.len());
        sent[bit / 8] ^= 1 << (bit % 8);
        let (nonce, rest) = sent.split_at(nonce.len());
        let (ad, sealed) = rest.split_at(ad.len());
        prop_assert_eq!(cipher.decrypt(nonce, has_smn, ad, sealed), Err(Error::WrongTag));
    }
}

#[test]
fn a_wrong_tag_leaves_no_plaintext_in_the_buffer() {
    let cipher = Pi16Cipher096V2::new(&[1; 12].into());
    let (nonce, mut buffer) = ([2; 4].into(), b"attack at dawn".to_vec());
    cipher.encrypt_in_place(&nonce, b"", &mut buffer).unwrap();
    *buffer.last_mut().unwrap() ^= 1;
    assert!(cipher.decrypt_in_place(&nonce, b"", &mut buffer).is_err());
    assert_eq!(buffer[..14], [0; 14]);
}

#[test]
fn wrong_sizes_are_errors() {
    let length = |error| match error {
        Some(Error::Length { what, found, expected, .. }) => (what, found, expected),
        other => panic!("{other:?}"),
    };
    let set = ParameterSet::Pi16Cipher096V1;
    assert_eq!(length(PiCipher::new(set, &[0; 16]).err()), ("key", 16, 12));
    let cipher = PiCipher::new(set, &[0; 12]).unwrap();
    assert_eq!(length(cipher.encrypt(&[0; 5], Some(&[0; 16]), b"", b"").err()), ("nonce", 5, 4));
    assert_eq!(
        length(cipher.encrypt(&[0; 4], Some(&[]), b"", b"").err()),
        ("secret message number", 0, 16)
    );
    assert_eq!(cipher.encrypt(&[0; 4], None, b"", b""), Err(Error::MissingSmn));
    let opened = cipher.decrypt(&[0; 4], true, b"", &[0; 31]);
    assert!(matches!(opened, Err(Error::Truncated { found: 31, least: 32, .. })));
    assert_eq!(permute(WordSize::W16, 5, &mut [[0; 4]; 4]), Err(Error::Rounds(5)));
}

#[test]
fn debug_output_hides_the_key() {
    let cipher = PiCipher::new(ParameterSet::Pi16Cipher096V2, &[77; 12]).unwrap();
    assert_eq!(format!("{cipher:?}"), "PiCipher { set: Pi16Cipher096V2, .. }");
}
