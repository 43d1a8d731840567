//! `vectors --unit vmm` and `--unit lt`.

use serde_json::json;

use super::vectors::{KEY, PLAINTEXT, rows, vectors};
use crate::support::{Sandbox, column};

#[test]
fn the_multiplier_gives_the_products_of_fips_197() {
    let sandbox = Sandbox::new();
    let lanes = |two: &str| format!("{two:0<32}");
    let (a, b) = (lanes("5757"), lanes("8313"));
    let flags = format!("--unit vmm --cipher spnbox-8 --multiplier lsb-first --hex {a}{b}{b}{a}");
    let all = vectors(&sandbox, &flags);
    assert_eq!(all["stimulus"][1], json!({ "cycle": 2, "data": b, "factor": a }));
    assert_eq!(all["expected"][1], json!({ "cycle": 4, "data": lanes("c1fe") }));
    assert_eq!(
        rows(&sandbox, "stimulus.hex")[0],
        format!("00000000_{:032x}_{:032x}", 0x1383, 0x5757)
    );
    assert!(!sandbox.path("v/key.hex").exists() && all["key"].is_null());

    // Montgomery's 1 is x^8, which is the modulus without its top bit.
    let one = lanes("1d1d");
    let flags = format!("--unit vmm --cipher spnbox-8 --modulus 11d --fold-bits 3 --hex {a}{one}");
    assert_eq!(vectors(&sandbox, &flags)["expected"], json!([{ "cycle": 3, "data": a }]));
}

#[test]
fn the_linear_layer_gives_the_layer_states_of_the_authors_verilog() {
    let sandbox = Sandbox::new();
    let (before, after) = ("a18e8a488fcd35822f88927bc8c24d33", "b3bb070982eb78c7039b9f33fbc2807f");
    for (flags, cycles) in [("", 1), ("--lt-units 1", 32), ("--lt-units 1 --fold-bits 16", 8)] {
        let all =
            vectors(&sandbox, &format!("--unit lt --cipher spnbox-32 --hex {before} {flags}"));
        assert_eq!(all["expected"], json!([{ "cycle": cycles, "data": after }]));
    }
}

#[test]
fn each_ciphers_linear_layer_is_that_of_its_core_and_decryption_undoes_it() {
    let sandbox = Sandbox::new();
    let ciphers = [
        ("spnbox-8", 32),
        ("spnbox-24 --lt-units 1", 30),
        ("yoroi-16", 8),
        ("warx-16 --matrix random", 32),
    ];
    for (cipher, cycles) in ciphers {
        let block = if cipher.starts_with("spnbox-24") { &PLAINTEXT[2..] } else { PLAINTEXT };
        let core = vectors(
            &sandbox,
            &format!("--cipher {cipher} --key {KEY} --hex {block} --layer-states"),
        );
        let states = core["layer_states"].as_array().unwrap();
        let linear = states.iter().position(|state| state["after"] == "linear").unwrap();
        let [before, after] = [linear - 1, linear].map(|at| states[at]["state"].as_str().unwrap());
        for (operation, input, result) in [("encrypt", before, after), ("decrypt", after, before)] {
            let flags =
                format!("--unit lt --cipher {cipher} --operation {operation} --hex {input}");
            let expected = json!([{ "cycle": cycles, "data": result }]);
            assert_eq!(vectors(&sandbox, &flags)["expected"], expected, "{flags}");
        }
    }
}

#[test]
fn yorois_seeded_factors_stay_in_its_field() {
    let all = vectors(&Sandbox::new(), "--unit vmm --cipher yoroi-32 --blocks 3");
    assert_eq!(column(&all["expected"], "cycle"), json!([1, 2, 3]));
    let factor = hex::decode(all["stimulus"][0]["factor"].as_str().unwrap()).unwrap();
    assert!(factor.chunks(4).all(|lane| lane[0] < 16 && lane[1..] == [0; 3]) && factor != [0; 16]);
}

#[test]
fn flags_without_a_meaning_for_the_unit_are_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        (&*format!("vmm --cipher warx-16 --key {KEY}"), "--key has no effect with --unit vmm"),
        ("vmm --cipher warx-16 --operation decrypt", "--operation has no effect"),
        ("vmm --cipher warx-16 --matrix random", "--matrix has no effect"),
        (&format!("vmm --cipher warx-16 --hex {PLAINTEXT}"), "pairs of blocks of 16"),
        (&format!("vmm --cipher yoroi-16 --hex {PLAINTEXT}{KEY}"), "at most 4 bits"),
        ("lt --cipher spnbox-32 --fold-bits 8", "--fold-bits has no effect with a dedicated"),
        ("lt --cipher warx-16 --lt-units 2", "expected 1 with --unit lt"),
        ("lt --cipher warx-16 --operation table-gen", "table-gen has no effect"),
        (&format!("lt --cipher warx-16 --hex {PLAINTEXT} --seed 2"), "--seed has no effect"),
    ] {
        sandbox.refused(&format!("vectors --output v --unit {flags}"), &[cause]);
    }
    assert!(sandbox.files().is_empty());
}
