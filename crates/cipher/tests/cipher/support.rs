use serde_json::Value;
use wbsim_cipher::{Algorithm, Cipher, ElementOrder, Params, YoroiOrder};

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
