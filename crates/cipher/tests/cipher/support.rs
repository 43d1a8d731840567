use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use sha3::Shake128;
use sha3::digest::ExtendableOutput;
use wbsim_cipher::gf::Field;
use wbsim_cipher::{
    Algorithm, Backend, Cipher, Direction, ElementOrder, Params, TableWriter, YoroiOrder,
};

/// The key of the known answers.
pub(crate) const KEY: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Repeatable bytes without a pattern.
pub(crate) fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Shake128::digest_xof(seed.to_le_bytes(), &mut bytes);
    bytes
}

/// `cipher` on each back end that this processor has.
pub(crate) fn on_every_backend(cipher: &Cipher) -> impl Iterator<Item = Cipher> {
    let available = Backend::ALL.iter().filter(|backend| backend.is_available());
    available.map(|&backend| cipher.clone().with_backend(backend).unwrap())
}

pub(crate) fn applied(cipher: &Cipher, direction: Direction, blocks: &[u8]) -> Vec<u8> {
    let mut blocks = blocks.to_vec();
    cipher.apply(direction, &mut blocks).unwrap();
    blocks
}

pub(crate) fn table_file(cipher: &Cipher, direction: Direction) -> Vec<u8> {
    let writer = TableWriter::new(cipher, direction).unwrap();
    let mut file = Vec::new();
    writer.write(&mut file).unwrap();
    assert_eq!(file.len() as u64, writer.file_bytes());
    file
}

/// The first irreducible modulus of the cipher's degree from `start` on.
pub(crate) fn modulus(algorithm: Algorithm, start: u64) -> u64 {
    let bits = algorithm.field().bits();
    let mut moduli = (start..).map(|low| (1 << bits) | (low % (1 << bits)));
    moduli.find(|&modulus| Field::new(bits, modulus).is_ok()).unwrap()
}

/// Gives `params` an invertible matrix with no structure.
fn with_any_matrix(params: Params, seed: u64) -> Params {
    let (mask, size) = (params.algorithm().field().mask(), params.algorithm().elements());
    let attempt = |number: u64| {
        let bytes = noise(seed ^ number, 4 * size * size);
        let entries = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) & mask);
        params.clone().with_matrix(&entries.collect::<Vec<u32>>()).ok()
    };
    (0..).find_map(attempt).unwrap()
}

/// Any of `algorithms` with any round counts, field, matrix and variants, and no closing AES.
pub(crate) fn ciphers(algorithms: &'static [Algorithm]) -> impl Strategy<Value = Cipher> {
    let orders = (select(ElementOrder::ALL), select(YoroiOrder::ALL));
    let choices = (select(algorithms), 1..=13u32, 0..64u32, orders, any::<(bool, u64)>());
    choices.prop_map(|(algorithm, inner, outer, (element_order, yoroi_order), (unusual, seed))| {
        let mut params = Params::new(algorithm)
            .with_element_order(element_order)
            .with_inner_rounds(inner)
            .and_then(|params| params.with_outer_rounds(outer % algorithm.max_outer_rounds() + 1))
            .unwrap();
        let mut sboxes = 1;
        if algorithm.is_yoroi() {
            params = params.with_yoroi_order(yoroi_order).unwrap();
            sboxes = if unusual && params.outer_rounds() > 1 { 3 } else { 1 };
        }
        if seed & 1 == 1 {
            params = params.with_modulus(modulus(algorithm, seed >> 2)).unwrap();
        }
        if seed & 2 == 2 {
            params = with_any_matrix(params, !seed);
        }
        let round_keys = noise(seed, sboxes * params.round_key_bytes());
        Cipher::from_round_keys(params, &round_keys).unwrap()
    })
}

/// The entries of a file under `vectors/`.
pub(crate) fn vectors(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/cipher/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let entries: Vec<Value> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(!entries.is_empty());
    entries
}

pub(crate) fn bytes(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

fn named<T: Copy>(text: &Value, all: &[T], name: fn(T) -> &'static str) -> T {
    all.iter().copied().find(|&choice| text == name(choice)).unwrap()
}

/// The cipher that a vector describes.
pub(crate) fn cipher_of(vector: &Value) -> Cipher {
    let number = |value: &Value| u32::try_from(value.as_u64().unwrap()).unwrap();
    let mut params = Params::new(named(&vector["cipher"], Algorithm::ALL, Algorithm::name));
    for (key, value) in vector.as_object().unwrap() {
        params = match key.as_str() {
            "inner_rounds" => params.with_inner_rounds(number(value)).unwrap(),
            "outer_rounds" => params.with_outer_rounds(number(value)).unwrap(),
            "element_order" => {
                params.with_element_order(named(value, ElementOrder::ALL, ElementOrder::name))
            }
            "yoroi_order" => {
                params.with_yoroi_order(named(value, YoroiOrder::ALL, YoroiOrder::name)).unwrap()
            }
            "matrix" => {
                let rows = value.as_array().unwrap().iter();
                let entries: Vec<u32> =
                    rows.flat_map(|r| r.as_array().unwrap()).map(number).collect();
                params.with_matrix(&entries).unwrap()
            }
            _ => params,
        };
    }
    match vector.get("key") {
        Some(key) => Cipher::new(params, &bytes(key).try_into().unwrap()),
        None => Cipher::from_round_keys(params, &bytes(&vector["round_keys"])).unwrap(),
    }
}
