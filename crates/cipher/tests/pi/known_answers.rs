//! Answers of the designers' C code and of D. Otte's. Each entry names its source.

use serde_json::Value;
use wbsim_cipher::pi::aead::{Aead, KeyInit, Nonce, Payload};
use wbsim_cipher::pi::{self, Chunk, ParameterSet, PiCipher, WordSize};

fn entries(file: &str) -> Vec<Value> {
    let entries = serde_json::from_str::<Value>(file).unwrap()["entries"].take();
    serde_json::from_value(entries).unwrap()
}

fn bytes(entry: &Value, key: &str) -> Vec<u8> {
    hex::decode(entry[key].as_str().unwrap()).unwrap()
}

fn chunks(entry: &Value, key: &str) -> Vec<Chunk> {
    let word = |word: &Value| u64::from_str_radix(word.as_str().unwrap(), 16).unwrap();
    let words: Vec<u64> = entry[key].as_array().unwrap().iter().map(word).collect();
    words.as_chunks().0.to_vec()
}

fn word_size(entry: &Value) -> WordSize {
    WordSize::from_bits(entry["w"].as_u64().unwrap() as u32).unwrap()
}

#[test]
fn star() {
    for entry in entries(include_str!("pi-star.json")) {
        let z = pi::star(word_size(&entry), chunks(&entry, "x")[0], chunks(&entry, "y")[0]);
        assert_eq!([z], *chunks(&entry, "z"), "{entry}");
    }
}

#[test]
fn permutation() {
    for entry in entries(include_str!("pi-permutation.json")) {
        let mut state = chunks(&entry, "input").try_into().unwrap();
        let rounds = entry["rounds"].as_u64().unwrap() as usize;
        pi::permute(word_size(&entry), rounds, &mut state).unwrap();
        assert_eq!(state, *chunks(&entry, "output"), "{entry}");
    }
}

#[test]
fn every_set_encrypts_and_decrypts() {
    let entries = entries(include_str!("pi-aead.json"));
    for &set in ParameterSet::ALL {
        let of_set: Vec<_> = entries.iter().filter(|entry| entry["cipher"] == set.name()).collect();
        assert!(!of_set.is_empty(), "no answer for {}", set.name());
        for entry in of_set {
            let [key, nonce, smn, ad, message, sealed] =
                ["key", "npub", "smn", "ad", "msg", "ct"].map(|key| bytes(entry, key));
            let smn = Some(smn).filter(|smn| !smn.is_empty());
            let cipher = PiCipher::new(set, &key).unwrap();
            assert_eq!(
                cipher.encrypt(&nonce, smn.as_deref(), &ad, &message).unwrap(),
                sealed,
                "{entry}"
            );
            let opened = cipher.decrypt(&nonce, smn.is_some(), &ad, &sealed).unwrap();
            assert_eq!((opened.smn, opened.message), (smn, message), "{entry}");
        }
    }
}

fn check_traits<A: Aead + KeyInit>(set: ParameterSet) {
    let (key, nonce) = (vec![3; set.key_bytes()], vec![5; set.nonce_bytes()]);
    let (msg, aad) = (&[9; 70][..], &b"header"[..]);
    let expected = PiCipher::new(set, &key).unwrap().encrypt(&nonce, None, aad, msg).unwrap();
    let cipher = A::new_from_slice(&key).unwrap();
    let nonce = Nonce::<A>::try_from(&nonce[..]).unwrap();
    assert_eq!(cipher.encrypt(&nonce, Payload { msg, aad }).unwrap(), expected);
    assert_eq!(cipher.decrypt(&nonce, Payload { msg: &expected, aad }).unwrap(), msg);
}

#[test]
fn the_trait_types_are_the_v2_sets() {
    check_traits::<pi::Pi16Cipher096V2>(ParameterSet::Pi16Cipher096V2);
    check_traits::<pi::Pi16Cipher128V2>(ParameterSet::Pi16Cipher128V2);
    check_traits::<pi::Pi32Cipher128V2>(ParameterSet::Pi32Cipher128V2);
    check_traits::<pi::Pi32Cipher256V2>(ParameterSet::Pi32Cipher256V2);
    check_traits::<pi::Pi64Cipher128V2>(ParameterSet::Pi64Cipher128V2);
    check_traits::<pi::Pi64Cipher256V2>(ParameterSet::Pi64Cipher256V2);
}
